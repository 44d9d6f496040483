// Operations on a whole page that several targets share.
#pragma once

#include "host.h"

// A parsed page, as a host stores it.
typedef struct {
    Span source;
    Span image;
} Page;

// Parses `markup`: as text if it is valid UTF-8, and otherwise as bytes. `context` may be empty.
// `flags` are additional PAGE_* flags.
Page parse_page(Span markup, Span context, uint32_t flags);

// Makes `page` the instance's document again.
void load_page(Page page);

// Checks that every link has its inverse, there is no cycle, and all data lies in the source or the
// pool.
void check_tree(void);

// Maps a byte of input to a node.
NodeId select_node(uint8_t input_byte);

// Requires a reply's first `count` words to be elements.
void check_elements(const uint32_t *words, uint32_t count);

// Returns a digest of the node's HTML.
uint64_t hash_serialization(NodeId id, bool is_inner);

// Reads each node's text, and each element's name and attributes. Returns a digest of them.
uint64_t read_nodes(void);
