// Extracts the text of a cell or of any node. See docs/cell-text.md for the rules.
#pragma once

#include "text/writer.h"

// Appends the trimmed text of `cell` to output.text: its rendered text, or if `raw` is set, its
// textContent. `style` has the cell's CELL_PROPERTIES.
void write_styled_cell(NodeId cell, bool raw, Style style);

// Returns the context for the children of `cell`, from its row, row group and style_options.table.
uint32_t get_cell_context(NodeId cell);

// Returns whether `cell`, with the CELL_PROPERTIES `style`, shows any text, image or table. It
// stops reading at the first.
bool has_visible_content(NodeId cell, Style style);

// Appends the rendered text of a caption, heading or bold line, up to its first descendant table.
// A heading also ends at another heading, and a bold line at any block, so that an unclosed
// element does not include the rest of the page.
void write_title_text(NodeId title);

// Appends the text of the caption of `table`, or nothing if it has none.
void write_caption_text(NodeId table);

// Appends the trimmed, rendered text of a node of any kind. Hiding is evaluated below `node` only.
void write_visible_text(NodeId node);

// Whether the text of `node` as a root is that of its children.
bool has_rendered_children(NodeId node);

// Call this if a walk of `node` found no text. If it is a whole page that a style rule hides until
// a script runs, this ignores such rules and returns true.
bool reveal_hidden_page(NodeId node);
