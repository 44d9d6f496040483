// Turns the rows of a grid into records: finds the header, and decides which rows and columns stay.
// See docs/tables.md for the rules.
//
// The header depends only on the first STRUCTURE_SAMPLE_ROWS rows. The columns also depend on facts
// that are accumulated row by row, so the result does not depend on how a table is split into
// batches. Every grid must be read with grid.marks_colspans.
//
//   A whole table:  read_grid, structure_grid.
//   A stream:       first pass:  plan_structure on the first batch, then update_structure on every
//                                batch, including the first;
//                   later passes: rewind_structure, then apply_structure on every batch.
//
// A batch is the current grid, and contains only rows that no earlier batch of the pass contained.
// The first pass may also call apply_structure after each update_structure.
#pragma once

#include "table/header.h"

typedef struct {
    HeaderRule rule;
    Span header_rows; // for HEADER_ROWS: 32-bit row indexes
    bool accounting;
    bool clean;
    bool keeps_blank_rows;
    // Omits blank rows from a detected header, and accepts any `header_rows` for a blank grid.
    bool uses_pandas_rules;
    // The table, or 0. If it has no header, find_header_table is called with it.
    NodeId table;
} StructureOptions;

// The grid columns that form one column of the records.
typedef struct {
    uint32_t start;
    uint32_t end;
    uint32_t name_column;
} RecordColumn;

// Only plan_structure and get_header_cell use its node IDs and options.header_rows. Its vectors are
// on the heap, and any function below may grow them. A zeroed Structure is valid input to
// plan_structure.
typedef struct {
    // Results, which are final after the last update_structure.
    uint32_t column_count; // of the records, including any section column
    uint32_t header_row_count;
    bool is_statement;       // amounts use the accounting notation
    bool has_section_column; // it is column 0
    Buffer notes;            // with `clean`: NUL-terminated texts
    uint32_t note_count;

    // Private.
    StructureOptions options;
    uint32_t first_data_row;
    uint32_t first_column;
    uint32_t width;             // of the grid, without the columns before first_column
    uint32_t full_width;        // the columns that a full-width row must span
    uint32_t header_year;       // in a statement: a year that the header has, or 0
    bool moves_full_width_rows; // to the section column and the notes
    bool tracks_text;           // whether columns without text may be removed
    Buffer header_text;
    Words header_ends;
    Words header_cells;
    Words header_cell_ends;
    Words column_flags; // see table/source_columns.h
    VECTOR(RecordColumn) columns;
    Buffer section;
    bool is_after_section_row;
    uint32_t updated_row_count;
    uint32_t applied_row_count;
} Structure;

// Finds the header. The grid must contain the whole table, or at least its first
// get_sample_row_count rows, whose nodes must still exist. Returns false if one of
// options->header_rows is out of range.
bool plan_structure(Structure *structure, const StructureOptions *options);

// Returns STRUCTURE_SAMPLE_ROWS, plus the largest of any explicit header row indexes.
uint32_t get_sample_row_count(const StructureOptions *options);

// Accumulates the rows of the batch. Returns true if that changed the columns other than by adding
// some at the end, which invalidates the batches that were already applied. That is rare
// without `accounting` or `clean`. A column that is added at the end is empty in the earlier
// records.
bool update_structure(Structure *structure);

// Prepares for a pass that calls apply_structure from the first row.
void rewind_structure(Structure *structure);

// Rewrites the batch as records: each row of the grid then has exactly `column_count` slots, and
// grid.width and grid.started_width equal that. Full-width rows have ROW_IS_FULL_WIDTH. With
// grid.tracks_cells, get_cell returns the cell of each new slot. Invalidates grid.active_rowspans.
void apply_structure(Structure *structure);

// Plans, updates and applies the structure of a whole table. Returns the result of plan_structure.
bool structure_grid(Structure *structure, const StructureOptions *options);

// Appends `column_count` unique NUL-terminated names.
void append_record_names(Buffer *names, const Structure *structure);

// Appends the same names before they are made unique and non-empty, without a section column.
void append_header_texts(Buffer *texts, const Structure *structure);

// Appends unique pandas labels, each with one single-line, NUL-terminated part for each header row.
// Appends to `generated_columns` the index of each label whose last part is generated: column_N.
void append_record_labels(Buffer *labels, const Structure *structure, Words *generated_columns);

// Returns the cell of a header row in a column of the records, or 0. Requires grid.tracks_cells.
NodeId get_header_cell(const Structure *structure, uint32_t header_row, uint32_t column);

// Returns the table that precedes `table` with no text between them, if it has at most
// MAX_HEADER_TABLE_ROWS rows, or else 0. Only such a table can supply the header of `table`, so a
// stream must keep it in the tree until plan_structure has run.
NodeId find_header_table(NodeId table);

enum { STRUCTURE_SAMPLE_ROWS = 1000, MAX_HEADER_TABLE_ROWS = 8 };

// The limit on the sum of get_markup_size from a header table up to the table that it names.
enum { MAX_HEADER_TABLE_SIZE = 1 << 18 };

// Returns the size of the attributes or the text of node `id`, without its descendants.
uint32_t get_markup_size(NodeId id);
