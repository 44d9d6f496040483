// Distinguishes tables that position content from tables of data. See docs/finding-tables.md for
// the rules. These functions use neither the grid nor the output, and inspect a bounded sample.
#pragma once

#include "dom/document.h"

// Returns false for an element that is a table only by its ARIA role.
bool is_layout_table(NodeId table);

// Returns the largest number of cells with text in one of the first rows of a table element.
uint32_t count_text_columns(NodeId table);
