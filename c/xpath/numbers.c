#include "xpath/numbers.h"

#include "xpath/value.h"

enum { FRACTION_BITS = 52, MIN_EXPONENT = -1022, MAX_EXPONENT = 1023 };

// A double represents every integer with this many digits exactly.
enum { MAX_EXACT_DIGITS = 15 };
// Upper bounds for the significant digits and the absolute decimal exponent of any midpoint between
// two adjacent doubles.
enum { MAX_SIGNIFICANT_DIGITS = 780, MAX_DECIMAL_MAGNITUDE = 330 };

typedef union {
    double number;
    uint64_t bits;
} Double;

// An arbitrary-precision integer: least significant word first, without leading zero words.
typedef Words BigInteger;

// The slow paths compute with the exact fraction numerator / denominator.
static CALL_STATE BigInteger numerator, denominator;

static COLD void multiply_add(BigInteger *integer, uint32_t factor, uint32_t addend) {
    uint64_t carry = addend;
    for (uint32_t i = 0; i < integer->count; i++) {
        carry += (uint64_t)integer->items[i] * factor;
        integer->items[i] = (uint32_t)carry;
        carry >>= 32;
    }
    if (carry)
        words_push(integer, (uint32_t)carry);
}

// Multiplies `integer` by base ** exponent, if `exponent` is positive.
static COLD void multiply_by_power(BigInteger *integer, uint32_t base, int32_t exponent) {
    while (exponent > 0) {
        uint32_t factor = 1;
        for (; exponent > 0 && factor <= UINT32_MAX / 10; exponent--)
            factor *= base;
        multiply_add(integer, factor, 0);
    }
}

static COLD void set_big_integer(BigInteger *integer, uint64_t value) {
    integer->count = 0;
    for (; value; value >>= 32)
        words_push(integer, (uint32_t)value);
}

static COLD int compare_big_integers(const BigInteger *a, const BigInteger *b) {
    if (a->count != b->count)
        return a->count < b->count ? -1 : 1;
    for (uint32_t i = a->count; i-- > 0;)
        if (a->items[i] != b->items[i])
            return a->items[i] < b->items[i] ? -1 : 1;
    return 0;
}

// Requires `a` >= `b`. `result` may alias `a`.
static COLD void subtract_big_integers(BigInteger *result, const BigInteger *a,
                                       const BigInteger *b) {
    words_extend_to(result, a->count - 1);
    int64_t borrow = 0;
    uint32_t word_count = 0;
    for (uint32_t i = 0; i < a->count; i++) {
        borrow += (int64_t)a->items[i] - (i < b->count ? b->items[i] : 0);
        if ((result->items[i] = (uint32_t)borrow))
            word_count = i + 1;
        borrow >>= 32;
    }
    result->count = word_count;
}

static int32_t get_bit_length(const BigInteger *integer) {
    return (int32_t)integer->count * 32 - __builtin_clz(LAST(*integer));
}

// Multiplies the fraction by `base`, then removes and returns its integer part.
static COLD uint32_t extract_next_digit(uint32_t base) {
    multiply_add(&numerator, base, 0);
    uint32_t digit = 0;
    for (; compare_big_integers(&numerator, &denominator) >= 0; digit++)
        subtract_big_integers(&numerator, &numerator, &denominator);
    return digit;
}

// Returns the double nearest to the fraction, which must be nonzero, by long division.
static double round_fraction(void) {
    int32_t exponent = get_bit_length(&numerator) - get_bit_length(&denominator);
    multiply_by_power(&numerator, 2, -exponent);
    multiply_by_power(&denominator, 2, exponent);
    if (compare_big_integers(&numerator, &denominator) < 0)
        exponent--;
    else
        multiply_by_power(&denominator, 2, 1);
    if (exponent > MAX_EXPONENT)
        return POSITIVE_INFINITY;

    int32_t biased = exponent - MIN_EXPONENT;
    int32_t precision = FRACTION_BITS + 1 + (biased < 0 ? biased : 0);
    uint64_t bits = 0; // includes one rounding bit
    for (int32_t i = 0; i <= precision; i++)
        bits = bits << 1 | extract_next_digit(2);
    bits = (bits >> 1) + (bits & 1 && (bits & 2 || numerator.count));
    // The leading bit, and any carry from rounding, is added to the exponent field.
    return (Double){.bits = ((uint64_t)(biased < 0 ? 0 : biased) << FRACTION_BITS) + bits}.number;
}

// `digits` may contain a decimal point, followed by `fraction_digit_count` digits.
static COLD double read_long_number(Span digits, uint32_t fraction_digit_count) {
    int32_t exponent = -(int32_t)fraction_digit_count, significant_count = 0;
    bool has_dropped_digits = false;
    set_big_integer(&numerator, 0);
    for (const uint8_t *p = digits.start; p < digits.end; p++) {
        if (*p == '.')
            continue;
        if (significant_count < MAX_SIGNIFICANT_DIGITS) {
            multiply_add(&numerator, 10, *p - '0');
            significant_count += numerator.count > 0;
        } else {
            has_dropped_digits |= *p != '0';
            exponent++;
        }
    }
    if (!significant_count || significant_count + exponent < -MAX_DECIMAL_MAGNITUDE)
        return 0;
    if (significant_count + exponent > MAX_DECIMAL_MAGNITUDE)
        return POSITIVE_INFINITY;
    // A sticky digit records whether any dropped digit was nonzero.
    multiply_add(&numerator, 10, has_dropped_digits);
    exponent--;
    set_big_integer(&denominator, 1);
    multiply_by_power(&numerator, 10, exponent);
    multiply_by_power(&denominator, 10, -exponent);
    return round_fraction();
}

COLD double read_xpath_number(Span text) {
    while (text.start < text.end && is_xml_space(*text.start))
        text.start++;
    while (text.start < text.end && is_xml_space(text.end[-1]))
        text.end--;
    bool is_negative = text.start < text.end && *text.start == '-';
    text.start += is_negative;

    const uint8_t *point = NULL;
    double significand = 0, unit = 1;
    for (const uint8_t *p = text.start; p < text.end; p++) {
        if (is_digit(*p)) {
            significand = significand * 10 + (*p - '0');
            unit *= point ? 10 : 1;
        } else if (*p == '.' && !point) {
            point = p;
        } else {
            return NOT_A_NUMBER;
        }
    }
    uint32_t digit_count = get_span_length(text) - (point != NULL);
    if (!digit_count)
        return NOT_A_NUMBER;
    double number = digit_count <= MAX_EXACT_DIGITS
                        ? significand / unit
                        : read_long_number(text, point ? (uint32_t)(text.end - point - 1) : 0);
    return is_negative ? -number : number;
}

// The margins bound the interval around the fraction that parses to the same double. `complement`
// is 1 minus the fraction. All three are numerators over `denominator`.
static CALL_STATE BigInteger lower_margin, upper_margin, complement;

static COLD bool may_round_up(bool includes_bounds) {
    if (compare_big_integers(&numerator, &denominator) >= 0)
        return true;
    subtract_big_integers(&complement, &denominator, &numerator);
    return compare_big_integers(&complement, &upper_margin) < includes_bounds;
}

// Sets the fraction and its margins from the `bits` of a positive, finite double.
static void set_fraction(uint64_t bits) {
    uint64_t leading_bit = (uint64_t)1 << FRACTION_BITS, fraction = bits & (leading_bit - 1);
    uint32_t biased = (uint32_t)(bits >> FRACTION_BITS);
    int32_t exponent = (int32_t)max_u32(biased, 1) - MAX_EXPONENT - FRACTION_BITS;
    set_big_integer(&numerator, 4 * (biased ? leading_bit | fraction : fraction));
    set_big_integer(&denominator, 4);
    set_big_integer(&upper_margin, 2);
    set_big_integer(&lower_margin,
                    !fraction && biased > 1 ? 1 : 2); // the spacing halves below a power of two
    multiply_by_power(&numerator, 2, exponent);
    multiply_by_power(&upper_margin, 2, exponent);
    multiply_by_power(&lower_margin, 2, exponent);
    multiply_by_power(&denominator, 2, -exponent);
}

// Steele and White's algorithm: generates digits until the remainder is within a margin.
static void append_shortest_decimal(Buffer *buffer, uint64_t bits) {
    set_fraction(bits);
    bool includes_bounds = !(bits & 1);
    int32_t integer_digit_count = 0;
    do {
        multiply_by_power(&denominator, 10, 1);
        integer_digit_count++;
    } while (may_round_up(includes_bounds));

    for (bool is_done = false; !is_done || integer_digit_count > 0; integer_digit_count--) {
        uint32_t digit = 0;
        if (!is_done) {
            digit = extract_next_digit(10);
            multiply_by_power(&lower_margin, 10, 1);
            multiply_by_power(&upper_margin, 10, 1);
            bool can_round_down = compare_big_integers(&numerator, &lower_margin) < includes_bounds,
                 can_round_up = may_round_up(includes_bounds);
            digit +=
                can_round_up && (!can_round_down ||
                                 compare_big_integers(&complement, &numerator) < (int)(digit & 1));
            is_done = can_round_down || can_round_up;
        }
        if (!integer_digit_count)
            buffer_push(buffer, '.');
        buffer_push(buffer, (uint8_t)('0' + digit));
    }
}

COLD void append_xpath_number(Buffer *buffer, double number) {
    if (number < 0)
        buffer_push(buffer, '-');
    number = __builtin_fabs(number);
    if (!(number < POSITIVE_INFINITY))
        buffer_append(buffer, number == POSITIVE_INFINITY ? SPAN("Infinity") : SPAN("NaN"));
    else if (number <= UINT32_MAX && number == (uint32_t)number)
        buffer_append_number(buffer, (uint32_t)number);
    else
        append_shortest_decimal(buffer, (Double){number}.bits);
}

// Each subtraction is exact, because its operands are within a factor of two.
double xpath_mod(double dividend, double divisor) {
    double remainder_value = __builtin_fabs(dividend), unit = __builtin_fabs(divisor),
           multiple = unit;
    if (!(remainder_value < POSITIVE_INFINITY && unit > 0))
        return NOT_A_NUMBER;
    while (multiple * 2 <= remainder_value)
        multiple *= 2;
    for (; remainder_value >= unit; multiple /= 2)
        if (remainder_value >= multiple)
            remainder_value -= multiple;
    return __builtin_copysign(remainder_value, dividend);
}

double xpath_round(double number) {
    double lower_integer = __builtin_floor(number);
    return __builtin_copysign(number - lower_integer >= 0.5 ? lower_integer + 1 : lower_integer,
                              number);
}
