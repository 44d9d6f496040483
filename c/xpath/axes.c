#include "xpath/axes.h"

#include "xpath/nodes.h"
#include "xpath/order.h"

NodeTest create_name_test(Span name) {
    uint32_t tag_mask = NAME(~0u, 0) << NAME_SHIFT;
    return (NodeTest){tag_mask | KIND_MASK, ELEMENT_INFO(HTML(find_tag(name))), name};
}

static HOT bool matches_node_test(NodeTest test, NodeId id) {
    return (get_node(id)->info & test.mask) == test.info;
}

static NodeId get_previous_in_order(AxisIterator *iterator, NodeId id) {
    NodeId previous = get_previous_sibling(id);
    if (!previous)
        return get_node(id)->parent;
    for (; get_first_child(previous); iterator->visit_count++)
        previous = get_last_child(previous);
    return previous;
}

// Returns the next node on the axis, independently of the origin. The caller must therefore end the
// descendant axes and exclude ancestors from the preceding axis.
static COLD NodeId get_axis_successor(AxisIterator *iterator, NodeId id) {
    switch (iterator->axis) {
    case AXIS_CHILD:
    case AXIS_FOLLOWING_SIBLING:
        return get_node(id)->next;
    case AXIS_DESCENDANT:
    case AXIS_DESCENDANT_OR_SELF:
    case AXIS_FOLLOWING:
        return get_first_child(id) ? get_first_child(id) : get_node_after_subtree(id);
    case AXIS_ANCESTOR:
    case AXIS_ANCESTOR_OR_SELF:
        return get_node(id)->parent;
    case AXIS_PRECEDING:
        return get_previous_in_order(iterator, id);
    case AXIS_PRECEDING_SIBLING:
    case AXIS_CHILD_FROM_LAST:
        return get_previous_sibling(id);
    default:
        return 0;
    }
}

static NodeId get_axis_start_for_node(AxisIterator *iterator, NodeId id) {
    switch (iterator->axis) {
    case AXIS_CHILD:
    case AXIS_DESCENDANT:
        return get_first_child(id);
    case AXIS_CHILD_FROM_LAST:
        return get_last_child(id);
    case AXIS_SELF:
    case AXIS_DESCENDANT_OR_SELF:
    case AXIS_ANCESTOR_OR_SELF:
    case AXIS_ATTRIBUTE:
        return id;
    case AXIS_PARENT:
        return get_node(id)->parent;
    case AXIS_FOLLOWING:
        return get_node_after_subtree(id);
    default:
        return get_axis_successor(iterator, id);
    }
}

// An attribute's parent is its `element`, and it precedes that element's children.
static NodeId get_axis_start_for_attribute(AxisIterator *iterator, NodeId element) {
    Axis axis = iterator->axis;
    iterator->is_origin_pending =
        !iterator->test.mask &&
        (axis == AXIS_SELF || axis == AXIS_ANCESTOR_OR_SELF || axis == AXIS_DESCENDANT_OR_SELF);
    if (axis == AXIS_PARENT || axis == AXIS_ANCESTOR || axis == AXIS_ANCESTOR_OR_SELF)
        return element;
    return axis == AXIS_FOLLOWING || axis == AXIS_PRECEDING ? get_axis_successor(iterator, element)
                                                            : 0;
}

void begin_axis_iteration(AxisIterator *iterator, Item origin, NodeId boundary_node) {
    if (UNLIKELY(iterator->visit_count > document.nodes.count) && !iterator->skip_links)
        iterator->skip_links =
            heap_allocate_zeroed((uint64_t)document.nodes.count * sizeof(uint32_t));
    iterator->origin = origin;
    iterator->boundary_node = boundary_node;
    iterator->is_origin_pending = false;
    if (origin.attribute)
        iterator->next_node = get_axis_start_for_attribute(iterator, origin.node);
    else
        iterator->next_node = get_axis_start_for_node(iterator, origin.node);
}

// Returns the first node from `id` onward that is not excluded. Compresses the path of skip links.
static NodeId follow_skip_links(uint32_t *skip_links, NodeId id) {
    while (skip_links[id]) {
        NodeId next = skip_links[id] - 1;
        if (skip_links[next])
            skip_links[id] = skip_links[next];
        id = next;
    }
    return id;
}

static COLD void iterate_any_axis(AxisIterator *iterator, Items *matches, uint32_t limit) {
    NodeId origin = iterator->origin.node;
    if (iterator->is_origin_pending)
        *PUSH(*matches) = iterator->origin;
    iterator->is_origin_pending = false;
    while (iterator->next_node && matches->count < limit) {
        NodeId id = iterator->skip_links
                        ? follow_skip_links(iterator->skip_links, iterator->next_node)
                        : iterator->next_node;
        iterator->next_node = 0;
        if (!id || (is_descendant_axis(iterator->axis) && !is_inclusive_ancestor(origin, id)))
            return;
        iterator->next_node = get_axis_successor(iterator, id);
        iterator->visit_count++;
        if (!matches_node_test(iterator->test, id))
            exclude_item(iterator, (Item){id, 0});
        else if (iterator->boundary_node && is_node_before(id, iterator->boundary_node))
            iterator->next_node = 0;
        else if (iterator->axis != AXIS_PRECEDING || !is_inclusive_ancestor(id, origin))
            *PUSH(*matches) = (Item){id, 0};
    }
}

// The fast path of iterate_any_axis for the child and descendant axes, without skip links.
static HOT void iterate_downward(AxisIterator *iterator, Items *matches, uint32_t limit,
                                 bool includes_descendants) {
    NodeTest test = iterator->test;
    NodeId origin = iterator->origin.node, next_node = iterator->next_node;
    uint32_t visit_count = iterator->visit_count;
    while (next_node) {
        NodeId id = next_node;
        next_node = includes_descendants ? get_next_in_order(id, origin) : get_node(id)->next;
        visit_count++;
        if (matches_node_test(test, id)) {
            *PUSH(*matches) = (Item){id, 0};
            if (matches->count >= limit)
                break;
        }
    }
    iterator->next_node = next_node;
    iterator->visit_count = visit_count;
}

static void iterate_attributes(AxisIterator *iterator, Items *matches) {
    NodeId element = iterator->next_node;
    NodeTest test = iterator->test;
    iterator->next_node = 0;
    if (!span_is_empty(test.name)) {
        uint32_t attribute = find_attribute_item(element, test.name);
        if (attribute)
            *PUSH(*matches) = (Item){element, attribute};
    } else if (matches_node_test(test, element)) {
        append_attribute_items(matches, element);
    }
}

void continue_axis_iteration(AxisIterator *iterator, Items *matches, uint32_t limit) {
    bool can_use_fast_path = !iterator->skip_links && !iterator->is_origin_pending;
    if (iterator->axis == AXIS_ATTRIBUTE)
        iterate_attributes(iterator, matches);
    else if (can_use_fast_path && iterator->axis == AXIS_CHILD)
        iterate_downward(iterator, matches, limit, false);
    else if (can_use_fast_path && is_descendant_axis(iterator->axis))
        iterate_downward(iterator, matches, limit, true);
    else
        iterate_any_axis(iterator, matches, limit);
}
