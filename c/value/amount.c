#include "value/amount.h"

#include "base/ascii.h"
#include "value/units.h"

// Removes `prefix` and any following whitespace from `*text`. Returns false if it is absent.
static bool skip_prefix(Span *text, Span prefix) {
    if (!starts_with_ignore_case(*text, prefix))
        return false;
    *text = trim_spaces((Span){text->start + get_span_length(prefix), text->end});
    return true;
}

bool is_amount_prefix(Span text) {
    bool has_parenthesis = skip_prefix(&text, SPAN("("));
    text = trim_spaces((Span){text.start + match_currency(text), text.end});
    if (!has_parenthesis)
        skip_prefix(&text, SPAN("("));
    return span_is_empty(text);
}

bool is_amount_suffix(Span text) {
    skip_prefix(&text, SPAN("%"));
    skip_prefix(&text, SPAN(")"));
    skip_prefix(&text, SPAN("%"));
    return span_is_empty(text);
}
