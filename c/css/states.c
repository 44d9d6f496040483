#include "css/states.h"

#include "css/attributes.h"
#include "dom/element.h"

STATE_PREDICATE(is_root) {
    return get_node_kind(get_node(element)->parent) == KIND_DOCUMENT;
}

// Whitespace counts as content, as in browsers.
STATE_PREDICATE(is_empty) {
    FOR_EACH_CHILD (child, element)
        if (get_node_kind(child) == KIND_ELEMENT ||
            (get_node_kind(child) == KIND_TEXT && get_node(child)->length))
            return false;
    return true;
}

STATE_PREDICATE(is_link) {
    if (get_node_name(element) == NAME(TAG_A, NAMESPACE_SVG))
        return has_attribute(element, SPAN("href")) || has_attribute(element, SPAN("xlink:href"));
    return (is_html_element(element, TAG_A) || is_html_element(element, TAG_AREA)) &&
           has_attribute(element, SPAN("href"));
}

// https://html.spec.whatwg.org/#valid-custom-element-name
static bool is_custom_element_name(Span name) {
    const uint8_t *p = name.start;
    while (p < name.end && *p != '-')
        p++;
    return p < name.end &&
           !is_in_word_list(name, SPAN("annotation-xml color-profile font-face font-face-format "
                                       "font-face-name font-face-src font-face-uri missing-glyph"));
}

// No script has run, so no custom element has been defined.
STATE_PREDICATE(is_defined) {
    return !is_in_html_namespace(element) ||
           !(is_custom_element_name(get_local_name(get_node_name(element))) ||
             has_attribute(element, SPAN("is")));
}

STATE_PREDICATE(is_open) {
    return (is_html_element(element, TAG_DETAILS) || is_html_element(element, TAG_DIALOG)) &&
           has_attribute(element, SPAN("open"));
}

STATE_PREDICATE(is_paused) {
    return is_html_element(element, TAG_AUDIO) || is_html_element(element, TAG_VIDEO);
}

STATE_PREDICATE(is_muted) {
    return is_paused(test, element) && has_attribute(element, SPAN("muted"));
}
