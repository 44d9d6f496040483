#include "table/aria.h"

#include "base/ascii.h"
#include "dom/element.h"
#include "style/style.h"

// A sort key has an index in its high bits, and the position in the document in its low bits.
enum { MAX_COLUMN_INDEX = 1023, POSITION_BITS = 16, MAX_POSITION = (1 << POSITION_BITS) - 1 };

typedef struct {
    NodeId element;
    NodeId group;
    uint32_t index; // aria-rowindex, or 0
    uint32_t first_cell;
    uint32_t cell_count;
} RowPart;

static CALL_STATE struct {
    VECTOR(RowPart) parts;
    VECTOR(AriaCell) cells; // `column` is aria-colindex, or 0
    VECTOR(AriaCell) row_cells;
    Words column_ranks; // for each aria-colindex
    Words row_keys;     // empty unless the rows are ordered by index
    Words cell_keys;
    uint32_t next_part;
} reader;

static TableRole get_implicit_role(NodeId id) {
    if (is_html_element(id, TAG_TBODY) || is_html_element(id, TAG_THEAD) ||
        is_html_element(id, TAG_TFOOT))
        return ROLE_ROW_GROUP;
    return is_html_element(id, TAG_TR)   ? ROLE_ROW
           : is_html_element(id, TAG_TD) ? ROLE_CELL
           : is_html_element(id, TAG_TH) ? ROLE_COLUMN_HEADER
                                         : ROLE_NONE;
}

TableRole get_table_role(NodeId id) {
    static const struct {
        const char *name;
        TableRole role;
    } roles[] = {{"cell", ROLE_CELL},
                 {"gridcell", ROLE_CELL},
                 {"row", ROLE_ROW},
                 {"columnheader", ROLE_COLUMN_HEADER},
                 {"rowheader", ROLE_ROW_HEADER},
                 {"rowgroup", ROLE_ROW_GROUP},
                 {"table", ROLE_TABLE},
                 {"grid", ROLE_TABLE},
                 {"treegrid", ROLE_TABLE}};
    Span value;
    if (get_node_kind(id) != KIND_ELEMENT)
        return ROLE_NONE;
    // The parser can clone one formatting element, with long attributes, a million times.
    if (get_node(id)->info & SHARES_ATTRIBUTES &&
        get_name_categories(get_node_name(id)) & IS_FORMATTING)
        return ROLE_NONE;
    if (!(get_node(id)->info & MAY_HAVE_ROLE) || !get_attribute(id, SPAN("role"), &value))
        return get_implicit_role(id);
    // Later tokens are fallbacks for browsers that lack the first.
    value = trim_spaces(value);
    Span token = {value.start, value.start};
    while (token.end < value.end && !is_space(*token.end))
        token.end++;
    for (uint32_t i = 0; i < COUNT_OF(roles); i++)
        if (equals_ignore_case(token, create_string_span(roles[i].name)))
            return roles[i].role;
    return ROLE_NONE;
}

static bool is_hidden(NodeId element, bool raw) {
    return raw ? is_dropped(element) : get_display_flags(element) & DISPLAY_NONE;
}

static NodeId find_next_row(NodeId table, NodeId previous, NodeId *group, bool raw) {
    for (NodeId id = previous ? get_next_after_subtree(previous, table) : get_first_child(table);
         id;) {
        TableRole role = get_table_role(id);
        if (get_node_kind(id) != KIND_ELEMENT || role == ROLE_TABLE || is_hidden(id, raw)) {
            id = get_next_after_subtree(id, table);
            continue;
        }
        if (role == ROLE_ROW)
            return id;
        if (role == ROLE_ROW_GROUP)
            *group = id;
        id = get_next_in_order(id, table);
    }
    return 0;
}

static NodeId find_next_cell(NodeId row, NodeId previous, bool raw) {
    for (NodeId id = previous ? get_next_after_subtree(previous, row) : get_first_child(row); id;) {
        TableRole role = get_table_role(id);
        if (role >= ROLE_CELL)
            return id;
        id = get_node_kind(id) != KIND_ELEMENT || role != ROLE_NONE || is_hidden(id, raw)
                 ? get_next_after_subtree(id, row)
                 : get_next_in_order(id, row);
    }
    return 0;
}

// Returns the positive integer in an attribute, or 0.
static uint32_t get_index_attribute(NodeId element, Span name, uint32_t max_index) {
    Span value;
    uint32_t index = 0;
    if (!get_attribute(element, name, &value))
        return 0;
    for (value = trim_spaces(value); value.start < value.end && is_digit(*value.start);)
        if ((index = index * 10 + *value.start++ - '0') > max_index)
            return 0;
    return index;
}

static void collect_cells(NodeId row, bool raw) {
    for (NodeId id = 0; (id = find_next_cell(row, id, raw));) {
        uint32_t index = get_index_attribute(id, SPAN("aria-colindex"), MAX_COLUMN_INDEX);
        *PUSH(reader.cells) = (AriaCell){id, get_table_role(id), index};
        if (index && !is_hidden(id, raw)) {
            words_extend_to(&reader.column_ranks, index);
            reader.column_ranks.items[index] = 1;
        }
    }
}

static void rank_columns(void) {
    for (uint32_t index = 0, rank = 0; index < reader.column_ranks.count; index++) {
        bool is_used = reader.column_ranks.items[index];
        reader.column_ranks.items[index] = rank;
        rank += is_used;
    }
}

// Scripted grids position their rows by style, and put pinned columns in rows of their own.
static void sort_rows(void) {
    uint32_t min_index = UINT32_MAX, max_index = 0;
    for (uint32_t i = 0; i < reader.parts.count; i++) {
        min_index = min_u32(min_index, reader.parts.items[i].index);
        max_index = max_u32(max_index, reader.parts.items[i].index);
    }
    if (!min_index || max_index - min_index > MAX_POSITION || reader.parts.count > MAX_POSITION)
        return;
    for (uint32_t i = 0; i < reader.parts.count; i++)
        words_push(&reader.row_keys,
                   (reader.parts.items[i].index - min_index) << POSITION_BITS | i);
    sort_words(reader.row_keys.items, reader.row_keys.count);
}

// Whether two parts with one index have the same column, so that the indexes are not positions:
// some grids number the header and the body separately.
static bool has_overlapping_parts(void) {
    for (uint32_t i = 1; i < reader.row_keys.count; i++) {
        const RowPart *part = &reader.parts.items[reader.row_keys.items[i] & MAX_POSITION];
        const RowPart *previous = &reader.parts.items[reader.row_keys.items[i - 1] & MAX_POSITION];
        if (part->index == previous->index && reader.cells.items[part->first_cell].column ==
                                                  reader.cells.items[previous->first_cell].column)
            return true;
    }
    return false;
}

void begin_aria_rows(NodeId table, bool raw) {
    reader.parts.count = reader.cells.count = reader.next_part = 0;
    reader.column_ranks.count = reader.row_keys.count = 0;
    NodeId group = 0;
    for (NodeId row = 0; (row = find_next_row(table, row, &group, raw));) {
        uint32_t first_cell = reader.cells.count;
        collect_cells(row, raw);
        uint32_t index = get_index_attribute(row, SPAN("aria-rowindex"), UINT32_MAX / 16);
        if (reader.cells.count > first_cell)
            *PUSH(reader.parts) =
                (RowPart){row, group, index, first_cell, reader.cells.count - first_cell};
    }
    rank_columns();
    sort_rows();
    if (has_overlapping_parts())
        reader.row_keys.count = 0;
}

static const RowPart *get_next_part(void) {
    uint32_t position = reader.next_part;
    if (position == reader.parts.count)
        return NULL;
    return &reader.parts
                .items[reader.row_keys.count ? reader.row_keys.items[position] & MAX_POSITION
                                             : position];
}

// Orders the cells of the current row, if each has an index, and replaces the indexes with ranks.
static void sort_cells(void) {
    uint32_t count = reader.row_cells.count;
    reader.cell_keys.count = 0;
    for (uint32_t i = 0; i < count && i < MAX_POSITION && reader.row_cells.items[i].column; i++)
        words_push(&reader.cell_keys, reader.row_cells.items[i].column << POSITION_BITS | i);
    bool is_sorted = reader.cell_keys.count == count;
    if (is_sorted)
        sort_words(reader.cell_keys.items, count);
    for (uint32_t i = 0; i < count; i++) { // the result follows the unordered cells
        AriaCell cell =
            reader.row_cells.items[is_sorted ? reader.cell_keys.items[i] & MAX_POSITION : i];
        cell.column =
            cell.column < reader.column_ranks.count ? reader.column_ranks.items[cell.column] : 0;
        *PUSH(reader.row_cells) = cell;
    }
}

bool read_next_aria_row(AriaRow *row) {
    const RowPart *first = get_next_part(), *part = first;
    if (!first)
        return false;
    reader.row_cells.count = 0;
    do {
        for (uint32_t i = 0; i < part->cell_count; i++)
            *PUSH(reader.row_cells) = reader.cells.items[part->first_cell + i];
        reader.next_part++;
    } while (reader.row_keys.count && (part = get_next_part()) && part->index == first->index);
    uint32_t count = reader.row_cells.count;
    sort_cells();
    *row = (AriaRow){first->element, first->group, reader.row_cells.items + count, count};
    return true;
}
