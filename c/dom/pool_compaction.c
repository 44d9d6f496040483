#include "dom/pool_compaction.h"

#include "dom/element.h"

// Returns the size of the pool range that an edit allocated for `id`, or 0.
static HOT uint32_t get_edited_size(NodeId id) {
    const Node *node = get_node(id);
    if (node->start < (IN_POOL | document.properties.parsed_pool_size))
        return 0;
    return get_node_kind(id) == KIND_ELEMENT
               ? round_up_capacity(get_span_length(get_raw_attributes(id)))
               : node->length;
}

void compact_pool(void) {
    Buffer *pool = &document.pool;
    uint32_t parsed_size = document.properties.parsed_pool_size;
    uint64_t live_size = parsed_size;
    for (NodeId id = ROOT_NODE; id < document.nodes.count; id++)
        live_size += get_edited_size(id);
    if (live_size + (live_size - parsed_size) / 4 >= pool->count)
        return;
    uint8_t *items = heap_allocate(live_size);
    memcpy(items, pool->items, parsed_size);
    uint32_t count = parsed_size;
    for (NodeId id = ROOT_NODE; id < document.nodes.count; id++) {
        Node *node = get_node(id);
        if (node->start < (IN_POOL | parsed_size))
            continue;
        uint32_t size = get_edited_size(id);
        memcpy(items + count, get_data_address(node->start), size);
        node->start = count | IN_POOL;
        count += size;
    }
    *pool = (Buffer){items, count, count};
}
