#include "text/table_style.h"

#include "text/cell_text.h"

enum { MAX_SAMPLE_ROW_COUNT = 1000 };

typedef struct {
    bool includes_header; // false: only rows outside thead and tfoot that have a td
    bool has_row;
    bool has_visible_row;
    bool has_visible_cell;
    uint32_t hidden_levels;
    uint32_t hidden_content_count; // cells in which a rule or opacity hides an element
} Sample;

static bool has_data_cell(NodeId row) {
    FOR_EACH_CHILD (cell, row)
        if (is_html_element(cell, TAG_TD))
            return true;
    return false;
}

// Returns whether any cell of `row` has visible content.
static bool sample_row(Sample *sample, NodeId row, Style group_style) {
    if (!sample->includes_header && !has_data_cell(row))
        return false;
    Style row_style = get_style(row, group_style, STYLE_HIDDEN) | (group_style & DISPLAY_NONE);
    sample->has_row = true;
    sample->has_visible_row |= !row_style;
    if (row_style & DISPLAY_NONE)
        return false;
    FOR_EACH_CHILD (cell, row) {
        if (!is_html_element(cell, TAG_TD) && !is_html_element(cell, TAG_TH))
            continue;
        if (sample->has_visible_cell && !get_first_child(cell))
            continue;
        Style style = get_style(cell, row_style, STYLE_HIDDEN);
        sample->has_visible_cell |= !style;
        sample->hidden_levels |= style_options.hidden_levels;
        style_options.hidden_levels = 0;
        if (!(style & DISPLAY_NONE) && has_visible_content(cell, style))
            return true;
        sample->hidden_content_count += style_options.hidden_levels & LEVEL_CONTENT ? 1 : 0;
        style_options.hidden_levels = 0;
    }
    return false;
}

// Returns whether any sampled cell has visible content.
static bool sample_table(Sample *sample, NodeId table) {
    uint32_t row_count = 0;
    style_options.hidden_levels = 0;
    FOR_EACH_CHILD (group, table) {
        bool is_row = is_html_element(group, TAG_TR); // only after a mutation
        if (!(get_name_categories(get_node_name(group)) & IS_FOSTERS))
            continue;
        // Other rows count too, so that a stream has the whole sample after 1,000 rows.
        bool is_sampled = is_row || is_html_element(group, TAG_TBODY) || sample->includes_header;
        Style group_style = is_row || !is_sampled ? 0 : get_display_flags(group);
        for (NodeId row = is_row ? group : get_first_child(group); row;
             row = is_row ? 0 : get_node(row)->next) {
            if (!is_html_element(row, TAG_TR))
                continue;
            if (row_count++ == MAX_SAMPLE_ROW_COUNT)
                return false;
            if (is_sampled && sample_row(sample, row, group_style))
                return true;
        }
    }
    return false;
}

// Returns the outermost level at which everything is hidden, or 0.
static uint32_t find_hidden_level(NodeId table) {
    Sample sample = {0};
    if (sample_table(&sample, table))
        return 0;
    if (!sample.has_row) {
        sample = (Sample){.includes_header = true};
        if (sample_table(&sample, table))
            return 0;
    }
    uint32_t hidden_levels = sample.hidden_levels | style_options.hidden_levels;
    if (!sample.has_visible_row)
        return hidden_levels & LEVEL_ROWS;
    if (!sample.has_visible_cell)
        return hidden_levels & LEVEL_CELLS;
    return sample.hidden_content_count > 1 ? LEVEL_CONTENT : 0;
}

void reset_table_style(NodeId table) {
    style_options.table = (TableStyle){get_style(table, 0, STYLE_WHITE_SPACE), 0};
    style_options.hidden_levels = 0;
}

void begin_table_style(NodeId table) {
    // What `drop` excludes must not change how the page's own rules apply.
    Selector *drop_selector = style_options.drop_selector;
    TextOptions options = text_options;
    style_options.drop_selector = NULL;
    text_options = (TextOptions){0};
    reset_table_style(table);
    for (uint32_t level; (level = find_hidden_level(table) & ~style_options.table.ignored_levels);)
        style_options.table.ignored_levels |= level;
    style_options.drop_selector = drop_selector;
    text_options = options;
}
