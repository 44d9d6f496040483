#include "serializer/raw_text.h"

#include "dom/edit.h"
#include "dom/element.h"

enum { CONTENT_RAW_TEXT = 1, CONTENT_ESCAPED_TEXT, CONTENT_FOREIGN, CONTENT_MARKUP };

// clang-format off
const uint8_t content_kind_by_tag[KNOWN_TAG_COUNT] = {
    [TAG_IFRAME] = CONTENT_RAW_TEXT, [TAG_NOEMBED] = CONTENT_RAW_TEXT, [TAG_NOFRAMES] = CONTENT_RAW_TEXT,
    [TAG_PLAINTEXT] = CONTENT_RAW_TEXT, [TAG_SCRIPT] = CONTENT_RAW_TEXT, [TAG_STYLE] = CONTENT_RAW_TEXT,
    [TAG_XMP] = CONTENT_RAW_TEXT,
    [TAG_TEXTAREA] = CONTENT_ESCAPED_TEXT, [TAG_TITLE] = CONTENT_ESCAPED_TEXT,
    [TAG_SVG] = CONTENT_FOREIGN, [TAG_MATH] = CONTENT_FOREIGN,
    [TAG_NOSCRIPT] = CONTENT_MARKUP, [TAG_TEMPLATE] = CONTENT_MARKUP, [TAG_FRAMESET] = CONTENT_MARKUP,
};
// clang-format on

// The elements whose content may be reparsed as text, which ends at the first matching end tag at
// any depth. A browser with scripting enabled parses noscript as text. It also parses an SVG title
// as text if the enclosing svg is missing or was closed early.
static const uint8_t text_tags[] = {TAG_NOSCRIPT, TAG_TITLE,   TAG_TEXTAREA, TAG_STYLE, TAG_SCRIPT,
                                    TAG_IFRAME,   TAG_NOEMBED, TAG_NOFRAMES, TAG_XMP};

static uint32_t get_content_kind(NodeId id) {
    Tag tag = get_name_tag(get_node_name(id));
    if (tag >= KNOWN_TAG_COUNT || get_node_name(id) != HTML(tag))
        return 0;
    return tag == TAG_NOSCRIPT && document.properties.scripting ? CONTENT_RAW_TEXT
                                                                : content_kind_by_tag[tag];
}

// https://html.spec.whatwg.org/#tree-construction-dispatcher
static bool is_parsed_as_html(NodeId parent, Tag tag) {
    Name name = get_node_name(parent);
    if (get_name_categories(name) & IS_MATH_TEXT)
        return tag != TAG_MGLYPH && tag != TAG_MALIGNMARK;
    if (name == NAME(TAG_ANNOTATION_XML, NAMESPACE_MATH))
        return tag == TAG_SVG ||
               has_attribute_value(get_attribute_source(parent), SPAN("encoding"),
                                   SPAN("text/html")) ||
               has_attribute_value(get_attribute_source(parent), SPAN("encoding"),
                                   SPAN("application/xhtml+xml"));
    return get_name_namespace(name) == NAMESPACE_HTML || get_name_categories(name) & IS_SVG_HTML;
}

static bool can_round_trip(NodeId element, NodeId parent) {
    Tag tag = get_name_tag(get_node_name(element));
    Namespace namespace = get_name_namespace(get_node_name(element));
    if (get_content_kind(parent) == CONTENT_RAW_TEXT ||
        get_content_kind(parent) == CONTENT_ESCAPED_TEXT)
        return false;
    if (tag == TAG_COL &&
        (get_node_kind(parent) == KIND_FRAGMENT || is_html_element(parent, TAG_TEMPLATE)))
        return false; // the parser would ignore the start tags that follow it
    if (!is_parsed_as_html(parent, tag))
        return namespace == get_name_namespace(get_node_name(parent)) &&
               !(get_name_categories(HTML(tag)) & IS_LEAVES_FOREIGN);
    return namespace == (tag == TAG_SVG    ? NAMESPACE_SVG
                         : tag == TAG_MATH ? NAMESPACE_MATH
                                           : NAMESPACE_HTML);
}

static bool contains_end_tag(NodeId element, uint32_t tag_mask) {
    static CALL_STATE Buffer buffer;
    buffer.count = 0;
    append_text_content(&buffer, element);
    for (Span text = buffer_slice_from(&buffer, 0); !span_is_empty(text); text.start++)
        for (uint32_t i = 0; i < COUNT_OF(text_tags) && starts_with_ignore_case(text, SPAN("</"));
             i++)
            if (tag_mask >> i & 1 && starts_with_ignore_case((Span){text.start + 2, text.end},
                                                             get_tag_name(text_tags[i])))
                return true;
    return false;
}

void enter_guarded_element(RawTextGuard *guard, NodeId element, bool is_root) {
    if (!guard->special_content_root)
        guard->special_content_root = element;
    if (!document.properties.is_edited)
        return;
    guard->has_frameset |= is_html_element(element, TAG_FRAMESET);
    guard->has_reparse_mismatch |= is_root ? get_content_kind(element) == CONTENT_FOREIGN
                                           : !can_round_trip(element, get_node(element)->parent);
    if (guard->has_reparse_mismatch)
        return;
    Tag tag = get_name_tag(get_node_name(element));
    // A script that was truncated after "<!--<script>" would be reparsed past its end tag.
    if (get_content_kind(element) == CONTENT_RAW_TEXT)
        guard->has_reparse_mismatch =
            (tag == TAG_SCRIPT && !has_serializable_content(element)) ||
            (guard->has_frameset && tag != TAG_NOFRAMES) ||
            (guard->text_tag_mask && contains_end_tag(element, guard->text_tag_mask));
    else if (tag < KNOWN_TAG_COUNT && content_kind_by_tag[tag])
        for (uint32_t i = 0; i < COUNT_OF(text_tags); i++)
            guard->text_tag_mask |= (uint32_t)(tag == text_tags[i]) << i;
}

bool can_write_raw_text(const RawTextGuard *guard, NodeId parent) {
    return !guard->has_reparse_mismatch && get_content_kind(parent) == CONTENT_RAW_TEXT;
}
