#include "table/layout.h"

#include "dom/element.h"
#include "text/line.h"
#include "value/markers.h"

enum {
    MAX_SAMPLE_ROWS = 24, // with content
    MAX_WIDTH_SAMPLE_ROWS = 8,
    MAX_SAMPLE_NODES = 16384, // per table
    MAX_CELL_NODES = 256,
    MAX_TEXT_SAMPLE_SIZE = 512, // per text node
    MAX_ANCESTORS = 8,
    MAX_MARKER_SIZE = 4,
    MAX_VALUE_SIZE = 60,
    MIN_ARTICLE_SIZE = 800,
};

// Sizes are in bytes, without whitespace and without the text of nested tables.
typedef struct {
    uint32_t text_size;
    uint32_t word_size; // excludes ASCII punctuation
    uint32_t link_size; // the part of word_size that is in links
    uint32_t digit_count;
    uint32_t block_count;
    uint8_t first_byte;
    uint8_t last_byte;
    bool has_table;
    bool has_heading_or_form;
} CellSample;

typedef struct {
    uint32_t node_count;
    uint32_t content_row_count;
    uint32_t record_row_count; // rows with text in several cells, and no nested table
    uint32_t list_row_count;   // rows that consist of a list marker and its item
    uint32_t max_cell_count;
    uint32_t max_text_cell_count;
    uint32_t value_cell_count; // td cells with text
    uint32_t link_cell_count;  // those that consist mostly of links
    uint32_t long_cell_count;
    uint32_t number_cell_count;
    uint32_t record_number_count; // the number cells in record rows
    uint32_t table_cell_count;
    uint32_t article_cell_count;
    bool has_label;      // a caption, or a th with text
    bool has_header_row; // a record row of only th cells, or in a thead
    bool has_caption;
    bool has_text_in_first_column;
    bool starts_with_unlinked_row;
    bool starts_with_names; // the first row is a short label in every column, apart from the corner
} TableSample;

static CALL_STATE Buffer resolved_text;

// Returns the size of the whitespace character at `p`, or 0.
static uint32_t get_space_size(const uint8_t *p) {
    if (*p < 0x80)
        return *p <= ' ';
    if (p[0] == 0xC2)
        return p[1] == 0xA0 ? 2 : 0;
    return p[1] == 0x80 && ((p[0] == 0xE2 && p[2] <= 0x8F) || (p[0] == 0xE3 && p[2] == 0x80)) ? 3
                                                                                              : 0;
}

static HOT uint32_t count_set_lanes(BlockMask mask) {
    BlockHalves halves = (BlockHalves)((Block)mask & 1);
    return (uint32_t)((halves[0] + halves[1]) * 0x0101010101010101u >> 56);
}

static void sample_text(CellSample *cell, NodeId id, bool is_in_link) {
    Span text = trim_spaces(get_node_data(id));
    text.end = text.start + min_u32(get_span_length(text), MAX_TEXT_SAMPLE_SIZE);
    text = resolve_text(text, get_text_form(id), &resolved_text);
    uint32_t text_size = cell->text_size, word_size = 0, digit_count = 0;
    for (const uint8_t *p = text.start; p < text.end;) {
        uint32_t space_size = get_space_size(p);
        if (space_size) {
            p += space_size;
            continue;
        }
        if (!text_size)
            cell->first_byte = *p;
        // Counts the bytes up to the next one that may start a space beyond ASCII.
        Block block = load_block(p);
        uint32_t length = find_first_set_lane(((block | 0x20) == 0xE2) | (block == 0xE3));
        length = min_u32(max_u32(length, 1), (uint32_t)(text.end - p));
        BlockMask is_counted = (BlockMask)get_prefix_mask(length);
        BlockMask digits = (Block)(block - '0') < 10;
        text_size += count_set_lanes(is_counted & (block > ' '));
        digit_count += count_set_lanes(is_counted & digits);
        word_size += count_set_lanes(
            is_counted & (digits | ((Block)((block | 0x20) - 'a') < 26) | (block >= 0x80)));
        const uint8_t *last = (p += length) - 1;
        while (*last <= ' ')
            last--;
        cell->last_byte = *last;
    }
    cell->text_size = text_size;
    cell->digit_count += digit_count;
    cell->word_size += word_size;
    cell->link_size += is_in_link ? word_size : 0;
}

static bool has_own_text(NodeId element) {
    return !is_html_element(element, TAG_TABLE) && !is_html_element(element, TAG_SELECT) &&
           !is_html_element(element, TAG_TEXTAREA) &&
           !(get_name_categories(get_node_name(element)) & IS_UNRENDERED);
}

static CellSample sample_cell(NodeId root, TableSample *table) {
    CellSample cell = {0};
    NodeId after_link = 0;
    bool is_in_link = false;
    uint32_t end_count = table->node_count + MAX_CELL_NODES;
    for (NodeId id = get_first_child(root); id && table->node_count++ < end_count;) {
        is_in_link &= id != after_link;
        if (get_node_kind(id) == KIND_TEXT)
            sample_text(&cell, id, is_in_link);
        uint32_t categories = get_name_categories(get_node_name(id));
        cell.block_count += (categories & IS_BLOCK) != 0;
        cell.has_table |= is_html_element(id, TAG_TABLE);
        cell.has_heading_or_form |= categories & IS_HEADING || is_html_element(id, TAG_FORM);
        if (!is_in_link && is_html_element(id, TAG_A) && has_attribute(id, SPAN("href"))) {
            is_in_link = true;
            after_link = get_next_after_subtree(id, root);
        }
        id = has_own_text(id) ? get_next_in_order(id, root) : get_next_after_subtree(id, root);
    }
    return cell;
}

// Recognizes bullets, and labels such as "(1)", "a)" and "2.".
static bool is_list_marker(const CellSample *cell) {
    if (cell->text_size > MAX_MARKER_SIZE)
        return false;
    uint8_t lead = cell->first_byte;
    bool is_symbol = (cell->text_size == 3 && (lead == 0xE2 || lead == 0xEF)) ||
                     (cell->text_size == 2 && lead == 0xC2) || !cell->word_size;
    return is_symbol || cell->last_byte == ')' || cell->last_byte == '.';
}

static void add_value_cell(TableSample *table, const CellSample *cell) {
    table->value_cell_count++;
    table->link_cell_count += cell->link_size * 10 > cell->word_size * 6;
    table->long_cell_count += cell->text_size > MAX_VALUE_SIZE || cell->block_count > 2;
    table->number_cell_count += 2 * cell->digit_count > cell->word_size && !is_list_marker(cell);
    table->article_cell_count +=
        cell->has_heading_or_form || (cell->text_size >= MIN_ARTICLE_SIZE && cell->block_count > 2);
}

static void sample_row(NodeId row, TableSample *table) {
    uint32_t cell_count = 0, text_cell_count = 0;
    TableSample before = *table;
    bool starts_with_marker = false, has_empty_corner = false;
    for (NodeId id = get_first_child(row); id && table->node_count++ < MAX_SAMPLE_NODES;
         id = get_node(id)->next) {
        if (!is_html_element(id, TAG_TD) && !is_html_element(id, TAG_TH))
            continue;
        CellSample cell = sample_cell(id, table);
        has_empty_corner |= !cell_count++ && !cell.text_size;
        table->table_cell_count += cell.has_table;
        if (!cell.text_size)
            continue;
        if (!text_cell_count++)
            starts_with_marker = is_list_marker(&cell);
        if (is_html_element(id, TAG_TH))
            table->has_label = true;
        else
            add_value_cell(table, &cell);
    }
    bool has_table = table->table_cell_count > before.table_cell_count;
    if (!text_cell_count && !has_table)
        return;
    if (!table->content_row_count++)
        table->starts_with_names = text_cell_count + has_empty_corner == cell_count &&
                                   cell_count >= (has_empty_corner ? 2 : 3) &&
                                   !starts_with_marker && !table->link_cell_count &&
                                   !table->long_cell_count;
    table->has_text_in_first_column |= !has_empty_corner;
    table->max_cell_count = max_u32(table->max_cell_count, cell_count);
    table->max_text_cell_count = max_u32(table->max_text_cell_count, text_cell_count);
    if (text_cell_count < 2)
        return;
    table->has_header_row |= table->value_cell_count == before.value_cell_count ||
                             is_html_element(get_node(row)->parent, TAG_THEAD);
    if (has_table)
        return;
    if (!table->record_row_count++)
        table->starts_with_unlinked_row = table->link_cell_count == before.link_cell_count;
    uint32_t number_count = table->number_cell_count - before.number_cell_count;
    table->record_number_count += number_count;
    table->list_row_count += text_cell_count == 2 && starts_with_marker && !number_count;
}

static TableSample sample_table(NodeId table, uint32_t max_row_count, bool stops_at_header) {
    TableSample sample = {0};
    for (NodeId id = get_first_child(table); id && sample.node_count++ < MAX_SAMPLE_NODES &&
                                             sample.content_row_count < max_row_count &&
                                             !(stops_at_header && sample.has_header_row);) {
        if (is_html_element(id, TAG_TR))
            sample_row(id, &sample);
        else if (is_html_element(id, TAG_CAPTION))
            sample.has_caption |= sample_cell(id, &sample).text_size > 0;
        bool is_row_group = is_html_element(id, TAG_TBODY) || is_html_element(id, TAG_THEAD) ||
                            is_html_element(id, TAG_TFOOT);
        id = is_row_group ? get_next_in_order(id, table) : get_next_after_subtree(id, table);
    }
    sample.has_label |= sample.has_caption;
    return sample;
}

static bool has_role(NodeId element, Span role) {
    return has_attribute_value(get_attribute_source(element), SPAN("role"), role);
}

static bool is_in_navigation(NodeId id) {
    for (uint32_t depth = 0; depth < MAX_ANCESTORS && get_node_kind(id) == KIND_ELEMENT; depth++) {
        if (is_html_element(id, TAG_NAV) || has_role(id, SPAN("navigation")))
            return true;
        id = get_node(id)->parent;
    }
    return false;
}

static bool is_value_list(const TableSample *sample) {
    return sample->max_cell_count == 1 && !sample->long_cell_count &&
           (sample->content_row_count > 2 ||
            (sample->content_row_count == 2 && sample->number_cell_count));
}

static bool is_menu(const TableSample *sample) {
    bool is_named_column = sample->has_label && sample->max_text_cell_count == 1;
    if (!sample->link_cell_count || sample->starts_with_unlinked_row ||
        (is_named_column && !sample->long_cell_count))
        return false;
    // A pager has links to the adjacent pages, above or below their titles.
    bool may_be_pager =
        sample->content_row_count <= 2 && !sample->number_cell_count && !sample->has_label;
    return sample->link_cell_count * 10 >= sample->value_cell_count * (may_be_pager ? 6 : 8);
}

static bool is_layout_sample(const TableSample *sample) {
    if (sample->has_header_row || (sample->has_caption && sample->record_row_count > 1))
        return false;
    if (sample->table_cell_count > sample->record_row_count / 2)
        return true;
    if (is_menu(sample))
        return true;
    if (sample->has_label)
        return sample->content_row_count < 2 && !sample->record_row_count;
    if (sample->article_cell_count && sample->record_row_count <= 2 * sample->article_cell_count)
        return true;
    // Under a row of names, a table may have only a placeholder, or only one named column.
    bool is_sparse_table = sample->starts_with_names && sample->has_text_in_first_column &&
                           sample->content_row_count > 1 &&
                           (sample->content_row_count == 2 || sample->max_text_cell_count > 2);
    bool is_number_record = !sample->link_cell_count &&
                            sample->record_number_count >=
                                (sample->content_row_count > 1 && !sample->long_cell_count ? 1 : 2);
    if (sample->record_row_count < 2)
        return !is_value_list(sample) && !is_sparse_table && !is_number_record;
    return sample->list_row_count == sample->record_row_count;
}

bool is_layout_table(NodeId table) {
    if (!is_html_element(table, TAG_TABLE))
        return false;
    Span role;
    if (get_attribute(table, SPAN("role"), &role)) {
        if (is_listed_word(role, "table|grid|treegrid|"))
            return false;
        if (is_listed_word(role, "presentation|none|"))
            return true;
    }
    TableSample sample = sample_table(table, MAX_SAMPLE_ROWS, true);
    return is_layout_sample(&sample) || (!sample.has_header_row && is_in_navigation(table));
}

uint32_t count_text_columns(NodeId table) {
    return sample_table(table, MAX_WIDTH_SAMPLE_ROWS, false).max_text_cell_count;
}
