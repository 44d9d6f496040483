#include "abi/columns.h"

#include "table/buffers.h"
#include "table/cell_links.h"
#include "table/pandas_rules.h"
#include "table/selection.h"
#include "table/shared_slots.h"
#include "table/url_column_names.h"

static CALL_STATE struct {
    Words words;    // of the current table
    Buffer strings; // of all tables
} schema;

static uint32_t count_footer_rows(void) {
    uint32_t count = 0;
    while (count < grid.rows.count &&
           grid.rows.items[grid.rows.count - 1 - count].flags & ROW_IN_FOOT)
        count++;
    return count;
}

static void write_string_list(Span strings) {
    while (!span_is_empty(strings))
        write_string(consume_slot(&strings));
}

// Returns the record names, which are valid until the next call. They are empty under pandas's
// rules, unless the schema or a URL column needs them.
static Span write_names(const ColumnTypes *types, const Structure *structure, bool has_urls) {
    static CALL_STATE Buffer names, labels;
    static CALL_STATE Words generated_columns;
    bool uses_labels = type_rules.uses_pandas_rules;
    names.count = labels.count = generated_columns.count = 0;
    if (!uses_labels || has_urls || type_rules.reports_schema)
        append_record_names(&names, structure);
    if (uses_labels)
        append_record_labels(&labels, structure, &generated_columns);
    if (has_urls)
        insert_url_column_names(types, &names, &labels,
                                uses_labels ? structure->header_row_count : 0, &generated_columns);
    output_word(generated_columns.count);
    for (uint32_t i = 0; i < generated_columns.count; i++)
        output_word(generated_columns.items[i]);
    if (table_request.flags & COLUMNS_AS_ARROW)
        replace_surrogates(uses_labels ? &labels : &names, 0);
    write_string_list(buffer_slice_from(uses_labels ? &labels : &names, 0));
    return buffer_slice_from(&names, 0);
}

static void write_link(NodeId cell) {
    Span link = find_cell_link(cell, false);
    charge_output((uint64_t)get_span_length(link) * COST_OF_BYTE);
    write_string(link);
    if (!cell)
        LAST(column_buffers.missing) = STRING_PADDING;
}

static void write_links(const Structure *structure) {
    for (uint32_t row = 0; row < structure->header_row_count; row++)
        for (uint32_t column = 0; column < structure->column_count; column++)
            write_link(get_header_cell(structure, row, column));
    for (uint32_t row = 0; row < grid.rows.count; row++)
        for (uint32_t column = 0; column < structure->column_count; column++)
            write_link(get_cell(row, column));
}

void append_column_unit(Buffer *buffer, const Column *column) {
    buffer_append(buffer, column->type == COLUMN_UTC_DATETIME ? SPAN("UTC") : column->symbol);
    if (!span_is_empty(column->symbol) && !span_is_empty(column->word) &&
        *column->word.start != '/')
        buffer_push(buffer, ' ');
    buffer_append(buffer, column->word);
}

static void add_column_schema(Span name, const Column *column) {
    Buffer *strings = &schema.strings;
    uint32_t start = strings->count;
    words_push(&schema.words, column->missing_count);
    words_push(&schema.words, column->failed_row_number);
    buffer_append(strings, name);
    buffer_push(strings, 0);
    append_column_unit(strings, column);
    buffer_push(strings, 0);
    buffer_append(strings, column->first_unconverted_text);
    buffer_push(strings, 0);
    charge_output(6 * COST_OF_OBJECT + (uint64_t)(strings->count - start) * COST_OF_BYTE);
}

static void write_schema(const Structure *structure) {
    for (uint32_t i = 0; i < schema.words.count; i++)
        output_word(schema.words.items[i]);
    schema.words.count = 0;
    output_word(structure->note_count);
    const Buffer *notes = &structure->notes;
    charge_output((uint64_t)structure->note_count * COST_OF_OBJECT +
                  (uint64_t)notes->count * COST_OF_BYTE);
    if (notes->count)
        buffer_append(&schema.strings, (Span){notes->items, notes->items + notes->count});
}

void write_record_batch(ColumnTypes *types, const Structure *structure, NodeId table,
                        OutputCosts costs) {
    uint32_t width = begin_columns(types), height = grid.rows.count;
    uint32_t name_part_count = type_rules.uses_pandas_rules ? structure->header_row_count : 1;
    charge_output((uint64_t)costs.table * max_u32(name_part_count, 1) +
                  (uint64_t)width * costs.column);
    charge_output((uint64_t)width * (height + name_part_count) * (COST_OF_ITEM + costs.slot));
    output_word(table);
    output_word(height);
    output_word(width);
    output_word(name_part_count);
    output_word(count_footer_rows());
    Span names = write_names(types, structure, width > structure->column_count);
    for (uint32_t i = 0; i < width; i++) {
        Column column = read_next_column();
        if (type_rules.uses_pandas_rules)
            apply_pandas_column_type(&column);
        if (type_rules.reports_schema)
            add_column_schema(consume_slot(&names), &column);
        if (table_request.flags & COLUMNS_AS_ARROW)
            write_arrow_column(&column);
        else
            write_plain_column(&column);
    }
    if (type_rules.reports_schema)
        write_schema(structure);
    if (table_request.flags & COLUMNS_WITH_LINKS)
        write_links(structure);
}

// The grid's text is discarded, but still counts against the output budget.
static void discard_grid_text(void) {
    uint64_t text_cost = (uint64_t)output.text.count * COST_OF_BYTE;
    output.text.count = 0;
    charge_output(text_cost);
}

// Returns false if a requested header row is out of range.
static bool read_table(NodeId table, OutputCosts costs) {
    static CALL_STATE Structure structure;
    static CALL_STATE ColumnTypes types;
    discard_grid_text();
    if (!type_rules.uses_pandas_rules)
        read_grid(table);
    else if (!read_pandas_grid(table))
        return true;
    if (refund_long_strings()) // the column buffers and the reply each hold a copy
        charge_output(2 * (uint64_t)(output.text.count - grid.start));
    if (table_request.flags & COLUMNS_WITH_LINKS) // each slot becomes a pair with a link
        charge_output((uint64_t)grid.rows.count * grid.started_width * 2 * COST_OF_OBJECT);
    StructureOptions options = table_request.structure_options;
    skip_grid_rows(&table_request.skipped_rows, &options);
    options.table = table;
    if (!structure_grid(&structure, &options))
        return false;
    begin_column_types(&types, &structure, table);
    begin_whole_table_types(&types, &structure);
    write_record_batch(&types, &structure, table, costs);
    return true;
}

static void write_missing_texts(void) {
    uint32_t count = name_set_get_size(&type_rules.missing_texts);
    for (uint32_t number = 1; number <= count; number++) {
        Span text = name_set_get(&type_rules.missing_texts, number);
        charge_output(COST_OF_OBJECT + (uint64_t)get_span_length(text) * COST_OF_BYTE);
        write_string(text);
    }
    output_word(count);
}

static void output_section(Buffer *section) {
    output_word(section->count);
    buffer_append(&output.text, buffer_slice_from(section, 0));
}

uint32_t finish_columns_reply(void) {
    uint32_t start = output.text.count;
    if (table_request.flags & COLUMNS_AS_ARROW)
        replace_surrogates(&schema.strings, 0);
    write_string_list(buffer_slice_from(&schema.strings, 0));
    write_missing_texts();
    output_section(&column_buffers.integers);
    output_section(&column_buffers.floats);
    output_section(&column_buffers.missing);
    buffer_append(&output.text, buffer_slice_from(&column_buffers.strings, 0));
    // Refund the copy: the slots were already charged when they were read.
    output.remaining_budget += (uint64_t)(output.text.count - start) * COST_OF_BYTE;
    return start;
}

void wh_columns(uint32_t argument_size, uint32_t node, uint32_t flags, uint32_t table_cost,
                uint32_t column_cost, uint32_t slot_cost) {
    Span argument;
    if (!begin_table_call(argument_size, node, flags, &argument))
        return;
    decode_table_request(flags, &argument);
    grid.marks_colspans = true;
    grid.tracks_cells = flags & COLUMNS_WITH_LINKS || needs_cell_tracking();
    Words tables = consume_word_list(&argument);
    if (!tables.count)
        tables = list_tables(node);
    OutputCosts costs = {table_cost, column_cost, slot_cost};
    for (uint32_t i = 0; i < tables.count; i++) {
        if (!read_table(validate_table(tables.items[i]), costs)) {
            reply_no_such_row();
            return;
        }
    }
    output.text.count = 0;
    end_table_call(finish_columns_reply());
}
