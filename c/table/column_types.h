// Decides the type of each column from evidence that is accumulated batch by batch, so the result
// does not depend on how a table is split. See docs/types.md for the rules.
//
//   A stream:       begin_column_types; accumulate_column_types on every batch;
//                   decide_column_types; then begin_columns (table/columns.h) on any batch.
//   A whole table:  begin_column_types; begin_whole_table_types; begin_columns.
//
// A batch is the current grid after apply_structure. Every call requires type_rules, and if
// needs_cell_tracking returns true, a grid that was read with grid.tracks_cells.
#pragma once

#include "table/column_evidence.h"
#include "table/structure.h"

// Resets `*types`, which is zeroed or was used before. Reads the language of `table`. Start again
// if update_structure changes the columns or structure->is_statement.
void begin_column_types(ColumnTypes *types, const Structure *structure, NodeId table);

// A later batch may have more columns, which are empty in the earlier batches.
void accumulate_column_types(ColumnTypes *types, const Structure *structure);

void decide_column_types(ColumnTypes *types, const Structure *structure);

// Has the effect of the two functions above for a grid that is a whole table. If it can, it sets
// types->is_deferred and leaves the work to read_next_column, which then parses each cell once.
void begin_whole_table_types(ColumnTypes *types, const Structure *structure);

// Accumulates and decides one column of a table with types->is_deferred. Returns whether
// cells->values are the values of the decided type.
bool decide_deferred_column(ColumnTypes *types, ColumnEvidence *column, ColumnCells *cells);
