#include "table/pandas_rules.h"

#include "style/style.h"

// pandas requires any text node in a table of several columns. In a table of one column it requires
// more than whitespace, which in a blank grid can only be the content of a script or style element.
static bool has_text_for_pandas(NodeId table) {
    for (NodeId id = get_first_child(table); id;) {
        NodeId parent = get_node(id)->parent;
        if (get_node_kind(id) == KIND_TEXT &&
            (grid.width > 1 || is_html_element(parent, TAG_SCRIPT) ||
             is_html_element(parent, TAG_STYLE)))
            for (Span text = get_node_data(id); text.start < text.end; text.start++)
                if (*text.start != '\n')
                    return true;
        id = is_html_element(id, TAG_TABLE) ? get_next_after_subtree(id, table)
                                            : get_next_in_order(id, table);
    }
    return false;
}

bool read_pandas_grid(NodeId table) {
    if (get_display_flags(table) & DISPLAY_NONE)
        return false;
    read_grid(table);
    return !is_blank_grid() || (grid.width && has_text_for_pandas(table));
}

static bool starts_with_header_row(void) {
    uint32_t flags = grid.rows.items[0].flags;
    return flags & ROW_IN_HEAD || !(flags & ROW_HAS_TD);
}

void skip_grid_rows(const Words *rows, StructureOptions *options) {
    static const uint8_t first_row_index[sizeof(uint64_t)] = {0};
    if (!rows->count || !grid.rows.count)
        return;
    bool had_header = starts_with_header_row();
    remove_rows(rows);
    if (options->rule == HEADER_TH && had_header && grid.rows.count && !starts_with_header_row()) {
        options->rule = HEADER_ROWS;
        options->header_rows = (Span){first_row_index, first_row_index + sizeof(uint32_t)};
    }
}

void apply_pandas_column_type(Column *column) {
    if (!type_rules.infers_types || !column->is_inferred || !column->height ||
        column->missing_count < column->height)
        return;
    column->type = COLUMN_FLOAT;
    for (uint32_t row = 0; row < column->height; row++)
        column->values[row] = MISSING_VALUE;
}
