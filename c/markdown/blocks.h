// Separates Markdown blocks, and prefixes their lines for the enclosing quotes and list items.
// https://github.github.com/gfm/#container-blocks
#pragma once

#include "dom/document.h"
#include "markdown/escaping.h"

void begin_list(NodeId list);
void end_list(void);

// These return false, and need no end_container, beyond the maximum depth: the content is then
// written at the enclosing level. A container without blocks writes nothing.
bool begin_list_item(NodeId item);
bool begin_quote(void);
void end_container(void);

// Writes the separator and the prefix before the first line of a block. Returns the context for a
// paragraph, which is valid until the next call.
InlineContext begin_block(void);

// Starts another line of the current block.
void begin_block_line(void);

void write_thematic_break(void);

// `code` must be followed by a newline. `language` is the info string, and may be empty.
void write_code_block(Span code, Span language);
