// Shared declarations of the selector parser. A function that returns false has reported an error.
#pragma once

#include "css/compiled_selector.h"
#include "css/scanner.h"

typedef enum {
    LIST_PLAIN,
    LIST_FORGIVING, // discards invalid selectors
    LIST_RELATIVE,  // each selector is anchored at the subject of :has()
} ListKind;

// A selector list that is being parsed.
typedef struct {
    ListKind kind;
    bool is_in_has;
    Test *owner;             // the test whose `argument` is this list
    Test *previous_selector; // the first test of the last completed selector

    // The state of the current selector.
    const uint8_t *start;
    Test *first_combinator; // LIST_RELATIVE only
    Test *combinator;       // precedes `compound`
    Chain compound;
} SelectorList;

typedef struct {
    Scanner scanner;
    Selector *selector;
    VECTOR(SelectorList) lists;
    SelectorError *error;
    bool allows_extensions;
    bool has_fatal_error; // the selector may be valid, so a forgiving list must not discard it
} Parser;

// Records the error `message` at the current token and returns false.
bool report_selector_error(Parser *parser, const char *message);

// Begins a nested list as the argument of `owner`. The enclosing compound resumes after the ')'.
bool open_selector_list(Parser *parser, Test *owner, ListKind kind);

// Each of these appends tests to the current compound.
bool read_type_selector(Parser *parser);
bool read_id_or_class(Parser *parser);
bool read_attribute_selector(Parser *parser);
bool read_pseudo_class(Parser *parser);

static inline Test *add_test(Parser *parser, TestKind kind) {
    return append_test(&LAST(parser->lists).compound, create_test(parser->selector, kind));
}

static inline Test *add_predicate(Parser *parser, Predicate *predicate) {
    return append_predicate_test(parser->selector, &LAST(parser->lists).compound, predicate);
}
