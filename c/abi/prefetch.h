// Prefetching. A host that queries one node usually repeats the query for similar nodes, so one
// call can return the results for a block of nodes. Large subtrees are excluded, and need their own
// call.
#pragma once

#include "abi/call.h"

enum { PREFETCH_BLOCK_SIZE = 2048 }; // node IDs per block

// Returns a key that is equal for nodes of the same kind and name. All custom tags share one key.
static inline uint32_t get_prefetch_key(NodeId id) {
    return min_u32(get_node_name(id), HTML(KNOWN_TAG_COUNT)) << NAME_SHIFT | get_node_kind(id);
}

// Returns the first ID from `id` to `end` that has the prefetch key of `node`, or `end`.
static HOT NodeId find_similar_node(NodeId node, NodeId id, NodeId end) {
    uint32_t prefetch_key = get_prefetch_key(node);
    while (id < end && get_prefetch_key(id) != prefetch_key)
        id++;
    return id;
}

static inline bool is_subtree_within_limits(NodeId root, uint32_t max_node_count,
                                            uint32_t max_data_size) {
    uint32_t node_count = 0, data_size = 0;
    for (NodeId id = root; id; id = get_next_in_order(id, root)) {
        data_size += can_have_children(id) ? 0 : get_node(id)->length;
        if (++node_count > max_node_count || data_size > max_data_size)
            return false;
    }
    return true;
}

// Returns the small nodes with the same prefetch key as `node`, from `node` to the end of its
// block. Caps the call's output budget at MAX_PREFETCH_OUTPUT_SIZE (4 MiB), because prefetched
// results may never be read.
Words list_prefetch_nodes(NodeId node);

// Returns `node` and up to `max_count` - 1 nearby later nodes of its tree that have its prefetch
// key. The list ends before the first large one.
Words list_loop_nodes(NodeId node, uint32_t max_count);
