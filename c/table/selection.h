// The rules that select tables, shared by whole pages and streams. A table's index is its position
// among all tables in document order, including empty and nested ones.
#pragma once

#include "dom/document.h"

#define NO_TABLE_INDEX 0xFFFFFFFFu

// Identifies one table: the first that matches. If both fields are set, `index` matches only a
// table that has neither an ID nor a caption.
typedef struct {
    uint32_t index; // or NO_TABLE_INDEX
    Span name;      // an ID or a caption, or empty
} TableKey;

// Returns the tables at and below `root`, in document order.
Words list_tables(NodeId root);

// Appends the elements at and below `root` that are tables only by their ARIA role.
void append_aria_tables(NodeId root, Words *tables);

// Appends the label of `table` to the output as two strings, its ID and its caption, and returns
// the label's offset in output.text. The label does not depend on the drop selector.
uint32_t output_table_label(NodeId table);

// Whether `key` matches the table with `index`, whose label is the output from `label_start` on.
bool matches_table_key(const TableKey *key, uint32_t index, uint32_t label_start);

// Whether the table that was last read into the grid has no slots. An empty table is selected only
// by a key.
bool is_grid_empty(void);

// Returns one byte per node ID. The byte of a table is nonzero if the table is one of `elements`,
// which are in document order, or a descendant of one that is not itself a table.
const uint8_t *mark_tables_within(const Words *elements);

// Whether each of the NUL-terminated `required_names` is a column name of `table`, or one level of
// a name. A line break equals a space, and a trailing mark such as [1] is optional. Overwrites the
// grid.
bool has_column_names(NodeId table, Span required_names);

// Appends the column names of `table` to output.text, one on each line. Overwrites the grid.
void write_column_names(NodeId table);

// Appends the strings that a host's regular expression is matched against, and returns their count:
// the caption, unless it is empty, and every slot. Line breaks become spaces. Overwrites the grid.
uint32_t output_match_text(NodeId table);
