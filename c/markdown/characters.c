#include "markdown/characters.h"

#include "base/ascii.h"

typedef struct {
    uint16_t first, last;
    uint8_t character_class;
} Range;

// In ascending order.
static const Range ranges[] = {
    {0x0085, 0x0085, CLASS_WHITESPACE | CLASS_WORD},
    {0x00A0, 0x00A0, CLASS_WHITESPACE},
    {0x00AB, 0x00AB, CLASS_PUNCTUATION},
    {0x00BB, 0x00BB, CLASS_PUNCTUATION},
    {0x00C0, 0x00D6, CLASS_WORD},
    {0x00D8, 0x00F6, CLASS_WORD},
    {0x00F8, 0x02C1, CLASS_WORD},
    {0x0388, 0x03F5, CLASS_WORD},
    {0x0400, 0x0481, CLASS_WORD},
    {0x048A, 0x052F, CLASS_WORD},
    {0x05D0, 0x05EA, CLASS_WORD},
    {0x0620, 0x0669, CLASS_WORD},
    {0x0900, 0x0963, CLASS_WORD},
    {0x0E01, 0x0E3A, CLASS_WORD},
    {0x0E40, 0x0E4E, CLASS_WORD},
    {0x1680, 0x1680, CLASS_WHITESPACE},
    {0x1E00, 0x1FBC, CLASS_WORD},
    {0x2000, 0x200A, CLASS_WHITESPACE},
    {0x2010, 0x2027, CLASS_PUNCTUATION},
    {0x2028, 0x2029, CLASS_WHITESPACE | CLASS_WORD},
    {0x202F, 0x202F, CLASS_WHITESPACE},
    {0x205F, 0x205F, CLASS_WHITESPACE},
    {0x3000, 0x3000, CLASS_WHITESPACE},
    {0x3001, 0x3003, CLASS_PUNCTUATION},
    {0x3008, 0x3011, CLASS_PUNCTUATION},
    {0x3041, 0x3096, CLASS_WORD},
    {0x30A1, 0x30FA, CLASS_WORD},
    {0x30FC, 0x30FF, CLASS_WORD},
    {0x4E00, 0x9FFF, CLASS_WORD},
    {0xAC00, 0xD7A3, CLASS_WORD},
    {0xFF01, 0xFF03, CLASS_PUNCTUATION},
    {0xFF05, 0xFF0A, CLASS_PUNCTUATION},
    {0xFF0C, 0xFF0F, CLASS_PUNCTUATION},
    {0xFF1A, 0xFF1B, CLASS_PUNCTUATION},
    {0xFF1F, 0xFF20, CLASS_PUNCTUATION},
};

static COLD uint32_t classify_non_ascii(const uint8_t *p) {
    uint32_t code_point = *p < 0xE0   ? (p[0] & 0x1F) << 6 | (p[1] & 0x3F)
                          : *p < 0xF0 ? (p[0] & 0x0F) << 12 | (p[1] & 0x3F) << 6 | (p[2] & 0x3F)
                                      : 0x10000;
    for (uint32_t i = 0; i < COUNT_OF(ranges) && ranges[i].first <= code_point; i++)
        if (code_point <= ranges[i].last)
            return ranges[i].character_class;
    return CLASS_PUNCTUATION | CLASS_WORD;
}

uint32_t classify_character(const uint8_t *p) {
    if (*p >= 0x80)
        return classify_non_ascii(p);
    if (is_space(*p) || *p == '\v' || (*p >= 0x1C && *p < ' '))
        return *p < 0x1C || *p == ' ' ? CLASS_WHITESPACE : CLASS_WHITESPACE | CLASS_WORD;
    return is_alphanumeric(*p) || *p < ' ' || *p == 0x7F ? CLASS_WORD : CLASS_PUNCTUATION;
}

// Classification is slow beyond ASCII, and few lead bytes can start whitespace.
static HOT bool is_whitespace(const uint8_t *p) {
    return (*p <= ' ' || *p == 0xC2 || (uint8_t)(*p - 0xE1) < 2 || (*p == 0xE3 && p[1] == 0x80)) &&
           (*p == ' ' || classify_character(p) & CLASS_WHITESPACE);
}

Span trim_whitespace(Span text) {
    while (text.start < text.end && is_whitespace(text.start))
        text.start += *text.start < 0x80 ? 1 : *text.start < 0xE0 ? 2 : 3;
    while (text.start < text.end && is_whitespace(find_previous_character(text.end)))
        text.end = find_previous_character(text.end);
    return text;
}
