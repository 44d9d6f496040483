#include "css/scanner.h"

#include "base/ascii.h"
#include "base/heap.h"
#include "base/utf8.h"

// The maximum ratio of a token's value size to its source size. Each token therefore has its own
// range in `values`.
enum { MAX_VALUE_EXPANSION = 3 };

static HOT uint32_t peek_byte(const Scanner *scanner, uint32_t distance) {
    return distance < (uint32_t)(scanner->text.end - scanner->cursor) ? scanner->cursor[distance]
                                                                      : CSS_END;
}

static HOT bool is_newline(uint32_t c) {
    return c == '\n' || c == '\r' || c == '\f';
}

static HOT bool is_name_start(const Scanner *scanner, uint32_t distance) {
    uint32_t c = peek_byte(scanner, distance);
    if (c == '\\')
        return !is_newline(peek_byte(scanner, distance + 1));
    return is_alpha(c) || c == '_' || !c || (c >= 0x80 && c != CSS_END);
}

static bool is_identifier_start(const Scanner *scanner, uint32_t distance) {
    if (peek_byte(scanner, distance) == '-' && peek_byte(scanner, ++distance) == '-')
        return true;
    return is_name_start(scanner, distance);
}

static void skip_one_space(Scanner *scanner) {
    if (peek_byte(scanner, 0) == '\r' && peek_byte(scanner, 1) == '\n')
        scanner->cursor++;
    scanner->cursor += is_space(peek_byte(scanner, 0));
}

static uint32_t read_hex_escape(Scanner *scanner) {
    uint32_t code_point = 0;
    for (uint32_t digits = 0; digits < 6 && parse_hex_digit(peek_byte(scanner, 0)) < 16; digits++)
        code_point = code_point << 4 | parse_hex_digit(*scanner->cursor++);
    skip_one_space(scanner);
    bool is_surrogate = code_point - 0xD800 < 0x800;
    return !code_point || is_surrogate || code_point > 0x10FFFF ? REPLACEMENT_CHARACTER
                                                                : code_point;
}

// Appends one byte or one decoded escape to the token's value.
static void consume_character(Scanner *scanner) {
    uint8_t *destination = (uint8_t *)scanner->value.end;
    bool is_escaped = peek_byte(scanner, 0) == '\\';
    scanner->cursor += is_escaped;
    uint32_t c = peek_byte(scanner, 0);
    if (is_escaped && parse_hex_digit(c) < 16) {
        destination = write_utf8(destination, read_hex_escape(scanner));
    } else {
        scanner->cursor += c != CSS_END;
        if (c && c != CSS_END)
            *destination++ = (uint8_t)c;
        else
            destination = write_utf8(destination, REPLACEMENT_CHARACTER);
    }
    scanner->value.end = destination;
}

static void consume_name(Scanner *scanner) {
    while (is_name_start(scanner, 0) || is_digit(peek_byte(scanner, 0)) ||
           peek_byte(scanner, 0) == '-')
        consume_character(scanner);
}

static uint32_t read_string(Scanner *scanner) {
    for (uint32_t quote = *scanner->cursor++, c; (c = peek_byte(scanner, 0)) != quote;) {
        if (c == CSS_END || is_newline(c))
            return CSS_UNCLOSED;
        if (c == '\\' && is_newline(peek_byte(scanner, 1))) {
            scanner->cursor++;
            skip_one_space(scanner);
        } else {
            consume_character(scanner);
        }
    }
    scanner->cursor++;
    return CSS_STRING;
}

// Clamps the result to INT32_MAX.
static int32_t consume_digits(Span *text) {
    uint64_t number = 0;
    for (; text->start < text->end && is_digit(*text->start); text->start++) {
        number = number * 10 + *text->start - '0';
        number = number < INT32_MAX ? number : INT32_MAX;
    }
    return (int32_t)number;
}

static uint32_t read_integer(Scanner *scanner) {
    uint32_t first = peek_byte(scanner, 0);
    scanner->has_sign = !is_digit(first);
    Span rest = {scanner->cursor + scanner->has_sign, scanner->text.end};
    scanner->number = first == '-' ? -consume_digits(&rest) : consume_digits(&rest);
    scanner->cursor = rest.start;
    if (is_identifier_start(scanner, 0))
        consume_name(scanner);
    return CSS_INTEGER;
}

static bool skip_comment(Scanner *scanner) {
    for (scanner->cursor += 2; peek_byte(scanner, 0) != CSS_END; scanner->cursor++) {
        if (peek_byte(scanner, 0) == '*' && peek_byte(scanner, 1) == '/') {
            scanner->cursor += 2;
            return true;
        }
    }
    return false;
}

static uint32_t read_token(Scanner *scanner) {
    uint32_t c = peek_byte(scanner, 0);
    if (c == CSS_END)
        return c;
    bool ends_html_comment =
        c == '-' && peek_byte(scanner, 1) == '-' && peek_byte(scanner, 2) == '>';
    if (is_identifier_start(scanner, 0) && !ends_html_comment) {
        consume_name(scanner);
        if (peek_byte(scanner, 0) != '(')
            return CSS_IDENTIFIER;
        scanner->cursor++;
        return CSS_FUNCTION;
    }
    if (c == '"' || c == '\'')
        return read_string(scanner);
    if (is_digit(peek_byte(scanner, c == '+' || c == '-')))
        return read_integer(scanner);
    scanner->cursor++;
    if (c == '#' && is_identifier_start(scanner, 0)) {
        consume_name(scanner);
        return CSS_ID;
    }
    return is_space(c) ? CSS_SPACE : c;
}

void advance_token(Scanner *scanner) {
    scanner->start = scanner->cursor;
    for (; peek_byte(scanner, 0) == '/' && peek_byte(scanner, 1) == '*';
         scanner->start = scanner->cursor) {
        if (!skip_comment(scanner)) {
            scanner->type = CSS_UNCLOSED;
            return;
        }
    }
    uint8_t *value = scanner->values + (scanner->start - scanner->text.start) * MAX_VALUE_EXPANSION;
    scanner->value = (Span){value, value};
    scanner->type = read_token(scanner);
}

Scanner create_scanner(Span text) {
    uint8_t *values = heap_allocate((uint64_t)get_span_length(text) * MAX_VALUE_EXPANSION);
    Scanner scanner = {.text = text, .values = values, .cursor = text.start};
    advance_token(&scanner);
    return scanner;
}

bool accept_token(Scanner *scanner, uint32_t type) {
    if (scanner->type != type)
        return false;
    advance_token(scanner);
    return true;
}

bool skip_css_spaces(Scanner *scanner) {
    bool skipped = false;
    while (accept_token(scanner, CSS_SPACE))
        skipped = true;
    return skipped;
}

static bool read_plain_integer(Scanner *scanner, bool has_sign, int32_t *number) {
    if (scanner->type != CSS_INTEGER || !span_is_empty(scanner->value) ||
        scanner->has_sign != has_sign)
        return false;
    *number = scanner->number;
    advance_token(scanner);
    return true;
}

// `rest` is the part of the current token after the 'n': empty, "-", or "-" and digits.
static bool read_offset(Scanner *scanner, Span rest, int32_t *offset) {
    bool is_negative = !span_is_empty(rest);
    if (is_negative && *rest.start++ != '-')
        return false;
    bool has_digits = !span_is_empty(rest);
    *offset = -consume_digits(&rest);
    if (!span_is_empty(rest))
        return false;
    advance_token(scanner);
    skip_css_spaces(scanner);
    if (has_digits)
        return true;
    if (!is_negative) {
        is_negative = accept_token(scanner, '-');
        if (!is_negative && !accept_token(scanner, '+'))
            return scanner->type != CSS_INTEGER || read_plain_integer(scanner, true, offset);
        skip_css_spaces(scanner);
    }
    if (!read_plain_integer(scanner, false, offset))
        return false;
    *offset = is_negative ? -*offset : *offset;
    return true;
}

static bool read_an_plus_b(Scanner *scanner, int32_t *step, int32_t *offset) {
    *step = 0;
    if (read_plain_integer(scanner, scanner->has_sign, offset))
        return true;
    bool has_plus = accept_token(scanner, '+');
    Span word = lowercase_in_place(scanner->value);
    if (scanner->type == CSS_INTEGER && !has_plus) {
        *step = scanner->number;
    } else if (scanner->type != CSS_IDENTIFIER) {
        return false;
    } else if (!has_plus && (span_equals(word, SPAN("odd")) || span_equals(word, SPAN("even")))) {
        *step = 2;
        *offset = *word.start == 'o';
        return accept_token(scanner, CSS_IDENTIFIER);
    } else {
        *step = !has_plus && *word.start == '-' ? -1 : 1;
        word.start += *step < 0;
    }
    return starts_with_ignore_case(word, SPAN("n")) &&
           read_offset(scanner, (Span){word.start + 1, word.end}, offset);
}

bool read_step_and_offset(Scanner *scanner, int32_t *step, int32_t *offset) {
    skip_css_spaces(scanner);
    if (!read_an_plus_b(scanner, step, offset))
        return false;
    skip_css_spaces(scanner);
    return true;
}
