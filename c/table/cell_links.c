#include "table/cell_links.h"

#include "dom/element.h"
#include "style/style.h"
#include "table/type_rules.h"
#include "url/url.h"

// Whether `element` is a sup, or has nothing but a sup as its content.
static bool is_raised(NodeId element) {
    NodeId child = get_first_child(element);
    return is_html_element(element, TAG_SUP) ||
           (child && !get_node(child)->next && is_html_element(child, TAG_SUP));
}

Span find_cell_link(NodeId cell, bool skips_footnotes) {
    for (NodeId id = cell; id;) {
        Span href;
        if (get_node_kind(id) != KIND_ELEMENT ||
            get_display_flags(id) & (DISPLAY_NONE | DISPLAY_INVISIBLE) ||
            (skips_footnotes && is_raised(id)))
            id = get_next_after_subtree(id, cell);
        else if (is_html_element(id, TAG_A) && get_attribute(id, SPAN("href"), &href))
            return href;
        else
            id = get_next_in_order(id, cell);
    }
    return (Span){0};
}

bool has_column_link(uint32_t column) {
    for (uint32_t row = 0; row < grid.rows.count; row++)
        if (!(grid.rows.items[row].flags & ROW_IS_FULL_WIDTH) &&
            find_cell_link(get_cell(row, column), true).start)
            return true;
    return false;
}

void read_column_urls(uint32_t column, Span *urls) {
    static CALL_STATE Span base_url;
    static CALL_STATE bool has_base_url;
    static CALL_STATE Buffer text;
    if (!has_base_url)
        base_url = compute_base_url(type_rules.page_url);
    has_base_url = true;
    text.count = 0;
    for (uint32_t row = 0; row < grid.rows.count; row++) {
        uint32_t start = text.count;
        Span href = find_cell_link(get_cell(row, column), true);
        if (href.start)
            append_resolved_url(&text, href, base_url);
        buffer_push(&text, 0);
        charge_output((uint64_t)(text.count - start) * COST_OF_BYTE + COST_OF_OBJECT);
    }
    Span remaining_urls = buffer_slice_from(&text, 0);
    for (uint32_t row = 0; row < grid.rows.count; row++) {
        Span url = consume_slot(&remaining_urls);
        urls[row] = span_is_empty(url) ? (Span){0} : url;
    }
}
