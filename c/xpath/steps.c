#include "xpath/steps.h"

#include "xpath/order.h"

enum { ORIGINS, RESULT, CANDIDATES, CONDITION_RESULT };

// Without positional predicates, the nodes reached from different origins often overlap. The
// following functions skip the overlap, which keeps a step linear in the size of the tree.

// The following axis of the origin that ends first includes those of all other origins.
static uint32_t find_earliest_ending_origin(NodeSet origins) {
    uint32_t i = 0;
    while (i + 1 < origins.count && !origins.items[i].attribute &&
           is_inclusive_ancestor(origins.items[i].node, origins.items[i + 1].node))
        i++;
    return i;
}

// Records `origin`, and returns the most recent origin that is its sibling, or 0.
static NodeId find_previous_sibling_origin(Step *step, NodeId origin) {
    Words *previous = &step->previous_origins; // at most one per ancestor of the last origin
    NodeId sibling = 0;
    while (previous->count && !sibling) {
        NodeId parent = get_node(LAST(*previous))->parent;
        if (parent == get_node(origin)->parent)
            sibling = LAST(*previous);
        else if (parent && is_inclusive_ancestor(parent, origin))
            break;
        previous->count--;
    }
    words_push(previous, origin);
    return sibling;
}

// Returns whether the origin at `index` can reach new nodes, and sets `*boundary_node` if only part
// of its axis is new.
static COLD bool can_reach_new_nodes(Step *step, NodeSet origins, uint32_t index,
                                     NodeId *boundary_node) {
    Item origin = origins.items[index];
    Words *previous = &step->previous_origins;
    switch (step->iterator.axis) {
    case AXIS_DESCENDANT:
    case AXIS_DESCENDANT_OR_SELF:
        if (origin.attribute)
            return true;
        if (previous->count && is_inclusive_ancestor(LAST(*previous), origin.node))
            return false;
        previous->count = 0;
        words_push(previous, origin.node);
        return true;
    case AXIS_ANCESTOR:
    case AXIS_ANCESTOR_OR_SELF:
        *boundary_node = index ? origins.items[index - 1].node : 0;
        return true;
    case AXIS_FOLLOWING_SIBLING:
        return !origin.attribute && !find_previous_sibling_origin(step, origin.node);
    case AXIS_PRECEDING_SIBLING:
        *boundary_node = origin.attribute ? 0 : find_previous_sibling_origin(step, origin.node);
        return true;
    default:
        return true;
    }
}

void begin_step(Step *step, Slot *top) {
    step->phase = STEP_BEGINNING;
    step->slots = top;
    step->next_origin = step->previous_origins.count = step->sorted_count = 0;
    step->is_in_order = true;
    top[RESULT].items.count = 0;

    NodeSet *origins = &top[ORIGINS].value.nodes;
    step->may_overlap =
        origins->count > 1 && !step->filters && step->iterator.axis != AXIS_ATTRIBUTE;
    if (!step->may_overlap)
        return;
    if (step->iterator.axis == AXIS_FOLLOWING)
        *origins = (NodeSet){origins->items + find_earliest_ending_origin(*origins), 1};
    else if (step->iterator.axis == AXIS_PRECEDING)
        *origins = (NodeSet){origins->items + origins->count - 1, 1};
}

static bool begin_next_origin(Step *step) {
    NodeSet origins = step->slots[ORIGINS].value.nodes;
    if (step->is_existence_test && step->slots[RESULT].items.count)
        return false;
    bool needs_children =
        step->iterator.axis == AXIS_CHILD || step->iterator.axis == AXIS_CHILD_FROM_LAST;
    for (uint32_t index = step->next_origin; index < origins.count; index++) {
        NodeId boundary_node = 0;
        if (needs_children
                ? get_first_child(origins.items[index].node)
                : !step->may_overlap || can_reach_new_nodes(step, origins, index, &boundary_node)) {
            begin_axis_iteration(&step->iterator, origins.items[index], boundary_node);
            step->next_origin = index + 1;
            step->slots[CANDIDATES].items.count = step->tested_count = step->passed_count = 0;
            return true;
        }
    }
    return false;
}

static COLD void sort_result(Step *step) {
    sort_in_document_order(&step->slots[RESULT].items);
    step->sorted_count = step->slots[RESULT].items.count;
    step->is_in_order = true;
}

// `matches` is in axis order.
static COLD void add_to_result(Step *step, NodeSet matches) {
    if (!matches.count)
        return;
    Items *result = &step->slots[RESULT].items;
    Axis axis = step->iterator.axis;
    bool is_reverse = is_reverse_axis(axis);
    if (result->count && axis != AXIS_ATTRIBUTE && axis != AXIS_SELF) {
        Item first = matches.items[is_reverse ? matches.count - 1 : 0];
        if (is_same_item(LAST(*result), first))
            result->count--;
        else if (step->is_in_order)
            step->is_in_order = is_item_before(LAST(*result), first);
    }
    RESERVE(*result, matches.count);
    Item *destination = result->items + result->count;
    for (uint32_t i = 0; i < matches.count; i++)
        destination[i] = matches.items[is_reverse ? matches.count - 1 - i : i];
    result->count += matches.count;
    // More new items than nodes implies duplicates. Sorting removes them, which bounds the memory.
    if (!step->is_in_order && result->count - step->sorted_count > document.nodes.count)
        sort_result(step);
}

static void end_step(Step *step, Machine *machine) {
    Slot *slots = machine->top = step->slots;
    if (!step->is_in_order)
        sort_result(step);
    SWAP(slots[ORIGINS].items, slots[RESULT].items);
    slots[ORIGINS].value.nodes = as_node_set(&slots[ORIGINS].items);
}

// Replaces the rejected candidates with new ones, one at a time if that can end the iteration early
// or add skip links.
static void find_candidates(Step *step, Items *candidates) {
    candidates->count = step->tested_count = step->passed_count;
    bool is_incremental = step->condition && (step->limit != NO_LIMIT || step->iterator.skip_links);
    if (step->passed_count < step->limit && !is_iteration_complete(&step->iterator))
        continue_axis_iteration(&step->iterator, candidates,
                                is_incremental ? step->passed_count + 1 : step->limit);
    if (!step->condition)
        step->tested_count = step->passed_count = candidates->count;
}

Instruction *continue_step(Step *step, Machine *machine) {
    Slot *slots = step->slots;
    Items *candidates = &slots[CANDIDATES].items;
    machine->top = &slots[CANDIDATES];
    if (step->phase == STEP_TESTING) {
        Item item = candidates->items[step->tested_count++];
        if (slots[CONDITION_RESULT].value.boolean)
            candidates->items[step->passed_count++] = item;
        else
            exclude_item(&step->iterator, item);
    } else if (step->phase == STEP_FILTERING) {
        add_to_result(step, slots[CANDIDATES].value.nodes);
    }

    for (bool is_iterating = step->phase == STEP_TESTING; is_iterating || begin_next_origin(step);
         is_iterating = false) {
        if (step->tested_count == candidates->count)
            find_candidates(step, candidates);
        if (step->tested_count < candidates->count) {
            machine->context.item = &candidates->items[step->tested_count];
            step->phase = STEP_TESTING;
            return step->condition;
        }
        if (!candidates->count)
            continue;
        slots[CANDIDATES].value.nodes = as_node_set(candidates);
        if (step->filters) {
            step->phase = STEP_FILTERING;
            return step->filters;
        }
        add_to_result(step, as_node_set(candidates));
    }
    end_step(step, machine);
    return NULL;
}
