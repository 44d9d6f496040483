#include "dom/edit.h"

#include "dom/element.h"
#include "dom/image.h"
#include "dom/language.h"

static CALL_STATE Words modified_nodes, pending_content_checks;
static CALL_STATE Buffer scratch;

bool contains_node(NodeId node, NodeId descendant) {
    if (!get_first_child(node) && !is_html_element(node, TAG_TEMPLATE))
        return node == descendant;
    while (descendant && descendant != node)
        descendant = get_parent_or_template(descendant);
    return descendant;
}

void schedule_content_check(NodeId id) {
    if (get_content_type(get_node_name(id)) != CONTENT_DATA &&
        !(pending_content_checks.count && LAST(pending_content_checks) == id))
        words_push(&pending_content_checks, id);
}

// Marks `id` and every node that links to it as modified.
static void mark_links_modified(NodeId id) {
    Node node = *get_node(id);
    NodeId linked_nodes[] = {id, node.parent, node.next, node.previous,
                             get_first_child(node.parent)};
    for (uint32_t i = 0; i < COUNT_OF(linked_nodes); i++)
        if (linked_nodes[i])
            words_push(&modified_nodes, linked_nodes[i]);
    schedule_content_check(node.parent);
}

void begin_edit(void) {
    if (!document.properties.is_edited)
        document.properties.parsed_pool_size = document.pool.count;
    document.properties.is_edited = true;
}

void reset_nodes(NodeId first, uint32_t count) {
    for (NodeId id = first; id < first + count; id++) {
        *get_node(id) = (Node){.info = KIND_TEXT};
        words_push(&modified_nodes, id);
    }
}

void remove_node(NodeId id) {
    mark_links_modified(id);
    detach_node(id);
}

void move_node(NodeId child, NodeId parent, NodeId before) {
    remove_node(child);
    insert_child(parent, child, before);
    mark_links_modified(child);
}

void set_data(NodeId id, Span data) {
    Node *node = get_node(id);
    node->info &= ~TEXT_FORM;
    node->start = document.pool.count | IN_POOL;
    node->length = get_span_length(data);
    buffer_append(&document.pool, data);
    mark_links_modified(id);
}

static void write_attribute(Span name, Span value) {
    buffer_append(&scratch, name);
    buffer_append(&scratch, SPAN("=\""));
    for (const uint8_t *p = value.start; p < value.end; p++) {
        if (*p == '"' || *p == '&' || *p == '\r') {
            buffer_append(&scratch, SPAN("&#"));
            buffer_append_number(&scratch, *p);
        }
        buffer_push(&scratch, *p == '"' || *p == '&' || *p == '\r' ? ';' : *p);
    }
    buffer_append(&scratch, SPAN("\" "));
}

// Edited attributes have spare capacity, so that repeated edits allocate no more memory.
static void store_attributes(NodeId element, uint32_t capacity) {
    Node *node = get_node(element);
    Buffer *pool = &document.pool;
    buffer_push(&scratch, '>');
    if (scratch.count > capacity) {
        capacity = round_up_capacity(scratch.count);
        memset(buffer_reserve(pool, capacity), 0, capacity);
        node->start = pool->count | IN_POOL;
        pool->count += capacity;
    }
    record_image_change(
        memcpy(pool->items + (node->start & ~IN_POOL), scratch.items, scratch.count),
        scratch.count);
    node->info = (node->info & ~SHARES_ATTRIBUTES) | HAS_EDITED_ATTRIBUTES | ATTRIBUTE_FLAGS;
    words_push(&modified_nodes, element);
    scratch.count = 0;
}

// Sets attribute `name` to `value`, or deletes it if `value` is NULL.
static void rewrite_attributes(NodeId element, Span name, const Span *value) {
    const uint8_t *start = get_attribute_source(element), *cursor = start;
    for (Attribute attribute; read_next_attribute(&cursor, NULL, &attribute);) {
        if (!equals_ignore_case(attribute.name, name)) {
            append_raw_attribute(&scratch, attribute);
        } else if (value) {
            write_attribute(name, *value);
            value = NULL;
        }
    }
    if (value)
        write_attribute(name, *value);
    bool has_spare_capacity = get_node(element)->info & HAS_EDITED_ATTRIBUTES;
    store_attributes(element,
                     has_spare_capacity ? round_up_capacity((uint32_t)(cursor + 1 - start)) : 0);
}

void set_attribute(NodeId element, Span name, Span value) {
    rewrite_attributes(element, name, &value);
}

void delete_attribute(NodeId element, Span name) {
    rewrite_attributes(element, name, NULL);
}

void initialize_attributes(NodeId element, Span pairs) {
    while (pairs.start < pairs.end) {
        Span name = consume_string(&pairs);
        write_attribute(name, consume_string(&pairs));
    }
    if (scratch.count)
        store_attributes(element, 0);
}

bool has_serializable_content(NodeId element) {
    Content content = get_content_type(get_node_name(element));
    scratch.count = 0;
    FOR_EACH_CHILD (child, element) {
        if (get_node_kind(child) == KIND_TEXT)
            append_text(&scratch, get_node_data(child), get_text_form(child));
        else if (!is_html_element(element, TAG_NOSCRIPT))
            return false;
    }
    if (content == CONTENT_RCDATA || content == CONTENT_PLAINTEXT)
        return true;
    uint32_t length = scratch.count;
    tokenizer.closing_tag = get_name_tag(get_node_name(element));
    buffer_append(&scratch, SPAN("</"));
    buffer_append(&scratch, get_tag_name(tokenizer.closing_tag));
    buffer_push(&scratch, '>');
    tokenizer.end = memset(buffer_reserve(&scratch, 0), 0, HEAP_PADDING);
    tokenizer.cursor = scratch.items;
    tokenizer.content = content;
    read_non_data_content();
    return tokenizer.cursor == scratch.items + length;
}

bool validate_edited_content(void) {
    sort_words(pending_content_checks.items, pending_content_checks.count);
    for (uint32_t i = 0; i < pending_content_checks.count; i++)
        if (!(i && pending_content_checks.items[i] == pending_content_checks.items[i - 1]) &&
            !has_serializable_content(pending_content_checks.items[i]))
            return false;
    return true;
}

void end_edit(void) {
    invalidate_language_cache();
    sort_words(modified_nodes.items, modified_nodes.count);
    for (uint32_t i = 0; i < modified_nodes.count;) {
        enum {
            MAX_MERGED_GAP = 48
        }; // the host copies this many nodes in the time of one more range
        NodeId first = modified_nodes.items[i], last = first;
        while (++i < modified_nodes.count && modified_nodes.items[i] <= last + MAX_MERGED_GAP)
            last = modified_nodes.items[i];
        record_image_change(get_node(first), (last + 1 - first) * sizeof(Node));
    }
}
