// Reads the first rows of a table, to identify it. Their text is not part of the call's output.
#pragma once

#include "table/structure.h"

// The state that end_sample restores.
typedef struct {
    uint32_t text_size;
    uint64_t remaining_budget;
    bool was_measure_only;
} Sample;

// Reads at most `max_row_count` rows into the grid, with colspan marks.
Sample begin_sample(NodeId table, uint32_t max_row_count);

// Discards the grid's text, and refunds its output cost.
void end_sample(const Sample *sample);

// Rewrites the grid of begin_sample(table, STRUCTURE_SAMPLE_ROWS) as the records that default
// options give, and returns their NUL-terminated column names, which are valid until the next call.
Span structure_sample(NodeId table);
