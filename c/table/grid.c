#include "table/grid.h"

#include "table/aria.h"
#include "table/cell_layout.h"
#include "text/cell_text.h"
#include "text/plain_content.h"
#include "text/table_style.h"

enum { TYPICAL_NODES_PER_ROW = 6 };

CALL_STATE Grid grid;
static CALL_STATE bool has_colspan_mark; // in the current row

static HOT void track_cell(NodeId cell) {
    if (UNLIKELY(grid.tracks_cells))
        words_push(&grid.cells, cell);
}

// Tracks the first `count` elements among `id` and its later siblings.
static COLD void track_cells(NodeId id, uint32_t count) {
    for (; count; id = get_node(id)->next) {
        if (get_node_kind(id) == KIND_ELEMENT) {
            words_push(&grid.cells, id);
            count--;
        }
    }
}

static HOT void repeat_slot(uint32_t start, uint32_t size, NodeId cell) {
    charge_output(0);
    buffer_repeat(&output.text, start, size);
    track_cell(cell);
}

// Repeats the text of the slot to the left, which is at offset `start`, in `count` slots.
static void repeat_left_slot(uint32_t start, uint32_t size, NodeId cell, uint32_t count) {
    if (grid.shares_slots &&
        (grid.repeated_cost += (uint64_t)count * (COST_OF_OBJECT + size)) > MAX_UNSHARED_COST)
        grid.marks_colspans = true;
    bool has_text = size > 1;
    if (has_text && !grid.marks_colspans) {
        while (count--)
            repeat_slot(start, size, cell);
        return;
    }
    uint32_t total_size = count << has_text;
    uint8_t *destination = buffer_reserve(&output.text, total_size);
    uint64_t slots = has_text ? COLSPAN_MARK * 0x0001000100010001ull : 0;
    for (uint32_t i = 0; i < total_size; i += 16)
        store_block(destination + i, (Block)(BlockHalves){slots, slots});
    output.text.count += total_size;
    charge_output(0);
    has_colspan_mark |= has_text && count;
    while (grid.tracks_cells && count--)
        track_cell(cell);
}

// Writes the consecutive slots from `column` that active rowspans cover. With `fills_gaps`,
// continues to the last such slot and pads the gaps. Returns the next free column.
static COLD uint32_t write_active_rowspans(uint32_t column, bool fills_gaps) {
    const ActiveRowspan *rowspans = grid.active_rowspans.items;
    for (uint32_t width = grid.active_rowspans.count; column < width;) {
        ActiveRowspan rowspan = rowspans[column];
        if (rowspan.end_row_number > grid.row_number) {
            uint32_t second_column = ++column;
            while (column < width && rowspans[column].end_row_number == rowspan.end_row_number &&
                   rowspans[column].start == rowspan.start)
                column++;
            repeat_slot(rowspan.start, rowspan.size, rowspan.cell);
            if (column > second_column)
                repeat_left_slot(rowspan.start, rowspan.size, rowspan.cell, column - second_column);
        } else if (fills_gaps) {
            buffer_push(&output.text, 0);
            track_cell(0);
            column++;
        } else {
            break;
        }
    }
    return column;
}

// Fills the remaining slots of `cell`, whose first slot is in `column` at text offset `start`.
static COLD void expand_cell_spans(NodeId cell, uint32_t start, uint32_t column, uint32_t colspan,
                                   uint32_t rowspan) {
    ActiveRowspan active_rowspan = {grid.row_number + rowspan, start, output.text.count - start,
                                    cell};
    if (!grid.is_measure_only)
        repeat_left_slot(start, active_rowspan.size, cell, colspan - 1);
    if (rowspan == 1)
        return;
    while (grid.active_rowspans.count < column + colspan)
        PUSH(grid.active_rowspans)->end_row_number = 0;
    for (uint32_t i = column; i < column + colspan; i++)
        if (grid.active_rowspans.items[i].end_row_number <= active_rowspan.end_row_number)
            grid.active_rowspans.items[i] = active_rowspan;
}

// `start` is the offset of the row's text. A row with marks is charged when they are resolved.
static HOT void add_row(Row row, uint32_t start) {
    if (UNLIKELY(grid.is_measure_only | has_colspan_mark)) {
        output.text.count = grid.is_measure_only ? start : output.text.count;
        row.flags |= has_colspan_mark ? ROW_HAS_COLSPAN_MARK : 0;
        has_colspan_mark = false;
        charge_output(0);
    } else {
        charge_output(get_row_cost(row.width, output.text.count - start));
    }
    row.end = output.text.count;
    *PUSH(grid.rows) = row;
    grid.width = max_u32(grid.width, row.width);
    grid.started_width = max_u32(grid.started_width, row.started_width);
    if (UNLIKELY(grid.tracks_cells))
        words_push(&grid.cell_ends, grid.cells.count);
}

// The state of the row that is being read.
typedef struct {
    uint32_t start; // the offset of its text
    uint32_t flags;
    Style style;
    uint32_t column;
    uint32_t cell_count;
    uint32_t started_width;
    uint32_t rowspan;
} RowWriter;

static HOT RowWriter begin_row(Style style, uint32_t flags) {
    while (grid.active_rowspans.count &&
           LAST(grid.active_rowspans).end_row_number <= grid.row_number)
        grid.active_rowspans.count--;
    text_options.has_spaced_digits = false;
    return (RowWriter){output.text.count, flags, style, .rowspan = 1};
}

// Records `count` cells of one kind, without spans, whose slots start at text offset `start`.
static HOT void add_cells(RowWriter *row, uint32_t count, bool is_td, uint32_t start) {
    if (LIKELY(is_td))
        row->flags |= output.text.count - start > count ? ROW_HAS_TD | ROW_HAS_TD_TEXT : ROW_HAS_TD;
    else
        row->flags |= ROW_HAS_TH | (row->cell_count + count > 1 ? ROW_HAS_LATER_TH : 0) |
                      (row->cell_count | row->column ? 0 : ROW_STARTS_WITH_TH);
    row->started_width = row->column += count;
    row->cell_count += count;
}

// Applies the spans of the last cell that was added, whose slot starts at text offset `start`.
static HOT void add_spans(RowWriter *row, NodeId cell, uint32_t start, CellLayout layout) {
    if ((layout.colspan | layout.rowspan) <= 1)
        return;
    expand_cell_spans(cell, start, row->column - 1, layout.colspan, layout.rowspan);
    row->flags |= layout.colspan > 1 ? ROW_HAS_COLSPAN : 0;
    row->rowspan = max_u32(row->rowspan, layout.rowspan);
    row->column += layout.colspan - 1;
}

static HOT void write_cell(RowWriter *row, NodeId cell, bool is_td, CellLayout layout) {
    if (layout.style & DISPLAY_NONE)
        return;
    if (row->column < grid.active_rowspans.count)
        row->column = write_active_rowspans(row->column, false);
    uint32_t start = output.text.count;
    if (!grid.is_measure_only)
        write_styled_cell(cell, grid.raw, layout.style);
    buffer_push(&output.text, 0);
    track_cell(cell);
    add_cells(row, 1, is_td, start);
    add_spans(row, cell, start, layout);
}

static HOT void finish_row(RowWriter *row, NodeId element) {
    if (row->cell_count || grid.raw) {
        if (row->column < grid.active_rowspans.count)
            row->column = write_active_rowspans(row->column, true);
        uint32_t flags = row->flags | (row->cell_count == 1 ? ROW_HAS_ONE_CELL : 0) |
                         (text_options.has_spaced_digits ? ROW_HAS_SPACED_DIGITS : 0);
        add_row((Row){0, row->column, (uint16_t)flags, (uint16_t)min_u32(row->rowspan, UINT16_MAX),
                      row->started_width, element},
                row->start);
    }
    grid.row_number++;
}

static HOT void read_row(NodeId element, Style style, uint32_t flags, bool is_plain) {
    RowWriter row = begin_row(style, flags);
    for (NodeId id = get_node(element)->first_child; id; id = get_node(id)->next) {
        Name name = get_node_name(id);
        if (name != HTML(TAG_TD) && name != HTML(TAG_TH))
            continue;
        if (is_plain && row.column >= grid.active_rowspans.count) {
            uint32_t start = output.text.count;
            NodeId first = id;
            id = write_plain_cells(id);
            if (UNLIKELY(grid.tracks_cells))
                track_cells(first, plain_cells.count);
            if (plain_cells.count)
                add_cells(&row, plain_cells.count, name == HTML(TAG_TD), start);
            if (!id)
                break;
            if (plain_cells.spanning_summary) {
                add_spans(&row, id, plain_cells.last_start,
                          parse_spans(plain_cells.spanning_summary));
                continue;
            }
            if (get_node_name(id) != name) {
                id = get_node(id)->previous; // the next iteration starts at this node
                continue;
            }
        }
        write_cell(&row, id, name == HTML(TAG_TD), parse_cell_layout(id, style));
    }
    finish_row(&row, element);
}

static HOT Style get_row_or_group_style(NodeId id, Style parent_style) {
    return !grid.raw        ? get_style(id, parent_style, ROW_PROPERTIES)
           : is_dropped(id) ? DISPLAY_NONE
                            : 0;
}

COLD NodeId read_rows(NodeId first, NodeId stop) {
    NodeId group = get_node(first)->parent;
    Style group_style = grid.raw ? 0 : style_options.table.style;
    if (group && !is_html_element(group, TAG_TABLE))
        group_style = get_row_or_group_style(group, group_style);
    uint32_t flags = is_html_element(group, TAG_THEAD)   ? ROW_IN_HEAD
                     : is_html_element(group, TAG_TFOOT) ? ROW_IN_FOOT
                                                         : 0;
    bool may_be_plain = !grid.is_measure_only && !grid.raw && !style_options.drop_selector;
    for (NodeId id = first; id != stop; id = get_node(id)->next) {
        if (UNLIKELY(grid.max_row_count) && grid.rows.count >= grid.max_row_count)
            break;
        if (is_html_element(id, TAG_TR)) {
            Style style = get_row_or_group_style(id, group_style);
            if (!((group_style | style) & DISPLAY_NONE))
                read_row(id, style, flags, may_be_plain && !style);
        } else if (get_node_kind(id) == KIND_ELEMENT &&
                   get_name_categories(get_node_name(id)) & IS_FOSTERS) {
            return id;
        }
    }
    return stop;
}

static void read_row_groups(NodeId table, Tag tag) {
    for (NodeId id = get_node(table)->first_child; id;) {
        begin_row_group();
        if (tag == TAG_TBODY &&
            is_html_element(id, TAG_TR)) { // only a mutation makes a row a child of the table
            id = read_rows(id, 0);
            continue;
        }
        if (is_html_element(id, tag))
            read_rows(get_node(id)->first_child, 0);
        id = get_node(id)->next;
    }
}

static COLD void read_aria_rows(NodeId table) {
    begin_aria_rows(table, grid.raw);
    begin_row_group();
    NodeId group = 0;
    for (AriaRow source; (!grid.max_row_count || grid.rows.count < grid.max_row_count) &&
                         read_next_aria_row(&source);
         group = source.group) {
        if (source.group != group)
            begin_row_group();
        RowWriter row = begin_row(get_row_or_group_style(source.element, 0), 0);
        for (const AriaCell *cell = source.cells; cell < source.cells + source.cell_count; cell++) {
            while ((row.column = write_active_rowspans(row.column, false)) < cell->column) {
                buffer_push(&output.text, 0);
                track_cell(0);
                row.column++;
            }
            write_cell(&row, cell->element, cell->role == ROLE_CELL,
                       parse_aria_cell_layout(cell->element, row.style));
        }
        finish_row(&row, source.element);
    }
}

void reread_row(const Row *row) {
    if (!grid.rows.count ||
        get_node(LAST(grid.rows).element)->parent != get_node(row->element)->parent)
        begin_row_group();
    read_rows(row->element, get_node(row->element)->next);
}

void clear_grid(void) {
    grid.start = output.text.count;
    grid.rows.count = grid.cells.count = grid.cell_ends.count = 0;
    grid.width = grid.started_width = 0;
}

static COLD void read_table_rows(NodeId table) {
    // If `rows` is never reallocated, the text stays at the top of the heap and grows in place.
    if (!grid.rows.capacity)
        RESERVE(grid.rows, document.nodes.count / TYPICAL_NODES_PER_ROW);
    clear_grid();
    if (UNLIKELY(!is_html_element(table, TAG_TABLE))) {
        read_aria_rows(table);
        return;
    }
    read_row_groups(table, TAG_THEAD);
    read_row_groups(table, TAG_TBODY);
    read_row_groups(table, TAG_TFOOT);
}

// Few tables hide anything, so a full read decides only afterwards whether to ignore the hiding.
void read_grid(NodeId table) {
    if (grid.raw) {
        read_table_rows(table);
        return;
    }
    if (!grid.max_row_count && !grid.is_measure_only) {
        reset_table_style(table);
        read_table_rows(table);
        if (LIKELY(!style_options.hidden_levels))
            return;
        begin_table_style(table);
        if (!style_options.table.ignored_levels)
            return;
        output.text.count = grid.start;
    } else {
        begin_table_style(table);
    }
    read_table_rows(table);
}
