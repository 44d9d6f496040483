// Parses selector lists and combinators. https://drafts.csswg.org/selectors-4/#grammar
#include "css/parser.h"

enum { MAX_NESTING_DEPTH = 64 };

bool report_selector_error(Parser *parser, const char *message) {
    const Scanner *scanner = &parser->scanner;
    if (scanner->type == CSS_UNCLOSED)
        message = *scanner->start == '/' ? "unterminated comment; expected */"
                                         : "unterminated string; expected a closing quote";
    *parser->error = (SelectorError){get_token_position(scanner), message};
    return false;
}

static bool is_combinator(uint32_t type) {
    return type == '>' || type == '+' || type == '~';
}

// A selector is matched from right to left, and a relative selector in :has() from left to right.
static Test *read_combinator(Parser *parser, bool is_relative) {
    Scanner *scanner = &parser->scanner;
    TestKind kind = is_relative ? TEST_DESCENDANT : TEST_ANCESTOR;
    if (accept_token(scanner, '>'))
        kind = is_relative ? TEST_CHILD : TEST_PARENT;
    else if (accept_token(scanner, '+'))
        kind = is_relative ? TEST_NEXT : TEST_PREVIOUS;
    else if (accept_token(scanner, '~'))
        kind = is_relative ? TEST_LATER : TEST_EARLIER;
    skip_css_spaces(scanner);
    return create_test(parser->selector, kind);
}

static void begin_selector(Parser *parser, SelectorList *list) {
    skip_css_spaces(&parser->scanner);
    list->start = parser->scanner.start;
    list->compound = (Chain){0};
    list->combinator = list->kind == LIST_RELATIVE ? read_combinator(parser, true) : NULL;
    list->first_combinator = list->combinator;
}

bool open_selector_list(Parser *parser, Test *owner, ListKind kind) {
    if (parser->lists.count > MAX_NESTING_DEPTH) {
        parser->has_fatal_error = true;
        return report_selector_error(parser, "selector nesting depth must be at most 64");
    }
    bool is_in_has =
        kind == LIST_RELATIVE || (parser->lists.count && LAST(parser->lists).is_in_has);
    SelectorList *list = PUSH(parser->lists);
    *list = (SelectorList){.kind = kind, .is_in_has = is_in_has, .owner = owner};
    begin_selector(parser, list);
    return true;
}

// Links the current compound to the preceding combinator, and to `following` unless that is NULL.
static void end_compound(SelectorList *list, Test *following) {
    bool is_relative = list->kind == LIST_RELATIVE;
    Test *last = is_relative ? following : list->combinator;
    Test *owner = is_relative ? list->combinator : following;
    if (last)
        append_test(&list->compound, last);
    if (owner)
        owner->argument = list->compound.first;
    list->combinator = following;
}

static void end_selector(SelectorList *list) {
    end_compound(list, NULL);
    Test *first = list->first_combinator ? list->first_combinator : list->compound.first;
    if (!list->previous_selector)
        list->owner->argument = first;
    for (Test *test = list->previous_selector; test; test = test->next)
        test->on_failure = first;
    list->previous_selector = first;
}

// The current token is a ',' or the end of the list.
static void read_selector_delimiter(Parser *parser) {
    SelectorList *list = &LAST(parser->lists);
    if (accept_token(&parser->scanner, ',')) {
        begin_selector(parser, list);
        return;
    }
    if (!list->previous_selector) {
        list->owner->kind = TEST_PREDICATE;
        list->owner->predicate = match_nothing;
    }
    advance_token(&parser->scanner);
    parser->lists.count--;
}

static bool read_after_compound(Parser *parser) {
    Scanner *scanner = &parser->scanner;
    SelectorList *list = &LAST(parser->lists);
    if (!list->compound.first) {
        bool is_leading = is_combinator(scanner->type) && !list->combinator;
        return report_selector_error(
            parser, is_leading ? "expected a selector, such as :scope, before this combinator"
                               : "expected a selector");
    }
    bool has_space = skip_css_spaces(scanner), is_nested = parser->lists.count > 1;
    if (scanner->type == ',' || scanner->type == (is_nested ? ')' : CSS_END)) {
        end_selector(list);
        read_selector_delimiter(parser);
        return true;
    }
    if (scanner->type == CSS_END)
        return report_selector_error(parser, "expected ')'");
    if (!has_space && !is_combinator(scanner->type))
        return report_selector_error(parser,
                                     "expected a combinator, a comma or the end of the selector");
    end_compound(list, read_combinator(parser, list->kind == LIST_RELATIVE));
    list->compound = (Chain){0};
    return true;
}

static bool read_selector_component(Parser *parser) {
    switch (parser->scanner.type) {
    case CSS_IDENTIFIER:
    case '*':
    case '|':
        return LAST(parser->lists).compound.first ? read_after_compound(parser)
                                                  : read_type_selector(parser);
    case CSS_ID:
    case '#':
    case '.':
        return read_id_or_class(parser);
    case '[':
        return read_attribute_selector(parser);
    case ':':
        return read_pseudo_class(parser);
    default:
        return read_after_compound(parser);
    }
}

// Advances to the next ',' or ')' outside all brackets. Returns false if there is none.
static bool skip_selector(Scanner *scanner) {
    static CALL_STATE Buffer closing_brackets;
    for (closing_brackets.count = 0; scanner->type != CSS_END; advance_token(scanner)) {
        uint32_t type = scanner->type;
        if (!closing_brackets.count && (type == ',' || type == ')'))
            return true;
        if (type == CSS_FUNCTION || type == '(')
            buffer_push(&closing_brackets, ')');
        else if (type == '[' || type == '{')
            buffer_push(&closing_brackets, type == '[' ? ']' : '}');
        else if (closing_brackets.count && type == LAST(closing_brackets))
            closing_brackets.count--;
    }
    return false;
}

// Discards the invalid selector if it is inside :is() or :where(). Returns false otherwise.
// https://drafts.csswg.org/selectors-4/#forgiving-selector
static bool recover_from_error(Parser *parser) {
    while (parser->lists.count && LAST(parser->lists).kind != LIST_FORGIVING)
        parser->lists.count--;
    if (!parser->lists.count || parser->has_fatal_error)
        return false;
    parser->scanner.cursor = LAST(parser->lists).start;
    advance_token(&parser->scanner);
    if (!skip_selector(&parser->scanner))
        return false;
    read_selector_delimiter(parser);
    return true;
}

static Selector *parse_selector(Span text, SelectorError *error, bool allows_extensions) {
    Parser parser = {.scanner = create_scanner(text),
                     .selector = create_selector(),
                     .error = error,
                     .allows_extensions = allows_extensions};
    Test *root_test = create_test(parser.selector, TEST_SELF);
    open_selector_list(&parser, root_test, LIST_PLAIN);
    while (parser.lists.count)
        if (!read_selector_component(&parser) && !recover_from_error(&parser))
            return NULL;
    Selector *selector = parser.selector;
    selector->first = root_test->argument;
    for (const Test *test = selector->first; test; test = test->on_failure)
        selector->tag_mask |= test->kind == TEST_TAG ? get_tag_bit(test->tag) : UINT64_MAX;
    const Test *first = selector->first;
    selector->matches_only_tables =
        first && first->kind == TEST_TAG && first->tag == TAG_TABLE && !first->on_failure;
    return selector;
}

Selector *compile_selector(Span text, SelectorError *error) {
    return parse_selector(text, error, true);
}

Selector *compile_standard_selector(Span text, SelectorError *error) {
    return parse_selector(text, error, false);
}
