// Finds the links in the cells of the current grid, which requires grid.tracks_cells.
#pragma once

#include "table/grid.h"

// Returns the href of the first visible link in `cell`, which may be 0, or a span with a NULL
// start. With `skips_footnotes`, raised links are ignored. The result is valid until the next call
// to get_attribute.
Span find_cell_link(NodeId cell, bool skips_footnotes);

// Whether a cell of `column` has a link other than a footnote mark.
bool has_column_link(uint32_t column);

// Sets urls[row] to the resolved URL of each row's link in `column`, or to a span with a NULL
// start. The spans are valid until the next call.
void read_column_urls(uint32_t column, Span *urls);
