// The fast paths for plain content: text that needs only whitespace normalization, in elements that
// at most start a line. They handle most nodes of real pages, and leave every other node to
// text/writer.h. They call no function, because the engine spills registers around each call.
#pragma once

#include "text/writer.h"

// Continues a walk at node `id`, a descendant of `ancestor`, if the state of text_writer allows it.
// Returns the first node that it cannot write, or 0 after the last descendant of `ancestor`.
NodeId write_plain_nodes(NodeId id, NodeId ancestor);

// Returns the actions for exit_element of an element that write_plain_nodes has entered.
uint32_t get_plain_actions(NodeId element);

// The result of write_plain_cells.
typedef struct {
    uint32_t count;
    // If the last cell has a colspan or rowspan attribute, its summary and its offset in the
    // output.
    const AttributeSummary *spanning_summary;
    uint32_t last_start;
} PlainCells;

extern PlainCells plain_cells;

// Writes the NUL-terminated texts of consecutive cells with the name of `first`, in a row without a
// style, and sets plain_cells. Stops after a cell with a span attribute and returns that cell.
// Otherwise returns the first sibling element that it cannot write, or 0. Ignores drop_selector.
NodeId write_plain_cells(NodeId first);
