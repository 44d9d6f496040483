// The exports that read nodes.
#pragma once

#include "abi/call.h"

enum { READ_NAME, READ_TEXT, READ_ATTRIBUTE, READ_ATTRIBUTES };

enum { MAX_PREFETCH_BLOCK_COUNT = 4 };

// Reads one property of `node`, and then of the small nodes that have the same prefetch key in
// `block_count` blocks of PREFETCH_BLOCK_SIZE node IDs, from its own block on. READ_NAME, READ_TEXT
// and READ_ATTRIBUTE (of the name in the argument) output one string and one word, the node ID, per
// node; the IDs of elements without the attribute come last. READ_ATTRIBUTES outputs names and
// values, and two words: the node ID and the attribute count. A doctype's text is three strings.
// A processing instruction's name is its target, and its text is its data.
void wh_read(uint32_t argument_size, uint32_t node, uint32_t read_kind, uint32_t block_count);

// The argument is 32-bit element IDs. Outputs the text of each, which is empty for ID 0. Stops
// before the first element that would make the reply large. `node` is unused.
void wh_read_texts(uint32_t argument_size, uint32_t node);

// Describes the tree in a form that is faster to traverse than its links. The text has a signed
// 32-bit value for each node ID. An element `n` with a positive value, its size, has children that
// partition the IDs from n + 1 to n + size: a child's next sibling is its ID plus its size. 0 is a
// text node of size 1. Any other node has its negated size, and only its links give its children.
// `node` is unused.
void wh_subtree_sizes(uint32_t argument_size, uint32_t node);

// Lists the descendants of `node` in document order, as ranges of node IDs: two words are the start
// and the exclusive end of a range. The text has one byte per node, its NodeKind.
void wh_descendants(uint32_t argument_size, uint32_t node);
