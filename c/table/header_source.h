// Finds the text that names a table's columns, and stores it in a Structure. Internal to the
// implementation of table/structure.h.
#pragma once

#include "table/structure.h"

// Sets the header, first_data_row, first_column and full_width of `structure` from the grid rows
// before `end_row`. Returns false if a requested header row is out of range.
bool read_header(Structure *structure, uint32_t end_row);
