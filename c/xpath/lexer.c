#include "xpath/lexer.h"

#include "xpath/value.h"

CALL_STATE Lexeme xpath_lexeme;
CALL_STATE XPathError xpath_error;
static CALL_STATE Span remaining_input;

void begin_lexing(Span expression) {
    remaining_input = expression;
}

COLD void report_xpath_error(const Lexeme *error_token, const char *message) {
    if (!xpath_error.message)
        xpath_error = (XPathError){message, *error_token};
}

// Uses the XML name ranges, which exclude typographic quotes and no-break spaces.
// https://www.w3.org/TR/xml/#NT-NameStartChar
static COLD bool is_non_ascii_name_character(const uint8_t *p, bool is_first) {
    static const struct {
        uint16_t low, high;
        bool may_be_first;
    } ranges[] = {
        {0xB7, 0xB7, false},    {0xC0, 0xD6, true},     {0xD8, 0xF6, true},
        {0xF8, 0x2FF, true},    {0x300, 0x36F, false},  {0x370, 0x37D, true},
        {0x37F, 0x1FFF, true},  {0x200C, 0x200D, true}, {0x203F, 0x2040, false},
        {0x2070, 0x218F, true}, {0x2C00, 0x2FEF, true}, {0x3001, 0xD7FF, true},
        {0xF900, 0xFDCF, true}, {0xFDF0, 0xFFFD, true},
    };
    if (*p < 0xC0 || *p >= 0xF0) // a continuation byte or a supplementary character
        return true;
    uint32_t c = (*p & 0x1Fu) << 6 | (p[1] & 0x3F);
    if (*p >= 0xE0)
        c = c << 6 | (p[2] & 0x3F);
    for (uint32_t i = 0; i < COUNT_OF(ranges); i++)
        if (c >= ranges[i].low && c <= ranges[i].high)
            return ranges[i].may_be_first || !is_first;
    return false;
}

// Returns the end of the NCName at `start`, or `start` if there is none.
static COLD const uint8_t *skip_ncname(const uint8_t *start) {
    const uint8_t *p = start;
    while (is_alpha(*p) || *p == '_' || (p > start && (is_digit(*p) || *p == '-' || *p == '.')) ||
           (*p >= 0x80 && is_non_ascii_name_character(p, p == start)))
        p++;
    return p;
}

static const uint8_t *skip_qname(const uint8_t *start) {
    const uint8_t *p = skip_ncname(start);
    if (p == start || *p != ':')
        return p;
    const uint8_t *end = skip_ncname(p + 1);
    return end > p + 1 ? end : p;
}

static COLD const uint8_t *skip_spaces(const uint8_t *p) {
    while (is_xml_space(*p))
        p++;
    return p;
}

static const uint8_t *skip_digits(const uint8_t *p) {
    while (is_digit(*p))
        p++;
    return p;
}

// These functions set the `kind` and `text` of `lexeme` and return its end.

static const uint8_t *read_number(Lexeme *lexeme) {
    const uint8_t *p = skip_digits(lexeme->source_start);
    lexeme->kind = LEXEME_NUMBER;
    return lexeme->text.end = *p == '.' ? skip_digits(p + 1) : p;
}

static const uint8_t *read_literal(Lexeme *lexeme) {
    lexeme->kind = LEXEME_LITERAL;
    lexeme->text.end = find_byte(++lexeme->text.start, remaining_input.end, *lexeme->source_start);
    if (lexeme->text.end == remaining_input.end)
        report_xpath_error(lexeme, "unterminated string; expected a closing quote");
    return lexeme->text.end + 1;
}

static const uint8_t *read_variable(Lexeme *lexeme) {
    lexeme->kind = LEXEME_VARIABLE;
    lexeme->text.end = skip_qname(++lexeme->text.start);
    if (span_is_empty(lexeme->text))
        report_xpath_error(lexeme, "expected a name after $");
    return lexeme->text.end;
}

// `lexeme->text` is already set to the name.
static const uint8_t *read_name_suffix(Lexeme *lexeme) {
    const uint8_t *end = lexeme->text.end, *next = skip_spaces(end);
    if (*next == '(') {
        lexeme->kind = LEXEME_CALL;
        return next + 1;
    }
    if (*next == ':' && next[1] == ':') {
        lexeme->kind = LEXEME_AXIS;
        return next + 2;
    }
    lexeme->kind = LEXEME_NAME_TEST;
    return lexeme->text.end = *end == ':' && end[1] == '*' ? end + 2 : end;
}

static uint32_t get_operator_name_kind(Span name) {
    static const char *const names[] = {"and", "or", "div", "mod"};
    for (uint32_t i = 0; i < COUNT_OF(names); i++)
        if (span_equals(name, create_string_span(names[i])))
            return LEXEME_AND + i;
    return LEXEME_NAME_TEST;
}

static const uint8_t *read_symbol(Lexeme *lexeme, bool follows_operand) {
    static const uint8_t pairs[][2] = {"..", "//", "!=", "<=", ">="};
    const uint8_t *p = lexeme->source_start;
    for (uint32_t i = 0; i < COUNT_OF(pairs); i++) {
        if (p[0] == pairs[i][0] && p[1] == pairs[i][1]) {
            lexeme->kind = LEXEME_DOUBLE_DOT + i;
            return lexeme->text.end = p + 2;
        }
    }
    const char *symbol = "/[]@().,=*|+-<>";
    while (*symbol && *symbol != *p)
        symbol++;
    if (!*symbol)
        report_xpath_error(lexeme, "invalid character outside a string literal");
    lexeme->kind = *p == '*' && !follows_operand ? LEXEME_NAME_TEST : *p;
    return lexeme->text.end = p + 1;
}

COLD void advance_lexeme(bool follows_operand) {
    const uint8_t *p = skip_spaces(remaining_input.start), *end;
    Lexeme *lexeme = &xpath_lexeme;
    *lexeme = (Lexeme){LEXEME_END, p, {p, skip_qname(p)}};
    if (p == remaining_input.end || xpath_error.message)
        return;
    if (is_digit(*p) || (*p == '.' && is_digit(p[1]))) {
        end = read_number(lexeme);
    } else if (*p == '"' || *p == '\'') {
        end = read_literal(lexeme);
    } else if (*p == '$') {
        end = read_variable(lexeme);
    } else if (span_is_empty(lexeme->text)) {
        end = read_symbol(lexeme, follows_operand);
    } else if (follows_operand) {
        lexeme->kind = get_operator_name_kind(lexeme->text);
        end = lexeme->text.end;
    } else {
        end = read_name_suffix(lexeme);
    }
    if (xpath_error.message)
        lexeme->kind = LEXEME_END;
    else
        remaining_input.start = end;
}
