#include "table/structure.h"

#include "table/header_source.h"
#include "table/row_content.h"
#include "table/slot_runs.h"
#include "table/source_columns.h"
#include "table/statement.h"

enum { MIN_DETAIL_ROW_COUNT = 3 };

uint32_t get_sample_row_count(const StructureOptions *options) {
    uint32_t max_row = 0;
    if (options->rule == HEADER_ROWS)
        for (Span rows = options->header_rows; get_span_length(rows) >= 4; rows.start += 4)
            max_row = max_u32(max_row, (uint32_t)load_u64(rows.start));
    return min_u32(max_row, UINT32_MAX - STRUCTURE_SAMPLE_ROWS) + STRUCTURE_SAMPLE_ROWS;
}

// Empties `structure`, but keeps the memory of its vectors.
static void reset_structure(Structure *structure, const StructureOptions *options) {
    structure->options = *options;
    structure->header_row_count = structure->note_count = structure->column_count = 0;
    structure->first_data_row = structure->first_column = structure->updated_row_count = 0;
    structure->notes.count = structure->header_text.count = structure->header_ends.count = 0;
    structure->header_cells.count = structure->header_cell_ends.count = 0;
    structure->column_flags.count = structure->columns.count = 0;
    structure->has_section_column = false;
    rewind_structure(structure);
}

// Whether each record is followed by one full-width row. Such a row describes the record above it,
// so it is not the section of the record below.
static bool has_detail_rows(const Structure *structure, uint32_t end_row) {
    uint32_t row_count = 0;
    for (uint32_t row = structure->first_data_row; row < end_row; row++) {
        RowKind kind = classify_row(structure, row);
        if (kind != ROW_KIND_OMITTED && (kind == ROW_KIND_FULL_WIDTH) != row_count++ % 2)
            return false;
    }
    return row_count >= 2 * MIN_DETAIL_ROW_COUNT;
}

bool plan_structure(Structure *structure, const StructureOptions *options) {
    if (!grid.marks_colspans)
        fail(FAILURE_BAD_REQUEST);
    reset_structure(structure, options);
    uint32_t end_row = min_u32(grid.rows.count, get_sample_row_count(options));
    skipped_column_count = 0;
    buffer_reserve(&output.text, 0);
    if (!read_header(structure, end_row))
        return false;
    structure->is_statement =
        options->accounting ||
        (options->clean && has_statement_evidence(structure->first_data_row, end_row) &&
         !has_parenthesized_statistics(structure->first_data_row, end_row));
    structure->header_year = structure->is_statement ? find_header_year(structure) : 0;
    structure->moves_full_width_rows = options->clean && !has_detail_rows(structure, end_row);
    structure->tracks_text = options->clean || structure->first_column;
    words_extend_to(&structure->column_flags, structure->width);
    if (structure->tracks_text)
        compare_source_headers(structure);
    if (structure->is_statement)
        find_column_groups(structure, end_row);
    return true;
}

static void accumulate_row(Structure *structure, uint32_t row) {
    RowKind kind = classify_row(structure, row);
    if (kind == ROW_KIND_FULL_WIDTH && structure->moves_full_width_rows) {
        append_full_width_text(&structure->notes, row);
        buffer_push(&structure->notes, 0);
        structure->note_count++;
        return;
    }
    if (kind == ROW_KIND_OMITTED)
        return;
    structure->has_section_column |= structure->note_count > 0;
    structure->notes.count = structure->note_count = 0;
    if (kind == ROW_KIND_FULL_WIDTH) {
        structure->column_flags.items[0] |= SOURCE_HAS_TEXT;
        return;
    }
    if (structure->is_statement)
        mark_group_conflicts(structure, row);
    FOR_EACH_TEXT_CELL(cell, row) {
        if (cell.column < structure->width && !is_omitted_mark(structure, cell.text))
            structure->column_flags.items[cell.column] |= SOURCE_HAS_TEXT;
    }
}

static void find_empty_columns(const Structure *structure, Words *columns) {
    columns->count = 0;
    for (uint32_t column = 0; column < structure->width; column++)
        if (!(structure->column_flags.items[column] & SOURCE_HAS_TEXT))
            words_push(columns, column);
}

// `columns` are in ascending order.
static HOT bool has_text_in_columns(uint32_t row, const Words *columns) {
    Span slots = get_row_slots(row);
    for (uint32_t i = 0, position = 0; i < columns->count; i++) {
        uint32_t column = columns->items[i] + skipped_column_count;
        if (column >= grid.rows.items[row].width)
            break;
        consume_slots(&slots, column - position);
        if (*slots.start)
            return true;
        position = column;
    }
    return false;
}

bool update_structure(Structure *structure) {
    skipped_column_count = structure->first_column;
    uint32_t width = grid.started_width - min_u32(grid.started_width, skipped_column_count);
    bool had_section_column = structure->has_section_column;
    bool has_changed = structure->width < 2 && width > 1; // blank rows are no longer records
    structure->width = max_u32(structure->width, width);
    words_extend_to(&structure->column_flags, structure->width);
    if (structure->tracks_text || structure->is_statement) {
        // Once is_settled, a row without a colspan matters only if it has text in empty_columns.
        static CALL_STATE Words empty_columns;
        bool is_settled = false;
        uint32_t first_row = get_first_data_row(structure, structure->updated_row_count);
        for (uint32_t row = first_row, next_test = row + 4; row < grid.rows.count; row++) {
            if (!is_settled || structure->note_count ||
                grid.rows.items[row].flags & ROW_HAS_COLSPAN ||
                has_text_in_columns(row, &empty_columns))
                accumulate_row(structure, row);
            if (row == next_test) {
                is_settled = !structure->is_statement;
                find_empty_columns(structure, &empty_columns);
                next_test += row - first_row;
            }
        }
    }
    has_changed |= select_record_columns(structure);
    has_changed |= had_section_column != structure->has_section_column;
    has_changed &= structure->updated_row_count > 0;
    structure->updated_row_count =
        min_u32(structure->updated_row_count, INT32_MAX) + grid.rows.count;
    return has_changed;
}

void rewind_structure(Structure *structure) {
    structure->applied_row_count = structure->section.count = 0;
    structure->is_after_section_row = false;
}

bool structure_grid(Structure *structure, const StructureOptions *options) {
    if (!plan_structure(structure, options))
        return false;
    update_structure(structure);
    apply_structure(structure);
    return true;
}

NodeId get_header_cell(const Structure *structure, uint32_t header_row, uint32_t column) {
    if (column < structure->has_section_column)
        return 0;
    const uint32_t *ends = structure->header_cell_ends.items;
    uint32_t index = (header_row ? ends[header_row - 1] : 0) +
                     structure->columns.items[column - structure->has_section_column].name_column;
    return index < ends[header_row] ? structure->header_cells.items[index] : 0;
}
