// Iterates over the columns of the current grid, converted to their decided types.
#pragma once

#include "table/column_types.h"

// Valid until the next column is read, provided that output.text is not modified.
typedef struct {
    ColumnType type;
    bool is_inferred; // neither forced nor a URL column
    uint32_t height;
    uint32_t missing_count;
    uint32_t text_size; // for COLUMN_TEXT: the total size of `texts` in bytes
    const Span *texts;  // a missing value has a NULL start
    CellValue *values;  // undefined for COLUMN_TEXT; MISSING_VALUE where missing
    Span symbol, word;  // the parts of the unit, each of which may be empty
    Span first_unconverted_text;
    uint32_t failed_row_number; // 1 + the first row that is an error for the type, or 0
} Column;

// Returns the number of columns, including URL columns.
uint32_t begin_columns(ColumnTypes *types);
Column read_next_column(void);
