// Input: a byte of EXTRACT_* flags, and the page.
#include "abi/extract_tables.h"
#include "host.h"

static Span unread;

static bool consume_literal(Span text) {
    uint32_t length = get_span_length(text);
    bool is_match = get_span_length(unread) >= length && !memcmp(unread.start, text.start, length);
    unread.start += is_match ? length : 0;
    return is_match;
}

#define CONSUME(literal) consume_literal(SPAN(literal))

static bool consume_one_of(const char *characters) {
    for (; *characters && !span_is_empty(unread); characters++)
        if (consume_literal(make_span(characters, 1)))
            return true;
    return false;
}

static void check_digits(void) {
    REQUIRE(consume_one_of("0123456789"));
    while (consume_one_of("0123456789")) {
    }
}

static void check_number(void) {
    CONSUME("-");
    if (!CONSUME("0"))
        check_digits();
    if (CONSUME("."))
        check_digits();
    if (CONSUME("e")) {
        CONSUME("-");
        check_digits();
    }
}

static void check_rest_of_string(void) {
    while (!CONSUME("\"")) {
        if (CONSUME("\\u00"))
            REQUIRE(consume_one_of("01") && consume_one_of("0123456789abcdef"));
        else if (CONSUME("\\"))
            REQUIRE(consume_one_of("\"\\n"));
        else
            REQUIRE(!span_is_empty(unread) && *unread.start++ >= ' ');
    }
}

static void check_value(void) {
    if (CONSUME("\"")) {
        check_rest_of_string();
    } else if (CONSUME("{")) {
        do {
            REQUIRE(CONSUME("\""));
            check_rest_of_string();
            REQUIRE(CONSUME(":"));
            check_value();
        } while (CONSUME(","));
        REQUIRE(CONSUME("}"));
    } else if (CONSUME("[")) {
        if (CONSUME("]"))
            return;
        do
            check_value();
        while (CONSUME(","));
        REQUIRE(CONSUME("]"));
    } else if (!CONSUME("null") && !CONSUME("true") && !CONSUME("false")) {
        check_number();
    }
}

void fuzz(void) {
    uint32_t flags = read_input_byte() & EXTRACT_ALL_FLAGS;
    unread = SUBMIT(wh_extract_tables, input, NO_ARGUMENT, flags).text;
    REQUIRE(is_valid_utf8(unread, false) && !span_is_empty(unread) && *unread.start == '[');
    check_value();
    REQUIRE(span_is_empty(unread));
}
