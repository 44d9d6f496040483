#include "table/traits.h"

#include "dom/element.h"
#include "style/style.h"
#include "table/aria.h"
#include "table/layout.h"

enum { KNOWS_LAYOUT = 1, IS_LAYOUT = 2, KNOWS_HIDING = 4, IS_HIDDEN = 8 };

static CALL_STATE uint8_t *traits; // indexed by node ID

static uint8_t *get_traits(NodeId id) {
    if (!traits)
        traits = heap_allocate_zeroed(document.nodes.count);
    return &traits[id];
}

bool is_data_table(NodeId id) {
    if (!is_table_element(id))
        return false;
    if (!(*get_traits(id) & KNOWS_LAYOUT))
        *get_traits(id) |= KNOWS_LAYOUT | (is_layout_table(id) ? IS_LAYOUT : 0);
    return !(*get_traits(id) & IS_LAYOUT);
}

bool is_hiding_element(NodeId id) {
    return get_node_kind(id) == KIND_ELEMENT &&
           (get_name_categories(get_node_name(id)) & IS_UNRENDERED ||
            (is_html_element(id, TAG_DIALOG) && !has_attribute(id, SPAN("open"))) ||
            get_display_flags(id) & (DISPLAY_NONE | DISPLAY_INVISIBLE));
}

typedef struct {
    uint32_t node_count;
    uint32_t data_table_count;
    bool has_script_or_link;
} SubtreeCounts;

static void count_subtree(SubtreeCounts *counts, NodeId root) {
    for (NodeId id = root; id; id = get_next_in_order(id, root)) {
        counts->node_count++;
        counts->data_table_count += is_data_table(id);
        counts->has_script_or_link |=
            is_html_element(id, TAG_SCRIPT) || is_html_element(id, TAG_LINK);
    }
}

// Returns the innermost element that wraps the whole content of the page that contains `table`.
// Pages hide such a wrapper until a script or an external style sheet has loaded.
static NodeId find_page_wrapper(NodeId table) {
    NodeId id = table;
    while (get_node(id)->parent)
        id = get_node(id)->parent;
    SubtreeCounts page = {0}, wrapped = {0};
    count_subtree(&page, id);
    count_subtree(&wrapped, table);
    for (NodeId child = table; (id = get_node(child)->parent); child = id) {
        FOR_EACH_CHILD (sibling, id)
            if (sibling != child)
                count_subtree(&wrapped, sibling);
        if (is_html_element(id, TAG_BODY) ||
            (page.has_script_or_link && ++wrapped.node_count > page.node_count / 2 &&
             wrapped.data_table_count == page.data_table_count))
            break;
    }
    return id;
}

static NodeId find_hiding_or_known_ancestor(NodeId id) {
    while (id && !(*get_traits(id) & KNOWS_HIDING) && !is_hiding_element(id))
        id = get_node(id)->parent;
    return id;
}

bool is_hidden_table(NodeId table) {
    static CALL_STATE bool has_marked_wrappers;
    NodeId top = find_hiding_or_known_ancestor(table);
    if (top && !(*get_traits(top) & KNOWS_HIDING) && !has_marked_wrappers) {
        has_marked_wrappers = true;
        for (NodeId id = find_page_wrapper(table); id; id = get_node(id)->parent)
            *get_traits(id) |= KNOWS_HIDING;
        top = find_hiding_or_known_ancestor(table);
    }
    bool is_hidden = top && (*get_traits(top) & (KNOWS_HIDING | IS_HIDDEN)) != KNOWS_HIDING;
    for (NodeId id = table; id != get_node(top)->parent; id = get_node(id)->parent)
        *get_traits(id) |= KNOWS_HIDING | (is_hidden ? IS_HIDDEN : 0);
    return is_hidden;
}
