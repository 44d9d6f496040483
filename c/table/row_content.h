// Classifies the text of grid rows, as evidence for the header and statement rules. The classes are
// lexical, and deliberately wider than what converts to a number.
#pragma once

#include "base/ascii.h"
#include "table/grid.h"

typedef enum {
    CONTENT_TEXT,
    CONTENT_AFFIX,    // a currency sign, parenthesis or percent sign, or a raised footnote mark
    CONTENT_MISSING,  // a dash, N/A and the like
    CONTENT_YEAR,     // 2031
    CONTENT_INTEGER,  // other plain digits
    CONTENT_AMOUNT,   // digits with a separator, sign, currency sign, parentheses or percent sign
    CONTENT_QUANTITY, // a number and other text, such as "5 km"
    CONTENT_DATE,     // a numeric date or time
    CONTENT_CLASS_COUNT,
} ContentClass;

// The slow path of classify_text.
ContentClass classify_possible_value(Span text);

// `text` must not be empty.
static HOT ContentClass classify_text(Span text) {
    bool is_word = is_alpha(*text.start) && to_lower(*text.start) != 'n'; // unlike any placeholder
    return is_word ? CONTENT_TEXT : classify_possible_value(text);
}

// Whether `text` is only a raised mark, such as ^2 or ^(a).
static inline bool is_footnote_mark(Span text) {
    return !span_is_empty(text) && *text.start == '^' &&
           find_byte(text.start, text.end, ' ') == text.end;
}

// The slots of one cell that has text.
typedef struct {
    Span text;
    uint32_t column;
    uint32_t column_count;
} TextCell;

typedef struct {
    Span slots;
    uint32_t column;
} CellCursor;

// The number of leading grid columns that create_cell_cursor skips and does not count.
extern uint32_t skipped_column_count;

static inline CellCursor create_cell_cursor(uint32_t row) {
    CellCursor cursor = {get_row_slots(row), 0};
    for (uint32_t i = 0; i < skipped_column_count; i++)
        consume_slot(&cursor.slots);
    return cursor;
}

// Reads the next cell that has text. Returns false at the end of the row.
static HOT bool read_text_cell(CellCursor *cursor, TextCell *cell) {
    Span *slots = &cursor->slots;
    for (; slots->start < slots->end && !*slots->start; slots->start++)
        cursor->column++;
    if (slots->start >= slots->end)
        return false;
    cell->text = consume_slot(slots);
    cell->column = cursor->column++;
    for (; slots->start < slots->end && *slots->start == COLSPAN_MARK; slots->start += 2)
        cursor->column++;
    cell->column_count = cursor->column - cell->column;
    return true;
}

#define FOR_EACH_TEXT_CELL(cell, row)                                                              \
    TextCell cell;                                                                                 \
    for (CellCursor cursor = create_cell_cursor(row); read_text_cell(&cursor, &cell);)

typedef struct {
    uint32_t text_count; // the cells that have text
    uint32_t class_counts[CONTENT_CLASS_COUNT];
    uint32_t number_count; // integers and amounts
    TextCell first_cell;   // zeroed if text_count is 0
    bool has_span;
    bool is_sequence;    // its numbers count the columns: 1, 2, 3 or (1), (2)
    bool is_year_series; // it has at least three years, at equal intervals
    bool is_unit_line;   // every cell is text in parentheses or brackets
} RowContent;

RowContent describe_row(uint32_t row);

// Returns the text that starts in `column` of `row`, or an empty span.
Span find_cell_text(uint32_t row, uint32_t column);

// Returns the index after the last column in which a text starts.
uint32_t get_text_extent(uint32_t row);

// Whether the only text of `row` is in a cell that spans at least the first `width` columns.
bool is_full_width_row(uint32_t row, uint32_t width);

// Which of a row's own cells with text are bold. Requires the row's nodes.
typedef enum { BOLD_NONE, BOLD_FIRST_CELL, BOLD_SOME_CELLS, BOLD_ALL_CELLS } BoldCells;

BoldCells find_bold_cells(uint32_t row);
