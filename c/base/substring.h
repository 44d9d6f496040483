// Searches text for a byte string.
#pragma once

#include "base/simd.h"

// Returns the first occurrence of `substring` in `text`, which must be on the heap, or NULL.
const uint8_t *find_substring(Span text, Span substring);
