// The texts in which a heading filter is searched. See docs/finding-tables.md for the rules.
#pragma once

#include "dom/document.h"

// Appends the heading context of `table` to output.text, in reading order: the lines before it, its
// caption or label, and its title rows. Each ends with a newline. Overwrites the grid.
void write_heading_context(NodeId table);
