// Finds the requested table of a streamed page.
//
// A caption may follow the rows, so whether a table matches is known only at its end. The first
// table that matches at its start is therefore selected tentatively, and the search reports the
// right one at the end of the page.
#pragma once

#include "table/selection.h"

typedef struct {
    TableKey key;
    bool skips_empty; // the tables that have a slot match, instead of `key`, and no other is listed
    bool lists_tables;    // false for a pass that only needs to reach `known_index`
    uint32_t known_index; // the table to select, or NO_TABLE_INDEX to select one tentatively
} SearchOptions;

typedef struct {
    NodeId table; // the selected table, or 0
    uint32_t index;
    uint32_t first_match_index; // among the tables that have ended, or NO_TABLE_INDEX
    uint32_t match_count;
} SearchResult;

extern SearchResult search_result;

void begin_search(SearchOptions options);

// Records the tables and the context (stream_context.h) that the last parser run created. Returns
// true if search_tables has a table to test.
bool collect_new_elements(void);

// Updates search_result. Appends the label of each table that has ended to the output, and its
// index to output.words. Marks the nodes that later tests need, for the garbage collector.
void search_tables(void);

void remap_search_node_ids(void);
