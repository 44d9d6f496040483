#include "abi/prefetch.h"

enum {
    MAX_PREFETCH_NODE_COUNT = 256,
    MAX_PREFETCH_DATA_SIZE = 8192,
    MAX_PREFETCH_OUTPUT_SIZE = 4 << 20
};

Words list_prefetch_nodes(NodeId node) {
    Words node_ids = {0};
    uint32_t prefetch_key = get_prefetch_key(node);
    // The traversal stays in one tree, as selectors require: template content is a separate tree.
    for (NodeId id = node; id && id / PREFETCH_BLOCK_SIZE == node / PREFETCH_BLOCK_SIZE;
         id = get_next_in_order(id, 0))
        if (get_prefetch_key(id) == prefetch_key &&
            is_subtree_within_limits(id, MAX_PREFETCH_NODE_COUNT, MAX_PREFETCH_DATA_SIZE))
            words_push(&node_ids, id);
    if (output.remaining_budget > MAX_PREFETCH_OUTPUT_SIZE)
        output.remaining_budget = MAX_PREFETCH_OUTPUT_SIZE;
    return node_ids;
}

Words list_loop_nodes(NodeId node, uint32_t max_count) {
    Words node_ids = {0};
    words_push(&node_ids, node);
    uint32_t prefetch_key = get_prefetch_key(node);
    uint64_t remaining_steps = (uint64_t)max_count * MAX_PREFETCH_NODE_COUNT;
    // One traversal also measures `outer`, the outermost listed node that contains `id`.
    NodeId outer_end = 0;
    uint32_t outer_index = 0, outer_node_count = 0;
    for (NodeId id = get_next_in_order(node, 0); id; id = get_next_in_order(id, 0)) {
        if (id == outer_end)
            outer_index = 0;
        if (outer_index) {
            if (++outer_node_count > MAX_PREFETCH_NODE_COUNT) {
                node_ids.count = outer_index;
                break;
            }
        } else if (node_ids.count >= max_count || !remaining_steps--) {
            break;
        }
        if (get_prefetch_key(id) != prefetch_key)
            continue;
        if (!outer_index) {
            outer_index = node_ids.count;
            outer_node_count = 0;
            outer_end = get_next_after_subtree(id, 0);
        }
        words_push(&node_ids, id);
    }
    return node_ids;
}
