// Misnested formatting elements: reopening them, and the adoption agency algorithm.
#include "parser/builder.h"

static COLD void reopen_formatting(void) {
    uint32_t entry = formatting.last;
    while (needs_reopening(get_formatting_entry(entry)->links[CHAIN_ALL].previous))
        entry = get_formatting_entry(entry)->links[CHAIN_ALL].previous;
    for (; entry; entry = get_formatting_entry(entry)->links[CHAIN_ALL].next) {
        NodeId clone = clone_node(get_formatting_entry(entry)->node);
        insert_at_appropriate_place(open_elements.current, clone);
        push_element(clone, get_node_name(clone));
        open_elements.current->formatting = entry;
        get_formatting_entry(entry)->node = clone;
        get_formatting_entry(entry)->position = get_current_position();
    }
}

// https://html.spec.whatwg.org/#reconstruct-the-active-formatting-elements
HOT void reconstruct_formatting(void) {
    if (UNLIKELY(needs_reopening(formatting.last)))
        reopen_formatting();
}

// "Any other end tag" in body.
COLD void process_other_end_tag(void) {
    Position position = find_topmost_by_name(HTML(token.tag));
    if (position && !has_category_above(position, IS_SPECIAL))
        pop_through(position);
}

static Position find_furthest_block(Position position) {
    while (position != get_current_position()) {
        position = find_position_above(position);
        if (get_name_categories(get_open_element(position)->name) & IS_SPECIAL)
            return position;
    }
    return 0;
}

static NodeId replace_with_clone(OpenElement *element) {
    return get_formatting_entry(element->formatting)->node = element->node =
               clone_node(element->node);
}

// One iteration of the outer loop, starting at the step that selects the common ancestor.
static void reparent_furthest_block(uint32_t entry, Position furthest_block) {
    Position position = get_formatting_entry(entry)->position;
    NodeId block_node = get_open_element(furthest_block)->node, last_node = block_node;
    uint32_t bookmark = 0;
    Position inner_position = find_position_below(furthest_block);
    for (uint32_t inner_count = 1; inner_position != position;
         inner_count++, inner_position = find_position_below(inner_position)) {
        OpenElement *element = get_open_element(inner_position);
        if (inner_count > 3 && element->formatting)
            remove_formatting(element->formatting);
        if (!element->formatting) {
            remove_open_element(inner_position);
            continue;
        }
        NodeId clone = replace_with_clone(element);
        if (last_node == block_node)
            bookmark = element->formatting;
        detach_node(last_node);
        append_child(clone, last_node);
        last_node = clone;
    }
    detach_node(last_node);
    insert_at_appropriate_place(get_open_element(find_position_below(position)), last_node);

    NodeId clone = replace_with_clone(get_open_element(position));
    move_children(block_node, clone);
    append_child(block_node, clone);
    if (bookmark)
        move_formatting_after(entry, bookmark);
    move_open_element_up(position, furthest_block);
}

// https://html.spec.whatwg.org/#adoption-agency-algorithm
COLD void run_adoption_agency(void) {
    if (is_current_element(token.tag) && !open_elements.current->formatting) {
        pop_element();
        return;
    }
    for (int iteration = 0; iteration < 8; iteration++) {
        uint32_t entry = find_last_formatting(token.tag);
        if (!entry) {
            process_other_end_tag();
            return;
        }
        Position position = get_formatting_entry(entry)->position;
        if (position && !filter_in_scope(position))
            return;
        Position furthest_block = position ? find_furthest_block(position) : 0;
        if (!furthest_block) {
            remove_formatting(entry);
            if (position)
                pop_through(position);
            return;
        }
        reparent_furthest_block(entry, furthest_block);
    }
}
