// Exact conversion between numbers and text, and arithmetic that has no WebAssembly instruction.
#pragma once

#include "base/vector.h"

#define NOT_A_NUMBER __builtin_nan("")
#define POSITIVE_INFINITY __builtin_inf()

// Returns the double nearest to `text`, or NaN if `text` is not a number.
// https://www.w3.org/TR/xpath-10/#function-number
double read_xpath_number(Span text);

// Appends the shortest decimal, without an exponent, that parses to `number`.
// https://www.w3.org/TR/xpath-10/#function-string
void append_xpath_number(Buffer *buffer, double number);

// Returns the remainder of a truncating division. https://www.w3.org/TR/xpath-10/#numbers
double xpath_mod(double dividend, double divisor);

// https://www.w3.org/TR/xpath-10/#function-round
double xpath_round(double number);
