// The selector tokenizer. https://drafts.csswg.org/css-syntax-3/#tokenization
#pragma once

#include "base/base.h"

// Any other token is one ASCII character, whose code is its type.
enum {
    CSS_END = 0x100,
    CSS_SPACE,
    CSS_IDENTIFIER,
    CSS_FUNCTION, // a name and its '('
    CSS_ID,       // '#' and an identifier
    CSS_STRING,
    CSS_INTEGER,  // its value is the identifier that follows it, if any
    CSS_UNCLOSED, // an unterminated string or comment
};

// Copy the struct to look ahead or to backtrack.
typedef struct {
    Span text;
    uint8_t *values;
    const uint8_t *cursor;

    // The current token.
    uint32_t type;
    const uint8_t *start;
    Span value; // unescaped, on the heap
    int32_t number;
    bool has_sign;
} Scanner;

Scanner create_scanner(Span text);
void advance_token(Scanner *scanner);

// Returns whether any whitespace was skipped.
bool skip_css_spaces(Scanner *scanner);

// Consumes the current token if it has `type`, and returns whether it did.
bool accept_token(Scanner *scanner, uint32_t type);

static inline uint32_t get_token_position(const Scanner *scanner) {
    return (uint32_t)(scanner->start - scanner->text.start);
}

// Parses An+B and the surrounding whitespace.
// https://drafts.csswg.org/css-syntax-3/#anb-microsyntax
bool read_step_and_offset(Scanner *scanner, int32_t *step, int32_t *offset);
