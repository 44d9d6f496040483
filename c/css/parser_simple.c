// Parses type, id, class and attribute selectors.
#include "base/ascii.h"
#include "css/attributes.h"
#include "css/parser.h"

typedef enum { PREFIX_ABSENT, PREFIX_ANY, PREFIX_NONE, PREFIX_UNDECLARED } Prefix;

// https://drafts.csswg.org/selectors-4/#type-nmsp
static Prefix read_namespace_prefix(Parser *parser) {
    Scanner *scanner = &parser->scanner;
    if (accept_token(scanner, '|'))
        return PREFIX_NONE;
    Scanner lookahead = *scanner;
    bool is_any = accept_token(&lookahead, '*');
    if (!(is_any || accept_token(&lookahead, CSS_IDENTIFIER)) || !accept_token(&lookahead, '|') ||
        lookahead.type == '=')
        return PREFIX_ABSENT;
    if (!is_any) {
        report_selector_error(parser, "undeclared namespace prefix; omit it or use *|");
        return PREFIX_UNDECLARED;
    }
    *scanner = lookahead;
    return PREFIX_ANY;
}

bool read_type_selector(Parser *parser) {
    Scanner *scanner = &parser->scanner;
    Prefix prefix = read_namespace_prefix(parser);
    if (prefix == PREFIX_UNDECLARED)
        return false;
    if (scanner->type != '*' && scanner->type != CSS_IDENTIFIER)
        return report_selector_error(parser, "expected a tag name or *");
    // Every element has a namespace, so PREFIX_NONE never matches.
    if (prefix == PREFIX_NONE || scanner->type == '*')
        add_predicate(parser, match_nothing)->is_negated = prefix != PREFIX_NONE;
    else
        add_test(parser, TEST_TAG)->tag = find_tag(lowercase_in_place(scanner->value));
    advance_token(scanner);
    return true;
}

static void add_attribute_test(Parser *parser, AttributeTest attribute_test) {
    Test *test = add_predicate(parser, compile_attribute_test(&attribute_test));
    test->attribute = attribute_test;
    test->requires_attributes = true;
}

bool read_id_or_class(Parser *parser) {
    Scanner *scanner = &parser->scanner;
    bool is_class = accept_token(scanner, '.');
    if (scanner->type != (is_class ? CSS_IDENTIFIER : CSS_ID))
        return report_selector_error(
            parser, is_class ? "expected a class name that does not start with a digit"
                             : "expected an id that does not start with a digit");
    add_attribute_test(
        parser, (AttributeTest){
                    .name = is_class ? SPAN("class") : SPAN("id"),
                    .value = scanner->value,
                    .comparison = is_class ? VALUE_HAS_WORD : VALUE_EQUALS,
                    .case_rule = document.properties.quirks ? CASE_INSENSITIVE : CASE_SENSITIVE,
                });
    advance_token(scanner);
    return true;
}

static bool read_comparison(Parser *parser, AttributeTest *attribute_test) {
    Scanner *scanner = &parser->scanner;
    uint32_t type = scanner->type;
    if (type == '~' || type == '|' || type == '^' || type == '$' || type == '*')
        advance_token(scanner);
    if (!accept_token(scanner, '='))
        return report_selector_error(parser, "expected ']' or one of = ~= |= ^= $= *=");
    attribute_test->comparison = (ValueOperator)type;
    skip_css_spaces(scanner);
    if (scanner->type != CSS_IDENTIFIER && scanner->type != CSS_STRING)
        return report_selector_error(parser, "expected a value; put it in quotes");
    attribute_test->value = scanner->value;
    advance_token(scanner);
    skip_css_spaces(scanner);
    if (scanner->type == CSS_IDENTIFIER && is_in_word_list(scanner->value, SPAN("i s"))) {
        attribute_test->case_rule =
            to_lower(*scanner->value.start) == 'i' ? CASE_INSENSITIVE : CASE_SENSITIVE;
        advance_token(scanner);
        skip_css_spaces(scanner);
    } else {
        attribute_test->case_rule = get_default_case_rule(attribute_test->name);
    }
    return true;
}

bool read_attribute_selector(Parser *parser) {
    Scanner *scanner = &parser->scanner;
    advance_token(scanner);
    skip_css_spaces(scanner);
    Prefix prefix = read_namespace_prefix(parser);
    if (prefix == PREFIX_UNDECLARED)
        return false;
    if (scanner->type != CSS_IDENTIFIER)
        return report_selector_error(parser, "expected an attribute name");
    AttributeTest attribute_test = {lowercase_in_place(scanner->value),
                                    .in_any_namespace = prefix == PREFIX_ANY};
    advance_token(scanner);
    skip_css_spaces(scanner);
    if (scanner->type != ']' && !read_comparison(parser, &attribute_test))
        return false;
    if (!accept_token(scanner, ']'))
        return report_selector_error(parser, "expected ']'");
    add_attribute_test(parser, attribute_test);
    return true;
}
