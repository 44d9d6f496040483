// The four XPath types and their conversions. Types are static, so values have no type tag.
// https://www.w3.org/TR/xpath-10/#section-Introduction
#pragma once

#include "dom/document.h"

typedef enum { TYPE_NODES, TYPE_BOOLEAN, TYPE_NUMBER, TYPE_STRING } ValueType;

// An XPath node: a DOM node or one of its attributes.
typedef struct {
    NodeId node;
    uint32_t attribute; // 0, or 1 + the offset of its name from get_attribute_source(node)
} Item;

typedef VECTOR(Item) Items;

// In document order and without duplicates, except while a step's predicates are evaluated.
typedef struct {
    const Item *items;
    uint32_t count;
} NodeSet;

typedef union {
    NodeSet nodes;
    bool boolean;
    double number;
    Span string; // on the heap, unless it is empty
} Value;

// An entry of the evaluator's stack. Its storage is reused for successive values, so memory does
// not grow with the instruction count. `value` points into that storage or into longer-lived
// memory.
typedef struct {
    Value value;
    Items items;
    Buffer text;
} Slot;

#define SWAP(a, b)                                                                                 \
    do {                                                                                           \
        __typeof__(a) swapped = (a);                                                               \
        (a) = (b);                                                                                 \
        (b) = swapped;                                                                             \
    } while (0)

static HOT bool is_same_item(Item a, Item b) {
    return a.node == b.node && a.attribute == b.attribute;
}

static HOT NodeSet as_node_set(const Items *items) {
    return (NodeSet){items->items, items->count};
}

// Unlike HTML whitespace, XML whitespace excludes form feed.
static HOT bool is_xml_space(uint32_t c) {
    return c <= ' ' && is_space(c) && c != '\f';
}

// `to` must differ from `from` and from TYPE_NODES.
void convert_slot(Slot *slot, ValueType from, ValueType to);
