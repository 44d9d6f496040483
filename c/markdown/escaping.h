// Writes page text, code and URLs so that a Markdown renderer does not interpret them.
// https://github.github.com/gfm/
#pragma once

#include "base/vector.h"

// The Markdown that the current call has produced. It is separate from output.text, which the text
// writer and the grid use as scratch space.
extern Buffer markdown;

// Where inline content is written.
typedef struct {
    Span line_break;   // replaces a newline
    bool is_paragraph; // a block can start at the beginning of a line
    bool is_table_cell;
} InlineContext;

extern const InlineContext heading_context, cell_context;

// Charges the output budget for the Markdown that was written since the previous call.
void charge_markdown(void);

// Writes `text`, which must be on the heap. Whitespace around a newline is removed.
void write_escaped_text(Span text, const InlineContext *context, bool starts_line);

// Writes a code span for each line of `code`, which must not start with whitespace.
void write_code_spans(Span code, const InlineContext *context);

// Returns the length of the longest run of backticks in `text`.
uint32_t count_consecutive_backticks(Span text);

void write_repeated_byte(uint8_t byte, uint32_t count);

// Whether `url` is relative, or has a scheme that cannot run a script or embed content.
bool is_safe_url(Span url);

// Writes `url` in parentheses.
void write_destination(Span url);
