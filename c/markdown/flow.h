// Walks a subtree with the text writer, and writes its blocks and inlines as Markdown.
#pragma once

#include "markdown/inlines.h"

typedef struct {
    uint32_t text_actions; // from enter_element
    uint32_t role;         // what to end after the children
} OpenElement;

// A walk that pauses at each data table. Zero-initialize it once; it can be used again.
typedef struct {
    NodeId root;
    NodeId next;            // the node to enter, or 0 at the end
    bool is_in_table;       // write a nested data table as text, because the grid is in use
    bool is_table_cell;     // write one line, without blocks
    uint32_t heading_level; // of the next block, or 0
    NodeId code_block;      // the open preformatted element, or 0
    VECTOR(OpenElement) open_elements;
    Inlines inlines;
} Flow;

// Starts a walk of `root`, whose children inherit the text `context`.
void begin_flow(Flow *flow, NodeId root, uint32_t context);

// Writes up to the next data table and returns it, or writes to the end and returns 0. The walk
// continues inside the table unless skip_table is called.
NodeId advance_flow(Flow *flow);
void skip_table(Flow *flow);

// Whether a descendant of `root` is a link, an image, emphasis or code.
bool has_inline_markup(NodeId root);
