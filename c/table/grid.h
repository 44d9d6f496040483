// Assigns a table's cells to slots, and writes each slot's NUL-terminated text to output.text.
// https://html.spec.whatwg.org/#forming-a-table
#pragma once

#include "base/output.h"
#include "dom/document.h"

// Row flags. They describe the row's own cells, excluding rowspans from earlier rows.
enum {
    ROW_IN_HEAD = 1 << 0,
    ROW_HAS_TH = 1 << 1,
    ROW_HAS_TD = 1 << 2,
    ROW_HAS_TD_TEXT = 1 << 3,
    ROW_HAS_LATER_TH = 1 << 4, // a th that is not its first cell
    ROW_HAS_COLSPAN = 1 << 5,
    ROW_HAS_ONE_CELL = 1 << 6,
    ROW_IN_FOOT = 1 << 7,
    ROW_STARTS_WITH_TH = 1 << 8, // in the first column
    ROW_IS_FULL_WIDTH = 1 << 9,  // set by apply_structure: a section row or a note
    ROW_HAS_COLSPAN_MARK = 1 << 10,
    ROW_HAS_SPACED_DIGITS = 1 << 11, // a space between its digits may separate two numbers
};

// The only byte of a slot that repeats the text to its left. It never occurs in UTF-8.
enum { COLSPAN_MARK = 0xFF };

typedef struct {
    uint32_t end;   // the end offset of its slots in output.text
    uint32_t width; // before padding
    uint16_t flags;
    uint16_t rowspan;       // the maximum over its cells
    uint32_t started_width; // excludes trailing columns in which no cell starts
    NodeId element;
} Row;

// One column of a cell that spans into later rows.
typedef struct {
    uint32_t end_row_number; // the first row number that it does not cover
    uint32_t start;          // the offset of its NUL-terminated text in output.text
    uint32_t size;
    NodeId cell;
} ActiveRowspan;

typedef struct {
    bool raw;
    bool tracks_cells;
    bool marks_colspans;    // write COLSPAN_MARK instead of repeating a text; see table/structure.h
    bool shares_slots;      // set marks_colspans once repeated_cost exceeds MAX_UNSHARED_COST
    bool is_measure_only;   // compute the row count and widths, but no text
    uint32_t start;         // the offset of the first row in output.text
    uint32_t max_row_count; // reading stops at this many rows, unless it is 0
    VECTOR(Row) rows;
    Words cells;     // if tracks_cells: the cell in each slot of each row, or 0
    Words cell_ends; // if tracks_cells: the end index of each row in `cells`
    uint32_t width;
    uint32_t started_width; // excludes trailing columns in which no cell starts
    VECTOR(ActiveRowspan) active_rowspans;
    uint32_t row_number;    // also counts omitted rows
    uint64_t repeated_cost; // the output cost of the call's padding and repeated text
} Grid;

enum { MAX_UNSHARED_COST = 4 << 20 };

// The current grid. Set its options before calling read_grid.
extern Grid grid;

// `table` must pass is_table_element.
void read_grid(NodeId table);

// Removes all rows. The next row is written at the end of output.text.
void clear_grid(void);

// Appends the row of another grid, whose nodes must still exist, by reading it again.
void reread_row(const Row *row);

// The steps of read_grid, for a streamed table. A rowspan ends with its row group.
static inline void begin_row_group(void) {
    grid.active_rowspans.count = 0;
}

// Adds the rows among the siblings from `first` up to `stop` or the next row group, and returns the
// node at which it stopped.
NodeId read_rows(NodeId first, NodeId stop);

static inline uint32_t get_row_start(uint32_t row) {
    return row ? grid.rows.items[row - 1].end : grid.start;
}

static inline Span get_row_slots(uint32_t row) {
    return (Span){output.text.items + get_row_start(row),
                  output.text.items + grid.rows.items[row].end};
}

// Removes the first slot from `*slots` and returns its text, which is empty after the last slot.
static HOT Span consume_slot(Span *slots) {
    const uint8_t *start = slots->start, *end = start;
    if (start < slots->end) {
        SKIP_UNTIL(end, block == 0);
        slots->start = end + 1;
    }
    return (Span){start, end};
}

static HOT bool is_colspan_mark(Span slot) {
    return !span_is_empty(slot) && *slot.start == COLSPAN_MARK;
}

// Like consume_slot, but returns `previous_text` for a COLSPAN_MARK.
static HOT Span consume_expanded_slot(Span *slots, Span previous_text) {
    Span slot = consume_slot(slots);
    return is_colspan_mark(slot) ? previous_text : slot;
}

// Returns the output cost of a row, apart from its text. Only slots with text become objects.
static HOT uint64_t get_row_cost(uint32_t width, uint32_t size) {
    return (uint64_t)width * COST_OF_ITEM +
           (uint64_t)(min_u32(width, size - width) + 1) * COST_OF_OBJECT;
}

// Requires grid.tracks_cells. Returns 0 for padding.
static inline NodeId get_cell(uint32_t row, uint32_t column) {
    uint32_t width = grid.rows.items[row].width;
    return column < width ? grid.cells.items[grid.cell_ends.items[row] - width + column] : 0;
}

// Whether every slot is empty.
static inline bool is_blank_row(uint32_t row) {
    return grid.rows.items[row].end - get_row_start(row) == grid.rows.items[row].width;
}

bool is_blank_grid(void);

// Appends the `slot_count` `slots` of a row to `text`, truncated or padded to `width`.
void append_resized_slots(Buffer *text, Span slots, uint32_t slot_count, uint32_t width);

// Removes rows without moving any text: grid.start advances.
void remove_first_rows(uint32_t count);

// Pads each row to grid.width.
void pad_grid(void);

// Removes `rows` (ascending indexes) from the grid. Indexes out of range are ignored.
void remove_rows(const Words *rows);
