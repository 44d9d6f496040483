#include "value/units.h"

#include "base/ascii.h"
#include "value/markers.h"

// Returns the code point at the start of the non-empty `text` and sets `*size`. A code point of
// four bytes, or a truncated one, is returned as 0.
static HOT uint32_t peek_code_point(Span text, uint32_t *size) {
    const uint8_t *p = text.start;
    *size = *p < 0x80 ? 1 : *p < 0xE0 ? 2 : 3;
    if (*size == 1)
        return *p;
    if (*p >= 0xF0 || *size > get_span_length(text))
        return 0;
    return *size == 2 ? (*p & 0x1Fu) << 6 | (p[1] & 0x3F)
                      : (*p & 0xFu) << 12 | (p[1] & 0x3Fu) << 6 | (p[2] & 0x3F);
}

static HOT uint32_t match_currency_sign(Span text) {
    uint32_t size, c = span_is_empty(text) ? size = 0 : peek_code_point(text, &size);
    bool is_sign = c == '$' || (c >= 0xA2 && c <= 0xA5) || (c >= 0x20A0 && c <= 0x20C0) ||
                   c == 0xE3F || c == 0x9F3 || c == 0xFF04 || c == 0xFFE1 || c == 0xFFE5 ||
                   c == 0xFFE6;
    return is_sign ? size : 0;
}

static HOT bool is_word_character(uint32_t c) {
    if (c < 0x80)
        return is_alpha(c);
    return c == 0xB0 || c == 0xB5 || (c >= 0xC0 && c < 0x2B0 && c != 0xF7) || // includes "×"
           (c >= 0x370 && c < 0x2000 && c != 0x61C && c != 0xE3F) || c == 0x2103 || c == 0x2109 ||
           c == 0x2126 || c == 0x212B || (c >= 0x3040 && c < 0xD800);
}

static HOT const uint8_t *skip_word_characters(Span text) {
    for (uint32_t size; text.start < text.end && is_word_character(peek_code_point(text, &size));)
        text.start += size;
    return text.start;
}

static COLD uint32_t match_currency_name(Span text) {
    Span name = {text.start, skip_word_characters(text)};
    uint32_t length = get_span_length(name), sign_size;
    if (!length || length > 6)
        return 0;
    if (length <= 3 && *name.start <= 'Z' &&
        (sign_size = match_currency_sign((Span){name.end, text.end})))
        return length + sign_size;
    // Codes that are also words or common prefixes of identifiers, such as ALL and PHP, are
    // omitted.
    if (length == 3 && name.start[0] <= 'Z' && name.start[1] <= 'Z' && name.start[2] <= 'Z')
        return 3 * is_listed_word(name, "usd|eur|gbp|jpy|cny|rmb|chf|cad|aud|nzd|hkd|sgd|inr|krw|"
                                        "sek|nok|dkk|pln|czk|huf|ron|rub|uah|brl|mxn|ars|clp|zar|"
                                        "aed|ils|idr|myr|thb|twd|vnd|ngn|pkr|egp|");
    bool is_name =
        (*name.start == 'R' && (name.start[1] == 's' || name.start[1] == 'p') && length == 2) ||
        is_listed_word(name, "kr|zł|kč|руб|грн|円|元|원|");
    return is_name ? length + (name.end < text.end && *name.end == '.') : 0;
}

HOT uint32_t match_currency(Span text) {
    uint32_t size = match_currency_sign(text);
    if (size || get_span_length(text) < 2)
        return size;
    // The only names that start with a lower-case ASCII letter are "kr" and "zł".
    uint8_t first = text.start[0];
    bool may_be_name = first >= 'a' && first < 0x80
                           ? first == 'z' || (first == 'k' && text.start[1] == 'r')
                           : first >= 'A';
    return may_be_name ? match_currency_name(text) : 0;
}

HOT uint32_t match_percent(Span text) {
    uint32_t size, c = span_is_empty(text) ? size = 0 : peek_code_point(text, &size);
    return c == '%' || c == 0x2030 || c == 0x66A || c == 0xFF05 ? size : 0;
}

// Returns the end of the power at the start of `text`: "²", "³", "2", "3", "^2" or "^3".
static const uint8_t *skip_power(Span text) {
    const uint8_t *p = text.start;
    if (text.end - p >= 2 && p[0] == 0xC2 && (p[1] | 1) == 0xB3)
        return p + 2;
    p += p < text.end && *p == '^';
    return p < text.end && (*p | 1) == '3' ? p + 1 : text.start;
}

uint32_t match_unit_word(Span text) {
    enum { MAX_UNIT_SIZE = 32 };
    const uint8_t *p = text.start;
    if (starts_with_ignore_case(text, SPAN("sq ")) || starts_with_ignore_case(text, SPAN("cu ")) ||
        starts_with_ignore_case(text, SPAN("fl ")))
        p += 3;
    else if (starts_with_ignore_case(text, SPAN("° ")))
        p += 3;
    for (p += p < text.end && *p == '/';; p++) {
        const uint8_t *word_end = skip_word_characters((Span){p, text.end});
        if (word_end == p)
            return 0;
        p = word_end;
        if (p == text.end)
            break;
        // Only lengths and seconds have powers: "km2", "ft²", "m/s2".
        if (p[-1] == 'm' || p[-1] == 't' || p[-1] == 'i' || p[-1] == 's' || p[-1] >= 0x80)
            p = skip_power((Span){p, text.end});
        if (p + 1 >= text.end || *p != '/') {
            p += p < text.end && *p == '.';
            break;
        }
    }
    return p - text.start <= MAX_UNIT_SIZE ? (uint32_t)(p - text.start) : 0;
}

UnitKind classify_unit_word(Span word, bool is_attached, bool has_currency, Locale locale) {
    word.end -= word.end[-1] == '.';
    uint32_t size, first = peek_code_point(word, &size);
    if (is_listed_word(word, "x|×|times|bp|bps|pp|pt|pts|ppt|ppts|year|years|yr|yrs|months|days|"))
        return RATIO_UNIT;
    if (parse_month_name(word, locale) ||
        is_listed_word(word, "st|nd|rd|th|er|re|e|ème|ère|am|pm|uhr|bc|bce|ad|ce|ah|plus|max|"
                             "approx|est|onwards|г|год|года|年|月|日|時|位|名次|番|号|號|年代|年度|"
                             "世紀|世纪|以上|以下|未満|余|多|년|월|일|위|이상|이하|"))
        return NOT_A_UNIT;
    // One attached letter usually makes a code, a decade or a format: "12b", "1990s", "1080p".
    if (get_span_length(word) == 1 && is_attached) {
        bool is_unit = first == 'm' || first == 'g' || first == 'k' || first == 'M' ||
                       first == 'V' || first == 'W' ||
                       (has_currency && is_listed_word(word, "b|k|t|"));
        return is_unit ? KNOWN_UNIT : NOT_A_UNIT;
    }
    if (first == 0xB0 || first == 0xB5 || first == 0x3BC || first == '/' || first >= 0x2100 ||
        is_listed_word(word,
                       "m|g|t|l|s|h|km|cm|mm|nm|mi|ft|in|yd|kg|mg|lb|lbs|oz|ml|cl|cc|ha|ms|ns|"
                       "min|sec|hr|hrs|mph|kph|km/h|m/s|rpm|fps|hz|khz|mhz|ghz|kb|mb|gb|tb|"
                       "kib|mib|gib|tib|kbps|mbps|gbps|kw|mw|gw|kwh|mwh|gwh|kv|mv|ma|mah|hp|"
                       "kcal|kj|kpa|hpa|mpa|psi|bar|db|ppm|px|m2|m²|m3|m³|km2|km²|bn|mn|"
                       "million|billion|trillion|thousand|"))
        return KNOWN_UNIT;
    return is_attached ? NOT_A_UNIT : UNKNOWN_UNIT;
}
