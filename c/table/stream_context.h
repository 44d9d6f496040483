// Retains what a streamed table depends on outside itself: style sheets, metadata, its ancestors
// and the markup just before it.
#pragma once

#include "dom/document.h"

// Starts a pass from the beginning of the page.
void begin_context_pass(void);

// Whether `id` may be an element that add_context_element needs.
static HOT bool is_context_element(NodeId id) {
    Tag tag = get_name_tag(get_node_name(id));
    return tag == TAG_STYLE || tag == TAG_META || tag == TAG_BASE;
}

// Call this after each parser run, and then add_context_element for the new elements in order.
void add_unfinished_style_element(void);

// `table_count` is the number of tables that start before `element`.
void add_context_element(NodeId element, uint32_t table_count);

// Loads the style sheets that are known so far, once: later ones make the context stale. It
// allocates, and the caller must retain the heap.
void load_context(void);

// Whether the loaded style sheets differ from those that are known now.
bool is_context_stale(void);

// Call this at the end of the page. Later passes use all of its style sheets from their start.
void complete_context(void);

bool has_style_sheets(void);

// Whether the page's language or base URL is declared after the start of the table `table_index`.
bool has_late_metadata(uint32_t table_index);

// Returns a hash of the names and attributes of the ancestors of `table`. A later <html> or <body>
// tag adds attributes to them, and a misnested end tag reorders them.
uint32_t hash_ancestors(NodeId table);

// Marks the metadata, for the garbage collector.
void mark_context_nodes(void);

// Marks the nodes that find_header_table may read: those just before `table`, or if that is 0, at
// the end of the tree.
void mark_preceding_nodes(NodeId table);

void remap_context_node_ids(void);
