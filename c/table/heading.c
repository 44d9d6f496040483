#include "table/heading.h"

#include "base/ascii.h"
#include "base/output.h"
#include "style/style.h"
#include "text/cell_text.h"

enum { MAX_WRAPPER_DEPTH = 4, MAX_BLANK_SIBLINGS = 8 };

static CALL_STATE Buffer heading;
static CALL_STATE bool has_heading_element, has_changed;
static CALL_STATE NodeId outermost_table, after_table;

// Sets the current heading to the text of `id`. Returns false if it has no visible text.
static bool try_set_heading(NodeId id) {
    if (get_display_flags(id) & (DISPLAY_NONE | DISPLAY_INVISIBLE))
        return false;
    uint32_t start = output.text.count;
    write_title_text(id);
    if (output.text.count == start)
        return false;
    heading.count = 0;
    buffer_append(&heading, buffer_slice_from(&output.text, start));
    output.text.count = start;
    return has_changed = true;
}

static bool is_heading(NodeId id) {
    return get_name_categories(get_node_name(id)) & IS_HEADING;
}

static bool is_block(NodeId id) {
    return get_name_categories(get_node_name(id)) & IS_BLOCK || is_html_element(id, TAG_BODY);
}

static bool is_blank(NodeId id) {
    if (get_node_kind(id) == KIND_TEXT)
        return skip_whitespace(get_node_data(id), get_text_form(id)) == get_node_data(id).end;
    return !get_first_child(id) && !is_block(id);
}

// Whether `id` is last on its line if `at_end` is set, or first otherwise.
static bool is_at_line_boundary(NodeId id, bool at_end) {
    for (uint32_t depth = 0, blank_count = 0; depth < MAX_WRAPPER_DEPTH; depth++) {
        if (!id || is_block(id))
            return true;
        NodeId sibling = id;
        do
            sibling = at_end ? get_node(sibling)->next : get_previous_sibling(sibling);
        while (sibling && is_blank(sibling) && ++blank_count < MAX_BLANK_SIBLINGS);
        if (sibling)
            return is_block(sibling);
        id = get_node(id)->parent;
    }
    return false;
}

static bool is_bold_line(NodeId id) {
    return get_node_kind(id) == KIND_ELEMENT && is_bold(id) && is_at_line_boundary(id, false) &&
           is_at_line_boundary(id, true);
}

void update_heading(NodeId id) {
    if (is_heading(id))
        has_heading_element |= try_set_heading(id);
    if (has_heading_element || (outermost_table && id != after_table))
        return;
    if (outermost_table) { // a bold line applies to one table only
        heading.count = 0;
        has_changed = true;
    }
    outermost_table = is_html_element(id, TAG_TABLE) ? id : 0;
    if (outermost_table)
        after_table = get_next_after_subtree(id, 0);
    else if (is_bold_line(id))
        try_set_heading(id);
}

static NodeId get_preceding_node(NodeId id) {
    NodeId previous = get_previous_sibling(id);
    if (!previous)
        return get_node(id)->parent;
    while (get_first_child(previous))
        previous = get_last_child(previous);
    return previous;
}

void find_preceding_heading(NodeId start) {
    NodeId top = start;
    for (NodeId id = start; !has_heading_element && (id = get_preceding_node(id)); top = id)
        has_heading_element = is_heading(id) && try_set_heading(id);
    if (has_heading_element || heading.count)
        return;
    outermost_table = 0;
    for (NodeId id = top; id != start; id = get_next_in_order(id, top))
        update_heading(id);
}

bool get_changed_heading(Span *text) {
    bool had_changed = has_changed;
    has_changed = false;
    *text = had_changed ? buffer_slice_from(&heading, 0) : SPAN("");
    return had_changed;
}
