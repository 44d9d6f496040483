#include "value/decimal.h"

const double powers_of_ten[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

enum { MAX_DECIMAL_EXPONENT = 330, EXPONENT_BIAS = 1023, FRACTION_BITS = 52 };

// The number words * 2 ** exponent, least significant word first. `count` is at least 3, and the
// last word is not zero. The capacity suffices for 5 ** MAX_DECIMAL_EXPONENT and five more words.
typedef struct {
    uint32_t words[32];
    uint32_t count;
    int32_t exponent;
    bool is_inexact; // a division left a remainder
} WideNumber;

// The first `zero_count` words must be zero.
static void multiply_wide_number(WideNumber *number, uint32_t zero_count, uint32_t factor) {
    uint64_t carry = 0;
    uint32_t *word = number->words + zero_count, *end = number->words + number->count;
    for (; word < end; word++, carry >>= 32)
        *word = (uint32_t)(carry += (uint64_t)*word * factor);
    if (carry)
        number->words[number->count++] = (uint32_t)carry;
}

static void divide_wide_number(WideNumber *number, uint32_t divisor) {
    uint64_t remainder = 0;
    for (uint32_t i = number->count; i--; remainder %= divisor)
        number->words[i] = (uint32_t)((remainder = remainder << 32 | number->words[i]) / divisor);
    number->is_inexact |= remainder != 0;
    number->count -= !number->words[number->count - 1];
}

static bool round_wide_number(const WideNumber *number, double *value) {
    const uint32_t *top = number->words + number->count - 3;
    uint32_t shift = (uint32_t)__builtin_clz(top[2]);
    uint64_t low = (uint64_t)top[0] << shift;
    uint64_t leading_bits = ((uint64_t)top[2] << 32 | top[1]) << shift | low >> 32;
    bool is_inexact = number->is_inexact || (uint32_t)low;
    for (const uint32_t *word = number->words; word < top; word++)
        is_inexact |= *word != 0;
    // The conversion rounds to 53 bits. The lowest bit stands for all the bits after it.
    double significand = (double)(leading_bits | is_inexact);
    uint64_t bits;
    memcpy(&bits, &significand, sizeof bits);
    int32_t scale = number->exponent + 32 * ((int32_t)number->count - 2) - (int32_t)shift;
    int32_t biased_exponent = (int32_t)(bits >> FRACTION_BITS) + scale;
    bits += (uint64_t)(int64_t)scale << FRACTION_BITS;
    memcpy(value, &bits, sizeof bits);
    return biased_exponent > 0 && biased_exponent <= 2 * EXPONENT_BIAS;
}

bool scale_decimal(uint64_t digits, int32_t exponent, double *value) {
    uint32_t magnitude = !digits ? 0 : (uint32_t)(exponent < 0 ? -exponent : exponent);
    if (magnitude < COUNT_OF(powers_of_ten)) { // both operands are exact
        *value = exponent < 0 ? (double)digits / powers_of_ten[magnitude]
                              : (double)digits * powers_of_ten[magnitude];
        return true;
    }
    if (magnitude > MAX_DECIMAL_EXPONENT)
        return false;
    // 10 ** n is 5 ** n * 2 ** n. Each factor of up to 5 ** 13 fits in a word, and a division by it
    // removes at most one of the trailing zero words.
    enum { FIVES_PER_WORD = 13 };
    uint32_t zero_count = 3 + (exponent < 0 ? magnitude / FIVES_PER_WORD : 0);
    WideNumber number = {.count = zero_count + 1 + (digits >> 32 != 0),
                         .exponent = exponent - 32 * (int32_t)zero_count};
    number.words[zero_count] = (uint32_t)digits;
    number.words[zero_count + 1] = (uint32_t)(digits >> 32);
    while (magnitude) {
        uint32_t step = min_u32(magnitude, FIVES_PER_WORD);
        uint32_t factor = (uint32_t)((uint64_t)powers_of_ten[step] >> step);
        if (exponent < 0)
            divide_wide_number(&number, factor);
        else
            multiply_wide_number(&number, zero_count, factor);
        magnitude -= step;
    }
    return round_wide_number(&number, value);
}
