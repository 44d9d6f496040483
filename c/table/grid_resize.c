// Pads, truncates and removes the rows of the current grid.
#include "table/grid.h"

bool is_blank_grid(void) {
    for (uint32_t row = 0; row < grid.rows.count; row++)
        if (!is_blank_row(row))
            return false;
    return true;
}

void append_resized_slots(Buffer *resized_text, Span slots, uint32_t slot_count, uint32_t width) {
    for (; slot_count > width; slot_count--)
        for (slots.end--; slots.end > slots.start && slots.end[-1];)
            slots.end--;
    uint32_t padding = width - slot_count;
    charge_output((uint64_t)padding * COST_OF_ITEM);
    uint8_t *destination = buffer_reserve(resized_text, get_span_length(slots) + padding);
    copy_blocks(destination, slots.start, get_span_length(slots));
    destination += get_span_length(slots);
    for (uint32_t i = 0; i < padding; i += 16)
        store_block(destination + i, (Block){0});
    buffer_commit(resized_text, destination + padding);
}

void remove_first_rows(uint32_t count) {
    if (!count)
        return;
    grid.start = get_row_start(count);
    grid.rows.items += count;
    grid.rows.count -= count;
    grid.rows.capacity -= count;
    if (grid.tracks_cells) {
        grid.cell_ends.items += count;
        grid.cell_ends.count -= count;
        grid.cell_ends.capacity -= count;
    }
}

void pad_grid(void) {
    static CALL_STATE Buffer padded_text;
    uint32_t row = 0;
    while (row < grid.rows.count && grid.rows.items[row].width == grid.width)
        row++;
    if (row == grid.rows.count)
        return;
    padded_text.count = 0;
    const uint8_t *text = buffer_slice_from(&output.text, 0).start; // non-NULL even without slots
    uint32_t first_start = get_row_start(row);
    for (uint32_t start = first_start; row < grid.rows.count; row++) {
        Row *entry = &grid.rows.items[row];
        append_resized_slots(&padded_text, (Span){text + start, text + entry->end}, entry->width,
                             grid.width);
        start = entry->end;
        entry->end = first_start + padded_text.count;
        entry->width = grid.width;
    }
    output.text.count = first_start;
    buffer_append(&output.text, buffer_slice_from(&padded_text, 0));
}

void remove_rows(const Words *rows) {
    uint32_t start = grid.start, removed_count = 0, end = grid.start;
    for (uint32_t i = 0; i < grid.rows.count; i++) {
        Row row = grid.rows.items[i];
        uint32_t size = row.end - start;
        if (removed_count < rows->count && rows->items[removed_count] == i) {
            removed_count++;
        } else {
            if (size)
                memmove(output.text.items + end, output.text.items + start, size);
            row.end = end += size;
            grid.rows.items[i - removed_count] = row;
            if (grid.tracks_cells)
                grid.cell_ends.items[i - removed_count] = grid.cell_ends.items[i];
        }
        start += size;
    }
    grid.rows.count -= removed_count;
    output.text.count = end;
}
