#include "base/substring.h"

// Compares only at offsets where the first and last bytes match.
COLD const uint8_t *find_substring(Span text, Span substring) {
    uint32_t length = get_span_length(substring);
    if (!length || length > get_span_length(text))
        return length ? NULL : text.start;
    uint8_t first = *substring.start, last = substring.end[-1];
    for (const uint8_t *p = text.start, *last_start = text.end - length; p <= last_start;) {
        uint32_t skipped =
            find_first_set_lane((load_block(p) == first) & (load_block(p + length - 1) == last));
        p += skipped;
        if (skipped == 16 || p > last_start)
            continue;
        if (span_equals((Span){p, p + length}, substring))
            return p;
        p++;
    }
    return NULL;
}
