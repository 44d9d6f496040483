// The rules that make read_html compatible with pandas. See docs/migration.md.
#pragma once

#include "table/columns.h"

// Reads the grid of `table`. Returns false if pandas omits the table: a hidden table, and most
// blank ones. Users select frames by index, so the blank tables that pandas returns are included.
bool read_pandas_grid(NodeId table);

// Removes `rows` (ascending indexes) from the grid. As in pandas, the next row replaces a skipped
// header, which may change `*options`.
void skip_grid_rows(const Words *rows, StructureOptions *options);

// pandas infers float for a column whose values are all missing.
void apply_pandas_column_type(Column *column);
