#include "markdown/pipe_table.h"

#include "base/name_set.h"
#include "markdown/blocks.h"
#include "markdown/characters.h"
#include "markdown/flow.h"
#include "table/structure.h"
#include "text/cell_text.h"

static CALL_STATE Structure structure;

static void write_delimiter_row(uint32_t column_count) {
    buffer_push(&markdown, '|');
    while (column_count--)
        buffer_append(&markdown, SPAN(" --- |"));
}

static HOT void begin_cell(uint32_t column) {
    if (!column)
        buffer_push(&markdown, '|');
    buffer_push(&markdown, ' ');
}

static HOT void end_cell(void) {
    buffer_push(&markdown, ' ');
    buffer_push(&markdown, '|');
}

void write_pipe_rows(Span slots, uint32_t column_count, bool has_header) {
    for (; !span_is_empty(slots); has_header = false) {
        for (uint32_t column = 0; column < column_count; column++) {
            begin_cell(column);
            write_escaped_text(consume_string(&slots), &cell_context, false);
            end_cell();
        }
        buffer_push(&markdown, '\n');
        if (has_header) {
            write_delimiter_row(column_count);
            buffer_push(&markdown, '\n');
        }
        charge_markdown();
    }
}

static void write_paragraph(Span text) {
    text = trim_whitespace(text);
    if (span_is_empty(text))
        return;
    InlineContext context = begin_block();
    write_escaped_text(text, &context, true);
}

// Writes a caption or a title cell as blocks. Returns false if it has no text or image.
static bool write_title(NodeId title, uint32_t context) {
    static CALL_STATE Flow flow;
    uint32_t start = markdown.count;
    flow.is_in_table = true;
    begin_flow(&flow, title, context);
    advance_flow(&flow);
    return markdown.count > start;
}

static void write_captions(NodeId table) {
    FOR_EACH_CHILD (child, table)
        if (is_html_element(child, TAG_CAPTION) && !(get_display_flags(child) & STYLE_HIDDEN))
            write_title(child, get_root_context(child));
}

static bool add_cell(NameSet *cells, NodeId cell) {
    return name_set_add_new(cells, (Span){(const uint8_t *)&cell, (const uint8_t *)(&cell + 1)});
}

// Writes the text above the records that is not part of the header, one paragraph for each row.
static void write_title_rows(void) {
    static CALL_STATE NameSet used_cells;
    static CALL_STATE Buffer title;
    if (structure.first_data_row == structure.header_row_count)
        return;
    name_set_clear(&used_cells);
    for (uint32_t i = 0; i < structure.header_cells.count; i++)
        add_cell(&used_cells, structure.header_cells.items[i]);
    bool has_column_letters = structure.first_column > 0;
    for (uint32_t row = has_column_letters; row < structure.first_data_row; row++) {
        title.count = 0;
        NodeId first_cell = 0;
        uint32_t cell_count = 0;
        Span slots = get_row_slots(row);
        for (uint32_t column = 0; !span_is_empty(slots); column++) {
            Span text = consume_slot(&slots);
            if (column < structure.first_column || span_is_empty(text) || is_colspan_mark(text) ||
                !add_cell(&used_cells, get_cell(row, column)))
                continue;
            buffer_append(&title, text);
            buffer_push(&title, ' ');
            if (!cell_count++)
                first_cell = get_cell(row, column);
        }
        if (cell_count != 1 || !write_title(first_cell, get_cell_context(first_cell)))
            write_paragraph(buffer_slice_from(&title, 0));
    }
}

static bool has_child_element(NodeId cell) {
    FOR_EACH_CHILD (child, cell)
        if (get_node_kind(child) == KIND_ELEMENT)
            return true;
    return false;
}

// Writes `cell` with its links and emphasis, or else its `text`, which is not in output.text.
static void write_cell(NodeId cell, Span text) {
    static CALL_STATE Flow flow;
    uint32_t start = markdown.count;
    if (has_child_element(cell)) {
        flow.is_in_table = flow.is_table_cell = true;
        begin_flow(&flow, cell, get_cell_context(cell));
        advance_flow(&flow);
    }
    if (markdown.count == start)
        write_escaped_text(text, &cell_context, false);
}

// Without inline markup, a second walk of `cell` would only reproduce its `text`.
static HOT void write_record_cell(NodeId cell, Span text) {
    if (!has_child_element(cell)) {
        write_escaped_text(text, &cell_context, false);
    } else if (has_inline_markup(cell)) {
        write_cell(cell, text);
    } else {
        Span trimmed = trim_whitespace(text);
        write_escaped_text(span_is_empty(trimmed) ? text : trimmed, &cell_context, false);
    }
}

static void write_header(void) {
    static CALL_STATE Buffer names;
    names.count = 0;
    append_header_texts(&names, &structure);
    Span slots = buffer_slice_from(&names, 0);
    text_options.omits_controls = true;
    for (uint32_t column = 0; column < structure.column_count; column++) {
        begin_cell(column);
        write_cell(structure.header_row_count == 1 ? get_header_cell(&structure, 0, column) : 0,
                   consume_slot(&slots));
        end_cell();
    }
    text_options.omits_controls = false;
    begin_block_line();
    write_delimiter_row(structure.column_count);
}

static void write_records(void) {
    static CALL_STATE Buffer records; // a copy, because writing a cell can move output.text
    records.count = 0;
    buffer_append(&records, buffer_slice_from(&output.text, grid.start));
    Span slots = buffer_slice_from(&records, 0);
    for (uint32_t row = 0; row < grid.rows.count; row++) {
        begin_block_line();
        for (uint32_t column = 0, start = 0, size = 0; column < structure.column_count; column++) {
            Span text = consume_slot(&slots);
            begin_cell(column);
            if (column && get_cell(row, column) == get_cell(row, column - 1)) {
                buffer_repeat(&markdown, start, size);
                charge_markdown();
            } else {
                start = markdown.count;
                write_record_cell(get_cell(row, column), text);
                size = markdown.count - start;
            }
            end_cell();
        }
    }
}

bool write_pipe_table(NodeId table) {
    uint32_t text_start = output.text.count, markdown_start = markdown.count;
    TableStyle outer_style = style_options.table;
    charge_markdown();
    uint64_t budget = output.remaining_budget;
    grid.tracks_cells = grid.marks_colspans = true;
    read_grid(table);
    bool has_text = !is_blank_grid();
    if (has_text) {
        write_captions(table);
        plan_structure(&structure, &(StructureOptions){.rule = HEADER_AUTO, .table = table});
        write_title_rows();
        update_structure(&structure);
        apply_structure(&structure);
    }
    if (has_text && structure.column_count) {
        begin_block();
        write_header();
        write_records();
    }
    // The host creates no objects for the grid, so only the Markdown counts against the budget.
    charge_markdown();
    output.remaining_budget = budget - (uint64_t)(markdown.count - markdown_start) * COST_OF_BYTE;
    output.text.count = text_start;
    style_options.table = outer_style;
    return has_text;
}
