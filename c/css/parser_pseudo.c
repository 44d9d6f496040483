// Parses pseudo-classes and pseudo-elements.
#include "base/ascii.h"
#include "base/consume.h"
#include "css/attributes.h"
#include "css/element_text.h"
#include "css/parser.h"
#include "css/states.h"

// These states depend on user interaction, scripts, the URL or playback, so they never match.
#define DYNAMIC_STATES                                                                             \
    SPAN("active autofill buffering current focus focus-visible focus-within fullscreen future "   \
         "host hover modal past picture-in-picture playing popover-open seeking stalled target "   \
         "user-invalid user-valid visited volume-locked")

#define PSEUDO_ELEMENTS_WITH_ONE_COLON SPAN("after before first-letter first-line")
#define OTHER_PSEUDO_ELEMENTS                                                                      \
    SPAN("backdrop cue details-content file-selector-button grammar-error marker placeholder "     \
         "selection spelling-error target-text")

static const struct {
    const char *name;
    Predicate *predicate;
} states[] = {
    {"any-link", is_link},
    {"checked", is_checked},
    {"default", is_default},
    {"defined", is_defined},
    {"disabled", is_disabled},
    {"empty", is_empty},
    {"enabled", is_enabled},
    {"indeterminate", is_indeterminate},
    {"in-range", is_in_range},
    {"invalid", is_invalid},
    {"link", is_link},
    {"muted", is_muted},
    {"open", is_open},
    {"optional", is_optional},
    {"out-of-range", is_out_of_range},
    {"paused", is_paused},
    {"placeholder-shown", is_placeholder_shown},
    {"read-only", is_read_only},
    {"read-write", is_read_write},
    {"required", is_required},
    {"root", is_root},
    {"unchecked", is_unchecked},
    {"valid", is_valid},
};

static bool is_position_suffix(Span name) {
    return is_in_word_list(name, SPAN("child of-type"));
}

// Adds the tests for :first-*, :last-* or :only-*. Returns false for any other `name`.
static bool add_first_last_only_tests(Parser *parser, Span name) {
    bool is_first = consume_prefix(&name, SPAN("first-"));
    bool is_last = !is_first && consume_prefix(&name, SPAN("last-"));
    if (!(is_first || is_last || consume_prefix(&name, SPAN("only-"))) || !is_position_suffix(name))
        return false;
    PositionTest position_test = {.offset = 1, .of_type = *name.start == 'o'};
    if (!is_last)
        add_test(parser, TEST_POSITION)->position = position_test;
    position_test.from_end = true;
    if (!is_first)
        add_test(parser, TEST_POSITION)->position = position_test;
    return true;
}

static Predicate *find_state_predicate(Span name) {
    for (uint32_t i = 0; i < COUNT_OF(states); i++)
        if (*name.start == *states[i].name && span_equals(name, create_string_span(states[i].name)))
            return states[i].predicate;
    return is_in_word_list(name, DYNAMIC_STATES) ? match_nothing : NULL;
}

// A pseudo-element selector is valid but matches no element.
static bool read_pseudo_element(Parser *parser) {
    Scanner *scanner = &parser->scanner;
    if (scanner->type != CSS_IDENTIFIER ||
        !(is_in_word_list(scanner->value, PSEUDO_ELEMENTS_WITH_ONE_COLON) ||
          is_in_word_list(scanner->value, OTHER_PSEUDO_ELEMENTS)))
        return report_selector_error(
            parser, "unknown pseudo-element; use select_values for ::text and ::attr(name)");
    if (parser->lists.count > 1)
        return report_selector_error(parser, "a pseudo-element cannot be nested in a pseudo-class");
    add_predicate(parser, match_nothing);
    advance_token(scanner);
    skip_css_spaces(scanner);
    return scanner->type == ',' || scanner->type == CSS_END ||
           report_selector_error(parser,
                                 "a pseudo-element must be the last component of a selector");
}

static bool read_plain_pseudo_class(Parser *parser, Span name) {
    if (span_equals(name, SPAN("scope"))) {
        add_test(parser, TEST_SCOPE);
        parser->selector->uses_scope = true;
    } else if (!add_first_last_only_tests(parser, name)) {
        Predicate *predicate = find_state_predicate(name);
        if (!predicate)
            return is_in_word_list(name, PSEUDO_ELEMENTS_WITH_ONE_COLON)
                       ? read_pseudo_element(parser)
                       : report_selector_error(parser, "unknown pseudo-class");
        SelectorError *match_error = &parser->selector->match_error;
        add_predicate(parser, predicate)->match_error = match_error;
        if (predicate == is_valid || predicate == is_invalid)
            match_error->position = get_token_position(&parser->scanner);
    }
    advance_token(&parser->scanner);
    return true;
}

static bool read_closing_parenthesis(Parser *parser) {
    return accept_token(&parser->scanner, ')') || report_selector_error(parser, "expected ')'");
}

// `name` is the pseudo-class name without the "nth-" prefix.
static bool read_nth(Parser *parser, Span name) {
    Scanner *scanner = &parser->scanner;
    bool from_end = consume_prefix(&name, SPAN("last-"));
    if (!is_position_suffix(name))
        return report_selector_error(parser, "unknown pseudo-class");
    Test *test = add_test(parser, TEST_POSITION);
    PositionTest *position_test = &test->position;
    *position_test = (PositionTest){.from_end = from_end, .of_type = *name.start == 'o'};
    advance_token(scanner);
    if (!read_step_and_offset(scanner, &position_test->step, &position_test->offset))
        return report_selector_error(parser, "expected a position such as 3, odd or 2n+1");
    if (!position_test->of_type && equals_ignore_case(scanner->value, SPAN("of")) &&
        accept_token(scanner, CSS_IDENTIFIER))
        return open_selector_list(parser, test, LIST_PLAIN);
    return read_closing_parenthesis(parser);
}

static bool read_language_or_direction(Parser *parser, bool is_language) {
    Scanner *scanner = &parser->scanner;
    Test *test = add_predicate(parser, is_language ? has_language : has_direction);
    do {
        advance_token(scanner);
        skip_css_spaces(scanner);
        if (scanner->type != CSS_IDENTIFIER && !(is_language && scanner->type == CSS_STRING))
            return report_selector_error(parser, is_language ? "expected a language range"
                                                             : "expected ltr or rtl");
        *PUSH(test->words) = lowercase_in_place(scanner->value);
        advance_token(scanner);
        skip_css_spaces(scanner);
    } while (is_language && scanner->type == ',');
    return read_closing_parenthesis(parser);
}

// https://facelessuser.github.io/soupsieve/selectors/pseudo-classes/#:-soup-contains
static bool read_search_terms(Parser *parser, Predicate *predicate) {
    Scanner *scanner = &parser->scanner;
    TextSearch *search = heap_allocate_zeroed(sizeof *search);
    add_predicate(parser, predicate)->text_search = search;
    do {
        advance_token(scanner);
        skip_css_spaces(scanner);
        if (scanner->type != CSS_IDENTIFIER && scanner->type != CSS_STRING)
            return report_selector_error(parser, "expected the text to find; put it in quotes");
        *PUSH(search->terms) = (SearchTerm){.text = scanner->value};
        advance_token(scanner);
        skip_css_spaces(scanner);
    } while (scanner->type == ',');
    return read_closing_parenthesis(parser);
}

static bool read_function(Parser *parser, Span name) {
    if (parser->allows_extensions && is_in_word_list(name, SPAN("contains -soup-contains")))
        return read_search_terms(parser, contains_text);
    if (parser->allows_extensions && span_equals(name, SPAN("-soup-contains-own")))
        return read_search_terms(parser, contains_own_text);
    if (consume_prefix(&name, SPAN("nth-")))
        return read_nth(parser, name);
    if (is_in_word_list(name, SPAN("lang dir")))
        return read_language_or_direction(parser, *name.start == 'l');
    if (!is_in_word_list(name, SPAN("not is has where")))
        return report_selector_error(parser, "unknown pseudo-class");
    bool is_not = span_equals(name, SPAN("not")), is_has = span_equals(name, SPAN("has"));
    if (is_has && LAST(parser->lists).is_in_has)
        return report_selector_error(parser, ":has() cannot be nested in :has()");
    Test *test = add_test(parser, TEST_SELF);
    test->is_negated = is_not;
    advance_token(&parser->scanner);
    return open_selector_list(parser, test,
                              is_has   ? LIST_RELATIVE
                              : is_not ? LIST_PLAIN
                                       : LIST_FORGIVING);
}

bool read_pseudo_class(Parser *parser) {
    Scanner *scanner = &parser->scanner;
    advance_token(scanner);
    if (accept_token(scanner, ':'))
        return read_pseudo_element(parser);
    if (scanner->type == CSS_FUNCTION)
        return read_function(parser, lowercase_in_place(scanner->value));
    if (scanner->type == CSS_IDENTIFIER)
        return read_plain_pseudo_class(parser, lowercase_in_place(scanner->value));
    return report_selector_error(parser, "expected the name of a pseudo-class");
}
