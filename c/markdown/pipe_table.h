// Writes tables as pipe tables. https://github.github.com/gfm/#tables-extension-
#pragma once

#include "dom/document.h"

// Writes the caption and the title rows of `table` as paragraphs, and then its records. Returns
// false, having written nothing, if it has no text. Overwrites text_writer.
bool write_pipe_table(NodeId table);

// Writes NUL-terminated `slots` as lines of `column_count` cells. With `has_header`, the delimiter
// row follows the first line.
void write_pipe_rows(Span slots, uint32_t column_count, bool has_header);
