// Splits an expression into lexemes and records the first compilation error.
// https://www.w3.org/TR/xpath-10/#exprlex
#pragma once

#include "base/base.h"

// Each of ( ) [ ] . @ , / | + - = < > and the operator * has its character code as its kind.
enum {
    LEXEME_END,
    LEXEME_NUMBER,
    LEXEME_LITERAL,   // `text` excludes the quotes
    LEXEME_VARIABLE,  // `text` excludes the $
    LEXEME_NAME_TEST, // a name, * or prefix:*
    LEXEME_CALL,      // a name, and the ( that follows it
    LEXEME_AXIS,      // a name, and the :: that follows it
    LEXEME_DOUBLE_DOT,
    LEXEME_DOUBLE_SLASH,
    LEXEME_NOT_EQUAL,
    LEXEME_LESS_EQUAL,
    LEXEME_GREATER_EQUAL,
    LEXEME_AND,
    LEXEME_OR,
    LEXEME_DIV,
    LEXEME_MOD,
};

typedef struct {
    uint32_t kind;
    const uint8_t *source_start;
    Span text;
} Lexeme;

// The current lexeme.
extern Lexeme xpath_lexeme;

// `expression` must be NUL-terminated.
void begin_lexing(Span expression);

// `follows_operand` determines whether * or a name is an operator. After an error, every lexeme is
// LEXEME_END.
void advance_lexeme(bool follows_operand);

// A % in `message` is a placeholder for the text of `error_token`.
typedef struct {
    const char *message; // NULL if there is no error
    Lexeme error_token;
} XPathError;

extern XPathError xpath_error;

void report_xpath_error(const Lexeme *error_token, const char *message);
