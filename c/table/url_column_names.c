#include "table/url_column_names.h"

static CALL_STATE NameSet used_names;
static CALL_STATE Buffer url_name, new_names, new_labels;

// Returns the text to append to `name`, including a NUL.
static Span reserve_url_suffix(Span name) {
    for (uint32_t number = 0;; number++) {
        url_name.count = 0;
        buffer_append(&url_name, name);
        buffer_append(&url_name, SPAN(" / url"));
        if (number) {
            buffer_push(&url_name, '.');
            buffer_append_number(&url_name, number);
        }
        if (name_set_add_new(&used_names, buffer_slice_from(&url_name, 0)))
            break;
    }
    buffer_push(&url_name, 0);
    return buffer_slice_from(&url_name, get_span_length(name));
}

// Moves `part_count` parts from `*source` to `destination`, followed by a copy with any `suffix`.
static void copy_name(Buffer *destination, Span *source, uint32_t part_count, Span suffix) {
    const uint8_t *start = source->start;
    for (uint32_t i = 0; i < part_count; i++)
        consume_slot(source);
    buffer_append(destination, (Span){start, source->start});
    if (part_count && suffix.start) {
        charge_output((uint64_t)(source->start - start) * COST_OF_BYTE);
        buffer_append(destination, (Span){start, source->start - 1});
        buffer_append(destination, suffix);
    }
}

static void replace_buffer(Buffer *buffer, Buffer *content) {
    buffer->count = 0;
    buffer_append(buffer, buffer_slice_from(content, 0));
    content->count = 0;
}

void insert_url_column_names(const ColumnTypes *types, Buffer *names, Buffer *labels,
                             uint32_t part_count, Words *generated_columns) {
    Span old_names = buffer_slice_from(names, 0), old_labels = buffer_slice_from(labels, 0);
    name_set_clear(&used_names);
    for (Span remaining_names = old_names; !span_is_empty(remaining_names);)
        name_set_add(&used_names, consume_slot(&remaining_names));
    for (uint32_t i = 0, url_count = 0, next_generated = 0; i < types->columns.count; i++) {
        if (next_generated < generated_columns->count &&
            generated_columns->items[next_generated] == i)
            generated_columns->items[next_generated++] += url_count;
        Span remaining_names = old_names, suffix = {0};
        if (types->columns.items[i].has_url_column) {
            suffix = reserve_url_suffix(consume_slot(&remaining_names));
            url_count++;
        }
        copy_name(&new_names, &old_names, 1, suffix);
        copy_name(&new_labels, &old_labels, part_count, suffix);
    }
    replace_buffer(names, &new_names);
    replace_buffer(labels, &new_labels);
}
