// Finds the header rows of the current grid. See docs/tables.md for the rules.
#pragma once

#include "table/header.h"
#include "table/header_sample.h"

// Sets `*header`. If there is none, header->first_data_row is the first row after the titles.
void detect_header_rows(Header *header, const HeaderSample *sample);

// Whether thead or th marks `row` as a header row.
static inline bool is_marked_header_row(uint32_t row) {
    uint32_t flags = grid.rows.items[row].flags;
    return flags & ROW_IN_HEAD || (flags & (ROW_HAS_TH | ROW_HAS_TD_TEXT)) == ROW_HAS_TH;
}
