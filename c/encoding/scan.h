// SIMD scans over a whole input. Every parse of byte input runs at least one of them.
#pragma once

#include "encoding/encoding.h"

// Like SKIP_UNTIL, but optimized for long distances, and `p` never passes `end`. `test` is a macro
// or function that maps an address to a mask for the 16 bytes there.
#define SKIP_FAR_UNTIL(p, end, test)                                                               \
    do {                                                                                           \
        while ((end) - (p) >= 64 &&                                                                \
               !has_set_lane(test(p) | test((p) + 16) | test((p) + 32) | test((p) + 48)))          \
            (p) += 64;                                                                             \
        for (uint32_t step = 16; step == 16 && (p) < (end); (p) += step)                           \
            step = find_first_set_lane(test(p));                                                   \
        (p) = (p) < (end) ? (p) : (end);                                                           \
    } while (0)

static HOT BlockMask get_high_byte_mask(Block block) {
    return (BlockMask)block < 0;
}

// Both return `bytes.end` if there is no matching byte.
const uint8_t *find_high_byte(Span bytes);
const uint8_t *find_high_byte_or_escape(Span bytes);

// Returns the start of the first malformed or truncated character, or `bytes.end`.
const uint8_t *find_invalid_utf8(Span bytes);

uint32_t count_high_bytes(Span bytes);

// Returns the number of bytes that are invalid after the UTF8_CONTEXT_SIZE bytes before them, which
// must be readable before `bytes` too. The counts of adjacent spans add up to that of their union.
enum { UTF8_CONTEXT_SIZE = 3 };
uint32_t count_utf8_errors(Span bytes);
