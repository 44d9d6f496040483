// Compares a candidate header row with the rows around it.
#pragma once

#include "table/row_content.h"

enum { NO_ROW = UINT32_MAX };

typedef struct {
    uint32_t label_count;   // cells of text above a column of numbers or dates
    uint32_t year_count;    // years above a column of other numbers
    uint32_t value_count;   // cells like those below them, apart from text
    uint32_t amount_count;  // the values that are amounts or dates
    bool body_has_labels;   // the first column of the rows below is text
    bool has_label;         // the row has text of its own in that first column
    uint32_t next_data_row; // the first row below that has a number, or NO_ROW
    // These count cells that are narrower than the cell above them in the previous header row.
    uint32_t subdividing_count;
    uint32_t subdividing_label_count; // labels and years
    uint32_t subdividing_number_count;
} HeaderEvidence;

// Reads only rows before `end_row`. `previous_row` may be NO_ROW.
HeaderEvidence collect_header_evidence(uint32_t row, uint32_t previous_row, uint32_t end_row);
