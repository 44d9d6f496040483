#include "xpath/step_syntax.h"

#include "xpath/lexer.h"

static COLD uint32_t find_name(const char *const *names, uint32_t count) {
    uint32_t i = 0;
    while (i < count && (*xpath_lexeme.text.start != *names[i] ||
                         !span_equals(xpath_lexeme.text, create_string_span(names[i]))))
        i++;
    return i;
}

static const char *const axis_names[AXIS_COUNT] = {
    [AXIS_CHILD] = "child",
    [AXIS_DESCENDANT] = "descendant",
    [AXIS_DESCENDANT_OR_SELF] = "descendant-or-self",
    [AXIS_FOLLOWING] = "following",
    [AXIS_FOLLOWING_SIBLING] = "following-sibling",
    [AXIS_ATTRIBUTE] = "attribute",
    [AXIS_NAMESPACE] = "namespace",
    [AXIS_SELF] = "self",
    [AXIS_PARENT] = "parent",
    [AXIS_ANCESTOR] = "ancestor",
    [AXIS_ANCESTOR_OR_SELF] = "ancestor-or-self",
    [AXIS_PRECEDING] = "preceding",
    [AXIS_PRECEDING_SIBLING] = "preceding-sibling",
};

typedef enum { ANY_NODE, TEXT_NODE, COMMENT_NODE, INSTRUCTION_NODE, NOT_A_NODE_TYPE } NodeType;

static NodeType find_node_type(void) {
    static const char *const names[] = {"node", "text", "comment", "processing-instruction"};
    return xpath_lexeme.kind == LEXEME_CALL ? find_name(names, COUNT_OF(names)) : NOT_A_NODE_TYPE;
}

// Parses up to the closing parenthesis. Sets `*target` if the test has one.
static NodeTest read_node_type(Span *target) {
    NodeType type = find_node_type();
    if (type == NOT_A_NODE_TYPE)
        report_xpath_error(&xpath_lexeme, "expected a name, *, node(), text() or comment()");
    advance_lexeme(false);
    if (type == INSTRUCTION_NODE && xpath_lexeme.kind == LEXEME_LITERAL) {
        *target = xpath_lexeme.text;
        advance_lexeme(true);
    }
    if (xpath_lexeme.kind != ')')
        report_xpath_error(&xpath_lexeme, "expected )");
    if (type == ANY_NODE)
        return ANY_NODE_TEST;
    return KIND_TEST(type == TEXT_NODE      ? KIND_TEXT
                     : type == COMMENT_NODE ? KIND_COMMENT
                                            : KIND_PROCESSING_INSTRUCTION);
}

static Axis read_axis(void) {
    if (xpath_lexeme.kind != '@' && xpath_lexeme.kind != LEXEME_AXIS)
        return AXIS_CHILD;
    Axis axis = xpath_lexeme.kind == '@' ? AXIS_ATTRIBUTE : find_name(axis_names, AXIS_COUNT);
    if (axis == AXIS_COUNT)
        report_xpath_error(&xpath_lexeme, "unknown axis %");
    advance_lexeme(false);
    return axis;
}

bool is_step_start(void) {
    uint32_t kind = xpath_lexeme.kind;
    return kind == LEXEME_NAME_TEST || kind == '@' || kind == '.' || kind == LEXEME_DOUBLE_DOT ||
           kind == LEXEME_AXIS || find_node_type() != NOT_A_NODE_TYPE;
}

COLD bool read_location_step(Path *path, bool follows_double_slash) {
    if (xpath_lexeme.kind == '.' || xpath_lexeme.kind == LEXEME_DOUBLE_DOT) {
        Axis axis = xpath_lexeme.kind == '.' ? AXIS_SELF : AXIS_PARENT;
        open_step(path, axis, ANY_NODE_TEST, follows_double_slash);
        advance_lexeme(true);
        return false;
    }
    Axis axis = read_axis();
    if (xpath_lexeme.kind == LEXEME_NAME_TEST) {
        Buffer lowercase = {0};
        append_name(&lowercase, xpath_lexeme.text);
        Span name = buffer_slice_from(&lowercase, 0);
        bool is_wildcard = name.end[-1] == '*';
        open_step(path, axis, is_wildcard ? KIND_TEST(KIND_ELEMENT) : create_name_test(name),
                  follows_double_slash);
        if (is_wildcard && get_span_length(name) > 1)
            add_name_test(path, xpath_has_prefix, (Span){name.start, name.end - 1});
    } else {
        Span target = {0};
        open_step(path, axis, read_node_type(&target), follows_double_slash);
        if (target.start)
            add_name_test(path, xpath_has_name, target);
    }
    advance_lexeme(true);
    return true;
}
