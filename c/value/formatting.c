#include "value/formatting.h"

#include "value/date.h"
#include "value/decimal.h"

enum { MAX_UINT64_DIGITS = 20, MAX_PLAIN_DECIMALS = 18 };

// Appends `value` with leading zeros up to `min_count` digits, which is at most MAX_UINT64_DIGITS.
static void append_digits(Buffer *buffer, uint64_t value, uint32_t min_count) {
    uint32_t count = 1;
    for (uint64_t rest = value; rest >= 10; rest /= 10)
        count++;
    count = max_u32(count, min_count);
    uint8_t *start = buffer_reserve(buffer, MAX_UINT64_DIGITS);
    for (uint32_t i = count; i--; value /= 10)
        start[i] = (uint8_t)('0' + value % 10);
    buffer->count += count;
}

void append_integer(Buffer *buffer, int64_t value) {
    if (value < 0)
        buffer_push(buffer, '-');
    append_digits(buffer, (uint64_t)(value < 0 ? -value : value), 1);
}

static bool append_plain_decimal(Buffer *buffer, double magnitude) {
    for (uint32_t decimal_count = 0; decimal_count <= MAX_PLAIN_DECIMALS; decimal_count++) {
        double scale = powers_of_ten[decimal_count], digits = __builtin_rint(magnitude * scale);
        if (!(digits < powers_of_ten[MAX_DIGITS]))
            return false;
        if (digits / scale == magnitude) { // the division rounds as a parser does
            append_digits(buffer, (uint64_t)digits / (uint64_t)scale, 1);
            buffer_push(buffer, '.');
            append_digits(buffer, (uint64_t)digits % (uint64_t)scale, decimal_count);
            return true;
        }
    }
    return false;
}

static COLD bool append_scientific_decimal(Buffer *buffer, double magnitude) {
    uint64_t bits;
    memcpy(&bits, &magnitude, sizeof bits);
    // log10(2) times the binary exponent is the decimal exponent, or one less than it.
    int32_t exponent = (int32_t)__builtin_floor(((int32_t)(bits >> 52) - 1023) * 0.30102999566398) -
                       (MAX_DIGITS - 1);
    double first_scale, second_scale, parsed; // one factor could overflow
    if (!scale_decimal(1, -exponent / 2, &first_scale) ||
        !scale_decimal(1, -exponent + exponent / 2, &second_scale))
        return false;
    double scaled = magnitude * first_scale * second_scale;
    if (scaled >= powers_of_ten[MAX_DIGITS]) {
        scaled /= 10;
        exponent++;
    }
    if (!(scaled < 2 * powers_of_ten[MAX_DIGITS]))
        return false;
    // The rounding errors add up to less than one unit of the last digit.
    static const int8_t corrections[] = {0, -1, 1};
    for (uint32_t i = 0; i < COUNT_OF(corrections); i++) {
        uint64_t digits = (uint64_t)((int64_t)__builtin_rint(scaled) + corrections[i]);
        int32_t power = exponent;
        for (; digits && digits % 10 == 0; digits /= 10)
            power++;
        if (digits < powers_of_ten[MAX_DIGITS] && scale_decimal(digits, power, &parsed) &&
            parsed == magnitude) {
            append_digits(buffer, digits, 1);
            buffer_push(buffer, 'e');
            append_integer(buffer, power);
            return true;
        }
    }
    return false;
}

bool append_float(Buffer *buffer, double value) {
    uint32_t start = buffer->count;
    if (__builtin_signbit(value))
        buffer_push(buffer, '-');
    double magnitude = __builtin_fabs(value);
    if (append_plain_decimal(buffer, magnitude) || append_scientific_decimal(buffer, magnitude))
        return true;
    buffer->count = start;
    return false;
}

// Adding this makes every supported time non-negative.
#define MICROSECONDS_FROM_YEAR_1_TO_1970 (719162 * MICROSECONDS_PER_DAY)

static uint32_t count_days_before_year(uint32_t year) {
    uint32_t elapsed = year - 1;
    return 365 * elapsed + elapsed / 4 - elapsed / 100 + elapsed / 400;
}

static void append_field(Buffer *buffer, uint8_t separator, uint64_t value, uint32_t digit_count) {
    buffer_push(buffer, separator);
    append_digits(buffer, value, digit_count);
}

void append_iso_date(Buffer *buffer, int64_t microseconds) {
    uint32_t days =
        (uint32_t)((microseconds + MICROSECONDS_FROM_YEAR_1_TO_1970) / MICROSECONDS_PER_DAY);
    uint32_t year = (uint32_t)((uint64_t)days * 400 / count_days_before_year(401)) + 1;
    year += count_days_before_year(year + 1) <= days;
    days -= count_days_before_year(year);
    bool is_leap_year = count_days_before_year(year + 1) - count_days_before_year(year) == 366;
    const uint8_t lengths[] = {31, 28 + is_leap_year, 31, 30, 31, 30, 31, 31, 30, 31, 30};
    uint32_t month_index = 0;
    while (month_index < COUNT_OF(lengths) && days >= lengths[month_index])
        days -= lengths[month_index++];
    append_digits(buffer, year, 4);
    append_field(buffer, '-', month_index + 1, 2);
    append_field(buffer, '-', days + 1, 2);
}

void append_iso_time(Buffer *buffer, int64_t microseconds) {
    uint64_t time =
        (uint64_t)(microseconds + MICROSECONDS_FROM_YEAR_1_TO_1970) % MICROSECONDS_PER_DAY;
    uint64_t seconds = time / 1000000;
    append_field(buffer, 'T', seconds / 3600, 2);
    append_field(buffer, ':', seconds / 60 % 60, 2);
    append_field(buffer, ':', seconds % 60, 2);
    if (time % 1000000)
        append_field(buffer, '.', time % 1000000, 6);
}
