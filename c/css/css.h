// CSS selectors for a static document. https://drafts.csswg.org/selectors-4/
//
// A selector is allocated on the heap and memoizes its intermediate results there. It is valid for
// one call on one tree, which must not be mutated during that call.
#pragma once

#include "dom/document.h"

typedef struct Selector Selector;

typedef struct {
    uint32_t position; // byte offset in the selector text
    const char *message;
} SelectorError;

// Compiles the selector list `text`. If it is invalid, sets `*error` and returns NULL.
Selector *compile_selector(Span text, SelectorError *error);

// Like compile_selector, but as in a browser, :contains() and its variants are invalid.
Selector *compile_standard_selector(Span text, SelectorError *error);

// Returns whether `element` matches, with `scope` as :scope. Matching every element of a tree takes
// linear time in total.
bool selector_matches(Selector *selector, NodeId element, NodeId scope);

// Appends the first `limit` matching descendants of `scope` to `matches`, in document order.
void select_elements(Selector *selector, NodeId scope, uint32_t limit, Words *matches);

// Like select_elements, but faster for a whole document. A stream must not call it.
void select_parsed_elements(Selector *selector, NodeId scope, uint32_t limit, Words *matches);

// Returns the nearest matching inclusive ancestor of `element`, or 0.
NodeId find_closest_match(Selector *selector, NodeId element);

bool selector_uses_scope(const Selector *selector);

// Returns false if a change of :scope discards memoized results, so that matching every element as
// its own :scope can take quadratic time.
bool shares_work_between_scopes(const Selector *selector);

// Returns the error if matching has reached an element that cannot be evaluated, or else NULL.
const SelectorError *get_match_error(const Selector *selector);

// How the children of a node in a stream's tree differ from those in the whole page.
typedef struct {
    bool has_gaps;            // any children or descendants may be missing
    bool is_open;             // more children may follow
    uint32_t freed_count;     // the number of elements that are missing before the first child
    uint32_t freed_row_count; // the number of tr elements among those
} ChildList;

// Tests that reach at most this many siblings of a row can be evaluated in a stream.
enum { SIBLING_WINDOW_SIZE = 32 };

typedef struct {
    void (*describe_children)(NodeId parent, ChildList *children); // NULL for a complete tree
    bool has_inexact_match; // output: a match has depended on a missing node
} PartialTree;

extern PartialTree partial_tree;

void require_complete_children(NodeId parent);

// Call this when a match depends on all children or descendants of `parent`.
static HOT void report_child_list_read(NodeId parent) {
    if (UNLIKELY(partial_tree.describe_children))
        require_complete_children(parent);
}
