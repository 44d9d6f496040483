// The exports that read tables as text, and helpers common to all table exports.
#pragma once

#include "abi/call.h"
#include "table/structure.h"

enum {
    TABLE_RAW = 1 << 0,
    TABLE_ONLY_THIS = 1 << 1,
    TABLE_DROPS = 1 << 2, // the argument starts with a string: a selector for elements to omit
    TABLE_SHOWS_HIDDEN = 1 << 3,
    TABLE_AS_RECORDS = 1 << 4,
    TABLE_CLEAN = 1 << 5, // requires a table request: see abi/table_request.h
    TABLE_SHARES_SLOTS = 1 << 6,
};

// Reads the tables in the subtree of `node`. Words: each height and width. Strings: their slots.
// With TABLE_ONLY_THIS, `node` is the table, and may be an element with an ARIA table role.
//
// With TABLE_SHARES_SLOTS, one string may stand for a run of consecutive slots. If any does, the
// word count is odd: the shapes are followed by each run's string index (ascending) and slot count,
// and then by the number of runs. The output budget is charged 8 bytes for a slot of a run, and for
// long strings only their size in the module and in the host, which must decode them in pieces.
void wh_tables(uint32_t argument_size, uint32_t node, uint32_t flags);

// `header_rule` is a HeaderRule; for HEADER_ROWS, the argument ends with 32-bit row indexes.
// Words: the record count and column count. Strings: the data slots, then the column names.
// With STATUS_NO_SUCH_ROW, the words are the table's height and width.
void wh_records(uint32_t argument_size, uint32_t node, uint32_t flags, uint32_t header_rule);

// Prefetches the tables that lie within the 8,192 nodes from the table `node` on, in the format of
// wh_tables, or with TABLE_AS_RECORDS that of wh_records. Each table's words start with its node
// ID. A table without records has no columns. Any table may be omitted. Neither TABLE_DROPS nor
// HEADER_ROWS is allowed.
void wh_tables_nearby(uint32_t argument_size, uint32_t node, uint32_t flags, uint32_t header_rule);

// Words: the cell in each slot of the table `node`, or 0 for padding; then its height and width.
void wh_cells(uint32_t argument_size, uint32_t node, uint32_t flags);

// Validates `node`, applies `flags` and sets `*argument` to the rest of the argument. If the drop
// selector is invalid, ends the call and returns false.
bool begin_table_call(uint32_t argument_size, uint32_t node, uint32_t flags, Span *argument);

// The same for a call that has begun. Consumes any drop selector from `*argument`.
bool apply_table_flags(uint32_t node, uint32_t flags, Span *argument);

// Completes the output of wh_records for the grid that `structure` has been applied to.
void output_record_names(const Structure *structure);

// Replies with the output from offset `text_start`, or with an error if the drop selector could not
// be evaluated.
void end_table_call(uint32_t text_start);

NodeId validate_table(uint32_t node);

// Ends the call with STATUS_NO_SUCH_ROW.
void reply_no_such_row(void);
