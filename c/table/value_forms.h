// Recognizes a row of values that classify_text takes for labels, such as "March 5, 2031".
#pragma once

#include "base/base.h"

// Whether `row` has such a value, and each of its values has the form of the cells below it. The
// forms are dates, numbers with a prefix, web and email addresses, and Booleans. Reads only rows
// before `end_row`.
bool has_forms_of_next_rows(uint32_t row, uint32_t end_row);
