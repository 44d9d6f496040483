// Parses a number with the text around it: a sign, a unit, parentheses and footnote marks. See
// docs/types.md for the rules.
#pragma once

#include "value/number.h"

// The syntax that is accepted in addition to signs and direction marks.
enum {
    SYNTAX_AMOUNTS = 1 << 0, // currencies, and parentheses for a negative value
    SYNTAX_CLEAN = 1 << 1,   // currencies, other units, footnote marks and more kinds of groups
    SYNTAX_LEADING_ZEROS = 1 << 2,
};

typedef struct {
    Span numeral; // without a sign
    Span symbol;  // a currency or a percent sign, or empty
    Span word;    // any other unit, or empty
    bool is_negative;
    bool has_plus_sign;
    bool has_currency;
    bool is_word_attached; // no space precedes it
} Quantity;

// Splits `text` into its parts, without validating the numeral or the word. Returns false if it
// does not have the form of a quantity. `text` must be on the heap.
bool split_quantity(Span text, const Notation *notation, uint32_t syntax, Quantity *quantity);

// Returns the flags of parse_cell_number for the signed value, or 0 if the numeral is invalid.
uint32_t evaluate_quantity(const Quantity *quantity, const Notation *notation, uint32_t syntax,
                           double *value);

// Whether `text` is a marker of a missing value, possibly with a unit: "N/A", "$ —".
bool is_missing_quantity(Span text, uint32_t syntax);
