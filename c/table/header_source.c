#include "table/header_source.h"

#include "base/ascii.h"
#include "dom/element.h"
#include "table/header_rows.h"
#include "table/row_content.h"
#include "table/source_columns.h"
#include "table/spreadsheet.h"
#include "text/cell_text.h"

enum { MAX_HEADER_TABLE_DISTANCE = 64, MAX_HEADER_TABLE_NODES = 1000 };

// Holds the table's grid while another is read. Its vectors are reused.
static CALL_STATE Grid spare_grid;

static void swap_grids(void) {
    Grid current = grid;
    grid = spare_grid;
    spare_grid = current;
}

// Makes an empty grid current, whose text follows that of the table.
static void begin_spare_grid(void) {
    swap_grids();
    grid.raw = spare_grid.raw;
    grid.tracks_cells = spare_grid.tracks_cells;
    grid.marks_colspans = true;
    grid.max_row_count = 0;
    clear_grid();
}

static void end_spare_grid(void) {
    output.text.count = grid.start;
    swap_grids();
}

static void add_header_row(Structure *structure, uint32_t row) {
    buffer_append(&structure->header_text, create_cell_cursor(row).slots);
    words_push(&structure->header_ends, structure->header_text.count);
    structure->header_row_count++;
    if (!grid.tracks_cells)
        return;
    for (uint32_t column = skipped_column_count; column < grid.rows.items[row].width; column++)
        words_push(&structure->header_cells, get_cell(row, column));
    words_push(&structure->header_cell_ends, structure->header_cells.count);
}

static bool has_form_control(NodeId row) {
    for (NodeId id = row; id;) {
        if (is_html_element(id, TAG_SELECT) || is_html_element(id, TAG_INPUT) ||
            is_html_element(id, TAG_TEXTAREA))
            return true;
        id = is_html_element(id, TAG_TABLE) ? get_next_after_subtree(id, row)
                                            : get_next_in_order(id, row);
    }
    return false;
}

// Whether `header` has filter controls. In a row that no markup marks, a control is the name.
static bool has_filter_controls(const Header *header) {
    for (uint32_t i = 0; i < header->rows.count && !grid.raw; i++)
        if (is_marked_header_row(header->rows.items[i]) &&
            has_form_control(grid.rows.items[header->rows.items[i]].element))
            return true;
    return false;
}

static void add_header_rows(Structure *structure, const Header *header) {
    bool omits_blank_rows =
        structure->options.uses_pandas_rules && structure->options.rule != HEADER_ROWS;
    for (uint32_t i = 0; i < header->rows.count; i++)
        if (!omits_blank_rows || !is_blank_row(header->rows.items[i]))
            add_header_row(structure, header->rows.items[i]);
}

// Reads the rows up to the end of `header` again, without the text of form controls.
static bool add_header_rows_without_controls(Structure *structure, const Header *header) {
    begin_spare_grid();
    text_options.omits_controls = true;
    NodeId table = structure->options.table;
    if (table && !is_html_element(table, TAG_TABLE)) {
        grid.max_row_count = header->first_data_row;
        read_grid(table);
    } else {
        for (uint32_t row = 0; row < header->first_data_row; row++)
            reread_row(&spare_grid.rows.items[row]);
    }
    text_options.omits_controls = false;
    bool is_complete = grid.rows.count == header->first_data_row;
    if (is_complete)
        add_header_rows(structure, header);
    end_spare_grid();
    return is_complete;
}

uint32_t get_markup_size(NodeId id) {
    return get_span_length(can_have_children(id) ? get_raw_attributes(id) : get_node_data(id));
}

static HOT uint32_t measure_node(NodeId id, bool measures) {
    return measures ? get_markup_size(id) : 0;
}

// `size` is that of the markup after `table`. Unless `measures`, skips the content of cells.
static HOT bool is_short_marked_table(NodeId table, uint32_t size, bool measures) {
    uint32_t row_count = 0, node_count = 0;
    bool is_marked = false;
    for (NodeId id = table; id;) {
        is_marked |= is_html_element(id, TAG_TH) || is_html_element(id, TAG_THEAD);
        if ((row_count += is_html_element(id, TAG_TR)) > MAX_HEADER_TABLE_ROWS ||
            ++node_count > MAX_HEADER_TABLE_NODES ||
            (size += measure_node(id, measures)) > MAX_HEADER_TABLE_SIZE)
            return false;
        bool is_cell = is_html_element(id, TAG_TD) || is_html_element(id, TAG_TH);
        id =
            is_cell && !measures ? get_next_after_subtree(id, table) : get_next_in_order(id, table);
    }
    return is_marked;
}

static HOT NodeId find_preceding_table(NodeId table, bool measures) {
    bool may_descend = false;
    NodeId id = table;
    for (uint32_t step = 0, size = 0; id && step < MAX_HEADER_TABLE_DISTANCE; step++) {
        size += measure_node(id, measures);
        NodeId previous =
            may_descend && get_first_child(id) ? get_last_child(id) : get_previous_sibling(id);
        may_descend = previous != 0;
        id = previous ? previous : get_node(id)->parent;
        if (!previous)
            continue;
        if (is_html_element(id, TAG_TABLE))
            return is_short_marked_table(id, size, measures) ? id : 0;
        if (get_node_kind(id) == KIND_TEXT && !span_is_empty(trim_spaces(get_node_data(id))))
            break;
        may_descend = !is_html_element(id, TAG_SCRIPT) && !is_html_element(id, TAG_STYLE);
        size +=
            !may_descend && get_first_child(id) ? measure_node(get_first_child(id), measures) : 0;
    }
    return 0;
}

// Measuring parses every attribute, so it is done only if there is a candidate.
NodeId find_header_table(NodeId table) {
    return find_preceding_table(table, false) ? find_preceding_table(table, true) : 0;
}

// Sets the widths of `sample`, and returns the number of columns that a section row must span. A
// title is compared with the first rows only, and no single row below them widens the table.
static uint32_t measure_sample(HeaderSample *sample) {
    uint32_t measured_count = 0, max_extent = 0, second_max_extent = 0, flags = 0;
    for (uint32_t row = sample->first_row; row < sample->end_row; row++) {
        sample->width = max_u32(sample->width, grid.rows.items[row].started_width);
        flags |= grid.rows.items[row].flags;
    }
    sample->width -= min_u32(sample->width, skipped_column_count);
    if (!(flags & ROW_HAS_COLSPAN) && sample->end_row < STRUCTURE_SAMPLE_ROWS)
        return sample->title_width = sample->width;
    for (uint32_t row = sample->first_row; row < sample->end_row; row++) {
        uint32_t extent = get_text_extent(row);
        second_max_extent = max_u32(second_max_extent, min_u32(max_extent, extent));
        max_extent = max_u32(max_extent, extent);
        if (extent > 1 && measured_count++ < 2)
            sample->title_width = max_extent;
    }
    if (!sample->title_width)
        sample->title_width = sample->width;
    return max_u32(sample->title_width, second_max_extent);
}

// Takes the header from the table before `table`, if that consists of header rows that fit `width`.
static bool add_rows_of_header_table(Structure *structure, NodeId table, uint32_t width) {
    NodeId header_table = table && width ? find_header_table(table) : 0;
    if (!header_table)
        return false;
    begin_spare_grid();
    text_options.omits_controls = true;
    read_grid(header_table);
    text_options.omits_controls = false;
    HeaderSample sample = {.end_row = grid.rows.count};
    measure_sample(&sample);
    Header header = {0};
    detect_header_rows(&header, &sample);
    uint32_t extent = 0; // a last, empty cell often reserves the width of a scroll bar
    for (uint32_t i = 0; i < header.rows.count; i++)
        extent = max_u32(extent, get_text_extent(header.rows.items[i]));
    bool fits = extent && (width == sample.width || (width == extent && width + 1 == sample.width));
    for (uint32_t row = header.first_data_row; row < grid.rows.count; row++)
        fits &= is_blank_row(row);
    if (fits)
        add_header_rows(structure, &header);
    end_spare_grid();
    return fits;
}

static bool decode_header_rows(Header *header, Span rows) {
    for (; get_span_length(rows) >= 4; rows.start += 4) {
        uint32_t row = (uint32_t)load_u64(rows.start);
        if (row >= grid.rows.count)
            return false;
        words_push(&header->rows, row);
        header->first_data_row = max_u32(header->first_data_row, row + 1);
    }
    return true;
}

static bool has_marked_rows(const Header *header) {
    for (uint32_t i = 0; i < header->rows.count; i++)
        if (is_marked_header_row(header->rows.items[i]) && !is_blank_row(header->rows.items[i]))
            return true;
    return false;
}

bool read_header(Structure *structure, uint32_t end_row) {
    static CALL_STATE Header header;
    const StructureOptions *options = &structure->options;
    HeaderSample sample = {.end_row = end_row,
                           .uses_td_rows = options->rule == HEADER_AUTO,
                           .is_known_statement = options->accounting};
    bool detects_header = options->rule == HEADER_AUTO || options->rule == HEADER_TH;
    header.rows.count = header.first_data_row = 0;
    if (detects_header && find_spreadsheet_frame(end_row, &structure->column_flags)) {
        skipped_column_count = structure->first_column = sample.first_row = 1;
        sample.ignored_flags = ROW_HAS_TH | ROW_STARTS_WITH_TH;
        sample.uses_td_rows = true;
    }
    structure->full_width = measure_sample(&sample);
    structure->width = sample.width;
    if (detects_header) {
        detect_header_rows(&header, &sample);
        if (!structure->first_column && !has_marked_rows(&header) &&
            add_rows_of_header_table(structure, options->table, sample.width))
            return true;
    } else if (options->rule == HEADER_ROWS && !decode_header_rows(&header, options->header_rows)) {
        structure->first_data_row = grid.rows.count;
        return options->uses_pandas_rules && is_blank_grid();
    }
    structure->first_data_row = header.first_data_row;
    if (!has_filter_controls(&header) || !add_header_rows_without_controls(structure, &header))
        add_header_rows(structure, &header);
    return true;
}
