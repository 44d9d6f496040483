// Converts a decimal significand and exponent to the nearest double.
#pragma once

#include "base/base.h"

// A double distinguishes all decimals of this many digits.
enum { MAX_DIGITS = 15 };

extern const double powers_of_ten[23]; // those that a double represents exactly

// Sets `*value` to digits * 10 ** exponent, correctly rounded. `digits` has at most MAX_DIGITS
// digits. Returns false if the result overflows, or is subnormal and would therefore lose digits.
bool scale_decimal(uint64_t digits, int32_t exponent, double *value);
