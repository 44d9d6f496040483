// Formats the values of typed columns as text.
#pragma once

#include "base/vector.h"

// Appends `value`, whose magnitude is below 2 ** 63, in decimal.
void append_integer(Buffer *buffer, int64_t value);

// Appends the shortest decimal that parses to `value`, with a fraction or an exponent. Returns
// false, and appends nothing, if none has at most MAX_DIGITS digits.
bool append_float(Buffer *buffer, double value);

// Appends the date of `microseconds` since 1970 as YYYY-MM-DD. The year must be from 1 to 9999.
void append_iso_date(Buffer *buffer, int64_t microseconds);

// Appends the time of day as THH:MM:SS, with six decimals if the fraction is not zero.
void append_iso_time(Buffer *buffer, int64_t microseconds);
