// Finds elements by tag in the node array, which is several times faster than a tree traversal.
#pragma once

#include "dom/document.h"

// Several tags share each bit.
static HOT uint64_t get_tag_bit(Tag tag) {
    return (uint64_t)1 << tag % 64;
}

// Appends to the empty `elements`, in document order, the descendants of the root whose
// get_tag_bit() is in `tag_mask`. Returns false if the caller must traverse the tree instead,
// because the document is edited, or the parser has not created those elements in that order.
// A stream has free nodes, so it must not call this.
bool scan_for_tags(uint64_t tag_mask, Words *elements);
