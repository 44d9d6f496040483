// The export that reads tables as typed columns, for records and frames.
#pragma once

#include "abi/table_request.h"
#include "table/columns.h"

// The byte for each string of a reply. STRING_PADDING is the link of a slot that has no cell.
enum { STRING_PRESENT, STRING_MISSING, STRING_PADDING };

// Argument, after any drop selector: a table request (abi/table_request.h); then a word count and
// that many table node IDs, or none for all tables in the subtree of `node`.
//
// The costs are the bytes that the host needs for each table, column and slot, in addition to those
// of plain rows. `table_cost` is charged once for each name part.
//
// Words, for each table: its node ID, height, width, name part count and tfoot row count; the count
// and indexes of the columns with a generated name (none without COLUMNS_LIKE_PANDAS); then for
// each column its ColumnType (COLUMN_TYPE_MASK) and COLUMN_HAS_MISSING flag. The last four words
// are the count of missing-value texts and the sizes of the text's first three sections:
//   1. int64: each integer column without missing values, each date column (days since 1970) and
//      each date-time column (microseconds since 1970). A missing date or date-time is INT64_MIN;
//   2. float64: each other numeric column, with NaN where missing;
//   3. a STRING_* byte for each string;
//   4. strings. For each table: the names, each text column, and with COLUMNS_WITH_LINKS the link
//      in each header and data slot, in row-major order. Then any schema strings of each table.
//      Then the normalized missing-value texts.
// With COLUMNS_AS_ARROW, all values are in the first section, where a date is an int32, and each
// column has three more words: the end offsets of its validity bitmap, its values or offsets, and
// its characters.
//
// With COLUMNS_WITH_SCHEMA, each table's words end with two for each column and a note count. The
// two are the count of missing values, and 0 or the number (from 1) of the first record that does
// not convert to the column's type, which the host must report as an error. The schema strings are
// three for each column (its record name, its unit and its first unconverted value, the last two
// of which may be empty), and then the notes. The unit of a COLUMN_UTC_DATETIME is "UTC". Names in
// the request that no column has are ignored: the host compares them with the record names.
//
// With STATUS_NO_SUCH_ROW, the words are the table's height and width.
void wh_columns(uint32_t argument_size, uint32_t node, uint32_t flags, uint32_t table_cost,
                uint32_t column_cost, uint32_t slot_cost);

typedef struct {
    uint32_t table;
    uint32_t column;
    uint32_t slot;
} OutputCosts;

// Adds the current grid, after apply_structure, to the reply as one table. Requires table_request.
void write_record_batch(ColumnTypes *types, const Structure *structure, NodeId table,
                        OutputCosts costs);

// Appends the last four words and the sections to the output, after the last write_record_batch.
// The grid's text is kept. Returns the offset in output.text at which the reply's text starts.
uint32_t finish_columns_reply(void);

// Appends the unit of `column`, which may be empty, without a terminator.
void append_column_unit(Buffer *buffer, const Column *column);
