#include "table/source_columns.h"

#include "table/statement.h"
#include "value/markers.h"

// A repeat of a later header row is not recognized, which keeps the cost of each row constant.
enum { MAX_COMPARED_HEADER_ROWS = 8 };

static Span trim_empty_slots(Span slots) {
    while (slots.end > slots.start && !slots.end[-1])
        slots.end--;
    return slots;
}

// A repeated header often lacks the sort arrows and footnote signs of the first.
static COLD bool has_same_names(Span slots, Span header_slots) {
    while (!span_is_empty(slots) || !span_is_empty(header_slots))
        if (!span_equals(trim_name_marks(consume_slot(&slots)),
                         trim_name_marks(consume_slot(&header_slots))))
            return false;
    return true;
}

static bool repeats_header(const Structure *structure, uint32_t row) {
    Span slots = trim_empty_slots(create_cell_cursor(row).slots);
    for (uint32_t i = 0; i < min_u32(structure->header_row_count, MAX_COMPARED_HEADER_ROWS); i++) {
        if (!(grid.rows.items[row].flags & ROW_HAS_TD_TEXT) && !span_is_empty(slots) &&
            has_same_names(create_cell_cursor(row).slots, get_header_slots(structure, i)))
            return true;
        if (span_is_empty(slots) ||
            !span_equals(slots, trim_empty_slots(get_header_slots(structure, i))))
            continue;
        // One td cell, or cells of numbers, can equal the header by chance.
        RowContent content = describe_row(row);
        return content.text_count > 1 && !content.number_count;
    }
    return false;
}

RowKind classify_row(const Structure *structure, uint32_t row) {
    if (skipped_column_count ? !get_text_extent(row) : is_blank_row(row))
        // A blank row is an empty value in a table of one column, and a spacer in a wider table.
        return structure->width > 1 && !grid.raw && !structure->options.keeps_blank_rows
                   ? ROW_KIND_OMITTED
                   : ROW_KIND_RECORD;
    if (!grid.raw && repeats_header(structure, row))
        return ROW_KIND_OMITTED;
    if (structure->header_year && is_period_row(structure, row))
        return ROW_KIND_FULL_WIDTH;
    // The colspan of a row's only cell is often out of date, so it need only cover most columns.
    uint32_t width = structure->full_width;
    if (grid.rows.items[row].flags & ROW_HAS_ONE_CELL)
        width = width / 2 + 1;
    return is_full_width_row(row, width) ? ROW_KIND_FULL_WIDTH : ROW_KIND_RECORD;
}

// Only the header of a further period in a statement has several texts.
void append_full_width_text(Buffer *text, uint32_t row) {
    Span previous = {0};
    FOR_EACH_TEXT_CELL(cell, row) {
        if (span_equals(cell.text, previous))
            continue;
        if (previous.start)
            buffer_append(text, SPAN(" / "));
        buffer_append(text, previous = cell.text);
    }
}

void compare_source_headers(Structure *structure) {
    uint32_t *flags = structure->column_flags.items;
    for (uint32_t column = 1; column < structure->width; column++)
        flags[column] |= SOURCE_REPEATS_NAME;
    for (uint32_t i = 0; i < structure->header_row_count; i++) {
        Span slots = get_header_slots(structure, i), slot = {0};
        for (uint32_t column = 0; column < structure->width; column++) {
            bool was_empty = span_is_empty(slot);
            slot = consume_slot(&slots);
            if (is_colspan_mark(slot) || (was_empty && span_is_empty(slot)))
                continue;
            flags[column] &= ~SOURCE_REPEATS_NAME;
            flags[column] |= span_is_empty(slot) ? 0 : SOURCE_ADDS_NAME;
            if (span_is_empty(slots) && span_is_empty(slot))
                break;
        }
    }
}

// Returns the columns from `start` that are merged into one, and the union of their flags.
static RecordColumn get_column_group(const Structure *structure, uint32_t start,
                                     uint32_t *group_flags) {
    const uint32_t *flags = structure->column_flags.items;
    RecordColumn group = {start, start + 1, start};
    for (*group_flags = flags[start];
         group.end < structure->width &&
         (flags[group.end] & (SOURCE_JOINS_PREVIOUS | SOURCE_CONFLICTS)) == SOURCE_JOINS_PREVIOUS;
         group.end++) {
        *group_flags |= flags[group.end];
        if (flags[group.end] & SOURCE_NAMES_GROUP)
            group.name_column = group.end;
    }
    return group;
}

// Whether one of the columns from `column` that repeat the previous name has text.
static bool has_text_under_same_name(const Structure *structure, uint32_t column) {
    const uint32_t *flags = structure->column_flags.items;
    for (; column < structure->width && flags[column] & SOURCE_REPEATS_NAME; column++)
        if (flags[column] & SOURCE_HAS_TEXT)
            return true;
    return false;
}

bool select_record_columns(Structure *structure) {
    uint32_t previous_count = structure->columns.count, flags;
    bool has_changed = false;
    structure->columns.count = 0;
    for (uint32_t start = 0; start < structure->width;) {
        RecordColumn group = get_column_group(structure, start, &flags);
        start = group.end;
        if (!(flags & SOURCE_HAS_TEXT) && (structure->options.clean || flags & SOURCE_IS_DIVIDER) &&
            (!(flags & SOURCE_ADDS_NAME) || has_text_under_same_name(structure, group.end)))
            continue;
        RecordColumn *column = PUSH(structure->columns);
        has_changed |= structure->columns.count <= previous_count &&
                       (column->start != group.start || column->end != group.end);
        *column = group;
    }
    structure->column_count = structure->has_section_column + structure->columns.count;
    return has_changed || structure->columns.count < previous_count;
}
