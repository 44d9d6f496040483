#include "dom/element.h"
#include "url/url.h"

// A scan of the node array is several times faster than a tree traversal, and most pages have no
// <base>.
static bool has_base_element(void) {
    bool has_base = false;
    const Node *end = document.nodes.items + document.nodes.count;
#pragma clang loop unroll_count(8) vectorize(disable)
    for (const Node *node = document.nodes.items; node < end; node++)
        has_base |= node->info >> NAME_SHIFT == HTML(TAG_BASE);
    return has_base;
}

static NodeId find_base_element(void) {
    for (NodeId id = has_base_element() ? ROOT_NODE : 0; id; id = get_next_in_order(id, ROOT_NODE))
        if (is_html_element(id, TAG_BASE) && has_attribute(id, SPAN("href")))
            return id;
    return 0;
}

// Without this cache, a call for each row or table would take quadratic time.
static PAGE_STATE struct {
    bool is_valid;
    NodeId element;
} cached_base;

void discard_base_element(void) {
    cached_base.is_valid = false;
}

static bool find_base_href(Span *href) {
    if (!cached_base.is_valid)
        cached_base.element = find_base_element();
    cached_base.is_valid = true;
    return cached_base.element && get_attribute(cached_base.element, SPAN("href"), href);
}

Span compute_base_url(Span page_url) {
    Buffer fallback = {0}, base = {0};
    append_resolved_url(&fallback, page_url, SPAN(""));
    Span href;
    if (find_base_href(&href)) {
        append_resolved_url(&base, href, buffer_slice_from(&fallback, 0));
        Span scheme = get_url_scheme(buffer_slice_from(&base, 0));
        if (!equals_ignore_case(scheme, SPAN("data")) &&
            !equals_ignore_case(scheme, SPAN("javascript")))
            return buffer_slice_from(&base, 0);
    }
    return buffer_slice_from(&fallback, 0);
}
