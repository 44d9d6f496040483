// Maps the columns of the grid, the source columns, to the columns of the records. Internal to the
// implementation of table/structure.h.
#pragma once

#include "table/structure.h"

// The flags in Structure.column_flags.
enum {
    SOURCE_HAS_TEXT = 1 << 0,       // a text starts in it, in some record
    SOURCE_JOINS_PREVIOUS = 1 << 1, // it is merged with the previous column, unless it conflicts
    SOURCE_NAMES_GROUP = 1 << 2,    // its header replaces that of the merged columns before it
    SOURCE_CONFLICTS = 1 << 3,
    SOURCE_ADDS_NAME = 1 << 4,    // a header text starts in it
    SOURCE_REPEATS_NAME = 1 << 5, // its header equals that of the previous column
    SOURCE_IS_DIVIDER = 1 << 6,   // the frame of a spreadsheet has no letter for it
};

typedef enum { ROW_KIND_RECORD, ROW_KIND_FULL_WIDTH, ROW_KIND_OMITTED } RowKind;

// `row` is a grid row below the header. Requires skipped_column_count.
RowKind classify_row(const Structure *structure, uint32_t row);

static inline Span get_header_slots(const Structure *structure, uint32_t header_row) {
    const uint8_t *text = structure->header_text.items;
    const uint32_t *ends = structure->header_ends.items;
    return (Span){text + (header_row ? ends[header_row - 1] : 0), text + ends[header_row]};
}

// Returns the index of the first row of the batch that is below the header.
static inline uint32_t get_first_data_row(const Structure *structure, uint32_t earlier_row_count) {
    uint32_t row = structure->first_data_row;
    return min_u32(row - min_u32(row, earlier_row_count), grid.rows.count);
}

// Appends the distinct texts of a row of ROW_KIND_FULL_WIDTH.
void append_full_width_text(Buffer *text, uint32_t row);

// Sets SOURCE_ADDS_NAME and SOURCE_REPEATS_NAME.
void compare_source_headers(Structure *structure);

// Sets structure->columns from the flags. Returns true if an earlier column has changed.
bool select_record_columns(Structure *structure);
