// The export that selects tables in a parsed page. table/selection.h defines the rules.
#pragma once

#include "abi/tables.h"

// Flags, in addition to the TABLE_* flags of tables.h.
enum {
    SELECTION_HAS_SELECTOR = 1 << 20,
    SELECTION_KEEPS_EMPTY = 1 << 21, // selects empty tables even if there are no keys
    SELECTION_WITH_TEXT = 1 << 22,
    SELECTION_WITH_HEADING = 1 << 23,
    SELECTION_WITH_NAMES = 1 << 24,
    SELECTION_HAS_COLUMN_NAMES = 1 << 25,
    // Selects only visible data tables, and adds those with an ARIA table role. Takes no keys.
    SELECTION_OF_CANDIDATES = 1 << 26,
    // Requires keys, and no SELECTION_WITH_TEXT. Reports row counts of 0 without reading any cell.
    SELECTION_WITHOUT_ROW_COUNTS = 1 << 27,
};

// Selects among the tables at and below `node`.
//
// Argument, after the drop selector if there is one: with SELECTION_HAS_SELECTOR, a NUL-terminated
// selector for the tables or their non-table ancestors; with SELECTION_HAS_COLUMN_NAMES, the
// non-empty, NUL-terminated names that a table must have, and an empty string; then any number of
// TableKeys, each encoded as two words (the index and the size of the name) and the name.
//
// Words, for each selected table, in key order or else in document order: its node ID, index
// (NO_TABLE_INDEX for an ARIA table), row count, match text count and, only nonzero with
// SELECTION_OF_CANDIDATES, size. The last word is the number of leading keys that matched a table.
// If that is less than the key count, the reply lists all tables instead, with counts of 0.
// Strings, for each table: its ID and its caption; with SELECTION_WITH_HEADING, its heading context
// as newline-terminated lines (none for a layout table); with SELECTION_WITH_NAMES, its column
// names, likewise; with SELECTION_WITH_TEXT, its match texts.
//
// A host evaluates only regular expressions. For get_table, it sets SELECTION_OF_CANDIDATES, keeps
// the tables in which `match` finds one of the match texts and `heading` one of the lines, and
// returns the first of the largest size. A `heading` string is searched in the whole context,
// ignoring case, with any whitespace for its spaces and either apostrophe for ' and ’.
void wh_select_tables(uint32_t argument_size, uint32_t node, uint32_t flags);
