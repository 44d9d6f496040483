#include "style/syntax.h"

COLD const uint8_t *skip_opaque_token(const uint8_t *p, const uint8_t *end) {
    uint8_t first = *p++;
    if (first == '/') {
        for (p += 2; p < end && (p = find_byte(p, end, '/')) < end && p[-1] != '*';)
            p++;
    } else if (first != '\\') {
        while (p < end) { // a newline ends an unterminated string
            Block block = load_block(p);
            uint32_t plain_length =
                find_first_set_lane((block == first) | (block == '\\') | (block == '\n'));
            p += plain_length;
            if (plain_length == 16)
                continue;
            if (*p != '\\')
                break;
            p += 2 + (p[1] == '\r' && p[2] == '\n');
        }
    }
    return p < end ? p + 1 : end;
}

HOT Span skip_css_blanks(Span text) {
    for (;;) {
        while (text.start < text.end && is_space(*text.start))
            text.start++;
        if (get_span_length(text) < 2 || text.start[0] != '/' || text.start[1] != '*')
            return text;
        text.start = skip_opaque_token(text.start, text.end);
    }
}

Span consume_until(Span *text, uint8_t delimiter) {
    Span part = {text->start, find_delimiter(*text, delimiter, true)};
    text->start = part.end + (part.end < text->end);
    return trim_spaces(skip_css_blanks(part));
}

Span consume_component(Span *text) {
    *text = skip_css_blanks(*text);
    const uint8_t *start = text->start, *p = start;
    while (p < text->end && (is_name_byte(*p) || *p == '.' || *p == '%' || *p == '#' || *p == '+'))
        p++;
    if (p < text->end && *p == '(')
        p = find_delimiter((Span){p + 1, text->end}, ')', true) + 1;
    else if (p == start)
        p++;
    text->start = p < text->end ? p : text->end;
    return (Span){start, text->start};
}

bool consume_number(Span *text, float *number) {
    const uint8_t *p = text->start;
    bool is_negative = p < text->end && *p == '-', has_digit = false;
    p += p < text->end && (*p == '-' || *p == '+');
    float value = 0, scale = 1;
    for (; p < text->end && is_digit(*p); p++, has_digit = true)
        value = value * 10 + (float)(*p - '0');
    if (p < text->end && *p == '.')
        for (p++; p < text->end && is_digit(*p); p++, has_digit = true)
            value += (float)(*p - '0') * (scale /= 10);
    *number = is_negative ? -value : value;
    if (has_digit)
        text->start = p;
    return has_digit;
}

bool parse_length(Span text, float pixels_per_percent, float *pixels) {
    static const struct {
        char name[4];
        float pixels;
    } units[] = {{"px", 1},  {"pt", 4.f / 3}, {"em", 16},    {"rem", 16},
                 {"in", 96}, {"ex", 8},       {"ch", 8},     {"cm", 37.8f},
                 {"pc", 16}, {"mm", 3.78f},   {"vw", 12.8f}, {"vh", 7.2f}};
    if (!consume_number(&text, pixels))
        return false;
    if (span_is_empty(text))
        return true;
    if (*text.start == '%') {
        *pixels *= pixels_per_percent;
        return true;
    }
    for (uint32_t i = 0; i < COUNT_OF(units); i++) {
        const uint8_t *name = (const uint8_t *)units[i].name;
        if (equals_ignore_case(text, (Span){name, name + 2 + (name[2] != 0)})) {
            *pixels *= units[i].pixels;
            return true;
        }
    }
    return false;
}
