// The serialization format for nodes that are inserted into a document: new nodes, or subtrees from
// another document.
//
// Serialized nodes are a sequence of records, parents first. A record is a SerializedNode, the
// element's name and the node's data. A template's record is followed by the record of its content.
#pragma once

#include "dom/document.h"

typedef struct {
    uint32_t info;   // the NodeKind, plus an element's Namespace << NAME_SHIFT
    uint32_t parent; // the distance back to the parent's record, or 0
    uint32_t name_size;
    uint32_t data_size; // of the resolved text, or of NUL-terminated attribute names and values
} SerializedNode;

// Serializes the subtree at `root` to output.text, and appends its node IDs to `exported_nodes`.
void export_subtree(NodeId root, Words *exported_nodes);

// Creates the serialized nodes, with consecutive IDs from document.nodes.count.
void import_nodes(Span serialized_nodes);

// Like import_nodes, but overwrites the existing nodes from `first`, which reset_nodes has reset.
// Returns the number of serialized nodes.
uint32_t import_nodes_at(Span serialized_nodes, NodeId first);
