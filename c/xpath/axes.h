// Iterates over an axis and collects the nodes that match a node test.
// https://www.w3.org/TR/xpath-10/#axes
#pragma once

#include "xpath/value.h"

typedef enum {
    AXIS_CHILD,
    AXIS_DESCENDANT,
    AXIS_DESCENDANT_OR_SELF,
    AXIS_FOLLOWING,
    AXIS_FOLLOWING_SIBLING,
    AXIS_ATTRIBUTE,
    AXIS_NAMESPACE,
    AXIS_SELF,
    AXIS_PARENT,
    // The reverse axes.
    AXIS_ANCESTOR,
    AXIS_ANCESTOR_OR_SELF,
    AXIS_PRECEDING,
    AXIS_PRECEDING_SIBLING,
    AXIS_COUNT,
    AXIS_CHILD_FROM_LAST, // evaluates child::a[last()]
} Axis;

static HOT bool is_reverse_axis(Axis axis) {
    return axis >= AXIS_ANCESTOR;
}

static HOT bool is_descendant_axis(Axis axis) {
    return axis == AXIS_DESCENDANT || axis == AXIS_DESCENDANT_OR_SELF;
}

// A node matches if its info word, masked with `mask`, equals `info`. On the attribute axis, an
// attribute is tested as an element and must also have `name`, unless that is empty.
typedef struct {
    uint32_t mask;
    uint32_t info;
    Span name; // lowercase
} NodeTest;

#define ANY_NODE_TEST ((NodeTest){0})
#define KIND_TEST(kind) ((NodeTest){.mask = KIND_MASK, .info = (kind)})

// Returns a test for the elements, in any namespace, or the attributes with the lowercase `name`.
NodeTest create_name_test(Span name);

// The iteration state of one step. Set `axis` and `test`, and zero the other fields.
typedef struct {
    Axis axis;
    NodeTest test;
    Item origin;
    bool is_origin_pending; // `origin` is an attribute that is on its own axis
    NodeId next_node;       // the next node to visit, or 0
    NodeId boundary_node;
    // Iterations from different origins can visit the same nodes. Once `visit_count` exceeds the
    // node count, `skip_links` maps each excluded node to 1 + the ID of a later node on the axis.
    uint32_t visit_count;
    uint32_t *skip_links;
} AxisIterator;

// On a reverse axis, a nonzero `boundary_node` ends the iteration at the first match that precedes
// it.
void begin_axis_iteration(AxisIterator *iterator, Item origin, NodeId boundary_node);

// Appends nodes in axis order until `matches` has `limit` items. Attributes ignore `limit`.
void continue_axis_iteration(AxisIterator *iterator, Items *matches, uint32_t limit);

static HOT bool is_iteration_complete(const AxisIterator *iterator) {
    return !iterator->next_node && !iterator->is_origin_pending;
}

// Excludes `item` from the step for every origin. If `skip_links` is allocated, `item` must be the
// most recent match.
static HOT void exclude_item(AxisIterator *iterator, Item item) {
    if (iterator->skip_links && !item.attribute)
        iterator->skip_links[item.node] = iterator->next_node + 1;
}
