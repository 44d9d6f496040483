// ASCII classes and case-insensitive comparison. https://infra.spec.whatwg.org/#code-points
#pragma once

#include "base/base.h"

static HOT bool is_alpha(uint32_t c) {
    return (c | 0x20) - 'a' < 26;
}

static HOT bool is_digit(uint32_t c) {
    return c - '0' < 10;
}

static HOT bool is_alphanumeric(uint32_t c) {
    return is_alpha(c) || is_digit(c);
}

static HOT bool is_space(uint32_t c) {
    return c == ' ' || (c - '\t' < 5 && c != '\v');
}

static HOT uint8_t to_lower(uint32_t c) {
    return (uint8_t)(c - 'A' < 26 ? c | 0x20 : c);
}

// Converts `text` to ASCII lower case in place. The caller must own its memory.
static inline Span lowercase_in_place(Span text) {
    for (uint8_t *p = (uint8_t *)text.start; p < text.end; p++)
        *p = to_lower(*p);
    return text;
}

// Returns the value of hexadecimal digit `c`, or 16 if `c` is not one.
static inline uint32_t parse_hex_digit(uint32_t c) {
    if (is_digit(c))
        return c - '0';
    return (c | 0x20) - 'a' < 6 ? (c | 0x20) - 'a' + 10 : 16;
}

// Returns true if the bytes at `p` equal `lowercase`, ignoring ASCII case. Stops at the first
// mismatch, so it never reads past a terminating NUL.
static HOT bool matches_ignore_case(const uint8_t *p, Span lowercase) {
    for (const uint8_t *expected = lowercase.start; expected < lowercase.end; expected++)
        if (to_lower(*p++) != *expected)
            return false;
    return true;
}

static HOT bool starts_with_ignore_case(Span text, Span lowercase) {
    return get_span_length(text) >= get_span_length(lowercase) &&
           matches_ignore_case(text.start, lowercase);
}

static HOT bool equals_ignore_case(Span text, Span lowercase) {
    return get_span_length(text) == get_span_length(lowercase) &&
           matches_ignore_case(text.start, lowercase);
}

static HOT Span trim_spaces(Span text) {
    while (text.start < text.end && is_space(*text.start))
        text.start++;
    while (text.start < text.end && is_space(text.end[-1]))
        text.end--;
    return text;
}
