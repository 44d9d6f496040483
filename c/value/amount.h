// Recognizes the parts of an amount that a financial statement puts in cells of their own.
#pragma once

#include "base/base.h"

// Whether the non-empty `text` is only a currency symbol, an opening parenthesis, or both.
bool is_amount_prefix(Span text);

// Whether the non-empty `text` is only a percent sign, a closing parenthesis, or both.
bool is_amount_suffix(Span text);
