#include "abi/links.h"

#include "dom/tag_scan.h"
#include "text/cell_text.h"
#include "url/url.h"

static bool is_link_element(NodeId id) {
    return get_name_tag(get_node_name(id)) == TAG_A || is_html_element(id, TAG_AREA);
}

static void output_link_text(NodeId link) {
    Span alt;
    if (!is_html_element(link, TAG_AREA))
        write_visible_text(link);
    else if (get_attribute(link, SPAN("alt"), &alt))
        buffer_append(&output.text, trim_spaces(alt));
    end_output_string();
}

static void output_if_link(NodeId id, Span base_url) {
    Span href;
    if (!is_link_element(id) || !get_attribute(id, SPAN("href"), &href))
        return;
    charge_output(2 * COST_OF_OBJECT); // the host's link and element objects
    output_word(id);
    append_resolved_url(&output.text, href, base_url);
    end_output_string();
    output_link_text(id);
}

void wh_links(uint32_t argument_size, uint32_t node) {
    Span base_url = compute_base_url(begin_call(argument_size));
    Words candidates = {0};
    if (validate_node_id(node) != ROOT_NODE || is_link_element(node) ||
        !scan_for_tags(get_tag_bit(TAG_A) | get_tag_bit(TAG_AREA), &candidates)) {
        candidates.count = 0;
        for (NodeId id = node; id; id = get_next_in_order(id, node))
            if (is_link_element(id))
                words_push(&candidates, id);
    }
    for (uint32_t i = 0; i < candidates.count; i++)
        output_if_link(candidates.items[i], base_url);
    end_call();
}
