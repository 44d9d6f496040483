// Single-character readers for each encoding, shared by the decoder and the detector.
//
// Every reader requires `p < end`. It may load bytes past `end`, but they do not affect the result.
#pragma once

#include "base/ascii.h"
#include "base/utf8.h"
#include "encoding/encoding.h"

typedef struct {
    uint32_t length;         // in bytes, or 0 if the character is truncated by `end`
    uint32_t code_point;     // U+FFFD for an error, or NO_CODE_POINT for an escape sequence
    uint32_t combining_mark; // a second, combining code point, or 0
} Character;

enum { NO_CODE_POINT = 0x110000, ESCAPE = 0x1B };

// The multi-byte indexes have 0 where the standard has null.
extern const uint16_t single_byte_indexes[][128];
extern const uint16_t gb18030_index[], big5_index[], euc_kr_index[];
extern const uint16_t jis0208_index[], jis0212_index[];
extern const uint16_t big5_in_plane_2[]; // one bit per pointer

// Returns the code points of bytes 0x80-0xFF in `encoding`.
static HOT const uint16_t *get_single_byte_index(Encoding encoding) {
    return single_byte_indexes[encoding - ENCODING_WINDOWS_1252];
}

static HOT bool is_between(uint32_t value, uint32_t first, uint32_t last) {
    return value - first <= last - first;
}

static HOT Character create_character(uint32_t length, uint32_t code_point) {
    return (Character){length, code_point, 0};
}

static HOT Character create_malformed_character(uint32_t length) {
    return create_character(length, REPLACEMENT_CHARACTER);
}

static HOT Character create_truncated_character(void) {
    return create_malformed_character(0);
}

// Returns the `length`-byte character for `code_point`, the result of an index lookup, or an error
// if that is 0. An error never consumes a trailing ASCII byte.
static HOT Character create_indexed_character(const uint8_t *p, uint32_t length,
                                              uint32_t code_point) {
    return LIKELY(code_point) ? create_character(length, code_point)
                              : create_malformed_character(length - (p[length - 1] < 0x80));
}

// https://encoding.spec.whatwg.org/#utf-8-decoder
static HOT Character read_utf8(const uint8_t *p, const uint8_t *end) {
    uint32_t lead = *p;
    if (!is_between(lead, 0xC2, 0xF4))
        return lead < 0x80 ? create_character(1, lead) : create_malformed_character(1);
    uint32_t length = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4, code_point = lead & 0x7F >> length;
    uint32_t low = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
    uint32_t high = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
    for (uint32_t i = 1; i < length; i++, low = 0x80, high = 0xBF) {
        if (p + i == end)
            return create_truncated_character();
        if (!is_between(p[i], low, high))
            return create_malformed_character(i);
        code_point = code_point << 6 | (p[i] & 0x3F);
    }
    return create_character(length, code_point);
}

// https://encoding.spec.whatwg.org/#shared-utf-16-decoder
static HOT Character read_utf16(const uint8_t *p, const uint8_t *end, bool big_endian) {
    if (end - p < 2)
        return create_truncated_character();
    uint32_t first = p[!big_endian] << 8 | p[big_endian];
    if (LIKELY(!is_between(first, 0xD800, 0xDFFF)))
        return create_character(2, first);
    if (first >= 0xDC00)
        return create_malformed_character(2);
    if (end - p < 4)
        return create_truncated_character();
    uint32_t second = p[2 + !big_endian] << 8 | p[2 + big_endian];
    if (!is_between(second, 0xDC00, 0xDFFF))
        return create_malformed_character(2);
    return create_character(4, 0x10000 + ((first - 0xD800) << 10) + second - 0xDC00);
}

uint32_t get_gb18030_range_code_point(uint32_t pointer);

static HOT Character read_gb18030_four_bytes(const uint8_t *p, const uint8_t *end) {
    if (p + 2 == end || (is_between(p[2], 0x81, 0xFE) && p + 3 == end))
        return create_truncated_character();
    if (!is_between(p[2], 0x81, 0xFE) || !is_digit(p[3]))
        return create_malformed_character(1);
    uint32_t pointer = (((p[0] - 0x81) * 10 + p[1] - '0') * 126 + p[2] - 0x81) * 10 + p[3] - '0';
    return create_character(4, get_gb18030_range_code_point(pointer));
}

// https://encoding.spec.whatwg.org/#gb18030-decoder
static HOT Character read_gb18030(const uint8_t *p, const uint8_t *end) {
    uint32_t lead = p[0], trail = p[1];
    if (!is_between(lead, 0x81, 0xFE))
        return lead == 0xFF ? create_malformed_character(1)
                            : create_character(1, lead == 0x80 ? 0x20AC : lead);
    if (p + 1 == end)
        return create_truncated_character();
    if (UNLIKELY(!is_between(trail, 0x40, 0xFE) || trail == 0x7F))
        return is_digit(trail) ? read_gb18030_four_bytes(p, end)
                               : create_indexed_character(p, 2, 0);
    return create_character(2, gb18030_index[(lead - 0x81) * 190 + trail - 0x40 - (trail >> 7)]);
}

// https://encoding.spec.whatwg.org/#big5-decoder
static HOT Character read_big5(const uint8_t *p, const uint8_t *end) {
    uint32_t lead = p[0], trail = p[1];
    if (!is_between(lead, 0x81, 0xFE))
        return lead < 0x80 ? create_character(1, lead) : create_malformed_character(1);
    if (p + 1 == end)
        return create_truncated_character();
    uint32_t column = trail - 0x40 - (trail >> 7) * 0x22;
    if (UNLIKELY(column >= 157 || is_between(trail, 0x7F, 0xA0)))
        return create_indexed_character(p, 2, 0);
    uint32_t pointer = (lead - 0x81) * 157 + column;
    if (UNLIKELY(lead == 0x88) &&
        (pointer == 1133 || pointer == 1135 || pointer == 1164 || pointer == 1166))
        return (Character){2, pointer < 1164 ? 0xCA : 0xEA,
                           pointer == 1133 || pointer == 1164 ? 0x304 : 0x30C};
    uint32_t plane = (big5_in_plane_2[pointer >> 4] >> (pointer & 15) & 1) * 2;
    return create_indexed_character(p, 2, plane << 16 | big5_index[pointer]);
}

static HOT uint32_t get_half_width_katakana(uint32_t byte) {
    return 0xFF61 + (byte & 0x7F) - 0x21;
}

// Returns the index pointer for the row `p[0]` and the cell `p[1]`, ignoring their high bits.
static HOT uint32_t get_jis_pointer(const uint8_t *p) {
    return ((p[0] & 0x7F) - 0x21) * 94 + (p[1] & 0x7F) - 0x21;
}

// https://encoding.spec.whatwg.org/#euc-jp-decoder
static HOT Character read_euc_jp(const uint8_t *p, const uint8_t *end) {
    enum { LAST_JIS0212_ROW = 0xED };
    uint32_t lead = p[0], trail = p[1];
    if (!is_between(lead, 0xA1, 0xFE) && lead != 0x8E && lead != 0x8F)
        return lead < 0x80 ? create_character(1, lead) : create_malformed_character(1);
    if (p + 1 == end)
        return create_truncated_character();
    if (UNLIKELY(!is_between(trail, 0xA1, 0xFE)))
        return create_indexed_character(p, 2, 0);
    if (LIKELY(lead >= 0xA1))
        return create_indexed_character(p, 2, jis0208_index[get_jis_pointer(p)]);
    if (lead == 0x8E)
        return create_indexed_character(p, 2, trail <= 0xDF ? get_half_width_katakana(trail) : 0);
    if (p + 2 == end)
        return create_truncated_character();
    bool is_in_index = trail <= LAST_JIS0212_ROW && is_between(p[2], 0xA1, 0xFE);
    return create_indexed_character(p, 3, is_in_index ? jis0212_index[get_jis_pointer(p + 1)] : 0);
}

// https://encoding.spec.whatwg.org/#shift_jis-decoder
static HOT Character read_shift_jis(const uint8_t *p, const uint8_t *end) {
    uint32_t lead = p[0], trail = p[1];
    if (!is_between(lead, 0x81, 0x9F) && !is_between(lead, 0xE0, 0xFC)) {
        if (is_between(lead, 0xA1, 0xDF))
            return create_character(1, get_half_width_katakana(lead));
        return lead <= 0x80 ? create_character(1, lead) : create_malformed_character(1);
    }
    if (p + 1 == end)
        return create_truncated_character();
    if (UNLIKELY(!is_between(trail, 0x40, 0xFC) || trail == 0x7F))
        return create_indexed_character(p, 2, 0);
    uint32_t row = lead - 0x81 - (lead & 0x40);
    return create_indexed_character(p, 2, jis0208_index[row * 188 + trail - 0x40 - (trail >> 7)]);
}

// https://encoding.spec.whatwg.org/#euc-kr-decoder
static HOT Character read_euc_kr(const uint8_t *p, const uint8_t *end) {
    uint32_t lead = p[0], trail = p[1];
    if (!is_between(lead, 0x81, 0xFE))
        return lead < 0x80 ? create_character(1, lead) : create_malformed_character(1);
    if (p + 1 == end)
        return create_truncated_character();
    bool is_in_index = is_between(trail, 0x41, 0xFE);
    return create_indexed_character(
        p, 2, is_in_index ? euc_kr_index[(lead - 0x81) * 190 + trail - 0x41] : 0);
}

// `*mode` must initially be 0. A truncated character leaves it unchanged.
Character read_iso_2022_jp(const uint8_t *p, const uint8_t *end, uint8_t *mode);

// Reads one character of any encoding except the single-byte ones and replacement. It is not
// inlined, so use it outside hot loops.
Character read_character(Encoding encoding, const uint8_t *p, const uint8_t *end, uint8_t *mode);

// The inlined form of read_character, for a compile-time constant `encoding`.
static HOT Character read_character_inline(Encoding encoding, const uint8_t *p, const uint8_t *end,
                                           uint8_t *mode) {
    switch (encoding) {
    case ENCODING_GBK:
    case ENCODING_GB18030:
        return read_gb18030(p, end);
    case ENCODING_BIG5:
        return read_big5(p, end);
    case ENCODING_EUC_JP:
        return read_euc_jp(p, end);
    case ENCODING_SHIFT_JIS:
        return read_shift_jis(p, end);
    case ENCODING_EUC_KR:
        return read_euc_kr(p, end);
    case ENCODING_ISO_2022_JP:
        return read_iso_2022_jp(p, end, mode);
    case ENCODING_UTF_16BE:
    case ENCODING_UTF_16LE:
        return read_utf16(p, end, encoding == ENCODING_UTF_16BE);
    default:
        return read_utf8(p, end);
    }
}
