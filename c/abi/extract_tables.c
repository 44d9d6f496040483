#include "abi/extract_tables.h"

#include "abi/columns.h"
#include "abi/json.h"
#include "abi/pages.h"
#include "table/selection.h"
#include "table/traits.h"
#include "table/url_column_names.h"

static CALL_STATE Buffer json;

// The JSON values of the current table, column by column. Each ends with a NUL.
static CALL_STATE struct {
    Buffer text;
    Words offsets; // of the next value of each column
} values;

static uint32_t convert_flags(uint32_t flags) {
    return COLUMNS_WITH_SCHEMA |
           (flags & (EXTRACT_TYPED | EXTRACT_CLEAN) ? COLUMNS_TYPED | COLUMNS_EMPTY_IS_MISSING
                                                    : 0) |
           (flags & EXTRACT_CLEAN ? TABLE_CLEAN : 0) |
           (flags & EXTRACT_ACCOUNTING ? COLUMNS_ACCOUNTING : 0) |
           (flags & EXTRACT_RAW ? TABLE_RAW : 0) |
           (flags & EXTRACT_LINK_COLUMNS ? COLUMNS_LINKS_ALL : 0);
}

// Applies a table request with HEADER_AUTO, empty lists, automatic separators and no URL.
static void apply_default_request(uint32_t flags) {
    static const struct {
        uint32_t words[7];
        char strings[11];
    } request = {{HEADER_AUTO}, "auto\0auto\0"};
    const uint8_t *start = (const uint8_t *)&request;
    Buffer copy = {0}; // the decoder reads past the end, which only the heap allows
    buffer_append(&copy, (Span){start, start + sizeof request.words + sizeof request.strings});
    Span argument = buffer_slice_from(&copy, 0);
    apply_table_flags(ROOT_NODE, flags, &argument);
    decode_table_request(flags, &argument);
    grid.marks_colspans = true;
    grid.tracks_cells = needs_cell_tracking();
}

static void write_literal(Span text) {
    buffer_append(&json, text);
}

static void write_separator(uint32_t item_index) {
    if (item_index)
        buffer_push(&json, ',');
}

static void write_label(NodeId table) {
    uint32_t label_start = output_table_label(table);
    Span label = buffer_slice_from(&output.text, label_start);
    write_literal(SPAN("\"id\":"));
    append_json_string_or_null(&json, consume_slot(&label));
    write_literal(SPAN(",\"caption\":"));
    append_json_string_or_null(&json, consume_slot(&label));
    write_literal(is_data_table(table) ? SPAN(",\"is_layout\":false")
                                       : SPAN(",\"is_layout\":true"));
    write_literal(is_hidden_table(table) ? SPAN(",\"is_hidden\":true")
                                         : SPAN(",\"is_hidden\":false"));
}

static Span get_type_name(ColumnType type) {
    return type == COLUMN_TEXT      ? SPAN("str")
           : type == COLUMN_INTEGER ? SPAN("int")
           : type == COLUMN_FLOAT   ? SPAN("float")
           : type == COLUMN_DATE    ? SPAN("date")
                                    : SPAN("datetime");
}

static void write_column(Span name, const Column *column) {
    static CALL_STATE Buffer unit;
    unit.count = 0;
    append_column_unit(&unit, column);
    write_literal(SPAN("{\"name\":"));
    append_json_string(&json, name);
    write_literal(SPAN(",\"type\":"));
    append_json_string(&json, get_type_name(column->type));
    write_literal(SPAN(",\"unit\":"));
    append_json_string_or_null(&json, buffer_slice_from(&unit, 0));
    buffer_push(&json, '}');
    words_push(&values.offsets, values.text.count);
    for (uint32_t row = 0; row < column->height; row++) {
        append_json_value(&values.text, column, row);
        buffer_push(&values.text, 0);
    }
}

// Also fills `values`.
static void write_columns(ColumnTypes *types, const Structure *structure) {
    static CALL_STATE Buffer names, labels;
    static CALL_STATE Words generated_columns;
    uint32_t width = begin_columns(types);
    charge_output((uint64_t)width * (grid.rows.count + 1) * COST_OF_ITEM);
    names.count = values.text.count = values.offsets.count = 0;
    append_record_names(&names, structure);
    if (width > structure->column_count)
        insert_url_column_names(types, &names, &labels, 0, &generated_columns);
    Span remaining_names = buffer_slice_from(&names, 0);
    for (uint32_t i = 0; i < width; i++) {
        Column column = read_next_column();
        write_separator(i);
        write_column(consume_slot(&remaining_names), &column);
    }
}

// A table without columns has no records.
static void write_rows(void) {
    for (uint32_t row = 0; row < grid.rows.count && values.offsets.count; row++) {
        write_separator(row);
        buffer_push(&json, '[');
        for (uint32_t i = 0; i < values.offsets.count; i++) {
            Span remaining_values = buffer_slice_from(&values.text, values.offsets.items[i]);
            Span value = consume_slot(&remaining_values);
            write_separator(i);
            buffer_append(&json, value);
            values.offsets.items[i] += get_span_length(value) + 1;
        }
        buffer_push(&json, ']');
    }
}

static void write_notes(Structure *structure) {
    Span notes = buffer_slice_from(&structure->notes, 0);
    for (uint32_t i = 0; i < structure->note_count; i++) {
        write_separator(i);
        append_json_string(&json, consume_slot(&notes));
    }
}

static void write_table(NodeId table) {
    static CALL_STATE Structure structure;
    static CALL_STATE ColumnTypes types;
    uint32_t start = json.count;
    buffer_push(&json, '{');
    write_label(table);
    output.text.count = 0;
    read_grid(table);
    StructureOptions options = table_request.structure_options;
    options.table = table;
    structure_grid(&structure, &options); // it fails only for HEADER_ROWS
    begin_column_types(&types, &structure, table);
    begin_whole_table_types(&types, &structure);
    write_literal(SPAN(",\"columns\":["));
    write_columns(&types, &structure);
    write_literal(SPAN("],\"rows\":["));
    write_rows();
    write_literal(SPAN("],\"notes\":["));
    write_notes(&structure);
    write_literal(SPAN("]}"));
    // The JSON replaces the grid's text in the output budget, unless that text is larger.
    uint32_t size = max_u32(json.count - start, output.text.count);
    output.text.count = 0;
    charge_output((uint64_t)(size + 2) * COST_OF_BYTE);
}

void wh_extract_tables(uint32_t size, uint32_t argument_size, uint32_t memory_kib,
                       uint32_t output_kib, uint32_t flags) {
    require(!(flags & ~(uint32_t)EXTRACT_ALL_FLAGS));
    wh_parse(size, argument_size, memory_kib, output_kib,
             flags & EXTRACT_UNWRAP_COMMENTS ? PAGE_UNWRAPS_COMMENTS : 0);
    if (reply.status != STATUS_OK)
        return;
    begin_call(0);
    apply_default_request(convert_flags(flags));
    Words tables = list_tables(ROOT_NODE);
    buffer_push(&json, '[');
    for (uint32_t i = 0; i < tables.count; i++) {
        write_separator(i);
        write_table(tables.items[i]);
    }
    buffer_push(&json, ']');
    end_call_with_bytes(buffer_slice_from(&json, 0), STATUS_OK);
}
