// The ways to select a table's header, and the rows that were selected. See docs/tables.md for the
// rules.
#pragma once

#include "table/grid.h"

typedef enum { HEADER_AUTO, HEADER_TH, HEADER_NONE, HEADER_ROWS } HeaderRule;

typedef struct {
    Words rows;
    uint32_t first_data_row;
} Header;
