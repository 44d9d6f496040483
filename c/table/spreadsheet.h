// Recognizes the frame of a saved spreadsheet: a first row of column letters, and a first column of
// row numbers.
#pragma once

#include "base/vector.h"

// Inspects the grid rows before `end_row`. If they have a frame, sets SOURCE_IS_DIVIDER in
// `column_flags`, which is indexed without the frame, and returns true.
bool find_spreadsheet_frame(uint32_t end_row, Words *column_flags);
