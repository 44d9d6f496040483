// The attribute states of the tokenizer. The same function finds the end of a tag during parsing
// and splits its attributes on demand.
// https://html.spec.whatwg.org/#before-attribute-name-state
#pragma once

#include "base/ascii.h"
#include "base/simd.h"

// Unresolved: `name` may be in any case, and `value` is in ATTRIBUTE_FORM.
typedef struct {
    Span name;
    Span value;
} Attribute;

static HOT bool is_tag_name_terminator(uint8_t c) {
    static const bool is_terminator[256] = {
        ['>'] = 1, ['/'] = 1, [' '] = 1, ['\t'] = 1, ['\n'] = 1, ['\f'] = 1, ['\r'] = 1};
    return is_terminator[c];
}

// Compares `name` case-insensitively with `lowercase`, which has at most seven letters.
static HOT bool equals_short_name(Span name, Span lowercase) {
    uint64_t expected = 0, mask = ((uint64_t)1 << 8 * get_span_length(lowercase)) - 1;
    memcpy(&expected, lowercase.start, get_span_length(lowercase));
    return get_span_length(name) == get_span_length(lowercase) &&
           ((load_u64(name.start) | 0x2020202020202020u) & mask) == expected;
}

// Bit 6 of each byte, which is set in every ASCII letter and in no delimiter. Bit 5 is the case.
#define LETTER_BITS 0x4040404040404040u

// Returns true if `word` starts with a space, a name of `length` letters (at most 5), and '="'.
static HOT bool is_attribute_prefix(uint64_t word, uint32_t length) {
    uint64_t letters = (LETTER_BITS >> (64 - 8 * length)) << 8;
    uint64_t mask = 0xFF | letters | (uint64_t)0xFFFF << 8 * (length + 1);
    return (word & mask) == (' ' | letters | (uint64_t)('=' | '"' << 8) << 8 * (length + 1));
}

// Reads the value that starts at `p`, after its opening `quote`, and returns the new cursor.
static HOT const uint8_t *read_quoted_value(const uint8_t *p, const uint8_t *end, uint8_t quote,
                                            Attribute *attribute) {
    for (attribute->value.start = p;; p++) {
        SKIP_UNTIL(p, (block == quote) | (block == 0));
        attribute->value.end = p;
        if (LIKELY(*p))
            return p + 1;
        if (p == end)
            return p;
    }
}

// Reads the attribute at `*cursor` and advances past it. If there is none, returns false with the
// cursor at the tag's '>' or at `end`, which must point to a NUL. `end` may be NULL for a complete
// tag.
static HOT bool read_next_attribute(const uint8_t **cursor, const uint8_t *end,
                                    Attribute *attribute) {
    const uint8_t *p = *cursor;
    if (*p == '>')
        return false;
    // Most names have five or four letters: class, style, align, title, width, href. A predicted
    // branch on that length lets the processor search the value without waiting for the name.
    uint64_t word = load_u64(p);
    if (is_attribute_prefix(word, 5)) {
        attribute->name = (Span){p + 1, p + 6};
        *cursor = read_quoted_value(p + 8, end, '"', attribute);
        return true;
    }
    if (is_attribute_prefix(word, 4)) {
        attribute->name = (Span){p + 1, p + 5};
        *cursor = read_quoted_value(p + 7, end, '"', attribute);
        return true;
    }
    if (LIKELY((word & 0x40FF) == (0x4000 | ' '))) {
        p++;
    } else {
        while (is_tag_name_terminator(*p) && *p != '>')
            p++;
        *cursor = p;
        if (*p == '>' || p == end)
            return false;
    }

    attribute->name.start = p;
    do {
        p++;
        SKIP_UNTIL(p, (block <= ' ') | (block == '/') | ((Block)(block - '=') <= '>' - '='));
    } while (UNLIKELY(*p != '=') && !is_tag_name_terminator(*p) && p != end);
    attribute->name.end = p;
    attribute->value = (Span){p, p};
    if (UNLIKELY(*p != '=')) {
        while (is_space(*p))
            p++;
        *cursor = p;
        if (*p != '=')
            return true;
    }

    if (LIKELY(*++p == '"')) {
        *cursor = read_quoted_value(p + 1, end, '"', attribute);
        return true;
    }
    while (UNLIKELY(is_space(*p)))
        p++;
    if (*p == '"' || *p == '\'') {
        *cursor = read_quoted_value(p + 1, end, *p, attribute);
        return true;
    }
    attribute->value.start = p;
    for (;; p++) {
        SKIP_UNTIL(p, (block <= ' ') | (block == '>'));
        if (*p == '>' || is_space(*p) || p == end)
            break;
    }
    *cursor = attribute->value.end = p;
    return true;
}
