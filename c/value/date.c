#include "value/date.h"

#include "base/ascii.h"
#include "base/consume.h"
#include "value/markers.h"

// A number or a month name.
typedef struct {
    uint32_t value;
    uint32_t digit_count; // 0 for a month name
    uint32_t separator;   // the first byte after it
    bool is_padded;       // more than one byte separates it from the next field
} DateField;

// Consumes at most `max_count` digits, and returns their count.
static HOT uint32_t consume_digits(Span *text, uint32_t max_count, uint32_t *value) {
    uint32_t count = 0;
    for (*value = 0; count < max_count && text->start < text->end && is_digit(*text->start);
         count++)
        *value = *value * 10 + (*text->start++ - '0');
    return count;
}

// U+2000 to U+2FFF, which start with byte 0xE2, are spaces and punctuation.
static HOT Span consume_word(Span *text) {
    const uint8_t *start = text->start;
    while (text->start < text->end &&
           (is_alpha(*text->start) || (*text->start >= 0x80 && *text->start != 0xE2)))
        text->start++;
    return (Span){start, text->start};
}

static HOT void skip_separators(Span *text) {
    if (!consume_byte(text, '-') && !consume_byte(text, '/')) {
        consume_byte(text, '.');
        consume_byte(text, ',');
    }
    *text = skip_blanks(*text);
}

// Whether `word` may precede field `index` without changing the date.
static COLD bool is_filler_word(Span word, uint32_t index) {
    if (!index)
        return is_listed_word(word, "mon|tue|tues|wed|thu|thur|thurs|fri|sat|sun|monday|tuesday|"
                                    "wednesday|thursday|friday|saturday|sunday|");
    return is_listed_word(word, index == 1 ? "年|년|st|nd|rd|th|of|er|º|°|de|"
                                           : "月|월|st|nd|rd|th|de|del|");
}

static HOT bool consume_fields(Span *text, Locale locale, DateField fields[3]) {
    enum { MAX_FILLER_COUNT = 4 };
    for (uint32_t index = 0, filler_count = 0; index < 3;) {
        DateField *field = &fields[index];
        if (!(field->digit_count = consume_digits(text, 5, &field->value))) {
            Span word = consume_word(text);
            if (span_is_empty(word))
                return false;
            if (index == 2 || !(field->value = parse_month_name(word, locale))) {
                if (++filler_count > MAX_FILLER_COUNT || !is_filler_word(word, index))
                    return false;
                skip_separators(text);
                continue;
            }
        }
        if (++index < 3) {
            const uint8_t *end = text->start;
            skip_separators(text);
            field->separator = end < text->end ? *end : 0;
            field->is_padded = text->start > end + 1;
        }
    }
    return true;
}

// Whether the separators of three numbers are those of a date, not of a list or a version.
static HOT bool has_date_separators(const DateField fields[3]) {
    uint32_t separator = fields[0].separator;
    bool is_year_first = fields[0].digit_count == 4;
    if (separator >= 0xE5) // the first byte of 年 or 년
        return is_year_first && fields[1].separator >= 0xE5;
    if (separator != fields[1].separator)
        return false;
    if (separator == '.')
        return !is_year_first || fields[0].is_padded ||
               fields[1].digit_count + fields[2].digit_count == 4;
    return separator == '-' || separator == '/';
}

// Counts in years that start in March, so that a leap day is the last day of its year.
static HOT bool count_days(uint32_t year, uint32_t month, uint32_t day, int64_t *days) {
    enum { DAYS_BEFORE_1970 = 719468 };
    bool is_leap_year = year % 4 == 0 && (year % 100 || year % 400 == 0);
    uint32_t month_length = month == 2 ? 28 + is_leap_year : 30 + ((month ^ month >> 3) & 1);
    if (!year || month - 1 >= 12 || day - 1 >= month_length)
        return false;
    year -= month <= 2;
    uint32_t day_of_year = (153 * ((month + 9) % 12) + 2) / 5 + day - 1;
    *days =
        (int64_t)(365 * year + year / 4 - year / 100 + year / 400 + day_of_year) - DAYS_BEFORE_1970;
    return true;
}

// Whether a date of three numbers is more probably in the Buddhist, Islamic or Persian calendar.
static HOT bool is_non_gregorian(uint32_t year, uint32_t separator) {
    return separator == '/' && ((year >= 1300 && year < 1500) || (year >= 2400 && year < 2700));
}

static HOT uint32_t evaluate_fields(const DateField fields[3], bool is_month_first, int64_t *days) {
    bool is_year_first = fields[0].digit_count == 4;
    const DateField *year = &fields[is_year_first ? 0 : 2];
    const DateField *first = &fields[is_year_first], *second = first + 1;
    bool is_numeric = first->digit_count && second->digit_count;
    if (year->digit_count != 4 || first->digit_count > 2 || second->digit_count > 2 ||
        !(first->digit_count | second->digit_count) ||
        (is_numeric &&
         (!has_date_separators(fields) || is_non_gregorian(year->value, fields[0].separator))))
        return 0;
    uint32_t flags = IS_DATE;
    if (is_year_first || !is_numeric) {
        is_month_first = second->digit_count;
    } else if (first->value > 12 || second->value > 12) {
        is_month_first = first->value <= 12;
        flags |= is_month_first ? REQUIRES_MONTH_FIRST : REQUIRES_DAY_FIRST;
    } else if (first->value != second->value) {
        flags |= HAS_AMBIGUOUS_ORDER;
    }
    const DateField *month = is_month_first ? first : second;
    const DateField *day = is_month_first ? second : first;
    return count_days(year->value, month->value, day->value, days) ? flags : 0;
}

// Consumes "09:30", "9:30:05.25" or "9:30 p.m.".
static bool consume_time(Span *text, int64_t *microseconds) {
    uint32_t hour, minute, second = 0, fraction = 0, nanoseconds = 0;
    if (!consume_digits(text, 2, &hour) || !consume_byte(text, ':') ||
        consume_digits(text, 2, &minute) != 2)
        return false;
    if (consume_byte(text, ':')) {
        if (consume_digits(text, 2, &second) != 2)
            return false;
        if (consume_byte(text, '.')) {
            for (uint32_t count = consume_digits(text, 6, &fraction); count < 6; count++)
                fraction *= 10;
            consume_digits(text, 3, &nanoseconds);
        }
    }
    *text = skip_blanks(*text);
    uint8_t half = span_is_empty(*text) ? 0 : to_lower(*text->start);
    if (half == 'a' || half == 'p') {
        text->start++;
        consume_byte(text, '.');
        if (!(consume_byte(text, 'm') || consume_byte(text, 'M')) || hour - 1 >= 12)
            return false;
        consume_byte(text, '.');
        hour = hour % 12 + (half == 'p' ? 12 : 0);
        *text = skip_blanks(*text);
    }
    *microseconds += (int64_t)(hour * 3600 + minute * 60 + second) * 1000000 + fraction;
    return hour < 24 && minute < 60 && second < 60 && !nanoseconds;
}

// Parses "Z", "UTC", "+02:00" or "GMT-0500", and subtracts it from `*microseconds`.
static bool apply_offset(Span text, bool may_be_range, int64_t *microseconds) {
    Span name = consume_word(&text);
    if (!is_listed_word(name, "|z|utc|gmt|"))
        return false;
    if (span_is_empty(text))
        return true;
    bool is_negative = consume_byte(&text, '-');
    uint32_t hours, minutes = 0;
    if (!(is_negative || consume_byte(&text, '+')) || !consume_digits(&text, 2, &hours) ||
        (is_negative && may_be_range && span_is_empty(name)))
        return false;
    if ((consume_byte(&text, ':') || !span_is_empty(text)) &&
        consume_digits(&text, 2, &minutes) != 2)
        return false;
    int64_t offset = (int64_t)(hours * 60 + minutes) * 60 * 1000000;
    *microseconds += is_negative ? offset : -offset;
    return span_is_empty(text) && hours <= 14 && minutes < 60;
}

// Parses the text after the last field. Returns the flags to add, or 0.
static COLD uint32_t parse_date_suffix(Span text, int64_t *microseconds) {
    // The range of Python's datetime: the years 1 to 9999.
    const int64_t min_value = -719162 * MICROSECONDS_PER_DAY, end = 2932897 * MICROSECONDS_PER_DAY;
    const uint8_t *date_end = text.start;
    bool is_iso = consume_byte(&text, 'T') || consume_byte(&text, ':'); // SAS: 04MAR2031:09:30:00
    for (uint32_t i = 0; i < 2 && !is_iso; i++) {
        consume_byte(&text, '.');
        consume_byte(&text, ',');
        text = skip_blanks(text);
        Span word = consume_word(&text);
        if (!span_is_empty(word) && !is_listed_word(word, "日|일|г|года|р|року|r|at|um|à|"))
            return 0;
        if (span_is_empty(text))
            return LACKS_OFFSET;
    }
    const uint8_t *time_start = text.start;
    if (time_start == date_end || !consume_time(&text, microseconds))
        return 0;
    if (span_is_empty(text))
        return HAS_TIME | LACKS_OFFSET;
    bool may_be_range = !is_iso && text.start - time_start < 8; // "09:00-11:00"
    return apply_offset(text, may_be_range, microseconds) && *microseconds >= min_value &&
                   *microseconds < end
               ? HAS_TIME | HAS_OFFSET
               : 0;
}

uint32_t parse_date(Span text, Locale locale, bool is_month_first, int64_t *microseconds) {
    text = trim_footnote_marks(trim_blanks(text));
    DateField fields[3];
    int64_t days;
    uint32_t flags;
    if (!consume_fields(&text, locale, fields) ||
        !(flags = evaluate_fields(fields, is_month_first, &days)))
        return 0;
    *microseconds = days * MICROSECONDS_PER_DAY;
    uint32_t suffix_flags =
        span_is_empty(text) ? LACKS_OFFSET : parse_date_suffix(text, microseconds);
    return suffix_flags ? flags | suffix_flags : 0;
}
