// Recognizes a sequence of version numbers, which must not be read as decimals: 3.9, 3.10, 3.11.
#pragma once

#include "base/vector.h"

// Zeroed at first. Contains no pointers.
typedef struct {
    uint32_t flags;
    uint32_t last_version;   // major * 100 + minor
    uint32_t last_decimal;   // in hundredths
    uint32_t bitmaps_offset; // in the `storage` of add_version
} VersionEvidence;

// Adds the next number of the sequence. Numbers without a decimal point are ignored. Appends a
// constant number of bytes to `storage` at most once, and `text` must not point into it.
void add_version(VersionEvidence *evidence, Span text, Buffer *storage);

// Whether more numbers could still make is_version_sequence true.
bool may_be_version_sequence(const VersionEvidence *evidence);

// Whether every number has the form of a version, and the sequence either has both 3.1 and 3.10, or
// is sorted as versions but not as decimals.
bool is_version_sequence(const VersionEvidence *evidence);
