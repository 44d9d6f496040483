// Detects the matches in a stream's incomplete tree that could differ from those in the whole page.
#include "css/compiled_selector.h"

CALL_STATE PartialTree partial_tree;

static ChildList describe_children(NodeId parent) {
    ChildList children = {0};
    partial_tree.describe_children(parent, &children);
    return children;
}

COLD void require_complete_children(NodeId parent) {
    ChildList children = describe_children(parent);
    partial_tree.has_inexact_match |= children.has_gaps || children.is_open || children.freed_count;
}

static bool has_later_siblings(NodeId element, int32_t count, bool of_type) {
    NodeId id = element;
    for (uint32_t steps = 0; count > 0; steps++) {
        if (steps == SIBLING_WINDOW_SIZE || !(id = get_next_element(id)))
            return false;
        count -= !of_type || get_node_name(id) == get_node_name(element);
    }
    return true;
}

static bool is_position_known(const Test *test, NodeId element, ChildList siblings) {
    const PositionTest *position = &test->position;
    if (position->from_end)
        return !siblings.is_open ||
               (!test->argument && position->step <= 0 &&
                has_later_siblings(element, position->offset, position->of_type));
    return !siblings.freed_count ||
           (!test->argument && (!position->of_type || is_html_element(element, TAG_TR)));
}

static bool are_siblings_known(const Test *test, NodeId element, ChildList siblings) {
    switch (test->kind) {
    case TEST_POSITION:
        return is_position_known(test, element, siblings);
    case TEST_PREVIOUS:
        return !siblings.freed_count || get_previous_element(element);
    case TEST_EARLIER:
        return !siblings.freed_count;
    case TEST_NEXT:
        return !siblings.is_open || get_next_element(element);
    default:
        return !siblings.is_open;
    }
}

COLD void check_test_input(const Test *test, NodeId element) {
    if (test->kind == TEST_CHILD || test->kind == TEST_DESCENDANT) {
        require_complete_children(element);
    } else if (test->kind != TEST_SELF && test->kind != TEST_PARENT &&
               test->kind != TEST_ANCESTOR) {
        NodeId parent = get_node(element)->parent;
        ChildList siblings = describe_children(parent);
        // A row that has been unlinked from `parent` precedes the remaining children.
        bool is_unlinked = siblings.freed_count && element < get_first_child(parent);
        partial_tree.has_inexact_match |=
            siblings.has_gaps || is_unlinked || !are_siblings_known(test, element, siblings);
    }
}

COLD uint32_t count_freed_siblings(const Test *test) {
    if (test->position.from_end || test->argument)
        return 0;
    ChildList siblings = describe_children(get_node(test->origin)->parent);
    return test->position.of_type ? siblings.freed_row_count : siblings.freed_count;
}
