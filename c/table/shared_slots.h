// Writes grids as rectangles for a host that can share one string between adjacent slots, and
// charges the output budget for what that host allocates.
#pragma once

#include "table/grid.h"

// Pads the current grid to its width. Once a call has repeated many slots, each run of padding or
// of one cell's text is instead written once. For each such run, appends to `runs` the index of its
// string among all those that this function has written in the call, and its number of slots.
void write_shared_slots(Words *runs);

// Refunds the difference between COST_OF_BYTE and the actual size of the strings of the current
// grid, if they are long. The host must decode a large reply in pieces. Returns whether it
// refunded.
bool refund_long_strings(void);
