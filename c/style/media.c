#include "style/media.h"

#include "css/attributes.h"
#include "style/syntax.h"

typedef enum { QUERY_FALSE, QUERY_TRUE, QUERY_UNSUPPORTED } QueryResult;

// Returns the value of a size feature or a length in pixels, or -1.
static float get_size(Span text) {
    if (is_in_word_list(text, SPAN("width device-width")))
        return SCREEN_WIDTH;
    if (is_in_word_list(text, SPAN("height device-height")))
        return SCREEN_HEIGHT;
    float pixels;
    return parse_length(text, 0, &pixels) ? pixels : -1;
}

// Evaluates `name: value`.
static QueryResult evaluate_plain_feature(Span name, Span value) {
    if (is_in_word_list(name, SPAN("orientation prefers-color-scheme prefers-reduced-motion hover "
                                   "any-hover pointer any-pointer")))
        return is_in_word_list(value, SPAN("landscape light no-preference hover fine"));
    bool is_minimum = starts_with_ignore_case(name, SPAN("min-"));
    bool is_maximum = starts_with_ignore_case(name, SPAN("max-"));
    name.start += is_minimum || is_maximum ? 4 : 0;
    float size = get_size(name), limit = get_size(value);
    if (size < 0 || limit < 0)
        return QUERY_UNSUPPORTED;
    return is_minimum ? size >= limit : is_maximum ? size <= limit : size == limit;
}

// Evaluates the text between the parentheses of `(min-width: 40em)` or `(600px < width <= 900px)`.
static QueryResult evaluate_feature(Span text) {
    Span left = consume_component(&text), comparison = consume_component(&text);
    if (span_equals(comparison, SPAN(":")))
        return evaluate_plain_feature(left, consume_component(&text));
    QueryResult result = span_is_empty(comparison) ? QUERY_UNSUPPORTED : QUERY_TRUE;
    for (; !span_is_empty(comparison); comparison = consume_component(&text)) {
        bool allows_equal = starts_with_ignore_case(text, SPAN("="));
        text.start += allows_equal;
        Span right = consume_component(&text);
        float a = get_size(left), b = get_size(right);
        if (a < 0 || b < 0 || *comparison.start < '<' || *comparison.start > '>')
            return QUERY_UNSUPPORTED;
        if (*comparison.start != (a < b ? '<' : a > b ? '>' : '=') && !(allows_equal && a == b))
            result = QUERY_FALSE;
        left = right;
    }
    return result;
}

static bool matches_query(Span query) {
    bool is_negated = false, is_disjunction = false, matches = !span_is_empty(query);
    for (Span term; !span_is_empty(term = consume_component(&query));) {
        QueryResult result;
        if (is_in_word_list(term, SPAN("not only and or"))) {
            is_negated |= to_lower(*term.start) == 'n';
            is_disjunction = equals_ignore_case(term, SPAN("or"));
            continue;
        }
        if (*term.start == '(' && term.end[-1] == ')')
            result = evaluate_feature((Span){term.start + 1, term.end - 1});
        else if (is_alpha(*term.start) && term.end[-1] != ')')
            result = is_in_word_list(term, SPAN("all screen"));
        else
            result = QUERY_UNSUPPORTED;
        if (result == QUERY_UNSUPPORTED)
            return false;
        matches = is_disjunction ? matches || result : matches && result;
    }
    return matches != is_negated;
}

bool matches_media(Span queries) {
    bool matches = span_is_empty(skip_css_blanks(queries));
    while (!matches && !span_is_empty(queries))
        matches = matches_query(consume_until(&queries, ','));
    return matches;
}
