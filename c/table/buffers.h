// Writes columns as buffers from which hosts build arrays. See c/abi/columns.h for the layouts.
#pragma once

#include "table/columns.h"

// The fields of a column descriptor in a reply: a ColumnType in the low byte, and flags above it.
enum { COLUMN_TYPE_MASK = 0xFF, COLUMN_HAS_MISSING = 1 << 8 };

typedef struct {
    Buffer integers; // in Arrow format, every buffer
    Buffer floats;
    Buffer missing; // one byte for each string: 0 if it is present
    Buffer strings;
} ColumnBuffers;

extern ColumnBuffers column_buffers;

// Both also append the column's descriptor to output.words.
void write_plain_column(const Column *column);
void write_arrow_column(const Column *column);

// A missing string has a NULL start. `text` must be on the heap.
void write_string(Span text);

// Replaces lone surrogates from offset `start` with U+FFFD. Arrow requires valid UTF-8, but a page
// passed as a string may contain them.
void replace_surrogates(Buffer *buffer, uint32_t start);
