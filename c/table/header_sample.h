// The rows in which a header is searched, and the tests that the header rules share.
#pragma once

#include "table/header_evidence.h"

// The rows that the rules read, and what is known about them.
typedef struct {
    uint32_t first_row; // after the frame of a spreadsheet
    uint32_t end_row;
    uint32_t width;          // excludes trailing columns in which no cell starts
    uint32_t title_width;    // the columns that a title must span
    uint32_t ignored_flags;  // row flags that describe the frame of a spreadsheet
    bool uses_td_rows;       // rows that neither thead nor th marks can be header rows
    bool is_known_statement; // otherwise the rows are searched for evidence when it matters
} HeaderSample;

// Set by detect_header_rows.
extern HeaderSample header_sample;

static inline uint32_t get_sample_row_flags(uint32_t row) {
    return grid.rows.items[row].flags & ~header_sample.ignored_flags;
}

static inline bool has_no_text(uint32_t row) {
    return !get_text_extent(row);
}

static inline bool is_blank_or_title(uint32_t row) {
    return has_no_text(row) || is_full_width_row(row, header_sample.title_width);
}

static inline uint32_t skip_blanks_and_titles(uint32_t row) {
    while (row < header_sample.end_row && is_blank_or_title(row))
        row++;
    return row;
}

static inline bool is_th_row(uint32_t row) {
    return (get_sample_row_flags(row) & (ROW_HAS_TH | ROW_HAS_TD_TEXT)) == ROW_HAS_TH;
}

static inline bool has_values(const RowContent *content) {
    return content->number_count && !content->is_sequence;
}

// Whether `row` is bold, and `data_row` is not. If that is NO_ROW, the next row is used.
static inline bool is_bolder_than_data(uint32_t row, uint32_t data_row) {
    if (data_row == NO_ROW)
        data_row = skip_blanks_and_titles(row + 1);
    return data_row < header_sample.end_row && find_bold_cells(row) == BOLD_ALL_CELLS &&
           find_bold_cells(data_row) != BOLD_ALL_CELLS;
}

// Whether the first text of `row` ends with a colon, and the second does not.
static inline bool has_colon_label(uint32_t row) {
    CellCursor cursor = create_cell_cursor(row);
    TextCell label, value;
    return read_text_cell(&cursor, &label) &&
           (label.text.end[-1] == ':' ||
            (get_span_length(label.text) > 3 &&
             span_equals((Span){label.text.end - 3, label.text.end}, SPAN("：")))) &&
           !(read_text_cell(&cursor, &value) && value.text.end[-1] == ':');
}

// Returns the header row below the titles without a colspan and the account details that start at
// `first`, or `first`. Such rows could be data, so the row must have the signs of a header.
uint32_t skip_preamble(uint32_t first);
