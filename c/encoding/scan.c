#include "encoding/scan.h"

#include "encoding/characters.h"

static HOT BlockMask match_high_bytes(const uint8_t *p) {
    return get_high_byte_mask(load_block(p));
}

const uint8_t *find_high_byte(Span bytes) {
    SKIP_FAR_UNTIL(bytes.start, bytes.end, match_high_bytes);
    return bytes.start;
}

static HOT BlockMask match_high_bytes_and_escapes(const uint8_t *p) {
    return match_high_bytes(p) | (load_block(p) == ESCAPE);
}

const uint8_t *find_high_byte_or_escape(Span bytes) {
    // XOR maps ESCAPE to 0, so the target bytes are those <= 0 as int8: one comparison, not two.
    for (; bytes.end - bytes.start >= 128; bytes.start += 128) {
        BlockMask minimum = (BlockMask)load_block(bytes.start) ^ ESCAPE;
#pragma clang loop unroll(full)
        for (uint32_t offset = 16; offset < 128; offset += 16)
            minimum = __builtin_elementwise_min(
                minimum, (BlockMask)load_block(bytes.start + offset) ^ ESCAPE);
        if (has_set_lane(minimum <= 0))
            break;
    }
    SKIP_FAR_UNTIL(bytes.start, bytes.end, match_high_bytes_and_escapes);
    return bytes.start;
}

// Validates each of the 16 bytes at `p` against the three bytes before it.
static HOT BlockMask match_utf8_errors(const uint8_t *p) {
    Block byte = load_block(p), previous = load_block(p - 1);
    BlockMask must_continue =
        (previous >= 0xC0) | (load_block(p - 2) >= 0xE0) | (load_block(p - 3) >= 0xF0);
    BlockMask continues = (BlockMask)byte < -64;
    // Four lead bytes restrict the range of the next byte. Compute the ones that this byte
    // violates.
    Block under_a0 = (Block)(byte < 0xA0), under_90 = (Block)(byte < 0x90);
    Block three_byte_lead = (under_a0 & 0x0D) ^ 0xED, four_byte_lead = (under_90 & 0x04) ^ 0xF4;
    return (must_continue ^ continues) | (previous == three_byte_lead) |
           (previous == four_byte_lead) | (previous > 0xF4) | ((previous & 0xFE) == 0xC0);
}

// Advances `p` over complete, valid characters until it reaches `stop` or an error.
static const uint8_t *skip_characters(const uint8_t *p, const uint8_t *stop, const uint8_t *end) {
    while (p < stop) {
        if (*p < 0x80) {
            p += find_first_set_lane(match_high_bytes(p));
            continue;
        }
        Character next = read_utf8(p, end);
        if (next.code_point == REPLACEMENT_CHARACTER && (next.length != 3 || *p != 0xEF))
            break;
        p += next.length;
    }
    return p < end ? p : end;
}

const uint8_t *find_invalid_utf8(Span bytes) {
    const uint8_t *p = bytes.start, *end = bytes.end;
    if (end - p < 3 || (p = skip_characters(p, p + 3, end)) < bytes.start + 3)
        return skip_characters(p, end, end);
    for (; end - p >= 64; p += 64) {
        Block all = load_block(p - 1) | load_block(p + 15) | load_block(p + 31) |
                    load_block(p + 47) | load_block(p + 48);
        if (has_set_lane(get_high_byte_mask(all)) &&
            has_set_lane(match_utf8_errors(p) | match_utf8_errors(p + 16) |
                         match_utf8_errors(p + 32) | match_utf8_errors(p + 48)))
            break;
    }
    // The last character that starts before `p` may extend past it.
    do
        p--;
    while ((*p & 0xC0) == 0x80);
    return skip_characters(p, end, end);
}

// Counts the lanes that `test` sets in the complete blocks from `*p` on, and advances `*p`.
static HOT uint32_t count_lanes(const uint8_t **p, const uint8_t *end,
                                BlockMask (*test)(const uint8_t *)) {
    uint32_t count = 0;
    while (end - *p >= 16) {
        // At most 15 per lane, so that the sum of all lanes fits in a byte.
        Block counts = {0};
        for (uint32_t remaining = min_u32((uint32_t)(end - *p) / 16, 15); remaining--; *p += 16)
            counts -= (Block)test(*p);
        BlockHalves halves = (BlockHalves)counts;
        count += (uint32_t)((halves[0] + halves[1]) * 0x0101010101010101u >> 56);
    }
    return count;
}

uint32_t count_high_bytes(Span bytes) {
    uint32_t count = count_lanes(&bytes.start, bytes.end, match_high_bytes);
    for (; bytes.start < bytes.end; bytes.start++)
        count += *bytes.start >> 7;
    return count;
}

uint32_t count_utf8_errors(Span bytes) {
    uint32_t count = 0;
    const uint8_t *p = bytes.start;
    while (bytes.end - p >= 16) {
        count += count_lanes(&p, p + min_u32((uint32_t)(bytes.end - p), 64), match_utf8_errors);
        const uint8_t *high_byte = find_high_byte((Span){p - UTF8_CONTEXT_SIZE, bytes.end});
        p = high_byte > p ? high_byte : p;
    }
    if (p < bytes.end) {
        BlockMask errors = match_utf8_errors(p);
        for (uint32_t i = 0; p + i < bytes.end; i++)
            count += errors[i] != 0;
    }
    return count;
}
