// Tracks the current heading during a document traversal. See docs/tables.md for the rule.
#pragma once

#include "dom/document.h"

// Call this for every node, in document order.
void update_heading(NodeId id);

// Searches before `start`, the first node of the traversal, unless a heading was already found.
void find_preceding_heading(NodeId start);

// Returns false if the heading has not changed since the previous call. `*text` is valid until the
// next call to either function above.
bool get_changed_heading(Span *text);
