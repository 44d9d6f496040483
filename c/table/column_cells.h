// Iterates over the columns of the current grid as arrays of texts.
#pragma once

#include "table/grid.h"

// A converted value. Dates and date-times are in microseconds since 1970.
typedef union {
    double number;
    int64_t microseconds;
} CellValue;

// As a number it is NaN, and as a time it is out of range.
#define MISSING_VALUE ((CellValue){.microseconds = 0x7FF8000000000000})

static HOT bool is_missing_value(CellValue value) {
    return value.microseconds == MISSING_VALUE.microseconds;
}

// Valid until the next column is loaded, provided that output.text is not modified.
typedef struct {
    uint32_t height;
    uint32_t missing_count; // this and `text_size` are as if full-width rows were included
    uint32_t text_size;
    Span full_width_text; // the first that is not empty, or a span with a NULL start
    Span *texts;          // a missing text has a NULL start
    CellValue *values;    // uninitialized
} ColumnCells;

// Prepares to load the first column.
void begin_column_cells(void);

// Returns the next column, in which the texts of full-width rows are missing. The texts in
// type_rules.missing_texts are missing too.
ColumnCells load_next_column(bool empty_is_missing);

// Puts the texts of full-width rows into the column that was loaded last.
void restore_full_width_texts(ColumnCells *cells);
