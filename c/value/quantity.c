#include "value/quantity.h"

#include "base/ascii.h"
#include "value/markers.h"
#include "value/units.h"

// Removes `size` bytes and the following blanks from `*text`, and returns those bytes.
static HOT Span consume_token(Span *text, uint32_t size) {
    Span token = {text->start, text->start + size};
    *text = skip_blanks((Span){token.end, text->end});
    return token;
}

// An em dash is not a sign: it is a marker or a bullet.
static HOT uint32_t match_minus(Span text) {
    if (*text.start == '-')
        return 1;
    return *text.start >= 0xE2 && get_span_length(text) >= 3 &&
                   is_listed_word((Span){text.start, text.start + 3}, "−|–|‐|‑|‒|－|")
               ? 3
               : 0;
}

// Consumes any sign, currency and opening parenthesis, in any order.
static HOT bool consume_prefix(Span *text, uint32_t syntax, Quantity *quantity,
                               bool *is_parenthesized) {
    for (bool has_sign = false; !span_is_empty(*text) && !is_digit(*text->start);) {
        uint32_t size = 0;
        if (syntax && span_is_empty(quantity->symbol) && (size = match_currency(*text))) {
            quantity->symbol = consume_token(text, size);
            quantity->has_currency = true;
            continue;
        }
        if (has_sign)
            break;
        if (*text->start == '+') {
            size = quantity->has_plus_sign = true;
        } else if (*text->start == '(' && syntax & SYNTAX_AMOUNTS) {
            size = quantity->is_negative = *is_parenthesized = true;
        } else if ((size = match_minus(*text))) {
            quantity->is_negative = true;
        } else if (syntax & SYNTAX_CLEAN && span_equals(*text, SPAN("±0"))) {
            size = 2;
        } else {
            break;
        }
        has_sign = true;
        // A dash on a line of its own is a separate value.
        for (const uint8_t *p = consume_token(text, size).end; p < text->start; p++)
            if (*p == '\n' && !*is_parenthesized)
                return false;
    }
    return true;
}

HOT bool split_quantity(Span text, const Notation *notation, uint32_t syntax, Quantity *quantity) {
    *quantity = (Quantity){0};
    text = trim_blanks(text);
    if (syntax & SYNTAX_CLEAN)
        text = trim_footnote_marks(text);
    bool is_dashed_zero =
        syntax && !span_is_empty(text) && text.end[-1] == '-' &&
        span_equals((Span){text.start + match_currency(text), text.end}, SPAN("-0-"));
    text.end -= is_dashed_zero;
    bool is_parenthesized = false;
    if (!consume_prefix(&text, syntax, quantity, &is_parenthesized))
        return false;
    quantity->is_negative &= !is_dashed_zero;
    uint32_t size = (uint32_t)(find_numeral_end(text, notation) - text.start);
    if (!size)
        return false;
    quantity->numeral = consume_token(&text, size);
    while (!span_is_empty(text)) {
        bool accepts_symbol = syntax && span_is_empty(quantity->symbol);
        if (is_parenthesized && *text.start == ')') {
            is_parenthesized = false;
            consume_token(&text, 1);
        } else if (accepts_symbol && syntax & SYNTAX_CLEAN && (size = match_percent(text))) {
            quantity->symbol = consume_token(&text, size);
        } else if (accepts_symbol && (size = match_currency(text))) {
            quantity->symbol = consume_token(&text, size);
            quantity->has_currency = true;
        } else if (syntax & SYNTAX_CLEAN && span_is_empty(quantity->word) &&
                   (size = match_unit_word(text))) {
            quantity->is_word_attached = text.start == quantity->numeral.end;
            quantity->word = consume_token(&text, size);
        } else {
            return false;
        }
    }
    return !is_parenthesized;
}

HOT uint32_t evaluate_quantity(const Quantity *quantity, const Notation *notation, uint32_t syntax,
                               double *value) {
    Span numeral = quantity->numeral;
    while (syntax & SYNTAX_LEADING_ZEROS && *numeral.start == '0' && is_digit(numeral.start[1]))
        numeral.start++;
    uint32_t flags = parse_cell_number(numeral, notation, value);
    if (!flags && syntax & SYNTAX_CLEAN)
        flags = parse_grouped_numeral(numeral, notation, value);
    if (!flags || !quantity->is_negative)
        return flags;
    *value = -*value;
    return flags | IS_NOT_POSITIVE;
}

// Plain-text statements underline a total with "=====" or "_____".
static bool is_rule_line(Span text) {
    const uint8_t *p = text.start;
    while (p < text.end && (*p == '=' || *p == '_'))
        p++;
    return p == text.end && get_span_length(text) >= 3;
}

bool is_missing_quantity(Span text, uint32_t syntax) {
    text = trim_blanks(text);
    if (syntax & SYNTAX_CLEAN)
        text = trim_footnote_marks(text);
    if (is_missing_marker(text, syntax & SYNTAX_CLEAN))
        return true;
    if (!syntax)
        return false;
    consume_token(&text, match_currency(text));
    if (!span_is_empty(text) && text.end[-1] == '%')
        text = trim_blanks((Span){text.start, text.end - 1});
    return is_missing_marker(text, false) || is_listed_word(text, "nil|") || is_rule_line(text);
}
