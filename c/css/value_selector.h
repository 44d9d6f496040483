// Selector lists in which each selector may end in parsel's ::text or ::attr(name).
#pragma once

#include "css/css.h"

typedef struct ValueSelector ValueSelector;

typedef enum {
    MATCHED_ELEMENT,   // by a selector with no pseudo-element
    MATCHED_ATTRIBUTE, // by ::attr(name)
    MATCHED_TEXT_NODE, // by ::text, which selects the child text nodes of an element
} ValueMatchKind;

typedef struct {
    ValueMatchKind kind;
    NodeId node;
    Span attribute_value; // in ATTRIBUTE_FORM
} ValueMatch;

typedef VECTOR(ValueMatch) ValueMatches;

// If `text` is invalid, sets `*error` and returns NULL.
ValueSelector *compile_value_selector(Span text, SelectorError *error);

// Appends the first `limit` matches below `scope` in document order. `scope` itself matches only
// :scope, or a pseudo-element with no selector or only * before it.
void select_values(ValueSelector *selector, NodeId scope, uint32_t limit, ValueMatches *matches);

// Like select_values with a limit of 1. Returns whether there is a match.
bool find_first_value(ValueSelector *selector, NodeId element, ValueMatch *match);

// Like get_match_error, but sets `*error` and returns whether there is one.
bool find_value_match_error(const ValueSelector *selector, SelectorError *error);
