// The table options of every export that reads records with options.
#pragma once

#include "abi/tables.h"
#include "table/structure.h"

// Bits 8 to 19. Bits 0 to 7 are the TABLE_* flags of abi/tables.h, and the bits from 20 belong to
// individual exports.
enum {
    COLUMNS_TYPED = 1 << 8, // set it with TABLE_CLEAN too
    // An empty cell is missing, and so is a marker such as "N/A" in a converted column.
    COLUMNS_EMPTY_IS_MISSING = 1 << 9,
    COLUMNS_ACCOUNTING = 1 << 10,
    COLUMNS_AS_ARROW = 1 << 11,
    // Applies table/pandas_rules.h, and returns names with one part for each header row.
    COLUMNS_LIKE_PANDAS = 1 << 12,
    COLUMNS_WITH_LINKS = 1 << 13,     // pandas's extract_links
    COLUMNS_LINKS_ALL = 1 << 14,      // adds a URL column after every column that has a link
    COLUMNS_ERRORS_AS_NULL = 1 << 15, // a cell that does not convert to a forced type is missing
    COLUMNS_WITH_SCHEMA = 1 << 16,
};

typedef struct {
    uint32_t flags;
    StructureOptions structure_options; // with a `table` of 0
    Words skipped_rows;
} TableRequest;

extern TableRequest table_request;

// Consumes a table request from `*argument`, and sets table_request and type_rules, which point
// into the argument. Call it after begin_table_call, which consumes any drop selector.
//
// A request consists of little-endian 32-bit words, followed by NUL-terminated strings:
//   1. the HeaderRule;
//   2. four lists, each a word count followed by that many words: the header row indexes; the row
//      indexes to skip, ascending; the numbers that represent a missing value, as float64 (two
//      words each); and the ColumnType of each column with a forced type;
//   3. the count of link columns, and the count of texts that represent a missing value;
//   4. strings: the decimal separator and the thousands separator (one character or "auto"; the
//      latter may be empty), the page's URL (may be empty), the distinct names of the columns with
//      a forced type, the names of the link columns, and the texts that represent a missing value.
void decode_table_request(uint32_t flags, Span *argument);

// Consumes a word count and that many words from `*argument`, and returns the words.
Words consume_word_list(Span *argument);
