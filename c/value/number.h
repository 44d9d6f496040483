// Parses a cell's text as a number if the conversion is lossless. See docs/types.md for the rules.
#pragma once

#include "base/base.h"

// Zero or one UTF-8 character, packed for a single masked comparison.
typedef struct {
    uint32_t bytes;
    uint32_t mask;
    uint32_t length;
} PackedCharacter;

typedef struct {
    PackedCharacter decimal;
    PackedCharacter thousands;
} Notation;

extern const Notation point_notation, comma_notation;

// `character` has at most four bytes.
PackedCharacter pack_character(Span character);

enum {
    IS_NUMBER = 1 << 0,
    HAS_FRACTION = 1 << 1, // or an exponent; excludes HAS_AMBIGUOUS_FRACTION
    HAS_GROUPS = 1 << 2,
    IS_NOT_POSITIVE = 1 << 3,
    // "1,250" and "1.250" are valid with a decimal point and with a decimal comma.
    HAS_AMBIGUOUS_GROUP = 1 << 4,
    HAS_AMBIGUOUS_FRACTION = 1 << 5,
    REQUIRES_NOTATION = 1 << 6, // it would be invalid if the two separators were exchanged
    HAS_SPACED_GROUPS = 1 << 7, // separated by spaces or apostrophes
    HAS_TWO_DECIMALS = 1 << 8,
    IS_AMBIGUOUS = HAS_AMBIGUOUS_GROUP | HAS_AMBIGUOUS_FRACTION,
};

// Returns the flags above, or 0 if `text` is not a number. Without a fraction, `*value` is an exact
// integer. `text` must be on the heap, followed by a character that is not a digit.
uint32_t parse_cell_number(Span text, const Notation *notation, double *value);

// Returns the end of the numeral at the start of `text`: digits, the separators of any notation
// between digits, and an exponent. Returns text.start if there is none.
const uint8_t *find_numeral_end(Span text, const Notation *notation);

// Like parse_cell_number for a numeral without a sign, but also accepts groups that are separated
// by spaces or apostrophes, and Indian groups.
uint32_t parse_grouped_numeral(Span text, const Notation *notation, double *value);
