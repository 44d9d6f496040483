// Rewrites the rows of the current grid as records: apply_structure of table/structure.h.
#include "table/row_content.h"
#include "table/slot_runs.h"
#include "table/source_columns.h"
#include "table/statement.h"

// A section is copied into each of its records, so only its last rows are kept.
enum { MAX_JOINED_SECTION_SIZE = 1000 };

// The rewritten batch.
static CALL_STATE struct {
    Buffer text;
    Words cells;
} records;

static void add_section_row(Structure *structure, uint32_t row) {
    if (!structure->is_after_section_row || structure->section.count > MAX_JOINED_SECTION_SIZE)
        structure->section.count = 0;
    else
        buffer_append(&structure->section, SPAN(" / "));
    append_full_width_text(&structure->section, row);
    structure->is_after_section_row = true;
}

static HOT void write_repeated_text(Span text) {
    uint32_t size = get_span_length(text);
    if (((uint64_t)records.text.count + size) * COST_OF_BYTE > output.remaining_budget)
        fail(FAILURE_OUTPUT);
    if (size)
        copy_blocks(buffer_reserve(&records.text, size), text.start, size);
    records.text.count += size;
}

// The fast path of write_record, if the record has each of the first `width` columns unchanged.
static void expand_colspan_marks(Span slots, uint32_t width) {
    Span text = {0};
    for (uint32_t column = 0; column < width; column++) {
        if (span_is_empty(slots) || !*slots.start) {
            slots.start += !span_is_empty(slots);
            text.end = text.start;
        } else if (*slots.start == COLSPAN_MARK) {
            slots.start += 2;
        } else {
            text = consume_slot(&slots);
        }
        if (!span_is_empty(text))
            write_repeated_text(text);
        buffer_push(&records.text, 0);
    }
}

// The fast path of write_record, for columns that are not merged and a row with all of its slots.
static void copy_column_runs(const Structure *structure, Span slots) {
    const RecordColumn *group = structure->columns.items, *end = group + structure->columns.count;
    for (uint32_t column = 0; group < end;) {
        uint32_t run_start = group->start;
        consume_slots(&slots, run_start - column);
        for (column = run_start; group < end && group->start == column; group++)
            column++;
        buffer_append(&records.text, consume_slots(&slots, column - run_start));
    }
}

// Writes one slot for each record column. A merged column has each text once, where it starts.
static void write_record(const Structure *structure, uint32_t row, RowKind kind) {
    Span slots = create_cell_cursor(row).slots, text = {0};
    bool is_merged = structure->is_statement;
    if (is_merged && kind == ROW_KIND_FULL_WIDTH) {
        append_full_width_text(&records.text, row);
        slots.start = slots.end;
    }
    if (structure->has_section_column) {
        write_repeated_text(
            (Span){structure->section.items, structure->section.items + structure->section.count});
        buffer_push(&records.text, 0);
        if (grid.tracks_cells)
            words_push(&records.cells, 0);
    }
    if (!is_merged && !grid.tracks_cells && structure->columns.count == structure->width) {
        expand_colspan_marks(slots, structure->width);
        return;
    }
    const Row *entry = &grid.rows.items[row];
    if (!is_merged && !grid.tracks_cells && !(entry->flags & ROW_HAS_COLSPAN_MARK) &&
        entry->width >= structure->width + skipped_column_count) {
        copy_column_runs(structure, slots);
        return;
    }
    for (uint32_t i = 0, column = 0; i < structure->columns.count; i++) {
        const RecordColumn *group = &structure->columns.items[i];
        uint32_t cell_column = group->start, longest_size = 0;
        for (; column < group->end; column++) {
            text = is_merged ? consume_slot(&slots) : consume_expanded_slot(&slots, text);
            if (column < group->start || span_is_empty(text) || is_colspan_mark(text) ||
                is_omitted_mark(structure, text))
                continue;
            write_repeated_text(text);
            if (get_span_length(text) > longest_size) {
                longest_size = get_span_length(text);
                cell_column = column;
            }
        }
        buffer_push(&records.text, 0);
        if (grid.tracks_cells)
            words_push(&records.cells, get_cell(row, cell_column + skipped_column_count));
    }
}

static HOT uint64_t get_byte_bit(uint8_t byte) {
    return (uint64_t)1 << byte % 64;
}

// A quick test for ROW_KIND_RECORD, if no column is skipped. A row cannot repeat the header unless
// its first byte is in `header_bytes`.
static HOT bool is_ordinary_row(const Structure *structure, uint32_t row, uint64_t header_bytes) {
    return (grid.rows.items[row].flags & (ROW_HAS_TD_TEXT | ROW_HAS_COLSPAN)) == ROW_HAS_TD_TEXT &&
           !structure->header_year && !(header_bytes & get_byte_bit(*get_row_slots(row).start));
}

static uint64_t get_header_bytes(const Structure *structure) {
    uint64_t header_bytes = 0;
    for (uint32_t i = 0; i < structure->header_row_count; i++) {
        Span slots = get_header_slots(structure, i);
        header_bytes |= span_is_empty(slots) ? 0 : get_byte_bit(*slots.start);
    }
    return header_bytes;
}

// Removes the rows before `first_row` without copying any text, if the others are already records.
static bool keep_rows_in_place(const Structure *structure, uint32_t first_row) {
    uint64_t header_bytes = get_header_bytes(structure);
    for (uint32_t row = first_row; row < grid.rows.count; row++) {
        const Row *entry = &grid.rows.items[row];
        if (entry->width != structure->width || entry->flags & ROW_HAS_COLSPAN_MARK ||
            (!is_ordinary_row(structure, row, header_bytes) &&
             classify_row(structure, row) != ROW_KIND_RECORD))
            return false;
    }
    remove_first_rows(first_row);
    return true;
}

static void rewrite_rows(Structure *structure, uint32_t first_row, bool keeps_columns) {
    static CALL_STATE VECTOR(Row) rows;
    records.text.count = records.cells.count = rows.count = 0;
    RESERVE(rows, grid.rows.count);
    RESERVE(records.text, output.text.count - grid.start);
    uint64_t header_bytes = skipped_column_count ? UINT64_MAX : get_header_bytes(structure);
    for (uint32_t row = first_row; row < grid.rows.count; row++) {
        RowKind kind = is_ordinary_row(structure, row, header_bytes) ? ROW_KIND_RECORD
                                                                     : classify_row(structure, row);
        if (kind == ROW_KIND_FULL_WIDTH && structure->moves_full_width_rows)
            add_section_row(structure, row);
        if (kind == ROW_KIND_OMITTED ||
            (kind == ROW_KIND_FULL_WIDTH && structure->moves_full_width_rows))
            continue;
        structure->is_after_section_row = false;
        Row entry = grid.rows.items[row];
        Span slots = get_row_slots(row);
        if (keeps_columns && !(entry.flags & ROW_HAS_COLSPAN_MARK) && !grid.tracks_cells &&
            kind == ROW_KIND_RECORD) {
            append_resized_slots(&records.text, slots, entry.width, structure->width);
        } else {
            uint32_t start = records.text.count;
            write_record(structure, row, kind);
            if (!(entry.flags & ROW_HAS_COLSPAN_MARK))
                output.remaining_budget += get_row_cost(entry.width, get_span_length(slots));
            charge_output(get_row_cost(structure->column_count, records.text.count - start));
        }
        entry.end = grid.start + records.text.count;
        entry.width = structure->column_count;
        entry.flags &= ~ROW_HAS_COLSPAN_MARK;
        entry.flags |= kind == ROW_KIND_FULL_WIDTH ? ROW_IS_FULL_WIDTH : 0;
        rows.items[rows.count++] = entry;
    }
    for (uint32_t row = 0; row < rows.count; row++) {
        grid.rows.items[row] = rows.items[row];
        if (grid.tracks_cells)
            grid.cell_ends.items[row] = (row + 1) * structure->column_count;
    }
    grid.rows.count = rows.count;
    Words cells = grid.cells;
    grid.cells = records.cells;
    records.cells = cells;
    output.text.count = grid.start;
    buffer_append(&output.text, buffer_slice_from(&records.text, 0));
}

void apply_structure(Structure *structure) {
    skipped_column_count = structure->first_column;
    uint32_t first_row = get_first_data_row(structure, structure->applied_row_count);
    structure->applied_row_count =
        min_u32(structure->applied_row_count, INT32_MAX) + grid.rows.count;
    bool keeps_columns = structure->columns.count == structure->width &&
                         !structure->has_section_column && !structure->first_column &&
                         !(structure->is_statement && structure->options.clean);
    if (!keeps_columns || !keep_rows_in_place(structure, first_row))
        rewrite_rows(structure, first_row, keeps_columns);
    grid.width = grid.started_width = structure->column_count;
    skipped_column_count = 0;
}
