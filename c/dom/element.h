// An element's name and attributes, as the DOM defines them.
#pragma once

#include "dom/document.h"

// Returns the initial cursor for read_next_attribute. That function also returns duplicate names,
// of which only the first applies.
static HOT const uint8_t *get_attribute_source(NodeId element) {
    uint32_t start = get_node(element)->start;
    return start ? get_data_address(start) : (const uint8_t *)">";
}

// Returns the unparsed attributes of `element`, including the final '>'.
Span get_raw_attributes(NodeId element);

// Finds the attribute with the lower-case `name`, or returns false. `value` is in ATTRIBUTE_FORM.
bool find_attribute_in(const uint8_t *attributes, Span name, Span *value);

static inline bool has_attribute(NodeId element, Span name) {
    Span value;
    return find_attribute_in(get_attribute_source(element), name, &value);
}

// Like find_attribute_in, but resolves `value`, which is valid until the next call.
bool get_attribute_in(const uint8_t *attributes, Span name, Span *value);

static inline bool get_attribute(NodeId element, Span name, Span *value) {
    return get_attribute_in(get_attribute_source(element), name, value);
}

// Returns true if attribute `name` exists and equals `expected`, ignoring ASCII case.
bool has_attribute_value(const uint8_t *attributes, Span name, Span expected);

static inline bool is_aria_hidden(NodeId id) {
    return get_node_kind(id) == KIND_ELEMENT &&
           has_attribute_value(get_attribute_source(id), SPAN("aria-hidden"), SPAN("true"));
}

// Iterates over attributes and skips duplicates. Only one iterator can be active at a time. Each
// name is resolved, case-adjusted for `namespace` and valid until the next iteration; each value is
// in ATTRIBUTE_FORM.
typedef struct {
    const uint8_t *cursor;
    Namespace namespace;
} AttributeIterator;

AttributeIterator create_attribute_iterator(const uint8_t *attributes, Namespace namespace);
bool read_unique_attribute(AttributeIterator *iterator, Attribute *attribute);

// Appends an unresolved `attribute` in a form that read_next_attribute can parse.
void append_raw_attribute(Buffer *buffer, Attribute attribute);

// Returns the local name for `name`, case-adjusted for SVG.
Span get_local_name(Name name);

// Returns the tokenizer state for the content of an element with this `name`.
Content get_content_type(Name name);
