// The exports that edit the document and copy its nodes.
#pragma once

#include "abi/call.h"

typedef enum {
    // The argument is a count, that many node IDs as words, and serialized nodes (see
    // dom/subtree_transfer.h), which are created first. The listed nodes are then moved:
    EDIT_INSERT,           // before the child of `node` at `index` (negative: from the end)
    EDIT_INSERT_BEFORE,    // before `node`
    EDIT_INSERT_AFTER,     // after `node`
    EDIT_REPLACE,          // to replace `node`
    EDIT_REPLACE_CHILDREN, // to replace the children of `node`
    EDIT_WRAP,             // the single listed element replaces `node` and becomes its parent
    EDIT_EXTRACT,          // out of the tree, and are serialized in the reply
    EDIT_UNWRAP,           // replaces `node` with its children; has no argument
    // The argument is text.
    EDIT_SET_DATA,      // for a processing instruction: its target, a space and its data
    EDIT_SET_ATTRIBUTE, // a name, a NUL and a value
    EDIT_DELETE_ATTRIBUTE,
    EDIT_REMOVE, // detaches `node`, which is not a text node; has no argument
    // Several edits that cannot be rejected: EDIT_SET_ATTRIBUTE, EDIT_DELETE_ATTRIBUTE and
    // EDIT_REMOVE. Each is three unaligned words (node, Edit and argument size) and its argument.
    EDIT_BATCH,
    EDIT_CREATE, // the argument is serialized nodes, which are created with no parent
    // Replaces the children of `node` with new nodes. If `index` is 1, `node` is a template, which
    // is emptied, and its content gets the nodes. The argument is three words and the serialized
    // nodes. The first two words are the start and the count of the IDs that the previous such edit
    // of that parent created, or 0. Those nodes are destroyed, so the host must not refer to them.
    // The third word is the number of new nodes, which reuse those IDs if they fit.
    EDIT_ASSIGN_CHILDREN,
} Edit;

// The reply's words are the node count, the number of changed image ranges, the offset and size of
// each range, and the IDs of the extracted nodes. Its text is the bytes of the ranges, followed by
// the serialized nodes. If there are no ranges, the text is a new image, which the host must load.
//
// After STATUS_CYCLE or STATUS_UNSAFE_RAW_TEXT, the host must reload the document.
void wh_edit(uint32_t argument_size, uint32_t node, uint32_t edit, uint32_t index);

// The reply text is the serialized subtree of `node`, or the subtree of each of its children if
// `is_inner`. The only word is the number of serialized nodes.
void wh_export_nodes(uint32_t argument_size, uint32_t node, uint32_t is_inner);
