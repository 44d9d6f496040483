#include "table/column_cells.h"

#include "table/type_rules.h"

typedef struct {
    uint32_t row;
    Span text;
} FullWidthCell;

static CALL_STATE VECTOR(Span) remaining_slots, texts; // for each row
static CALL_STATE VECTOR(CellValue) values;
static CALL_STATE VECTOR(FullWidthCell) full_width_cells;

void begin_column_cells(void) {
    uint32_t height = grid.rows.count;
    full_width_cells.count = 0;
    RESERVE(remaining_slots, height);
    RESERVE(texts, height);
    RESERVE(values, height);
    const Row *rows = grid.rows.items;
    const uint8_t *text = output.text.items;
    Span *slots = remaining_slots.items;
    for (uint32_t row = 0, start = grid.start; row < height; start = rows[row++].end) {
        slots[row] = (Span){text + start, text + rows[row].end};
        if (UNLIKELY(rows[row].flags & ROW_IS_FULL_WIDTH))
            PUSH(full_width_cells)->row = row;
    }
}

static COLD void remove_missing_texts(ColumnCells *cells) {
    for (uint32_t row = 0; row < cells->height; row++) {
        Span text = cells->texts[row];
        if (text.start && name_set_find(&type_rules.missing_texts, text)) {
            cells->texts[row] = (Span){0};
            cells->missing_count++;
            cells->text_size -= get_span_length(text);
        }
    }
}

COLD ColumnCells load_next_column(bool empty_is_missing) {
    uint32_t height = grid.rows.count, missing_count = 0, text_size = 0;
    Span *rows = remaining_slots.items, *column_texts = texts.items;
    for (uint32_t row = 0; row < height; row++) {
        Span text = consume_slot(&rows[row]);
        text_size += get_span_length(text);
        if (UNLIKELY(span_is_empty(text)) && empty_is_missing) {
            text = (Span){0};
            missing_count++;
        }
        column_texts[row] = text;
    }
    ColumnCells cells = {height, missing_count, text_size, {0}, column_texts, values.items};
    if (name_set_get_size(&type_rules.missing_texts))
        remove_missing_texts(&cells);
    for (uint32_t i = 0; i < full_width_cells.count; i++) {
        FullWidthCell *cell = &full_width_cells.items[i];
        cell->text = cells.texts[cell->row];
        cells.texts[cell->row] = (Span){0};
        if (!cells.full_width_text.start && !span_is_empty(cell->text))
            cells.full_width_text = cell->text;
    }
    return cells;
}

void restore_full_width_texts(ColumnCells *cells) {
    for (uint32_t i = 0; i < full_width_cells.count; i++)
        cells->texts[full_width_cells.items[i].row] = full_width_cells.items[i].text;
}
