#include "abi/table_info.h"

#include "dom/element.h"
#include "table/heading.h"
#include "table/sample.h"
#include "table/traits.h"
#include "text/cell_text.h"

enum {
    MAX_PREVIEW_RECORDS = 3,
    MAX_PREVIEW_VALUE_LENGTH = 80, // in characters
    MAX_SAMPLE_SLOTS = 1 << 20,
    // Every enclosing table repeats the text of a nested one. Nested tables are sampled only until
    // their texts total this multiple of the page's size.
    MAX_SAMPLE_EXPANSION = 8,
};

static CALL_STATE uint64_t nested_text_size;

static void append_preview_value(Buffer *strings, Span value) {
    const uint8_t *end = value.start;
    for (uint32_t length = 0; end < value.end; end++)
        if ((*end & 0xC0) != 0x80 && length++ == MAX_PREVIEW_VALUE_LENGTH)
            break;
    buffer_append(strings, (Span){value.start, end});
    buffer_append(strings, end < value.end ? SPAN("…") : SPAN(""));
    buffer_push(strings, 0);
}

// Requires the measured grid of `table`.
static void output_names_and_preview(NodeId table, bool is_nested) {
    uint64_t page_size = (uint64_t)document.source_length + document.pool.count;
    if ((uint64_t)min_u32(grid.rows.count, STRUCTURE_SAMPLE_ROWS) * grid.width > MAX_SAMPLE_SLOTS ||
        (is_nested && nested_text_size > page_size * MAX_SAMPLE_EXPANSION)) {
        output_word(0);
        output_word(0);
        return;
    }
    static CALL_STATE Buffer strings;
    strings.count = 0;
    Sample sample = begin_sample(table, STRUCTURE_SAMPLE_ROWS);
    buffer_append(&strings, structure_sample(table));
    nested_text_size += is_nested ? output.text.count - sample.text_size : 0;
    uint32_t record_count = grid.width ? min_u32(grid.rows.count, MAX_PREVIEW_RECORDS) : 0;
    for (uint32_t row = 0; row < record_count; row++)
        for (Span slots = get_row_slots(row); !span_is_empty(slots);)
            append_preview_value(&strings, consume_slot(&slots));
    end_sample(&sample);
    output_word(grid.width);
    output_word(record_count);
    for (Span remaining = buffer_slice_from(&strings, 0); !span_is_empty(remaining);)
        output_string(consume_string(&remaining));
}

static void output_attribute(NodeId table, Span name) {
    Span value;
    output_string(get_attribute(table, name, &value) ? value : SPAN(""));
}

static void describe_table(NodeId table, bool is_nested) {
    read_grid(table);
    output.text.count = grid.start;
    output_word(table);
    output_word(grid.rows.count);
    output_word(grid.width);
    output_attribute(table, SPAN("id"));
    output_attribute(table, SPAN("class"));
    // The host creates a string for each class, of which there is at most one per two bytes.
    charge_output((uint64_t)(output.text.count - grid.start) / 2 * COST_OF_OBJECT);
    write_caption_text(table);
    end_output_string();
    Span heading;
    output_word((get_changed_heading(&heading) ? INFO_HAS_NEW_HEADING : 0) |
                (is_data_table(table) ? 0 : INFO_IS_LAYOUT) |
                (is_hidden_table(table) ? INFO_IS_HIDDEN : 0));
    output_string(heading);
    output_names_and_preview(table, is_nested);
}

void wh_describe_tables(uint32_t argument_size, uint32_t node, uint32_t flags) {
    Span argument;
    if (!begin_table_call(argument_size, node, flags, &argument))
        return;
    grid.is_measure_only = true;
    NodeId after_outer_table = 0;
    bool is_in_table = false;
    for (NodeId id = node; id; id = get_next_in_order(id, node)) {
        is_in_table &= id != after_outer_table;
        bool is_table = is_html_element(id, TAG_TABLE);
        if (is_table && !output.words.count)
            find_preceding_heading(node);
        update_heading(id);
        if (!is_table)
            continue;
        describe_table(id, is_in_table);
        after_outer_table = is_in_table ? after_outer_table : get_next_after_subtree(id, node);
        is_in_table = true;
    }
    end_table_call(0);
}
