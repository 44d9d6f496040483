// 128-bit scanning, in the compiler's portable vectors so that native test builds share it.
// A scan may read, and a copy may write, up to HEAP_PADDING bytes past its range.
#pragma once

#include "base/base.h"

typedef uint8_t Block __attribute__((vector_size(16), aligned(1), may_alias));
typedef int8_t BlockMask __attribute__((vector_size(16)));
typedef uint64_t BlockHalves __attribute__((vector_size(16)));

static HOT Block load_block(const uint8_t *p) {
    return *(const Block *)p;
}

static HOT void store_block(uint8_t *p, Block block) {
    *(Block *)p = block;
}

static HOT uint16_t load_u16(const uint8_t *p) {
    uint16_t word;
    memcpy(&word, p, sizeof word);
    return word;
}

static HOT uint64_t load_u64(const uint8_t *p) {
    uint64_t word;
    memcpy(&word, p, sizeof word);
    return word;
}

// Returns the lanes of `table` at `indexes`, which must be under 16.
static HOT Block lookup_lanes(Block table, Block indexes) {
#ifdef __wasm_simd128__
    return (Block)__builtin_wasm_swizzle_i8x16((BlockMask)table, (BlockMask)indexes);
#else
    for (uint32_t i = 0; i < sizeof indexes; i++)
        indexes[i] = table[indexes[i]];
    return indexes;
#endif
}

static HOT bool has_set_lane(BlockMask mask) {
    BlockHalves halves = (BlockHalves)mask;
    return (halves[0] | halves[1]) != 0;
}

// Returns the index of the first set lane, or 16. On aarch64 this is faster than i8x16.bitmask.
static HOT uint32_t find_first_set_lane(BlockMask mask) {
    BlockHalves halves = (BlockHalves)mask;
    if (halves[0])
        return (uint32_t)__builtin_ctzll(halves[0]) >> 3;
    if (halves[1])
        return 8 + ((uint32_t)__builtin_ctzll(halves[1]) >> 3);
    return 16;
}

// Advances `p` to the first byte for which `condition`, an expression in `block`, is true.
// `condition` must be true for the input's terminator.
#define SKIP_UNTIL(p, condition)                                                                   \
    for (;; (p) += 16) {                                                                           \
        Block block = load_block(p);                                                               \
        BlockHalves halves = (BlockHalves)(condition);                                             \
        if (halves[0]) {                                                                           \
            (p) += (uint32_t)__builtin_ctzll(halves[0]) >> 3;                                      \
            break;                                                                                 \
        }                                                                                          \
        if (halves[1]) {                                                                           \
            (p) += 8 + ((uint32_t)__builtin_ctzll(halves[1]) >> 3);                                \
            break;                                                                                 \
        }                                                                                          \
    }

// Returns the address of the first `byte` in [p, end), or `end`.
static HOT const uint8_t *find_byte(const uint8_t *p, const uint8_t *end, uint8_t byte) {
    for (; p < end; p += 16) {
        BlockMask matches = load_block(p) == byte;
        if (has_set_lane(matches)) {
            p += find_first_set_lane(matches);
            break;
        }
    }
    return p < end ? p : end;
}

// Removes the first NUL-terminated string from `strings`, and returns it without the NUL.
static inline Span consume_string(Span *strings) {
    Span string = {strings->start, find_byte(strings->start, strings->end, 0)};
    strings->start = string.end + (string.end < strings->end);
    return string;
}

// For the short strings typical of pages, this is faster than memory.copy, which calls the runtime.
static HOT void copy_blocks(uint8_t *destination, const uint8_t *source, uint32_t length) {
    uint32_t offset = 0;
    do {
        store_block(destination + offset, load_block(source + offset));
        offset += 16;
    } while (offset < length);
}
