// A compiled selector: a graph of tests on one element, each linked to its successors on success
// and on failure.
//
// A combinator is also a test. `a > b` is "b, and the parent matches a", and `:has(+ a b)` is "the
// next sibling matches: a, and some descendant matches b".
#pragma once

#include "css/css.h"
#include "css/memo.h"
#include "dom/tag_scan.h"

typedef enum {
    TEST_TAG,
    TEST_PREDICATE,
    TEST_SCOPE,
    TEST_POSITION,
    // These kinds pass if a related element matches the test's `argument`.
    TEST_SELF,
    TEST_PARENT,
    TEST_ANCESTOR,
    TEST_PREVIOUS,
    TEST_EARLIER,
    TEST_NEXT,
    TEST_LATER,
    TEST_CHILD,
    TEST_DESCENDANT,
} TestKind;

// Each value is the character that precedes '=' in the selector.
typedef enum {
    VALUE_ANY = 0,
    VALUE_EQUALS = '=',
    VALUE_HAS_WORD = '~',
    VALUE_HAS_DASH_PREFIX = '|',
    VALUE_STARTS = '^',
    VALUE_ENDS = '$',
    VALUE_CONTAINS = '*',
} ValueOperator;

typedef enum { CASE_SENSITIVE, CASE_INSENSITIVE, CASE_INSENSITIVE_IN_HTML } CaseRule;

typedef struct {
    Span name; // lowercase
    Span value;
    ValueOperator comparison;
    CaseRule case_rule;
    bool in_any_namespace;
    const Block
        *pattern; // for a short class name: its bytes, and the case bits to set before comparing
} AttributeTest;

// Matches the positions step * n + offset. If the test has an `argument`, only the siblings that
// match it are counted.
typedef struct {
    int32_t step;
    int32_t offset;
    bool from_end;
    bool of_type;
} PositionTest;

typedef VECTOR(Span) Spans;

typedef struct Test Test;
typedef bool Predicate(Test *test, NodeId element);

struct Test {
    TestKind kind;
    bool is_negated;
    bool requires_attributes; // it fails for an element that has none
    Test *next;               // the successor on success; if NULL, the element matches
    Test *on_failure;         // if NULL, the element does not match
    Test *argument;
    Predicate *predicate;
    union {
        Tag tag;
        AttributeTest attribute;
        PositionTest position;
        Spans words; // the arguments of :lang() or :dir()
        const void *filter;
        struct TextSearch *text_search;
        SelectorError *match_error;
    };
    Memo memo;
    Test *previous_allocated; // links all tests of a selector

    // The state of a test that is suspended while its `argument` is evaluated. Tests are never
    // re-entered, so this needs no stack.
    Test *caller;
    NodeId origin;
    NodeId candidate;
    uint32_t count;
};

struct Selector {
    Test *first;
    Test *last_allocated;
    uint64_t tag_mask; // includes get_tag_bit() of every possible match
    bool matches_only_tables;
    NodeId scope;
    bool uses_scope;
    bool selects_only_children;
    SelectorError match_error;
};

// A conjunction of tests, linked by `next`.
typedef struct {
    Test *first;
    Test *last;
} Chain;

static inline Selector *create_selector(void) {
    Selector *selector = heap_allocate(sizeof *selector);
    *selector = (Selector){0};
    return selector;
}

static inline Test *create_test(Selector *selector, TestKind kind) {
    Test *test = heap_allocate_zeroed(sizeof *test);
    test->kind = kind;
    test->previous_allocated = selector->last_allocated;
    return selector->last_allocated = test;
}

static inline Test *append_test(Chain *chain, Test *test) {
    *(chain->last ? &chain->last->next : &chain->first) = test;
    return chain->last = test;
}

static inline Test *append_predicate_test(Selector *selector, Chain *chain, Predicate *predicate) {
    Test *test = append_test(chain, create_test(selector, TEST_PREDICATE));
    test->predicate = predicate;
    return test;
}

// MATCH_PENDING suspends a test until its `candidate` has been matched against its `argument`. The
// test is then resumed with that result as `argument_result`, which is MATCH_UNKNOWN in the first
// call.
typedef enum { MATCH_UNKNOWN, MATCH_NO, MATCH_YES, MATCH_PENDING } MatchResult;

static HOT MatchResult to_match_result(bool passed) {
    return passed ? MATCH_YES : MATCH_NO;
}

static HOT NodeId skip_to_element(NodeId id) {
    while (id && get_node_kind(id) != KIND_ELEMENT)
        id = get_node(id)->next;
    return id;
}

static HOT NodeId get_next_element(NodeId id) {
    return skip_to_element(get_node(id)->next);
}

static HOT NodeId get_previous_element(NodeId id) {
    do
        id = get_previous_sibling(id);
    while (id && get_node_kind(id) != KIND_ELEMENT);
    return id;
}

static HOT NodeId get_parent_element(NodeId id) {
    NodeId parent = get_node(id)->parent;
    return get_node_kind(parent) == KIND_ELEMENT ? parent : 0;
}

static HOT bool is_in_html_namespace(NodeId element) {
    return get_name_namespace(get_node_name(element)) == NAMESPACE_HTML;
}

// Returns the root of the tree of `id`, which the caller is about to search.
static inline NodeId find_root_node(NodeId id) {
    while (get_node(id)->parent)
        id = get_node(id)->parent;
    report_child_list_read(id);
    return id;
}

void set_selector_scope(Selector *selector, NodeId scope);

// Returns an upper bound, at most 2^31, of the depth of a match below the current :scope.
uint32_t get_max_match_depth(const Selector *selector);

// Matches `element` against the tests from `test` on.
bool run_tests(const Selector *selector, Test *test, NodeId element);

// Matches `element` with the current :scope. Selectors such as `a`, `.b` and `a[c]` need no loop.
static HOT bool run_selector(const Selector *selector, NodeId element) {
    Test *test = selector->first;
    if (test->kind == TEST_TAG && !test->on_failure) {
        if (get_name_tag(get_node_name(element)) != test->tag)
            return false;
        if (!(test = test->next))
            return true;
    }
    if (test->kind != TEST_PREDICATE || test->next || test->on_failure)
        return run_tests(selector, test, element);
    return (!test->requires_attributes || get_node(element)->start) &&
           test->predicate(test, element) != test->is_negated;
}

Predicate match_nothing;

MatchResult evaluate_position_test(Test *test, MatchResult argument_result);

// For a partial_tree. Call check_test_input before `test` reads the relatives of `element`.
void check_test_input(const Test *test, NodeId element);

// Returns the number of missing siblings that the position `test` must count before its origin.
uint32_t count_freed_siblings(const Test *test);
