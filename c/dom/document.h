// The tree: fixed-size nodes in one position-independent array, with offsets into the page's
// source. docs/embedding.md specifies the layout, which hosts read to traverse the tree.
#pragma once

#include "tokenizer/tokenizer.h"

// An index into document.nodes. Node 0 is the null node, and all its fields are zero.
typedef uint32_t NodeId;
enum { ROOT_NODE = 1 };

typedef enum {
    KIND_NONE,
    KIND_ELEMENT,
    KIND_TEXT,
    KIND_COMMENT,
    KIND_DOCTYPE,
    KIND_DOCUMENT,
    KIND_FRAGMENT, // a template's content, which is always the node after the template
    KIND_PROCESSING_INSTRUCTION, // see instruction.h
} NodeKind;

static inline bool is_child_kind(NodeKind kind) {
    return kind != KIND_NONE && kind != KIND_DOCUMENT && kind != KIND_FRAGMENT;
}

// Node.info contains, from the lowest bit: the NodeKind, the token's flags and an element's Name.
enum { KIND_MASK = 7, NAME_SHIFT = 10 };
enum {
    SHARES_ATTRIBUTES = 1 << 5, // with the element from which it was cloned
    HAS_EDITED_ATTRIBUTES = 1 << 8,
    IS_HTML_ANNOTATION = 1 << 9,
};
#define ELEMENT_INFO(name) ((name) << NAME_SHIFT | KIND_ELEMENT)

// A data offset refers to the source, or with this bit to document.pool, which stores all other
// text.
#define IN_POOL 0x80000000u

typedef struct {
    uint32_t info;
    NodeId parent;
    NodeId next;
    NodeId previous; // of a first child: the last child
    union {
        NodeId first_child; // elements, documents and fragments: see get_first_child
        uint32_t length;    // all other kinds
    };
    uint32_t start; // offset of the data, or of the '>'-terminated attributes (0 for none)
} Node;

// Properties of the whole document.
typedef struct {
    uint8_t quirks;
    uint8_t scripting;
    uint8_t encoding; // an Encoding
    uint8_t is_edited;
    uint32_t parsed_pool_size; // if is_edited; each later pool range belongs to at most one node
    // Unless is_edited: an upper bound of the style elements' IDs, and whether MathML may occur.
    NodeId style_id_end;
    uint32_t has_math;
} DocumentProperties;

typedef struct {
    const uint8_t *source;
    uint32_t source_length;
    VECTOR(Node) nodes;
    Buffer pool;
    DocumentProperties properties;
} Document;

extern Document document;

// The returned pointer is valid until the next node is created.
static HOT Node *get_node(NodeId id) {
    return &document.nodes.items[id];
}

static HOT NodeKind get_node_kind(NodeId id) {
    return (NodeKind)(get_node(id)->info & KIND_MASK);
}

// Returns 0 if `id` is not an element.
static HOT Name get_node_name(NodeId id) {
    return get_node(id)->info >> NAME_SHIFT;
}

static HOT bool is_html_element(NodeId id, Tag tag) {
    return get_node_name(id) == HTML(tag);
}

static HOT bool can_have_children(NodeId id) {
    return (1 << KIND_ELEMENT | 1 << KIND_DOCUMENT | 1 << KIND_FRAGMENT) >> get_node_kind(id) & 1;
}

static HOT NodeId get_first_child(NodeId id) {
    return can_have_children(id) ? get_node(id)->first_child : 0;
}

static HOT NodeId get_last_child(NodeId id) {
    return get_node(get_first_child(id))->previous;
}

static HOT NodeId get_previous_sibling(NodeId id) {
    NodeId previous = get_node(id)->previous;
    return get_node(previous)->next ? previous : 0;
}

static HOT NodeId get_template_content(NodeId template) {
    return template + 1;
}

// Returns the parent of `id`, or the template element if `id` is a template's content.
static inline NodeId get_parent_or_template(NodeId id) {
    return get_node_kind(id) == KIND_FRAGMENT ? id - 1 : get_node(id)->parent;
}

#define FOR_EACH_CHILD(child, parent)                                                              \
    for (NodeId child = get_first_child(parent); child; child = get_node(child)->next)

// Returns the first node after the subtree of `id` in document order, or 0 at the end of `root`.
static HOT NodeId get_next_after_subtree(NodeId id, NodeId root) {
    for (; id != root; id = get_node(id)->parent)
        if (get_node(id)->next)
            return get_node(id)->next;
    return 0;
}

// Returns the next node in document order, or 0 at the end of `root`. Skips template contents.
static HOT NodeId get_next_in_order(NodeId id, NodeId root) {
    NodeId child = get_first_child(id);
    return child ? child : get_next_after_subtree(id, root);
}

static HOT const uint8_t *get_data_address(uint32_t start) {
    return start & IN_POOL ? document.pool.items + (start & ~IN_POOL) : document.source + start;
}

// Returns the data of a text node, comment or doctype, in the form that get_text_form returns.
static HOT Span get_node_data(NodeId id) {
    const uint8_t *start = get_data_address(get_node(id)->start);
    return (Span){start, start + get_node(id)->length};
}

static HOT uint32_t get_text_form(NodeId id) {
    return get_node(id)->info & TEXT_FORM;
}

static HOT NodeId create_node(uint32_t info, uint32_t start, uint32_t length) {
    RESERVE(document.nodes, 1);
    NodeId id = document.nodes.count++;
    Node *node = get_node(id);
    node->info = info;
    node->parent = node->next = node->previous = 0;
    node->length = length;
    node->start = start;
    return id;
}

// `child` must be detached.
static HOT void append_child(NodeId parent, NodeId child) {
    Node *nodes = document.nodes.items;
    NodeId first = nodes[parent].first_child;
    nodes[child].parent = parent;
    if (first) {
        NodeId last = nodes[first].previous;
        nodes[last].next = child;
        nodes[child].previous = last;
        nodes[first].previous = child;
    } else {
        nodes[parent].first_child = nodes[child].previous = child;
    }
}

// Inserts the detached `child` before `before`, or last if that is 0.
void insert_child(NodeId parent, NodeId child, NodeId before);
void detach_node(NodeId id);
void move_children(NodeId source_parent, NodeId target_parent);

// Returns a detached clone of `id` that has no children and shares the original's data.
NodeId clone_node(NodeId id);
void clone_children(NodeId source_parent, NodeId target_parent);

// Returns the pool capacity for growable data of `length` bytes: the next power of two, so that
// repeated appends take linear time in total.
static inline uint32_t round_up_capacity(uint32_t length) {
    return length <= 1 ? length : 2u << (31 - __builtin_clz(length - 1));
}

// Appends `text`, which must not be in the pool, to the data of node `id`.
void extend_data(NodeId id, Span text, uint32_t form);

// Appends the resolved data of a node that cannot have children.
void append_data(Buffer *buffer, NodeId id);

// Appends the DOM's textContent of an element or fragment.
void append_text_content(Buffer *buffer, NodeId root);

enum { TEXT_COST_OF_NODE = 32 }; // in addition to 1 for each byte of text

// Like append_text_content, and deducts the cost of the descendants from `*remaining_cost`. If that
// does not suffice, appends nothing and returns false.
bool append_limited_text_content(Buffer *buffer, NodeId root, uint32_t *remaining_cost);
