// Input: a byte for the node, a byte for the variables, a line with an expression, and the markup.
#include "abi/xpath.h"
#include "pages.h"

// $n has nodes, $b a boolean, $x a number and $s a string.
static Span make_variables(uint8_t input_byte) {
    static const double numbers[] = {
        2, -0.0, 0.1, -1e21, 5e-324, 1.7e308, __builtin_inf(), __builtin_nan("")};
    return JOIN(WORDS(0, 1, 12), SPAN("n"),
                WORDS(select_node(input_byte), ROOT_NODE, select_node(input_byte / 3)),
                WORDS(1, 1, 1), SPAN("b\1"), WORDS(2, 1, 8), SPAN("x"),
                make_span(&numbers[input_byte % COUNT_OF(numbers)], 8), WORDS(3, 1, 5),
                SPAN("sa é "));
}

static Response evaluate_expression(Span variables, Span expression, NodeId node) {
    Response response =
        REQUEST(wh_xpath, JOIN(variables, expression), node, get_span_length(variables));
    REQUIRE(response.word_count);
    return response;
}

static void check_nodes(Response response, uint32_t count) {
    uint32_t strings = 0;
    for (uint32_t i = 0; i < count; i++) {
        REQUIRE(response.words[i] < document.nodes.count);
        REQUIRE(!i || !response.words[i] || response.words[i] != response.words[i - 1]);
        strings += !response.words[i];
    }
    REQUIRE(count_strings(response.text) == strings);
    if (response.words[count] == XPATH_ELEMENTS)
        check_elements(response.words, count);
}

void fuzz(void) {
    uint8_t input_byte = read_input_byte(), variables_byte = read_input_byte();
    Span expression = read_input_line();
    if (!is_valid_utf8(expression, true))
        return;
    parse_page(input, NO_ARGUMENT, false);
    may_run_out_of_fuel = true;
    NodeId node = input_byte & 1 ? select_node(input_byte >> 1) : ROOT_NODE;
    Span variables = make_variables(variables_byte);

    Response response = evaluate_expression(variables, expression, node);
    uint32_t count = response.word_count - 1, type = response.words[count];
    if (type == XPATH_STRING) {
        REQUIRE(is_valid_utf8(response.text, true));
    } else if (type == XPATH_BOOLEAN || type == XPATH_NUMBER) {
        REQUIRE(get_span_length(response.text) == (type == XPATH_NUMBER ? sizeof(double) : 1));
    } else {
        check_nodes(response, count);
        // A set that is in order and without repeats equals its union with itself.
        uint64_t digest = hash_response(response);
        Span twice = JOIN(SPAN("("), expression, SPAN(")|("), expression, SPAN(")"));
        REQUIRE(hash_response(evaluate_expression(variables, twice, node)) == digest);
    }
    if (memchr(expression.start, 0, get_span_length(expression)))
        return;
    Response prefetched =
        REQUEST(wh_xpath_nearby, JOIN(variables, expression), node, get_span_length(variables), 8);
    REQUIRE(prefetched.word_count >= 4 && prefetched.words[prefetched.word_count - 2] <= 8);
}
