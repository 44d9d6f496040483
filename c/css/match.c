// Evaluates a selector's tests. Memoization prevents a test from running twice on one element, so
// matching takes time linear in the size of the tree.
#include "css/compiled_selector.h"
#include "dom/table_index.h"

static HOT NodeId get_next_candidate(NodeId id, TestKind kind) {
    if (kind == TEST_ANCESTOR)
        return get_parent_element(id);
    return kind == TEST_EARLIER ? get_previous_element(id) : get_next_element(id);
}

static HOT MatchResult request_argument_match(Test *test, NodeId element) {
    test->candidate = element;
    return element ? MATCH_PENDING : MATCH_NO;
}

static HOT MatchResult search_parent(Test *test, MatchResult argument_result) {
    if (!argument_result && !(test->candidate = get_parent_element(test->origin)))
        return MATCH_NO;
    uint32_t *cached = get_memo_entry(&test->memo, test->candidate);
    if (argument_result)
        *cached = argument_result;
    return *cached ? (MatchResult)*cached : MATCH_PENDING;
}

// The memo records whether an element, or any further one in the search direction, matches.
static HOT MatchResult search_ancestors_or_siblings(Test *test, MatchResult argument_result) {
    if (argument_result != MATCH_YES) {
        test->candidate = get_next_candidate(test->candidate, test->kind);
        MatchResult cached =
            test->candidate ? (MatchResult)*get_memo_entry(&test->memo, test->candidate) : MATCH_NO;
        if (!cached)
            return MATCH_PENDING;
        if (!argument_result)
            return cached;
        argument_result = cached;
    }
    for (NodeId id = test->origin;
         id != test->candidate && (id = get_next_candidate(id, test->kind));)
        *get_memo_entry(&test->memo, id) = argument_result;
    return argument_result;
}

// The memo records whether any descendant of an element matches.
static MatchResult search_descendants(Test *test, MatchResult argument_result) {
    NodeId id = test->candidate;
    MatchResult subtree_result =
        argument_result == MATCH_YES ? MATCH_YES : (MatchResult)*get_memo_entry(&test->memo, id);
    if (subtree_result == MATCH_YES) {
        while (id != test->origin)
            *get_memo_entry(&test->memo, id = get_node(id)->parent) = MATCH_YES;
        return MATCH_YES;
    }
    NodeId next = subtree_result ? 0 : skip_to_element(get_node(id)->first_child);
    for (; !next; id = get_node(id)->parent) {
        *get_memo_entry(&test->memo, id) = MATCH_NO;
        if (id == test->origin)
            return MATCH_NO;
        next = get_next_element(id);
    }
    return request_argument_match(test, next);
}

static HOT MatchResult resume_test(Test *test, MatchResult argument_result) {
    switch (test->kind) {
    case TEST_POSITION:
        return evaluate_position_test(test, argument_result);
    case TEST_SELF:
        return argument_result ? argument_result : MATCH_PENDING;
    case TEST_PARENT:
        return search_parent(test, argument_result);
    case TEST_PREVIOUS:
        return argument_result ? argument_result
                               : request_argument_match(test, get_previous_element(test->origin));
    case TEST_NEXT:
        return argument_result ? argument_result
                               : request_argument_match(test, get_next_element(test->origin));
    case TEST_CHILD:
        if (!argument_result)
            return request_argument_match(test,
                                          skip_to_element(get_node(test->origin)->first_child));
        return argument_result == MATCH_YES
                   ? MATCH_YES
                   : request_argument_match(test, get_next_element(test->candidate));
    case TEST_DESCENDANT:
        return search_descendants(test, argument_result);
    default:
        return search_ancestors_or_siblings(test, argument_result);
    }
}

// If `scope` is a document, :scope is its root element.
static bool is_scope(NodeId element, NodeId scope) {
    return get_node_kind(scope) == KIND_DOCUMENT ? get_node(element)->parent == scope
                                                 : element == scope;
}

bool run_tests(const Selector *selector, Test *test, NodeId element) {
    Test *suspended_test = NULL;
    for (MatchResult argument_result = MATCH_UNKNOWN;;) {
        bool passed;
        if (test->kind == TEST_TAG) {
            passed = get_name_tag(get_node_name(element)) == test->tag;
        } else if (test->kind == TEST_PREDICATE) {
            passed = test->predicate(test, element);
        } else if (test->kind == TEST_SCOPE) {
            passed = is_scope(element, selector->scope);
        } else {
            if (!argument_result) {
                test->origin = test->candidate = element;
                if (UNLIKELY(partial_tree.describe_children))
                    check_test_input(test, element);
            }
            MatchResult result = resume_test(test, argument_result);
            argument_result = MATCH_UNKNOWN;
            if (result == MATCH_PENDING) {
                test->caller = suspended_test;
                suspended_test = test;
                element = test->candidate;
                test = test->argument;
                continue;
            }
            element = test->origin;
            passed = result == MATCH_YES;
        }
        passed ^= test->is_negated;
        test = passed ? test->next : test->on_failure;
        if (test)
            continue;
        if (!suspended_test)
            return passed;
        argument_result = to_match_result(passed);
        test = suspended_test;
        suspended_test = test->caller;
    }
}

void set_selector_scope(Selector *selector, NodeId scope) {
    if (selector->uses_scope && selector->scope != scope)
        for (Test *test = selector->last_allocated; test; test = test->previous_allocated)
            if (test->argument) // no other test can depend on :scope
                clear_memo(&test->memo);
    selector->scope = scope;
}

bool selector_matches(Selector *selector, NodeId element, NodeId scope) {
    set_selector_scope(selector, scope);
    return run_selector(selector, element);
}

NodeId find_closest_match(Selector *selector, NodeId element) {
    set_selector_scope(selector, element);
    while (element && !run_selector(selector, element))
        element = get_parent_element(element);
    return element;
}

bool selector_uses_scope(const Selector *selector) {
    return selector->uses_scope;
}

bool shares_work_between_scopes(const Selector *selector) {
    for (const Test *test = selector->last_allocated; test; test = test->previous_allocated)
        if (selector->uses_scope && test->argument && test->kind != TEST_SELF)
            return false;
    return true;
}

enum { ANY_DEPTH = INT32_MAX };

// Returns the depth below :scope at which the chain `test` matches: 2 for `:scope > tr > td`.
static uint32_t get_depth_below_scope(const Test *test) {
    uint32_t depth = 0;
    while (test->kind != TEST_SCOPE) {
        if (test->next) {
            test = test->next;
        } else if (test->kind == TEST_PARENT || test->kind == TEST_PREVIOUS ||
                   test->kind == TEST_EARLIER) {
            depth += test->kind == TEST_PARENT;
            test = test->argument;
        } else {
            return ANY_DEPTH;
        }
    }
    return depth;
}

uint32_t get_max_match_depth(const Selector *selector) {
    if (selector->selects_only_children)
        return 1;
    uint32_t depth = 0;
    for (const Test *test = selector->first; test; test = test->on_failure)
        depth = max_u32(depth, get_depth_below_scope(test));
    return depth + (get_node_kind(selector->scope) == KIND_DOCUMENT);
}

void select_elements(Selector *selector, NodeId scope, uint32_t limit, Words *matches) {
    set_selector_scope(selector, scope);
    const Node *nodes = document.nodes.items;
    uint64_t tag_mask = selector->tag_mask;
    uint32_t max_depth = get_max_match_depth(selector), depth = 1;
    for (NodeId id = limit ? get_first_child(scope) : 0; id;) {
        const Node *node = &nodes[id];
        if ((node->info & KIND_MASK) == KIND_ELEMENT) {
            if (tag_mask & get_tag_bit(get_name_tag(node->info >> NAME_SHIFT)) &&
                run_selector(selector, id)) {
                words_push(matches, id);
                if (!--limit)
                    return;
            }
            if (node->first_child && depth < max_depth) {
                depth++;
                id = node->first_child;
                continue;
            }
        }
        while (!node->next && --depth)
            node = &nodes[node->parent];
        id = node->next;
    }
}

void select_parsed_elements(Selector *selector, NodeId scope, uint32_t limit, Words *matches) {
    enum { MAX_SCANNED_TAG_COUNT = 8 };
    Words candidates = {0};
    if (scope != ROOT_NODE || limit < document.nodes.count || selector->uses_scope ||
        selector->selects_only_children ||
        __builtin_popcountll(selector->tag_mask) > MAX_SCANNED_TAG_COUNT ||
        !((selector->matches_only_tables && append_indexed_tables(&candidates)) ||
          scan_for_tags(selector->tag_mask, &candidates))) {
        select_elements(selector, scope, limit, matches);
        return;
    }
    set_selector_scope(selector, scope);
    for (uint32_t i = 0; i < candidates.count; i++)
        if (run_selector(selector, candidates.items[i]))
            words_push(matches, candidates.items[i]);
}

const SelectorError *get_match_error(const Selector *selector) {
    return selector->match_error.message ? &selector->match_error : NULL;
}

bool match_nothing(Test *test, NodeId element) {
    (void)test, (void)element;
    return false;
}
