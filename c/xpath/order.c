#include "xpath/order.h"

typedef struct {
    uint32_t rank; // 1-based position in document order, or 0 outside the tree
    NodeId after_subtree;
} OrderEntry;

static CALL_STATE NodeId known_ancestor;
static CALL_STATE uint32_t traversal_cost;
static CALL_STATE OrderEntry *order_index; // indexed by node ID
static CALL_STATE Items merged;

static HOT NodeId get_parent_id(NodeId id) {
    return get_node(id)->parent;
}

void set_context_tree(NodeId node) {
    known_ancestor = node;
}

COLD NodeId get_tree_root(void) {
    while (get_parent_id(known_ancestor))
        known_ancestor = get_parent_id(known_ancestor);
    return known_ancestor;
}

static COLD void build_order_index(void) {
    order_index = heap_allocate_zeroed((uint64_t)document.nodes.count * sizeof(OrderEntry));
    uint32_t rank = 1;
    for (NodeId id = get_tree_root(); id; rank++) {
        NodeId next = get_node(id)->next, child = get_first_child(id);
        order_index[id] =
            (OrderEntry){rank, next ? next : order_index[get_parent_id(id)].after_subtree};
        id = child ? child : order_index[id].after_subtree;
    }
    order_index[0].rank = rank;
}

static HOT bool ensure_order_index(void) {
    if (!order_index && traversal_cost > document.nodes.count)
        build_order_index();
    return order_index;
}

// Replaces the deeper node with its ancestor at the other node's depth, and returns depth(a) -
// depth(b). To avoid traversing to the root, the nodes ascend alternately, with a doubling
// `step_count`, until they coincide.
static COLD int32_t equalize_depths(NodeId *a, NodeId *b) {
    int32_t difference = 0, direction = 1;
    NodeId active_node = *a, inactive_node = *b;
    for (uint32_t step_count = 1; active_node != inactive_node;
         step_count *= 2, direction = -direction) {
        for (uint32_t i = 0; i < step_count && active_node && active_node != inactive_node; i++) {
            active_node = get_parent_id(active_node);
            difference += direction;
        }
        traversal_cost += step_count;
        SWAP(active_node, inactive_node);
    }
    for (int32_t i = 0; i < difference; i++)
        *a = get_parent_id(*a);
    for (int32_t i = 0; i > difference; i--)
        *b = get_parent_id(*b);
    return difference;
}

// Scans in both directions from both nodes, so it is fast if they are close or either is near the
// first or last sibling.
static bool is_sibling_before(NodeId a, NodeId b) {
    for (NodeId after_a = a, after_b = b, before_a = a, before_b = b;; traversal_cost++) {
        after_a = get_node(after_a)->next;
        after_b = get_node(after_b)->next;
        if (after_a == b || after_b == a)
            return after_a == b;
        before_a = get_previous_sibling(before_a);
        before_b = get_previous_sibling(before_b);
        if (!after_b || !before_a)
            return true;
        if (!after_a || !before_b)
            return false;
    }
}

COLD bool is_inclusive_ancestor(NodeId ancestor, NodeId descendant) {
    if (ensure_order_index())
        return order_index[ancestor].rank <= order_index[descendant].rank &&
               order_index[descendant].rank < order_index[order_index[ancestor].after_subtree].rank;
    return equalize_depths(&ancestor, &descendant) <= 0 && ancestor == descendant;
}

COLD bool is_node_before(NodeId a, NodeId b) {
    if (ensure_order_index())
        return order_index[a].rank < order_index[b].rank;
    int32_t difference = get_parent_id(a) == get_parent_id(b) ? 0 : equalize_depths(&a, &b);
    if (a == b)
        return difference < 0;
    while (get_parent_id(a) != get_parent_id(b))
        a = get_parent_id(a), b = get_parent_id(b);
    return is_sibling_before(a, b);
}

COLD NodeId get_node_after_subtree(NodeId id) {
    if (ensure_order_index())
        return order_index[id].after_subtree;
    for (; id && !get_node(id)->next; traversal_cost++)
        id = get_parent_id(id);
    return get_node(id)->next;
}

// Appends the union of `a` and `b` to `merged`.
static COLD void merge_node_sets(NodeSet a, NodeSet b) {
    RESERVE(merged, a.count + b.count);
    for (uint32_t i = 0, j = 0; i < a.count || j < b.count;) {
        bool is_from_a = j == b.count || (i < a.count && !is_item_before(b.items[j], a.items[i]));
        Item item = is_from_a ? a.items[i++] : b.items[j++];
        j += j < b.count && is_same_item(item, b.items[j]);
        merged.items[merged.count++] = item;
    }
}

// A natural merge sort, because most inputs consist of a few sorted runs.
COLD void sort_in_document_order(Items *items) {
    static CALL_STATE Words run_ends;
    run_ends.count = 0;
    for (uint32_t i = 1; i <= items->count; i++)
        if (i == items->count || !is_item_before(items->items[i - 1], items->items[i]))
            words_push(&run_ends, i);

    for (uint32_t *ends = run_ends.items, runs = run_ends.count; runs > 1; runs = (runs + 1) / 2) {
        merged.count = 0;
        for (uint32_t run = 0, start = 0; run < runs; run += 2) {
            uint32_t middle = ends[run], end = run + 1 < runs ? ends[run + 1] : middle;
            merge_node_sets((NodeSet){items->items + start, middle - start},
                            (NodeSet){items->items + middle, end - middle});
            ends[run / 2] = merged.count;
            start = end;
        }
        SWAP(*items, merged);
    }
}

void compute_node_set_union(Slot *slot, NodeSet other) {
    merged.count = 0;
    merge_node_sets(slot->value.nodes, other);
    SWAP(slot->items, merged);
    slot->value.nodes = as_node_set(&slot->items);
}
