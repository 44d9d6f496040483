// Skips many slots of a row at once.
#pragma once

#include "base/simd.h"

// Removes the first `count` slots from `*slots`, which must have that many, and returns them.
static HOT Span consume_slots(Span *slots, uint32_t count) {
    const uint8_t *start = slots->start, *p = start;
    for (; count; p += 8) {
        const uint64_t low_bits = 0x7F7F7F7F7F7F7F7F, word = load_u64(p);
        uint64_t terminators = ~(((word & low_bits) + low_bits) | word | low_bits);
        uint32_t terminator_count = (uint32_t)((terminators >> 7) * 0x0101010101010101 >> 56);
        if (terminator_count >= count) {
            while (--count)
                terminators &= terminators - 1;
            p += (uint32_t)__builtin_ctzll(terminators) / 8 + 1;
            break;
        }
        count -= terminator_count;
    }
    return (Span){start, slots->start = p};
}
