#include "table/shared_slots.h"

enum {
    COST_OF_REFERENCE = 8,
    MIN_RUN_LENGTH = 24, // a shorter run of padding costs less than its two words
    MIN_REFUNDED_SIZE = 4096,
    MAX_UNREFUNDED_DIVISOR = 128,
    MIN_AVERAGE_SLOT_SIZE = 256,
    MIN_PREALLOCATED_SIZE = 4 << 20,
};

static CALL_STATE uint32_t string_count;
static CALL_STATE Buffer text;

static void add_run(Words *runs, uint32_t slot_count) {
    charge_output((uint64_t)slot_count * COST_OF_REFERENCE);
    words_push(runs, string_count - 1);
    words_push(runs, slot_count);
}

static void write_marked_row(Span slots, Words *runs) {
    uint32_t start = text.count, first_string = string_count;
    while (!span_is_empty(slots)) {
        buffer_append(&text, consume_slot(&slots));
        buffer_push(&text, 0);
        string_count++;
        uint32_t slot_count = 1;
        for (; slots.start < slots.end && *slots.start == COLSPAN_MARK; slots.start += 2)
            slot_count++;
        if (slot_count > 1)
            add_run(runs, slot_count);
    }
    charge_output(get_row_cost(string_count - first_string, text.count - start));
}

static void write_runs(Words *runs) {
    text.count = 0;
    output.text.count = grid.start; // the marks are replaced, so they are not charged
    for (uint32_t row = 0; row < grid.rows.count; row++) {
        const Row *entry = &grid.rows.items[row];
        uint32_t padding = grid.width - entry->width;
        uint32_t written_padding = padding < MIN_RUN_LENGTH ? padding : 1;
        if (entry->flags & ROW_HAS_COLSPAN_MARK) {
            write_marked_row(get_row_slots(row), runs);
        } else {
            buffer_append(&text, get_row_slots(row));
            string_count += entry->width;
        }
        charge_output((uint64_t)written_padding * COST_OF_ITEM);
        for (uint32_t i = 0; i < written_padding; i++)
            buffer_push(&text, 0);
        string_count += written_padding;
        if (written_padding < padding)
            add_run(runs, padding);
    }
    buffer_append(&output.text, buffer_slice_from(&text, 0));
}

void write_shared_slots(Words *runs) {
    uint64_t slot_count = (uint64_t)grid.rows.count * grid.width, padding = slot_count;
    uint32_t flags = 0;
    for (uint32_t row = 0; row < grid.rows.count; row++) {
        padding -= grid.rows.items[row].width;
        flags |= grid.rows.items[row].flags;
    }
    if (flags & ROW_HAS_COLSPAN_MARK ||
        (padding > slot_count / 2 &&
         (grid.repeated_cost += padding * COST_OF_ITEM) > MAX_UNSHARED_COST)) {
        write_runs(runs);
        return;
    }
    if (padding)
        pad_grid();
    string_count += (uint32_t)slot_count;
}

// Returns an upper bound for the size of the characters of `slot` in the host.
static uint32_t get_string_size(Span slot) {
    const uint8_t *p = slot.start;
    SKIP_UNTIL(p, (block == 0) | (block >= 0xC4)); // the first character above U+00FF
    if (!*p)
        return get_span_length(slot);
    const uint8_t *wide = p;
    SKIP_UNTIL(wide, (block == 0) | (block >= 0xF0));
    uint32_t character_count = get_span_length(slot);
    for (; p + 8 <= slot.end; p += 8) { // subtracts the continuation bytes, 10xxxxxx
        uint64_t word = load_u64(p);
        character_count -= (uint32_t)__builtin_popcountll(word & ~(word << 1) & 0x8080808080808080);
    }
    return character_count * (*wide ? 4 : 2);
}

bool refund_long_strings(void) {
    uint32_t size = output.text.count - grid.start;
    // Measuring the strings is slow, and is unnecessary far from the limit.
    if (size < MIN_REFUNDED_SIZE ||
        (uint64_t)output.text.count * COST_OF_BYTE <
            output.remaining_budget / MAX_UNREFUNDED_DIVISOR ||
        size / MIN_AVERAGE_SLOT_SIZE < (uint64_t)grid.rows.count * grid.width)
        return false;
    uint64_t cost = size / 2; // for the module's own copy, which the memory budget also limits
    for (Span slots = buffer_slice_from(&output.text, grid.start); !span_is_empty(slots);)
        cost += get_string_size(consume_slot(&slots));
    output.remaining_budget += (uint64_t)size * COST_OF_BYTE - cost;
    // Growth by doubling would use up the memory budget with abandoned copies of the text.
    uint64_t extra_size = heap_get_available_size() / 8 * 7;
    if (output.text.count > MIN_PREALLOCATED_SIZE && output.text.capacity < extra_size / 2)
        RESERVE(output.text, min_u32((uint32_t)extra_size - output.text.count, 1 << 27));
    return true;
}
