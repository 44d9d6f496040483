// Classifies the characters around an emphasis delimiter.
// https://github.github.com/gfm/#delimiter-run
#pragma once

#include "base/base.h"

// Renderers disagree about some non-ASCII characters, so the result is a set of possible classes.
enum { CLASS_WHITESPACE = 1, CLASS_PUNCTUATION = 2, CLASS_WORD = 4 };

// Classifies the UTF-8 character that starts at `p`.
uint32_t classify_character(const uint8_t *p);

// Returns the start of the UTF-8 character that ends at `end`.
static inline const uint8_t *find_previous_character(const uint8_t *end) {
    do
        end--;
    while ((*end & 0xC0) == 0x80);
    return end;
}

// Returns `text` without leading and trailing Unicode whitespace.
Span trim_whitespace(Span text);
