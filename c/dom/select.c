#include "dom/select.h"

#include "dom/element.h"

// Returns the next `tag` element in `select`, skipping the contents of options, datalists and
// nested selects.
static NodeId find_next_descendant(NodeId select, NodeId previous, Tag tag, bool only_enabled) {
    for (NodeId id = previous ? get_next_after_subtree(previous, select) : get_first_child(select);
         id;) {
        bool is_excluded = only_enabled &&
                           (is_html_element(id, TAG_OPTION) || is_html_element(id, TAG_OPTGROUP)) &&
                           has_attribute(id, SPAN("disabled"));
        if (is_html_element(id, tag) && !is_excluded)
            return id;
        bool skips_subtree = is_excluded || is_html_element(id, TAG_SELECT) ||
                             is_html_element(id, TAG_OPTION) || is_html_element(id, TAG_DATALIST);
        id = skips_subtree ? get_next_after_subtree(id, select) : get_next_in_order(id, select);
    }
    return 0;
}

NodeId get_next_option(NodeId select, NodeId previous) {
    return find_next_descendant(select, previous, TAG_OPTION, false);
}

// Returns true if the `size` attribute exceeds 1. Such a select has no default selected option.
static bool is_list_box(NodeId select) {
    Span size;
    if (!get_attribute(select, SPAN("size"), &size))
        return false;
    size = trim_spaces(size);
    uint32_t display_size = 0;
    for (const uint8_t *p = size.start + starts_with_ignore_case(size, SPAN("+"));
         p < size.end && is_digit(*p) && display_size < 2; p++)
        display_size = display_size * 10 + *p - '0';
    return display_size > 1;
}

// https://html.spec.whatwg.org/#selectedness-setting-algorithm
NodeId get_selected_option(NodeId select) {
    NodeId selected = 0;
    for (NodeId option = 0; (option = get_next_option(select, option));)
        if (has_attribute(option, SPAN("selected")))
            selected = option;
    return selected || is_list_box(select) ? selected
                                           : find_next_descendant(select, 0, TAG_OPTION, true);
}

// Runs once, after parsing: only a script could observe the intermediate clones that a browser
// makes.
// https://html.spec.whatwg.org/#maybe-clone-an-option-into-selectedcontent
void fill_selected_content(NodeId root) {
    for (NodeId id = root; id;) {
        if (!is_html_element(id, TAG_SELECT)) {
            id = get_next_in_order(id, root);
            continue;
        }
        NodeId target = find_next_descendant(id, 0, TAG_SELECTEDCONTENT, false);
        NodeId option = get_selected_option(id);
        if (target && option && !has_attribute(id, SPAN("multiple"))) {
            while (get_first_child(target))
                detach_node(get_first_child(target));
            clone_children(option, target);
        }
        id = get_next_after_subtree(id, root);
    }
}
