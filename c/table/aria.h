// Finds the rows and cells of an element whose ARIA role is table, grid or treegrid.
// https://www.w3.org/TR/wai-aria-1.2/#table
#pragma once

#include "dom/document.h"

typedef enum {
    ROLE_NONE,
    ROLE_TABLE, // also grid and treegrid
    ROLE_ROW_GROUP,
    ROLE_ROW,
    ROLE_CELL, // also gridcell
    ROLE_COLUMN_HEADER,
    ROLE_ROW_HEADER,
} TableRole;

// Returns the role of any node. Without a role attribute, HTML's table elements have their own.
TableRole get_table_role(NodeId id);

// Whether the table readers accept `id`: a table element, or an element with a table role.
static inline bool is_table_element(NodeId id) {
    return is_html_element(id, TAG_TABLE) ||
           (get_node(id)->info & MAY_HAVE_ROLE && get_table_role(id) == ROLE_TABLE);
}

typedef struct {
    NodeId element;
    TableRole role;
    uint32_t column; // the lowest column in which it can start
} AriaCell;

typedef struct {
    NodeId element;
    NodeId group;
    const AriaCell *cells;
    uint32_t cell_count;
} AriaRow;

// Starts an iteration over the rows of `table`, without hidden subtrees and nested tables. Rows are
// ordered by aria-rowindex, and rows with the same index are one row. Cells are ordered by
// aria-colindex. Indexes that no row or cell has leave no gap.
void begin_aria_rows(NodeId table, bool raw);

// `row->cells` is valid until the next call. Returns false after the last row.
bool read_next_aria_row(AriaRow *row);
