#include "css/input_values.h"

#include "base/consume.h"
#include "css/attributes.h"
#include "dom/element.h"

enum { SECONDS_PER_DAY = 86400, MAX_YEAR = 275760, MAX_EXPONENT = 999 };

// Appends the leading digits of `text` to `*number` and returns their count.
static uint32_t consume_digits(Span *text, double *number) {
    uint32_t count = 0;
    for (; text->start < text->end && is_digit(*text->start); count++)
        *number = *number * 10 + (*text->start++ - '0');
    return count;
}

static double scale_by_power_of_ten(double number, double exponent) {
    double power = 1;
    for (uint32_t i = 0; i < MAX_EXPONENT && i < __builtin_fabs(exponent); i++)
        power *= 10;
    return exponent < 0 ? number / power : number ? number * power : 0;
}

// https://html.spec.whatwg.org/#valid-floating-point-number
static bool consume_number(Span *text, double *number) {
    double sign = consume_byte(text, '-') ? -1 : 1, digits = 0, exponent = 0;
    uint32_t integer_digit_count = consume_digits(text, &digits), fraction_digit_count = 0;
    if (consume_byte(text, '.') ? !(fraction_digit_count = consume_digits(text, &digits))
                                : !integer_digit_count)
        return false;
    if (consume_byte(text, 'e') || consume_byte(text, 'E')) {
        bool is_negative = !consume_byte(text, '+') && consume_byte(text, '-');
        if (!consume_digits(text, &exponent))
            return false;
        exponent = is_negative ? -exponent : exponent;
    }
    *number = sign * scale_by_power_of_ten(digits, exponent - fraction_digit_count);
    return __builtin_isfinite(*number);
}

static bool consume_two_digit_field(Span *text, uint32_t minimum, uint32_t maximum,
                                    uint32_t *field) {
    double number = 0;
    if (consume_digits(text, &number) != 2 || number < minimum || number > maximum)
        return false;
    *field = (uint32_t)number;
    return true;
}

// Returns a serial day number that is a multiple of 7 on Mondays. `month` may be 13.
static uint32_t get_day_number(uint32_t year, uint32_t month, uint32_t day) {
    if (month < 3)
        year--, month += 12;
    return year * 365 + year / 4 - year / 100 + year / 400 + (153 * (month - 3) + 2) / 5 + day + 1;
}

// The first week of a year contains 4 January.
static uint32_t get_first_week_number(uint32_t year) {
    return get_day_number(year, 1, 4) / 7;
}

// Parses a date, month or week, depending on `type`. https://html.spec.whatwg.org/#dates-and-times
static bool consume_date(Span *text, InputType type, double *number) {
    double digits = 0;
    if (consume_digits(text, &digits) < 4 || digits < 1 || digits > MAX_YEAR ||
        !consume_byte(text, '-'))
        return false;
    uint32_t year = (uint32_t)digits, week, month, day;
    if (type == INPUT_WEEK) {
        if (!consume_byte(text, 'W') ||
            !consume_two_digit_field(
                text, 1, get_first_week_number(year + 1) - get_first_week_number(year), &week))
            return false;
        *number = get_first_week_number(year) + week;
        return true;
    }
    if (!consume_two_digit_field(text, 1, 12, &month))
        return false;
    *number = year * 12 + month;
    if (type == INPUT_MONTH)
        return true;
    uint32_t days = get_day_number(year, month + 1, 1) - get_day_number(year, month, 1);
    if (!consume_byte(text, '-') || !consume_two_digit_field(text, 1, days, &day))
        return false;
    *number = get_day_number(year, month, day);
    return true;
}

static bool consume_time(Span *text, double *number) {
    uint32_t hour, minute, second = 0, fraction_digit_count = 0;
    double fraction = 0;
    if (!consume_two_digit_field(text, 0, 23, &hour) || !consume_byte(text, ':') ||
        !consume_two_digit_field(text, 0, 59, &minute))
        return false;
    if (consume_byte(text, ':')) {
        if (!consume_two_digit_field(text, 0, 59, &second))
            return false;
        if (consume_byte(text, '.') &&
            (!(fraction_digit_count = consume_digits(text, &fraction)) || fraction_digit_count > 3))
            return false;
    }
    *number = hour * 3600 + minute * 60 + second +
              scale_by_power_of_ten(fraction, -(double)fraction_digit_count);
    return true;
}

static bool consume_date_and_time(Span *text, double *number) {
    double day;
    if (!consume_date(text, INPUT_DATE, &day) ||
        !(consume_byte(text, 'T') || consume_byte(text, ' ')) || !consume_time(text, number))
        return false;
    *number += day * SECONDS_PER_DAY;
    return true;
}

bool get_input_number(NodeId input, Span attribute, InputType type, double *number) {
    Span text;
    if (!get_attribute(input, attribute, &text))
        return false;
    bool is_parsed = type == INPUT_TIME             ? consume_time(&text, number)
                     : type == INPUT_DATETIME       ? consume_date_and_time(&text, number)
                     : type & DATE_TIME_INPUT_TYPES ? consume_date(&text, type, number)
                                                    : consume_number(&text, number);
    return is_parsed && span_is_empty(text);
}

Span get_input_value(NodeId input, InputType type) {
    static CALL_STATE Buffer sanitized;
    Span value;
    double number;
    sanitized.count = 0;
    if ((type & TEXT_INPUT_TYPES || get_input_number(input, SPAN("value"), type, &number)) &&
        get_attribute(input, SPAN("value"), &value))
        for (; value.start < value.end; value.start++)
            if (*value.start != '\n' && *value.start != '\r')
                buffer_push(&sanitized, *value.start);
    value = buffer_slice_from(&sanitized, 0);
    return type & (INPUT_URL | INPUT_EMAIL) ? trim_spaces(value) : value;
}

static bool is_one_of(uint8_t c, const char *characters) {
    while (*characters && *characters != c)
        characters++;
    return *characters;
}

// Consumes ASCII letters, digits and `extra_characters`.
static Span consume_alphanumeric_run(Span *text, const char *extra_characters) {
    const uint8_t *start = text->start;
    while (text->start < text->end &&
           (is_alphanumeric(*text->start) || is_one_of(*text->start, extra_characters)))
        text->start++;
    return (Span){start, text->start};
}

static Span consume_until(Span *text, const char *delimiters) {
    const uint8_t *start = text->start;
    while (text->start < text->end && !is_one_of(*text->start, delimiters))
        text->start++;
    return (Span){start, text->start};
}

bool is_email_address(Span text) {
    if (span_is_empty(consume_alphanumeric_run(&text, ".!#$%&'*+/=?^_`{|}~-")) ||
        !consume_byte(&text, '@'))
        return false;
    do {
        Span label = consume_alphanumeric_run(&text, "-");
        if (span_is_empty(label) || get_span_length(label) > 63 || *label.start == '-' ||
            label.end[-1] == '-')
            return false;
    } while (consume_byte(&text, '.'));
    return span_is_empty(text);
}

bool is_absolute_url(Span text) {
    Span scheme = consume_alphanumeric_run(&text, "+-.");
    if (span_is_empty(scheme) || !is_alpha(*scheme.start) || !consume_byte(&text, ':'))
        return false;
    if (!is_in_word_list(scheme, SPAN("ftp http https ws wss")))
        return true;
    while (consume_byte(&text, '/') || consume_byte(&text, '\\'))
        continue;
    Span authority = consume_until(&text, "/\\?#"), rest;
    do
        rest = consume_until(&authority, "@");
    while (consume_byte(&authority, '@'));
    bool is_bracketed = consume_byte(&rest, '[');
    Span host =
        is_bracketed ? consume_alphanumeric_run(&rest, ":.") : consume_until(&rest, " :<>[]^|");
    if (span_is_empty(host) || (is_bracketed && !consume_byte(&rest, ']')))
        return false;
    double port = 0;
    if (consume_byte(&rest, ':'))
        consume_digits(&rest, &port);
    return span_is_empty(rest) && port <= UINT16_MAX;
}
