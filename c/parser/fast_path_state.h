// The state of one run of the fast path, and its operations on the tree and the stack. It is a
// local copy of the parser's state, so that it stays in registers; end_run stores it.
#pragma once

#include "parser/builder.h"
#include "tokenizer/attribute_filter.h"

typedef struct {
    const uint8_t *cursor;
    const uint8_t *source;
    Node *nodes;
    Node *new_node; // the next free node, and its ID
    NodeId new_id;
    uint32_t node_capacity;
    OpenElement *current;
    Position position;
    uint32_t stack_capacity;
    uint32_t indentation_length; // before the previous cell
    Position base_position;      // the entries above it were pushed by this run
    Position *topmost;
    NodeId parent;     // the current node
    NodeId last_child; // of the current node; see store_last_child
    NodeId *link;      // the field that refers to the next child of the current node
} Run;

// One iteration appends at most a text node, an element and the element's text.
enum { MAX_NODES_PER_ITERATION = 3 };

// A first child refers to the last child. That link is stored when the parent stops being current.
static HOT void store_last_child(Run *run, NodeId parent, NodeId last_child) {
    run->nodes[run->nodes[parent].first_child].previous = last_child;
}

// Continues in an element that was open before this run. Returns false if the complete rules apply.
static HOT bool load_current_node(Run *run) {
    run->base_position = run->position;
    run->parent = run->current->node;
    Node *parent = &run->nodes[run->parent];
    run->last_child = run->nodes[parent->first_child].previous;
    Node *last_child = &run->nodes[run->last_child];
    run->link = run->last_child ? &last_child->next : &parent->first_child;
    // Adjacent text nodes must be merged.
    return (last_child->info & KIND_MASK) != KIND_TEXT || *run->cursor == '<';
}

static HOT Node *append_node(Run *run, uint32_t info, const uint8_t *start, uint32_t length) {
    Node *node = run->new_node++;
    *node = (Node){.info = info,
                   .parent = run->parent,
                   .previous = run->last_child,
                   .length = length,
                   .start = (uint32_t)(start - run->source)};
    *run->link = run->last_child = run->new_id++;
    run->link = &node->next;
    return node;
}

// Appends the text from the cursor to `end`, if there is any.
static HOT void append_text_until(Run *run, const uint8_t *end) {
    if (end != run->cursor)
        append_node(run, KIND_TEXT | TEXT_FORM, run->cursor, (uint32_t)(end - run->cursor));
    run->cursor = end;
}

// Appends the element of the start tag whose name ends at `p`. Returns NULL if it is truncated.
static HOT Node *append_element(Run *run, Tag tag, const uint8_t *p) {
    const uint8_t *attributes = run->source;
    uint32_t flags = 0;
    if (*p != '>') {
        attributes = p;
        if (UNLIKELY(!(p = skip_quoted_attributes(attributes, &flags)) &&
                     *(p = skip_attributes(attributes, &flags)) != '>'))
            return NULL;
    }
    run->cursor = p + 1;
    return append_node(run, ELEMENT_INFO(HTML(tag)) | (flags & ATTRIBUTE_FLAGS), attributes, 0);
}

// Most cells and links are leaves: they contain only text, so they need not be pushed. If the text
// of the last node, `element`, ends at `p` with an end tag that repeats `name`, consumes both.
static HOT bool complete_leaf(Run *run, Node *element, Span name, const uint8_t *p) {
    uint32_t length = get_span_length(name);
    if (load_u16(p) != ('<' | '/' << 8) || length > 8 ||
        (load_u64(p + 2) ^ load_u64(name.start)) << (64 - 8 * length) || p[2 + length] != '>')
        return false;
    if (p != run->cursor) {
        *run->new_node++ = (Node){.info = KIND_TEXT | TEXT_FORM,
                                  .parent = run->last_child,
                                  .previous = run->new_id,
                                  .length = (uint32_t)(p - run->cursor),
                                  .start = (uint32_t)(run->cursor - run->source)};
        element->first_child = run->new_id++;
    }
    run->cursor = p + 3 + length;
    return true;
}

// Pushes the last node, `element`. end_run sets same_name_above of the entries that remain open.
static HOT void push_last_node(Run *run, Node *element, Tag tag) {
    OpenElement *entry = ++run->current;
    entry->node = run->parent = run->last_child;
    entry->name = HTML(tag);
    entry->same_name_below = run->topmost[HTML(tag)];
    entry->formatting = entry->html_below = 0;
    run->topmost[HTML(tag)] = ++run->position;
    run->last_child = 0;
    run->link = &element->first_child;
}

// Returns true if the entry below the current one is an HTML element.
static HOT bool can_pop(Run *run) {
    return LIKELY(run->position > run->base_position) ||
           (run->current[-1].name && !run->current[-1].html_below);
}

// Returns false if the complete rules apply in the new current node.
static HOT bool pop_current_node(Run *run) {
    store_last_child(run, run->parent, run->last_child);
    run->topmost[run->current->name] = run->current->same_name_below;
    run->current--;
    if (UNLIKELY(run->position-- == run->base_position))
        return load_current_node(run);
    run->last_child = run->parent;
    run->link = &run->nodes[run->parent].next;
    run->parent = run->current->node;
    return true;
}

static HOT bool has_capacity(Run *run) {
    return LIKELY(run->new_id + MAX_NODES_PER_ITERATION <= run->node_capacity &&
                  run->position + 1 < run->stack_capacity);
}

static HOT Run begin_run(void) {
    return (Run){
        .cursor = tokenizer.cursor,
        .source = document.source,
        .nodes = document.nodes.items,
        .new_node = get_node(document.nodes.count),
        .new_id = document.nodes.count,
        .node_capacity = document.nodes.capacity,
        .current = open_elements.current,
        .position = get_current_position(),
        .stack_capacity = open_elements.entries.capacity,
        .topmost = open_elements.topmost.items,
    };
}

static HOT void end_run(Run *run) {
    store_last_child(run, run->parent, run->last_child);
    for (Position position = run->position; position > run->base_position; position--) {
        OpenElement *entry = get_open_element(position);
        store_last_child(run, entry[-1].node, entry->node);
        get_open_element(entry->same_name_below)->same_name_above = position;
    }
    tokenizer.cursor = run->cursor;
    document.nodes.count = run->new_id;
    open_elements.current = run->current;
    open_elements.entries.count = run->position + 1;
}
