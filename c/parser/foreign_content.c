// SVG and MathML. https://html.spec.whatwg.org/#parsing-main-inforeign
#include "parser/builder.h"

static Name get_adjusted_current_name(void) {
    return get_current_position() == 1 ? builder.context : get_current_name();
}

static bool is_integration_point(Name name) {
    return get_name_categories(name) & (IS_MATH_TEXT | IS_SVG_HTML) ||
           get_node(get_current_node())->info & IS_HTML_ANNOTATION;
}

// https://html.spec.whatwg.org/#tree-construction-dispatcher
static bool uses_html_rules(TokenType type) {
    Name name = get_adjusted_current_name();
    if (type == TOKEN_END_TAG)
        return false;
    if (get_name_categories(name) & IS_MATH_TEXT)
        return !is_start_tag(type, TAG_MGLYPH) && !is_start_tag(type, TAG_MALIGNMARK);
    return is_integration_point(name) ||
           (name == NAME(TAG_ANNOTATION_XML, NAMESPACE_MATH) && is_start_tag(type, TAG_SVG));
}

static bool is_breakout_tag(TokenType type) {
    if (type == TOKEN_END_TAG)
        return token.tag == TAG_BR || token.tag == TAG_P;
    if (token.tag != TAG_FONT)
        return get_token_categories() & IS_LEAVES_FOREIGN;
    Span value;
    return find_attribute_in(get_token_attributes(), SPAN("color"), &value) ||
           find_attribute_in(get_token_attributes(), SPAN("face"), &value) ||
           find_attribute_in(get_token_attributes(), SPAN("size"), &value);
}

static Mode process_end_tag(void) {
    Position position = max_u32(find_topmost_by_name(NAME(token.tag, NAMESPACE_SVG)),
                                find_topmost_by_name(NAME(token.tag, NAMESPACE_MATH)));
    if (get_current_position() == 1)
        return DONE;
    if (position < find_nearest_html_element())
        return builder.mode;
    pop_through(position);
    return DONE;
}

COLD Mode process_in_foreign_content(TokenType type) {
    if (uses_html_rules(type))
        return builder.mode;
    if (type == TOKEN_TEXT) {
        insert_text(token.text);
        if (builder.frameset_ok && (!(token.flags & TEXT_HAS_NUL) || remove_nuls()))
            builder.frameset_ok = is_whitespace_token();
        return DONE;
    }
    if (is_breakout_tag(type)) {
        while (get_name_namespace(get_current_name()) && !is_integration_point(get_current_name()))
            pop_element();
        return builder.mode;
    }
    if (type == TOKEN_END_TAG)
        return process_end_tag();
    insert_foreign_element(get_name_namespace(get_adjusted_current_name()));
    return DONE;
}
