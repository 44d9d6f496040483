#include "value/number.h"

#include "base/ascii.h"
#include "base/simd.h"
#include "value/decimal.h"

const Notation point_notation = {{'.', 0xFF, 1}, {',', 0xFF, 1}};
const Notation comma_notation = {{',', 0xFF, 1}, {'.', 0xFF, 1}};
static const PackedCharacter minus_sign = {0x9288E2, 0xFFFFFF, 3};

PackedCharacter pack_character(Span character) {
    uint32_t length = min_u32(get_span_length(character), 4);
    PackedCharacter packed = {length ? 0 : 1, (uint32_t)(((uint64_t)1 << 8 * length) - 1), length};
    memcpy(&packed.bytes, character.start, length);
    return packed;
}

static HOT bool skip_character(const uint8_t **p, PackedCharacter packed) {
    if (((uint32_t)load_u64(*p) & packed.mask) != packed.bytes)
        return false;
    *p += packed.length;
    return true;
}

static HOT bool skip_minus(const uint8_t **p) {
    return skip_character(p, (PackedCharacter){'-', 0xFF, 1}) || skip_character(p, minus_sign);
}

// Accumulates consecutive digits into `*number`, and returns their count.
static HOT uint32_t read_digits(const uint8_t **p, uint64_t *number) {
    const uint8_t *start = *p;
    for (; is_digit(**p); ++*p)
        *number = *number * 10 + (**p - '0');
    return (uint32_t)(*p - start);
}

// Applies an exponent such as "E+09". Its sign is required, because "12E3" may be an identifier.
static COLD bool scale_by_exponent(Span text, uint64_t digits, uint32_t decimal_count,
                                   double *value) {
    const uint8_t *p = text.start + 1;
    if (to_lower(*text.start) != 'e')
        return false;
    bool is_negative = skip_minus(&p);
    uint64_t exponent = 0;
    if ((!is_negative && *p++ != '+') || read_digits(&p, &exponent) - 1 > 2 || p != text.end)
        return false;
    int32_t power = (is_negative ? -(int32_t)exponent : (int32_t)exponent) - (int32_t)decimal_count;
    return scale_decimal(digits, power, value);
}

// Returns the number in `digits`, which has one digit in each byte, the first in the lowest.
static HOT uint32_t combine_digits(uint64_t digits) {
    digits = (digits * 10 + (digits >> 8)) & 0x00FF00FF00FF00FF;
    digits = (digits * 100 + (digits >> 16)) & 0x0000FFFF0000FFFF;
    return (uint32_t)(digits * 10000 + (digits >> 32));
}

// Parses the most common forms, "120" and "12.50" in at most eight bytes, without a loop. Returns 0
// for any other text.
static HOT uint32_t parse_short_number(Span text, const Notation *notation, double *value) {
    const uint64_t ones = 0x0101010101010101;
    uint32_t length = get_span_length(text);
    uint64_t digits = load_u64(text.start) ^ ones * '0';
    if (length - 1 >= 8 || (uint8_t)digits - 1u >= 9)
        return 0;
    digits <<= 8 * (8 - length);
    uint64_t non_digits = ((digits + ones * (0x80 - 10)) | digits) & ones * 0x80;
    if (!non_digits) {
        *value = (int32_t)combine_digits(digits);
        return IS_NUMBER;
    }
    uint32_t decimal_count = (uint32_t)__builtin_clzll(non_digits) / 8;
    if (non_digits & (non_digits - 1) || !decimal_count || decimal_count == 3 ||
        *(text.end - decimal_count - 1) != notation->decimal.bytes)
        return 0;
    digits = (digits & -(non_digits << 1)) | (digits & ((non_digits >> 7) - 1)) << 8;
    *value = (int32_t)combine_digits(digits) / powers_of_ten[decimal_count];
    return IS_NUMBER | HAS_FRACTION | REQUIRES_NOTATION |
           (decimal_count == 2 ? HAS_TWO_DECIMALS : 0);
}

static HOT uint32_t parse_general_number(Span text, const Notation *notation, double *value) {
    const uint8_t *p = text.start;
    bool is_negative = !is_digit(*p) && skip_minus(&p), starts_with_zero = *p == '0';
    uint64_t digits = 0;
    uint32_t flags = IS_NUMBER, digit_count = read_digits(&p, &digits), decimal_count = 0;
    if (p < text.end) {
        bool may_be_group = digit_count - 1 < 3 && !starts_with_zero;
        while (may_be_group && p < text.end && skip_character(&p, notation->thousands)) {
            if (read_digits(&p, &digits) != 3)
                return 0;
            digit_count += 3;
            flags = IS_NUMBER | HAS_GROUPS |
                    (flags & HAS_GROUPS ? REQUIRES_NOTATION : HAS_AMBIGUOUS_GROUP);
        }
        if (p < text.end && skip_character(&p, notation->decimal)) {
            if (!(decimal_count = read_digits(&p, &digits)))
                return 0;
            bool is_ambiguous =
                decimal_count == 3 && may_be_group && flags == IS_NUMBER && p == text.end;
            flags = (flags & ~HAS_AMBIGUOUS_GROUP) | (decimal_count == 2 ? HAS_TWO_DECIMALS : 0) |
                    (is_ambiguous ? HAS_AMBIGUOUS_FRACTION : HAS_FRACTION | REQUIRES_NOTATION);
        }
    }
    if ((starts_with_zero && digit_count > 1) || digit_count + decimal_count - 1 >= MAX_DIGITS)
        return 0;
    *value = (double)(int64_t)digits;
    if (UNLIKELY(p != text.end)) {
        if (digit_count != 1 ||
            !scale_by_exponent((Span){p, text.end}, digits, decimal_count, value))
            return 0;
        flags |= HAS_FRACTION;
    } else if (decimal_count) {
        *value /= powers_of_ten[decimal_count];
    }
    *value = is_negative ? -*value : *value;
    return flags | (is_negative || !digits ? IS_NOT_POSITIVE : 0);
}

HOT uint32_t parse_cell_number(Span text, const Notation *notation, double *value) {
    uint32_t flags = parse_short_number(text, notation, value);
    return flags ? flags : parse_general_number(text, notation, value);
}

// Skips a space or an apostrophe.
static bool skip_spaced_separator(const uint8_t **p) {
    uint32_t bytes = (uint32_t)load_u64(*p) & 0xFFFFFF;
    uint32_t length = **p == ' ' || **p == '\''    ? 1
                      : (bytes & 0xFFFF) == 0xA0C2 ? 2 // U+00A0
                      // U+2009, U+202F and U+2019
                      : bytes == 0x8980E2 || bytes == 0xAF80E2 || bytes == 0x9980E2 ? 3
                                                                                    : 0;
    *p += length;
    return length;
}

HOT const uint8_t *find_numeral_end(Span text, const Notation *notation) {
    for (const uint8_t *end = text.start;;) {
        const uint8_t *p = end;
        while (p < text.end && is_digit(*p))
            end = ++p;
        if (p == text.end)
            return end;
        if (*p == '.' || *p == ',') {
            p++;
        } else if (end > text.start && to_lower(*p) == 'e') {
            p++;
            if (!skip_minus(&p) && *p++ != '+')
                return end;
        } else if (!skip_character(&p, notation->decimal) &&
                   (end == text.start ||
                    !(skip_character(&p, notation->thousands) || skip_spaced_separator(&p)))) {
            return end;
        }
        if (p >= text.end || !is_digit(*p))
            return end;
        end = p;
    }
}

// Parses "12,34,567.5": groups of two digits, and a last group of three.
static uint32_t parse_indian_numeral(Span text, const Notation *notation, double *value) {
    uint8_t digits[32] = {0}, *end = digits;
    if (get_span_length(text) > sizeof digits - sizeof(uint64_t))
        return 0;
    const uint8_t *p = text.start;
    uint32_t group_size = 0;
    for (bool is_first = true;; is_first = false, p++) {
        for (group_size = 0; is_digit(*p); group_size++)
            *end++ = *p++;
        if (p == text.end || *p != ',')
            break;
        if (group_size != 2 && !(is_first && group_size == 1))
            return 0;
    }
    while (p < text.end)
        *end++ = *p++;
    uint32_t flags = group_size == 3 ? parse_cell_number((Span){digits, end}, notation, value) : 0;
    return flags ? flags | HAS_GROUPS | REQUIRES_NOTATION : 0;
}

COLD uint32_t parse_grouped_numeral(Span text, const Notation *notation, double *value) {
    uint32_t flags = parse_cell_number(text, notation, value);
    if (flags || *text.start == '0')
        return flags;
    Span separator = {text.start, NULL};
    while (is_digit(*separator.start))
        separator.start++;
    separator.end = separator.start;
    if (*separator.start == ',' && notation->thousands.bytes == ',')
        return parse_indian_numeral(text, notation, value);
    if (!skip_spaced_separator(&separator.end))
        return 0;
    Notation spaced_notation = {notation->decimal, pack_character(separator)};
    flags = parse_cell_number(text, &spaced_notation, value);
    flags &= flags & HAS_FRACTION ? ~0u : ~(uint32_t)(IS_AMBIGUOUS | REQUIRES_NOTATION);
    return flags ? flags | HAS_SPACED_GROUPS : 0;
}
