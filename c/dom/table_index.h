// The table elements that the parser has created, so that listing them needs no tree traversal.
#pragma once

#include "dom/document.h"

enum { MAX_INDEXED_TABLE_COUNT = 256 };

typedef struct {
    uint32_t count; // may exceed the size of `ids`
    bool is_invalid;
    NodeId ids[MAX_INDEXED_TABLE_COUNT];
} TableIndex;

extern TableIndex table_index;

// Call this when the next node to be created is an HTML table element.
static HOT void index_next_table(void) {
    if (table_index.count < MAX_INDEXED_TABLE_COUNT)
        table_index.ids[table_index.count] = document.nodes.count;
    table_index.count++;
}

// Call this if a table may be unindexed, renumbered, outside the document, or precede one with a
// lower ID.
static HOT void invalidate_table_index(void) {
    table_index.is_invalid = true;
}

// If so, the tables also have the structure that the parser's table modes produce.
static HOT bool is_table_index_valid(void) {
    return !table_index.is_invalid && !document.properties.is_edited;
}

// Appends the document's tables to the empty `tables`, in document order. Returns false if the
// index is invalid.
bool append_indexed_tables(Words *tables);
