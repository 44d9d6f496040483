#include "table/heading_context.h"

#include "dom/element.h"
#include "style/style.h"
#include "table/aria.h"
#include "table/row_content.h"
#include "table/sample.h"
#include "table/traits.h"
#include "text/cell_text.h"
#include "text/line.h"

enum {
    MAX_LINE_LENGTH = 160, // in characters
    MAX_SHORT_LINES = 6,
    MAX_LINES = 8,
    MAX_INLINE_DEPTH = 8,
    MAX_TITLE_ROWS = 8,
    MIN_CORNER_TITLE_SIZE = 20,
    // Each search visits at most MAX_STEPS nodes. Skipping a subtree costs more, because the
    // searches of the tables inside it repeat the same steps.
    MAX_STEPS = 1 << 14,
    SKIP_COST = 1 << 9,
};

// The state of a backward search from a table.
typedef struct {
    uint32_t step_count;
    uint32_t line_count;
    uint32_t short_line_count;
    bool has_heading;
    bool has_bold_line;
    bool has_passed_table; // only a heading element directly before that table then applies
    bool is_finished;
} Search;

// Both are in reverse order. In `line_nodes`, 0 is a space.
static CALL_STATE Words line_nodes, line_starts;
static CALL_STATE Buffer lines;

static bool is_short_text(Span text) {
    uint32_t length = 0;
    for (const uint8_t *p = text.start; p < text.end && length <= MAX_LINE_LENGTH; p++)
        length += (*p & 0xC0) != 0x80;
    return length <= MAX_LINE_LENGTH;
}

static bool is_cell(NodeId id) {
    return is_html_element(id, TAG_TD) || is_html_element(id, TAG_TH);
}

typedef enum { LINE_TEXT, LINE_BOLD, LINE_HEADING, LINE_MENU_LINK } LineKind;

static LineKind classify_line(NodeId text) {
    bool is_in_link = false;
    LineKind kind = LINE_TEXT;
    NodeId id = get_node(text)->parent;
    for (uint32_t depth = 0; id && depth < MAX_INLINE_DEPTH; depth++, id = get_node(id)->parent) {
        if (get_name_categories(get_node_name(id)) & IS_HEADING)
            return LINE_HEADING;
        is_in_link |= is_html_element(id, TAG_A) && has_attribute(id, SPAN("href"));
        kind = get_node_kind(id) == KIND_ELEMENT && is_bold(id) ? LINE_BOLD : kind;
        if (is_cell(id) || is_html_element(id, TAG_LI) || is_html_element(id, TAG_NAV))
            return is_in_link ? LINE_MENU_LINK : kind;
    }
    return kind;
}

// Writes the text of `line_nodes` to output.text, and returns the first node that has any, or 0.
// Stops once the line is known to be long.
static NodeId write_line(Line *line) {
    NodeId first_text = 0;
    while (line_nodes.count && output.text.count - line->start <= 4 * MAX_LINE_LENGTH) {
        NodeId id = line_nodes.items[--line_nodes.count];
        if (id)
            write_collapsed_text(line, get_node_data(id), get_text_form(id));
        else
            write_space(line);
        if (!first_text && output.text.count > line->start)
            first_text = id;
    }
    line_nodes.count = 0;
    trim_line(line, false);
    return output.text.count > line->start ? first_text : 0;
}

static void add_line(Search *search, Span text, LineKind kind) {
    bool is_heading = kind == LINE_HEADING, is_short = is_short_text(text);
    bool is_near = !search->has_passed_table && search->line_count++ < MAX_LINES &&
                   search->short_line_count < MAX_SHORT_LINES;
    if (search->has_heading && !(is_near && is_short)) {
        search->is_finished = true;
        return;
    }
    if (search->has_bold_line && !is_short) // the earlier lines belong to another subsection
        search->line_count = MAX_LINES;
    if (is_short && (is_near || is_heading)) {
        words_push(&line_starts, lines.count);
        buffer_append(&lines, text);
        search->short_line_count++;
        search->has_heading |= is_heading;
        search->has_bold_line |= kind == LINE_BOLD;
    }
    search->is_finished = search->has_passed_table && is_short;
}

static void end_line(Search *search) {
    Line line = {.start = output.text.count};
    NodeId first_text = line_nodes.count ? write_line(&line) : 0;
    LineKind kind = first_text ? classify_line(first_text) : LINE_MENU_LINK;
    if (kind != LINE_MENU_LINK)
        add_line(search, buffer_slice_from(&output.text, line.start), kind);
    output.text.count = line.start;
}

// Processes the start tag or the end tag of `element`.
static void cross_tag(Search *search, NodeId element) {
    if (get_name_categories(get_node_name(element)) & IS_BLOCK)
        end_line(search);
    else if (is_cell(element) && line_nodes.count)
        words_push(&line_nodes, 0);
}

// Processes `id` from its end, down to its last leaf, and returns the node at which it stopped.
static NodeId descend_from_end(Search *search, NodeId id) {
    for (; !search->is_finished && search->step_count++ < MAX_STEPS; id = get_last_child(id)) {
        if (get_node_kind(id) == KIND_TEXT)
            words_push(&line_nodes, id);
        if (get_node_kind(id) != KIND_ELEMENT)
            break;
        if (is_hiding_element(id) || is_html_element(id, TAG_SELECT)) {
            search->step_count += SKIP_COST;
            break;
        }
        if (is_data_table(id)) {
            end_line(search);
            search->step_count += SKIP_COST;
            search->is_finished |= search->short_line_count > 0;
            search->has_passed_table = true;
            break;
        }
        cross_tag(search, id);
        if (!get_first_child(id))
            break;
    }
    return id;
}

static bool is_data_cell(NodeId id) {
    if (get_table_role(id) < ROLE_CELL)
        return false;
    for (uint32_t depth = 0; id && depth < MAX_INLINE_DEPTH && !is_table_element(id); depth++)
        id = get_node(id)->parent;
    return is_data_table(id);
}

static void write_preceding_lines(NodeId table) {
    Search search = {0};
    line_nodes.count = line_starts.count = lines.count = 0;
    for (NodeId id = table; id && !search.is_finished && search.step_count++ < MAX_STEPS;) {
        if (get_previous_sibling(id)) {
            id = descend_from_end(&search, get_previous_sibling(id));
        } else if (is_data_cell(id = get_node(id)->parent)) {
            break;
        } else {
            cross_tag(&search, id);
        }
    }
    if (!search.is_finished)
        end_line(&search);
    while (line_starts.count) {
        uint32_t start = line_starts.items[--line_starts.count];
        buffer_append(&output.text, buffer_slice_from(&lines, start));
        buffer_push(&output.text, '\n');
        lines.count = start;
    }
}

// Appends to `lines` the leading rows that have a single text, and a title in the header's corner.
static void collect_title_rows(void) {
    for (uint32_t row = 0; row < grid.rows.count; row++) {
        CellCursor cursor = {get_row_slots(row), 0};
        TextCell first, second;
        if (!read_text_cell(&cursor, &first))
            continue;
        bool is_title_row = !read_text_cell(&cursor, &second);
        uint32_t header_flags = ROW_STARTS_WITH_TH | ROW_HAS_LATER_TH;
        bool has_corner_title = (grid.rows.items[row].flags & header_flags) == header_flags &&
                                !first.column &&
                                get_span_length(first.text) >= MIN_CORNER_TITLE_SIZE;
        // A title row may consist of several lines.
        if ((is_title_row || has_corner_title) &&
            get_span_length(first.text) <= MAX_SHORT_LINES * MAX_LINE_LENGTH) {
            buffer_append(&lines, first.text);
            buffer_push(&lines, '\n');
        }
        if (!is_title_row || grid.width == 1)
            return;
    }
}

void write_heading_context(NodeId table) {
    write_preceding_lines(table);
    uint32_t caption_start = output.text.count;
    write_caption_text(table);
    Span label;
    if (output.text.count == caption_start && get_attribute(table, SPAN("aria-label"), &label))
        buffer_append(&output.text, label);
    if (output.text.count > caption_start)
        buffer_push(&output.text, '\n');
    Sample sample = begin_sample(table, MAX_TITLE_ROWS);
    collect_title_rows();
    end_sample(&sample);
    buffer_append(&output.text, buffer_slice_from(&lines, 0));
}
