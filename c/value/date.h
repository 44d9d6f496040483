// Parses complete dates and date-times. See docs/types.md for the rules.
#pragma once

#include "value/locale.h"

#define MICROSECONDS_PER_DAY ((int64_t)86400 * 1000000)

enum {
    IS_DATE = 1 << 0,
    HAS_TIME = 1 << 1,
    HAS_OFFSET = 1 << 2, // the value has been converted to UTC
    LACKS_OFFSET = 1 << 3,
    REQUIRES_DAY_FIRST = 1 << 4,
    REQUIRES_MONTH_FIRST = 1 << 5,
    HAS_AMBIGUOUS_ORDER = 1 << 6, // "03/04/2031"
};

// Returns the flags above, or 0 if `text` is not a valid date. Sets `*microseconds` to the time
// since 1970-01-01T00:00. `is_month_first` applies only with HAS_AMBIGUOUS_ORDER.
uint32_t parse_date(Span text, Locale locale, bool is_month_first, int64_t *microseconds);
