// The XPath data model: attribute nodes, names, string-values, IDs and languages.
// https://www.w3.org/TR/xpath-10/#data-model
#pragma once

#include "xpath/value.h"

// Returns Item.attribute for the attribute of `node` with the lowercase `name`, or 0 if it is
// absent.
uint32_t find_attribute_item(NodeId node, Span name);
void append_attribute_items(Items *items, NodeId node);

// The result is in `storage`, or in memory that is valid until the export returns.
Span get_string_value(Item item, Buffer *storage);

// Appends the string-value of an attribute or a text node.
void append_leaf_value(Buffer *buffer, Item item);

// A missing name is empty. The spans have no SIMD padding and are valid until the next call of
// get_item_names.
typedef struct {
    Span qualified;
    Span local;
    Span namespace_uri;
} ItemNames;

ItemNames get_item_names(Item item);

// Returns the first element in the context tree with `id`, or 0.
NodeId find_element_by_id(Span id);

// Sets `*language` to the nearest xml:lang or lang among the inclusive ancestors of `node`, with
// the lifetime of a get_attribute value. Unlike :lang(), XPath ignores the document's default
// language.
bool find_xpath_language(NodeId node, Span *language);
