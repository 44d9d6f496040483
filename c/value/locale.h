// The number and date conventions of each language.
#pragma once

#include "base/base.h"

// LOCALE_HAS_DECIMAL_COMMA, and below it an index of month names. Zero is English.
typedef uint8_t Locale;
enum { LOCALE_HAS_DECIMAL_COMMA = 0x80 };

// `language` is a language tag in any letter case; "_" is accepted for "-".
Locale find_locale(Span language);

// Returns the month, from 1 to 12, of which `word` is the name or an abbreviation in English or in
// the language of `locale`. Returns 0 if there is none, or more than one.
uint32_t parse_month_name(Span word, Locale locale);
