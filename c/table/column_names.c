// Builds a unique name for each column from the header rows.
#include "base/ascii.h"
#include "table/small_name_set.h"
#include "table/source_columns.h"
#include "value/markers.h"

static CALL_STATE SmallNameSet seen_parts, used_names;
static CALL_STATE Buffer name;
static CALL_STATE Words name_numbers, last_suffixes;

typedef struct {
    Span remaining_slots;
    Span part; // the text in the current column
} HeaderRow;

static CALL_STATE VECTOR(HeaderRow) rows;

// Like buffer_append, for a `text` that has HEAP_PADDING. Also reserves one byte after it.
static HOT void append_heap_text(Buffer *buffer, Span text) {
    copy_blocks(buffer_reserve(buffer, get_span_length(text)), text.start, get_span_length(text));
    buffer->count += get_span_length(text);
}

// Sets `name` from the current part of each row.
static void join_distinct_parts(bool is_clean) {
    small_name_set_clear(&seen_parts);
    for (uint32_t i = 0; i < rows.count; i++) {
        Span part = is_clean ? trim_name_marks(rows.items[i].part) : rows.items[i].part;
        if (span_is_empty(part) || (rows.count > 1 && !small_name_set_add_new(&seen_parts, part)))
            continue;
        if (name.count)
            buffer_append(&name, SPAN(" / "));
        append_heap_text(&name, part);
    }
}

// Sets `name` to the current part of every row, separated by NUL.
static void concatenate_all_parts(bool is_clean) {
    for (uint32_t i = 0; i < rows.count; i++) {
        if (i)
            buffer_push(&name, 0);
        buffer_append(&name, is_clean ? trim_name_marks(rows.items[i].part) : rows.items[i].part);
    }
}

static void replace_newlines(void) {
    Span text = buffer_slice_from(&name, 0);
    while ((text.start = find_byte(text.start, text.end, '\n')) < text.end)
        *(uint8_t *)text.start = ' ';
}

// Sets `name` to the first of name, name.1, name.2, ... that is unused, and reserves it.
static void make_name_unique(void) {
    uint32_t used_count = small_name_set_get_size(&used_names), stem_length = name.count;
    uint32_t number = small_name_set_add(&used_names, buffer_slice_from(&name, 0));
    if (number > used_count)
        return;
    words_extend_to(&last_suffixes, number);
    do {
        name.count = stem_length;
        buffer_push(&name, '.');
        buffer_append_number(&name, ++last_suffixes.items[number]);
    } while (!small_name_set_add_new(&used_names, buffer_slice_from(&name, 0)));
}

// Advances each row by `count` columns. Returns true if the part of any row has changed.
static bool advance_rows(uint32_t count) {
    bool has_changed = false;
    for (HeaderRow *row = rows.items; row < rows.items + rows.count; row++) {
        Span previous = row->part;
        for (uint32_t i = 0; i < count; i++)
            row->part = consume_expanded_slot(&row->remaining_slots, row->part);
        has_changed |= row->part.start != previous.start &&
                       !(span_is_empty(row->part) && span_is_empty(previous));
        charge_output(COST_OF_ITEM + (uint64_t)get_span_length(row->part) * COST_OF_BYTE);
    }
    return has_changed;
}

// Returns the name in the current column, which is valid until `name` changes.
static Span build_name(bool is_clean, bool is_multi_part) {
    if (rows.count == 1 && !is_clean && !is_multi_part) // the usual case needs no copy
        return rows.items[0].part;
    name.count = 0;
    if (is_multi_part)
        concatenate_all_parts(is_clean);
    else
        join_distinct_parts(is_clean);
    if (is_multi_part || is_clean)
        replace_newlines();
    return buffer_slice_from(&name, 0);
}

// Reserves the page's own names, so that no generated name displaces one.
static void reserve_page_names(const Structure *structure, bool is_multi_part) {
    rows.count = name_numbers.count = last_suffixes.count = 0;
    for (uint32_t i = 0; i < structure->header_row_count; i++)
        *PUSH(rows) = (HeaderRow){get_header_slots(structure, i), {0}};
    small_name_set_clear(&used_names);
    for (uint32_t i = 0, column = 0; i < structure->columns.count; i++) {
        uint32_t end_column = structure->columns.items[i].name_column + 1;
        uint32_t number = advance_rows(end_column - column) || !i
                              ? small_name_set_add(&used_names, build_name(structure->options.clean,
                                                                           is_multi_part))
                              : LAST(name_numbers);
        column = end_column;
        charge_output(COST_OF_OBJECT);
        words_push(&name_numbers, number);
    }
}

static HOT void append_terminated_name(Buffer *names, Span text) {
    append_heap_text(names, text);
    names->items[names->count++] = 0;
}

// Appends multi-part labels unless `generated_columns` is NULL.
static void append_names(Buffer *names, const Structure *structure, Words *generated_columns) {
    reserve_page_names(structure, generated_columns != NULL);
    uint32_t blank_size = generated_columns ? rows.count - 1 : 0;
    if (structure->has_section_column) {
        for (name.count = 0; name.count < blank_size;)
            buffer_push(&name, 0);
        buffer_append(&name, SPAN("section"));
        make_name_unique();
        append_terminated_name(names, buffer_slice_from(&name, 0));
    }
    for (uint32_t column = 0, max_used_number = 0; column < structure->columns.count; column++) {
        uint32_t number = name_numbers.items[column];
        Span text = small_name_set_get(&used_names, number);
        if (number <= max_used_number || get_span_length(text) == blank_size) {
            name.count = 0;
            append_heap_text(&name, text);
            if (!name.count || !LAST(name)) {
                buffer_append(&name, SPAN("column_"));
                buffer_append_number(&name, column);
                if (generated_columns)
                    words_push(generated_columns, column + structure->has_section_column);
            }
            make_name_unique();
            text = buffer_slice_from(&name, 0);
        }
        max_used_number = max_u32(max_used_number, number);
        append_terminated_name(names, text);
    }
}

void append_record_names(Buffer *names, const Structure *structure) {
    append_names(names, structure, NULL);
}

void append_record_labels(Buffer *labels, const Structure *structure, Words *generated_columns) {
    if (structure->header_row_count)
        append_names(labels, structure, generated_columns);
}

void append_header_texts(Buffer *texts, const Structure *structure) {
    reserve_page_names(structure, false);
    for (uint32_t column = 0; column < structure->columns.count; column++)
        append_terminated_name(texts, small_name_set_get(&used_names, name_numbers.items[column]));
}
