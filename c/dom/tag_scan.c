#include "dom/tag_scan.h"

// Returns whether `id` follows `previous` in the same tree, provided that siblings have ascending
// IDs. That holds if its nearest ancestor that is not later than `previous` contains `previous`.
// Calls for ascending IDs visit each ancestor at most twice in total.
static HOT bool is_after(const Node *nodes, NodeId id, NodeId previous) {
    do {
        if (nodes[id].parent >= id)
            return false;
        id = nodes[id].parent;
    } while (id > previous);
    while (previous > id)
        previous = nodes[previous].parent;
    return id && previous == id;
}

COLD bool scan_for_tags(uint64_t tag_mask, Words *elements) {
    if (document.properties.is_edited)
        return false;
    const Node *nodes = document.nodes.items;
    NodeId previous = ROOT_NODE;
    for (NodeId id = ROOT_NODE + 1, end = document.nodes.count; id < end; id++) {
        uint32_t info = nodes[id].info;
        if (UNLIKELY(nodes[id].next - 1 < id))
            return false;
        if (!(tag_mask >> get_name_tag(info >> NAME_SHIFT) % 64 & 1) ||
            (info & KIND_MASK) != KIND_ELEMENT)
            continue;
        if (UNLIKELY(!is_after(nodes, id, previous)))
            return false;
        words_push(elements, previous = id);
    }
    return true;
}
