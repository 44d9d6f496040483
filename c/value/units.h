// Recognizes the units of quantities: currencies, percent signs and words.
#pragma once

#include "value/locale.h"

// Each returns the size in bytes of the token at the start of `text`, or 0.
uint32_t match_currency(Span text);  // "$", "US$", "€", "EUR", "kr"
uint32_t match_percent(Span text);   // "%", "‰"
uint32_t match_unit_word(Span text); // anything with the form of "km", "°C", "m/s" or "sq mi"

typedef enum {
    NOT_A_UNIT,   // part of an ordinal, a date, a bound or a code
    UNKNOWN_UNIT, // any other word
    KNOWN_UNIT,
    RATIO_UNIT, // has no scale, so a statement may mix it with amounts: "x", "bps", "years"
} UnitKind;

// `word` is a result of match_unit_word. `is_attached` means that no space separates it from the
// number, and `has_currency` that the quantity also has a currency.
UnitKind classify_unit_word(Span word, bool is_attached, bool has_currency, Locale locale);
