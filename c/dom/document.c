#include "dom/document.h"

#include "dom/instruction.h"

PAGE_STATE Document document;

void insert_child(NodeId parent, NodeId child, NodeId before) {
    if (!before) {
        append_child(parent, child);
        return;
    }
    Node *node = get_node(child);
    node->parent = parent;
    node->next = before;
    node->previous = get_node(before)->previous;
    get_node(before)->previous = child;
    if (get_node(parent)->first_child == before)
        get_node(parent)->first_child = child;
    else
        get_node(node->previous)->next = child;
}

void detach_node(NodeId id) {
    Node *node = get_node(id);
    if (!node->parent)
        return;
    Node *parent = get_node(node->parent);
    get_node(node->next ? node->next : parent->first_child)->previous = node->previous;
    if (parent->first_child == id)
        parent->first_child = node->next;
    else
        get_node(node->previous)->next = node->next;
    node->parent = node->next = node->previous = 0;
}

void move_children(NodeId source_parent, NodeId target_parent) {
    for (NodeId child; (child = get_node(source_parent)->first_child);) {
        detach_node(child);
        append_child(target_parent, child);
    }
}

NodeId clone_node(NodeId id) {
    Node original = *get_node(id);
    if (get_node_kind(id) == KIND_ELEMENT && original.start)
        original.info |= SHARES_ATTRIBUTES;
    NodeId clone =
        create_node(original.info, original.start, can_have_children(id) ? 0 : original.length);
    if (is_html_element(id, TAG_TEMPLATE))
        create_node(KIND_FRAGMENT, 0, 0);
    return clone;
}

void clone_children(NodeId source_parent, NodeId target_parent) {
    Words pending = {0}; // pairs of an original and its clone
    for (;;) {
        FOR_EACH_CHILD (child, source_parent) {
            NodeId clone = clone_node(child);
            append_child(target_parent, clone);
            for (uint32_t i = 0; i <= is_html_element(child, TAG_TEMPLATE); i++) {
                words_push(&pending, child + i);
                words_push(&pending, clone + i);
            }
        }
        if (!pending.count)
            return;
        target_parent = pending.items[--pending.count];
        source_parent = pending.items[--pending.count];
    }
}

static CALL_STATE Buffer resolved_text;

COLD void extend_data(NodeId id, Span text, uint32_t form) {
    Node *node = get_node(id);
    Buffer *pool = &document.pool;
    uint32_t pooled_length = node->start & IN_POOL ? node->length : 0,
             start = node->start & ~IN_POOL;
    resolved_text.count = 0;
    if (!pooled_length)
        append_text(&resolved_text, get_node_data(id), get_text_form(id));
    append_text(&resolved_text, text, form);
    uint32_t length = pooled_length + resolved_text.count;
    if (length > round_up_capacity(pooled_length)) {
        uint8_t *new_data = buffer_reserve(pool, round_up_capacity(length));
        memcpy(new_data, pool->items + (pooled_length ? start : 0), pooled_length);
        memset(new_data + length, 0, round_up_capacity(length) - length);
        start = pool->count;
        pool->count += round_up_capacity(length);
    }
    if (!length)
        return;
    memcpy(pool->items + start + pooled_length, resolved_text.items, resolved_text.count);
    node->info &= ~TEXT_FORM;
    node->start = start | IN_POOL;
    node->length = length;
}

// Like append_text, but the cursor stays in a register, and the '&' of a script is not special.
static HOT uint8_t *write_node_text(Buffer *buffer, uint8_t *cursor, const Node *node) {
    const uint8_t *p = get_data_address(node->start), *end = p + node->length;
    uint8_t reference_start = node->info & TEXT_ESCAPED ? '&' : 0;
    for (;;) {
        if (UNLIKELY((uint32_t)(buffer->items + buffer->capacity - cursor) <=
                     (uint32_t)(end - p) + 8)) {
            buffer_commit(buffer, cursor);
            cursor = buffer_reserve(buffer, (uint32_t)(end - p) + 8);
        }
        uint32_t plain_length;
        do {
            Block block = load_block(p);
            store_block(cursor, block);
            plain_length =
                find_first_set_lane((block == reference_start) | (block == '\r') | (block == 0));
            if (p + plain_length >= end)
                return cursor + (end - p);
            p += plain_length;
            cursor += plain_length;
        } while (plain_length == 16);
        uint8_t *resolved = cursor;
        p = resolve_character((Span){p, end}, node->info & TEXT_FORM, &resolved);
        cursor = resolved;
    }
}

void append_data(Buffer *buffer, NodeId id) {
    if (get_node_kind(id) == KIND_DOCTYPE) // its NULs are field separators
        buffer_append(buffer, get_node_data(id));
    else if (get_node_kind(id) == KIND_PROCESSING_INSTRUCTION)
        append_text(buffer, get_instruction_data(id), get_text_form(id));
    else
        buffer_commit(buffer, write_node_text(buffer, buffer_reserve(buffer, 0), get_node(id)));
}

// Returns false if `has_limit` and the subtree costs more than `*remaining_cost`.
static HOT bool write_text_content(Buffer *buffer, NodeId root, bool has_limit,
                                   uint32_t *remaining_cost) {
    const Node *nodes = document.nodes.items;
    uint8_t *cursor = buffer_reserve(buffer, 0);
    uint32_t start = buffer->count;
    for (NodeId id = get_first_child(root); id;) {
        const Node *node = &nodes[id];
        NodeKind kind = node->info & KIND_MASK;
        if (has_limit) {
            uint32_t cost = TEXT_COST_OF_NODE + (kind == KIND_TEXT ? node->length : 0);
            if (UNLIKELY(cost > *remaining_cost)) {
                buffer->count = start;
                return false;
            }
            *remaining_cost -= cost;
        }
        if (kind == KIND_TEXT) {
            cursor = write_node_text(buffer, cursor, node);
        } else if (kind == KIND_ELEMENT && node->first_child) {
            id = node->first_child;
            continue;
        }
        while (!(id = node->next) && node->parent != root)
            node = &nodes[node->parent];
    }
    buffer_commit(buffer, cursor);
    return true;
}

COLD void append_text_content(Buffer *buffer, NodeId root) {
    write_text_content(buffer, root, false, NULL);
}

HOT bool append_limited_text_content(Buffer *buffer, NodeId root, uint32_t *remaining_cost) {
    return write_text_content(buffer, root, true, remaining_cost);
}
