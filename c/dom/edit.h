// Mutation of a parsed document. Each function records the image ranges that it modifies.
#pragma once

#include "dom/document.h"

// Returns true if `node` is `descendant` or its ancestor. A template contains its content.
bool contains_node(NodeId node, NodeId descendant);

// Call before the first modification of each edit.
void begin_edit(void);

void remove_node(NodeId id);

// Turns `count` nodes from `first` into empty text nodes. No other node may link to them.
void reset_nodes(NodeId first, uint32_t count);

// Moves `child` into `parent`, before `before` or last if that is 0. `child` must not contain
// `parent`.
void move_node(NodeId child, NodeId parent, NodeId before);

// `data`, `name` and `value` are resolved text, and must not point into the pool.
void set_data(NodeId id, Span data);
void delete_attribute(NodeId element, Span name);

// Sets attribute `name`. An existing attribute retains its position.
void set_attribute(NodeId element, Span name, Span value);

// Sets the attributes of a new element from `pairs`, which are NUL-terminated names and values.
void initialize_attributes(NodeId element, Span pairs);

// Returns true if the tokenizer would end the serialized `element` at its own end tag.
bool has_serializable_content(NodeId element);

// Makes validate_edited_content check the content of `id`, if it is a text-only element.
void schedule_content_check(NodeId id);

// Returns false if the edit has made a text-only element's content parse as markup after
// serialization.
bool validate_edited_content(void);

// Records the modified nodes.
void end_edit(void);
