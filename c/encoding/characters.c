#include "encoding/characters.h"

#include "encoding/indexes.inc"

uint32_t get_windows_1252_code_point(uint8_t byte) {
    return byte < 0x80 ? byte : get_single_byte_index(ENCODING_WINDOWS_1252)[byte - 0x80];
}

// https://encoding.spec.whatwg.org/#index-gb18030-ranges-code-point
COLD uint32_t get_gb18030_range_code_point(uint32_t pointer) {
    if (pointer > 39419)
        return is_between(pointer, 189000, 1237575) ? 0x10000 + pointer - 189000
                                                    : REPLACEMENT_CHARACTER;
    uint32_t low = 0, high = COUNT_OF(gb18030_range_pointers);
    while (high - low > 1) {
        uint32_t middle = (low + high) / 2;
        if (gb18030_range_pointers[middle] <= pointer)
            low = middle;
        else
            high = middle;
    }
    return gb18030_range_starts[low] + pointer - gb18030_range_pointers[low];
}

enum { IN_ASCII, IN_ROMAN, IN_KATAKANA, IN_JIS0208, AFTER_ESCAPE };

static Character read_escape_sequence(const uint8_t *p, const uint8_t *end, uint8_t *mode) {
    static const char sequences[][3] = {"(B", "(J", "(I", "$B", "$@"};
    if (p + 1 == end || (p + 2 == end && (p[1] == '$' || p[1] == '(')))
        return create_truncated_character();
    bool is_repeated = *mode & AFTER_ESCAPE;
    for (uint32_t i = 0; i < COUNT_OF(sequences); i++) {
        if (p[1] == sequences[i][0] && p[2] == sequences[i][1]) {
            *mode = (uint8_t)min_u32(i, IN_JIS0208) | AFTER_ESCAPE;
            return is_repeated ? create_malformed_character(3) : create_character(3, NO_CODE_POINT);
        }
    }
    *mode &= ~AFTER_ESCAPE;
    return create_malformed_character(1);
}

// https://encoding.spec.whatwg.org/#iso-2022-jp-decoder
Character read_iso_2022_jp(const uint8_t *p, const uint8_t *end, uint8_t *mode) {
    uint32_t byte = *p, set = *mode & ~AFTER_ESCAPE;
    if (byte == ESCAPE)
        return read_escape_sequence(p, end, mode);
    bool is_lead = set == IN_JIS0208 && is_between(byte, 0x21, 0x7E);
    if (is_lead && p + 1 == end)
        return create_truncated_character();
    *mode = (uint8_t)set;
    if (is_lead) {
        uint32_t code_point = is_between(p[1], 0x21, 0x7E) ? jis0208_index[get_jis_pointer(p)] : 0;
        return code_point ? create_character(2, code_point)
                          : create_malformed_character(1 + (p[1] != ESCAPE));
    }
    if (set == IN_KATAKANA && is_between(byte, 0x21, 0x5F))
        return create_character(1, get_half_width_katakana(byte));
    if (set > IN_ROMAN || byte >= 0x80 || byte == 0x0E || byte == 0x0F)
        return create_malformed_character(1);
    if (set == IN_ROMAN && (byte == '\\' || byte == '~'))
        return create_character(1, byte == '~' ? 0x203E : 0xA5);
    return create_character(1, byte);
}

COLD Character read_character(Encoding encoding, const uint8_t *p, const uint8_t *end,
                              uint8_t *mode) {
    return read_character_inline(encoding, p, end, mode);
}
