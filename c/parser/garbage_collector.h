// A mark-and-sweep collector. Between parser runs, it frees the nodes and source that a streamed
// page no longer needs.
#pragma once

#include "dom/document.h"

// Starts the mark phase. With `has_more_source`, marks the nodes that the parser still references.
// The marking functions below do not allocate.
void mark_parser_nodes(bool has_more_source);

// Returns true if `id` is on the stack of open elements, so the parser may still append to it.
bool is_node_open(NodeId id);

// Returns true if `id` has lost a descendant.
bool is_node_pruned(NodeId id);

// Records that the caller is detaching a child of `id`.
void flag_pruned_node(NodeId id);

// These also mark the node's ancestors.
void mark_node(NodeId id);
void mark_subtree(NodeId root);

// Frees all unmarked nodes, and writes the data of the marked nodes to `source`, which must then
// become the document's source.
void sweep_nodes(Buffer *source);

// Returns the ID that node `id` has after sweep_nodes, or 0 if it was freed.
NodeId get_remapped_node_id(NodeId id);
