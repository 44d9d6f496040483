#include "parser/formatting.h"

CALL_STATE OpenElements open_elements;

void open_elements_begin(void) {
    words_extend_to(&open_elements.topmost, NAME(KNOWN_TAG_COUNT, 0));
    RESERVE(open_elements.entries, 64);
    // The document is the entry below the html element, with a name that matches no rule.
    open_elements.current = PUSH(open_elements.entries);
    *open_elements.current =
        (OpenElement){.node = ROOT_NODE, .name = NAME(TAG_NONE, NAMESPACE_SVG)};
}

void push_foreign_element(NodeId node, Name name) {
    Position html_below = open_elements.current->html_below;
    if (!html_below)
        html_below = get_current_position();
    push_element(node, name);
    open_elements.current->html_below = html_below;
    open_elements.has_seen_foreign_element = true;
}

COLD void pop_tombstones(void) {
    for (; !open_elements.current->name; open_elements.current--)
        open_elements.entries.count--;
}

Position find_position_above(Position position) {
    Position above = position + 1;
    while (!get_open_element(above)->name)
        above = get_open_element(above)->same_name_above;
    if (above != position + 1)
        get_open_element(position + 1)->same_name_above = above;
    return above;
}

Position find_position_below(Position position) {
    Position below = position - 1;
    while (!get_open_element(below)->name)
        below = get_open_element(below)->same_name_below;
    if (below != position - 1)
        get_open_element(position - 1)->same_name_below = below;
    return below;
}

// In the same-name chain, replaces the links to the entry at `position`: the link from above with
// `new_below`, and the link from below with `new_above`.
static void redirect_chain(Position position, Position new_below, Position new_above) {
    OpenElement *entry = get_open_element(position);
    Position *topmost = &open_elements.topmost.items[entry->name];
    *(*topmost == position ? topmost : &get_open_element(entry->same_name_above)->same_name_below) =
        new_below;
    get_open_element(entry->same_name_below)->same_name_above = new_above;
}

void remove_open_element(Position position) {
    if (position == get_current_position()) {
        pop_element();
        return;
    }
    OpenElement *entry = get_open_element(position);
    redirect_chain(position, entry->same_name_below, entry->same_name_above);
    if (entry->formatting)
        mark_formatting_closed(entry->formatting);
    *entry = (OpenElement){.same_name_below = position - 1, .same_name_above = position + 1};
}

static void swap_adjacent_entries(Position lower, Position upper) {
    OpenElement *lower_entry = get_open_element(lower), *upper_entry = get_open_element(upper);
    if (lower_entry->name == upper_entry->name) {
        OpenElement saved = *lower_entry;
        lower_entry->node = upper_entry->node;
        lower_entry->formatting = upper_entry->formatting;
        upper_entry->node = saved.node;
        upper_entry->formatting = saved.formatting;
    } else {
        redirect_chain(lower, upper, upper);
        redirect_chain(upper, lower, lower);
        OpenElement saved = *lower_entry;
        *lower_entry = *upper_entry;
        *upper_entry = saved;
    }
    if (lower_entry->formatting)
        get_formatting_entry(lower_entry->formatting)->position = lower;
    if (upper_entry->formatting)
        get_formatting_entry(upper_entry->formatting)->position = upper;
}

void move_open_element_up(Position from, Position to) {
    while (from != to) {
        Position above = find_position_above(from);
        swap_adjacent_entries(from, above);
        from = above;
    }
}

Position find_node_position(NodeId node) {
    Position position = node ? find_topmost_by_name(get_node_name(node)) : 0;
    return position && get_open_element(position)->node == node ? position : 0;
}

Position find_nearest_html_element(void) {
    Position position = open_elements.current->html_below;
    // A removed form may have been the only HTML element between two sequences of foreign elements.
    while (!get_open_element(position)->name) {
        position = find_position_below(position);
        if (get_open_element(position)->html_below)
            position = get_open_element(position)->html_below;
    }
    return position;
}

bool has_category_above(Position position, uint32_t category) {
    enum { MAX_LINEAR_SCAN_DEPTH = 48 };
    if (get_current_position() - position <= MAX_LINEAR_SCAN_DEPTH) {
        for (OpenElement *entry = open_elements.current; entry > get_open_element(position);
             entry--)
            if (get_name_categories(entry->name) & category)
                return true;
        return false;
    }
    uint32_t step = open_elements.has_seen_foreign_element ? 1 : HTML(1);
    for (Name name = 0; name < HTML(LAST_SPECIAL_TAG + 1); name += step)
        if (open_elements.topmost.items[name] > position && name_categories[name] & category)
            return true;
    return false;
}
