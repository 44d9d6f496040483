// Weighs the evidence that a column writes decimals with a comma.
#pragma once

#include "base/base.h"

// Counts of a column's cells. Zeroed at first.
typedef struct {
    uint32_t numeral_count;       // cells that are one numeral, perhaps with a unit
    uint32_t point_count;         // valid only with a decimal point: "2.5"
    uint32_t certain_comma_count; // "1.480,00", "0,125", ",089"
    uint32_t point_group_count;   // those of certain_comma_count with groups such as "1.480"
    uint32_t short_comma_count;   // "2,5", which could be a list or lack a digit
    uint32_t long_comma_count;    // "1,1024", which could have a digit too many
} SeparatorEvidence;

enum {
    SUGGESTS_COMMA = 1 << 0, // "1,250" must not be read as 1250
    SETTLES_COMMA = 1 << 1,  // "1,250" may be read as 1.25
    SHOWS_POINT = 1 << 2,
    SHOWS_POINT_GROUPS = 1 << 3,
};

// `text` is not empty, is on the heap, and is followed by NUL.
void add_separator_evidence(SeparatorEvidence *evidence, Span text);

// Returns the flags above.
uint32_t evaluate_separator_evidence(const SeparatorEvidence *evidence);

// Whether the numeral `text` could be an IPv4 address, rather than have groups separated by points.
bool is_ip_address(Span text);
