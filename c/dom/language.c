#include "dom/language.h"

#include "base/ascii.h"
#include "dom/element.h"

// Outlives the call, so that reading each table of a page separately searches the page only once.
static PAGE_STATE struct {
    uint32_t node_count; // of the document that was searched, or 0 if the cache is invalid
    NodeId last_valid;   // the last Content-Language meta element that names one language, or 0
    NodeId last_list;    // the last one with a comma-separated list, or 0
} pragmas;

void invalidate_language_cache(void) {
    pragmas.node_count = 0;
}

// Scanning the node array is faster than a tree traversal, which can then stop at the last meta.
static uint32_t count_meta_elements(void) {
    uint32_t count = 0;
    for (NodeId id = ROOT_NODE; id < document.nodes.count; id++)
        count += is_html_element(id, TAG_META);
    return count;
}

static Span get_first_token(Span text) {
    text = trim_spaces(text);
    Span token = {text.start, text.start};
    while (token.end < text.end && !is_space(*token.end) && *token.end != ',')
        token.end++;
    return token;
}

static void find_pragmas(NodeId root) {
    pragmas.node_count = document.nodes.count;
    pragmas.last_valid = pragmas.last_list = 0;
    uint32_t remaining_count = count_meta_elements();
    Span content;
    for (NodeId id = root; id && remaining_count; id = get_next_in_order(id, root)) {
        if (!is_html_element(id, TAG_META))
            continue;
        remaining_count--;
        if (!has_attribute_value(get_attribute_source(id), SPAN("http-equiv"),
                                 SPAN("content-language")) ||
            !get_attribute(id, SPAN("content"), &content) || span_is_empty(trim_spaces(content)))
            continue;
        if (find_byte(content.start, content.end, ',') == content.end)
            pragmas.last_valid = id;
        else
            pragmas.last_list = id;
    }
}

// The last valid meta element applies. https://html.spec.whatwg.org/#pragma-set-default-language
static Span get_pragma_language(NodeId root, LanguageMode mode) {
    if (pragmas.node_count != document.nodes.count)
        find_pragmas(root);
    NodeId meta = pragmas.last_valid;
    if (!meta && mode == LANGUAGE_LENIENT)
        meta = pragmas.last_list;
    Span content;
    return meta && get_attribute(meta, SPAN("content"), &content) ? get_first_token(content)
                                                                  : SPAN("");
}

bool get_own_language(NodeId element, LanguageMode mode, Span *language) {
    Namespace namespace = get_name_namespace(get_node_name(element));
    if ((namespace != NAMESPACE_HTML && get_attribute(element, SPAN("xml:lang"), language)) ||
        (namespace != NAMESPACE_MATH && get_attribute(element, SPAN("lang"), language)) ||
        (mode == LANGUAGE_LENIENT && get_attribute(element, SPAN("xml:lang"), language)))
        return true;
    NodeId parent = get_node(element)->parent;
    if (get_node_kind(parent) == KIND_ELEMENT)
        return false;
    bool is_connected = parent && get_node_kind(parent) == KIND_DOCUMENT;
    *language = is_connected ? get_pragma_language(parent, mode) : SPAN("");
    return true;
}
