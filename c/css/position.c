// The child-indexed pseudo-classes. All siblings of an element are numbered in one pass, and the
// positions are stored in the test's memo. https://drafts.csswg.org/selectors-4/#child-index
#include "css/compiled_selector.h"

// NOT_COUNTED is the memo entry of a sibling that does not match the test's `argument`.
enum { NOT_COUNTED = INT32_MAX, MAX_SIBLING_SCAN_COUNT = 32 };

static HOT NodeId step_toward_start(const PositionTest *position_test, NodeId id) {
    return position_test->from_end ? get_next_element(id) : get_previous_element(id);
}

static HOT NodeId step_toward_end(const PositionTest *position_test, NodeId id) {
    return position_test->from_end ? get_previous_element(id) : get_next_element(id);
}

static NodeId get_start_sibling(const PositionTest *position_test, NodeId element) {
    NodeId parent = get_node(element)->parent;
    if (!parent)
        return element;
    NodeId id = position_test->from_end ? get_last_child(parent) : get_first_child(parent);
    return get_node_kind(id) == KIND_ELEMENT ? id : step_toward_end(position_test, id);
}

static MatchResult match_position(const PositionTest *position_test, uint32_t position) {
    int64_t distance = (int64_t)position - position_test->offset;
    if (position == NOT_COUNTED || !position_test->step)
        return to_match_result(position != NOT_COUNTED && !distance);
    return to_match_result(distance % position_test->step == 0 &&
                           distance / position_test->step >= 0);
}

// Decides tests such as :first-child from at most MAX_SIBLING_SCAN_COUNT siblings. Returns
// MATCH_UNKNOWN if that is not enough.
static MatchResult match_position_by_scan(const PositionTest *position_test, NodeId element) {
    int32_t position = 1;
    NodeId id = element;
    for (uint32_t steps = 0; steps < MAX_SIBLING_SCAN_COUNT; steps++) {
        if (position > position_test->offset)
            return MATCH_NO;
        if (!(id = step_toward_start(position_test, id)))
            return match_position(position_test, (uint32_t)position);
        position += !position_test->of_type || get_node_name(id) == get_node_name(element);
    }
    return MATCH_UNKNOWN;
}

static void number_siblings(Test *test) {
    uint32_t count = 0;
    const PositionTest *position_test = &test->position;
    for (NodeId id = get_start_sibling(position_test, test->origin); id;
         id = step_toward_end(position_test, id))
        *get_memo_entry(&test->memo, id) = ++count;
}

static void number_siblings_by_type(Test *test) {
    static CALL_STATE Words counts; // indexed by name; all 0 between calls
    const PositionTest *position_test = &test->position;
    NodeId first = get_start_sibling(position_test, test->origin);
    for (NodeId id = first; id; id = step_toward_end(position_test, id)) {
        words_extend_to(&counts, get_node_name(id));
        *get_memo_entry(&test->memo, id) = ++counts.items[get_node_name(id)];
    }
    for (NodeId id = first; id; id = step_toward_end(position_test, id))
        counts.items[get_node_name(id)] = 0;
}

// Returns false when all siblings are numbered.
static bool number_next_matching_sibling(Test *test, MatchResult argument_result) {
    if (argument_result) {
        *get_memo_entry(&test->memo, test->candidate) =
            argument_result == MATCH_YES ? ++test->count : NOT_COUNTED;
        test->candidate = step_toward_end(&test->position, test->candidate);
    } else {
        test->count = 0;
        test->candidate = get_start_sibling(&test->position, test->origin);
    }
    return test->candidate;
}

MatchResult evaluate_position_test(Test *test, MatchResult argument_result) {
    const PositionTest *position_test = &test->position;
    uint32_t freed_count =
        UNLIKELY(partial_tree.describe_children) ? count_freed_siblings(test) : 0;
    bool is_numbered =
        !argument_result && test->memo.sections && *get_memo_entry(&test->memo, test->origin);
    if (!is_numbered && test->argument) {
        if (number_next_matching_sibling(test, argument_result))
            return MATCH_PENDING;
    } else if (!is_numbered) {
        MatchResult result = position_test->step <= 0 && !freed_count
                                 ? match_position_by_scan(position_test, test->origin)
                                 : MATCH_UNKNOWN;
        if (result)
            return result;
        if (position_test->of_type)
            number_siblings_by_type(test);
        else
            number_siblings(test);
    }
    return match_position(position_test, freed_count + *get_memo_entry(&test->memo, test->origin));
}
