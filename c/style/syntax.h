// Splits CSS text without tokenizing it. The text must be on the heap, because scans read in
// blocks. https://drafts.csswg.org/css-syntax-3/
#pragma once

#include "base/ascii.h"
#include "base/simd.h"

// `p` is at a quote, a slash or a backslash. Returns the address after the string, comment or
// escape that starts there, at most `end`.
const uint8_t *skip_opaque_token(const uint8_t *p, const uint8_t *end);

// Returns the first `delimiter` outside strings, comments, escapes and braces, or `text.end`. With
// `skips_parentheses`, it must also be outside parentheses.
static HOT const uint8_t *find_delimiter(Span text, uint8_t delimiter, bool skips_parentheses) {
    // These bytes differ in their low four bits, so one lookup finds them all.
    Block specials = {1,
                      0,
                      '"',
                      0,
                      0,
                      0,
                      0,
                      '\'',
                      skips_parentheses ? '(' : 0,
                      skips_parentheses ? ')' : 0,
                      '*',
                      '{',
                      '\\',
                      '}',
                      0,
                      0};
    uint32_t depth = 0;
    for (const uint8_t *p = text.start; p < text.end;) {
        Block block = load_block(p);
        BlockMask is_special = lookup_lanes(specials, block & 15) == block;
        if (delimiter != '{' && delimiter != '}')
            is_special |= block == delimiter;
        uint32_t plain_length = find_first_set_lane(is_special);
        p += plain_length;
        if (plain_length == 16 || p >= text.end)
            continue;
        if (*p == delimiter && !depth)
            return p;
        if (*p == '"' || *p == '\'' || *p == '\\') {
            text.start = p = skip_opaque_token(p, text.end);
        } else if (*p == '*' && p > text.start && p[-1] == '/') {
            text.start = p = skip_opaque_token(p - 1, text.end);
        } else {
            depth += (*p == '{' || *p == '(') - ((*p == '}' || *p == ')') && depth);
            p++;
        }
    }
    return text.end;
}

// Removes the text up to the first top-level `delimiter`, and the delimiter, from `*text`. Returns
// that text without leading whitespace and comments, and without trailing whitespace.
Span consume_until(Span *text, uint8_t delimiter);

// Returns `text` without its leading whitespace and comments.
Span skip_css_blanks(Span text);

// Removes the next component, such as `4px`, `/` or `rgb(0 0 0)`, from `*text` and returns it. The
// result is empty at the end of `*text`.
Span consume_component(Span *text);

// Whether the bytes at `other` start with `text`. Reads nothing past the first differing block.
static HOT bool has_same_bytes(Span text, const uint8_t *other) {
    for (; text.start < text.end; text.start += 16, other += 16) {
        uint32_t equal_length = find_first_set_lane(load_block(text.start) != load_block(other));
        if (equal_length < 16)
            return equal_length >= get_span_length(text);
    }
    return true;
}

static HOT bool is_name_byte(uint8_t c) {
    static const bool is_name[256] = {['0' ... '9'] = 1, ['A' ... 'Z'] = 1, ['a' ... 'z'] = 1,
                                      ['-'] = 1,         ['_'] = 1,         [0x80 ... 0xFF] = 1};
    return is_name[c];
}

// Removes a name without escapes from `*text` and returns it.
static HOT Span consume_plain_name(Span *text) {
    Span name = *text;
    while (text->start < text->end && is_name_byte(*text->start))
        text->start++;
    return (Span){name.start, text->start};
}

// Removes a leading number from `*text` and stores it in `*number`. Returns false if there is none.
bool consume_number(Span *text, float *number);

// Converts a length to pixels, for a 16px font. Returns false if `text` is not a length or a
// percentage. A number without a unit is in pixels, as in quirks mode.
bool parse_length(Span text, float pixels_per_percent, float *pixels);

enum { SCREEN_WIDTH = 1280, SCREEN_HEIGHT = 720 };
