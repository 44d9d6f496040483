// Document order, which node IDs do not follow. Comparisons traverse the tree between the nodes
// until their total cost reaches that of indexing the whole tree, and then use the index. The cost
// of a query that visits few nodes is therefore independent of the document size.
#pragma once

#include "xpath/value.h"

// Selects the tree that contains `node` as the context tree of this call.
void set_context_tree(NodeId node);
NodeId get_tree_root(void);

// `descendant` may belong to another tree.
bool is_inclusive_ancestor(NodeId ancestor, NodeId descendant);
bool is_node_before(NodeId a, NodeId b);

// Returns the first node after `id` and its descendants, or 0.
NodeId get_node_after_subtree(NodeId id);

static HOT bool is_item_before(Item a, Item b) {
    return a.node == b.node ? a.attribute < b.attribute : is_node_before(a.node, b.node);
}

// Sorts `items` and removes duplicates.
void sort_in_document_order(Items *items);

// Replaces the node-set in `slot` with its union with `other`.
void compute_node_set_union(Slot *slot, NodeSet other);
