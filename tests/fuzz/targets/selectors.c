// Input: a byte for the node, a byte for the limit, a line with a selector, and the markup.
#include "abi/extraction.h"
#include "abi/queries.h"
#include "pages.h"

enum { MAX_COMPARED = 6 };

// The selector's text also serves as the name and value of each filter of `find`.
static void check_find(Span text, NodeId node, uint8_t options) {
    Span subjects[] = {SPAN("t\0"), SPAN("x\0"), SPAN("wclass\0"), SPAN("aid\0")};
    Span choices[] = {SPAN(""), SPAN("+\0"), SPAN("-\0"), SPAN("?\0")};
    Span filters =
        JOIN(subjects[options & 3], SPAN("="), text, NUL, choices[options >> 2 & 3],
             options & 16 ? SPAN("x\0?\0") : SPAN(""), options & 32 ? SPAN("s\0?\0") : SPAN(""),
             options & 64 ? SPAN("c\0") : SPAN(""));
    count_strings(REQUEST(wh_find, filters, node, options >> 7, UINT32_MAX).text);
}

static bool may_mention_scope(Span selector) {
    for (; !span_is_empty(selector); selector.start++)
        if (*selector.start == '\\' || *selector.start == '&' ||
            starts_with_ignore_case(selector, SPAN("scope")))
            return true;
    return false;
}

// The prefetched matches of the last node equal those of a request for that node alone.
static void check_prefetch(Span selector, NodeId node, uint32_t limit) {
    Response all = REQUEST(wh_select_nearby, selector, node, false, limit, 8);
    if (all.word_count < 4)
        return;
    const uint32_t *scope = all.words + all.word_count - 2;
    Span last = copy_span((Span){all.text.start + 4 * scope[1], all.text.end - 4});
    Response single_response = REQUEST(wh_select, selector, scope[0], SELECT_DESCENDANTS, limit);
    REQUIRE(span_equals(last, make_span(single_response.words, single_response.word_count * 4)));
}

// The value selector also serves as a field of every element.
static void check_values(Span selector, NodeId node, uint32_t limit) {
    may_run_out_of_fuel = true; // nested matches repeat their text
    REQUIRE(count_strings(REQUEST(wh_select_values, selector, node, limit).text) <= limit);
    Response records = REQUEST(wh_select_records, JOIN(SPAN("*\0"), selector, NUL), node, limit);
    REQUIRE(count_strings(records.text) == records.words[records.word_count - 1]);
    may_run_out_of_fuel = false;
}

static void check_match_block(Span selector, NodeId element, SelectMode mode) {
    Response single_response = REQUEST(wh_select, selector, element, mode, 1);
    uint32_t expected = 1 + (single_response.word_count ? single_response.words[0] : 0);
    Response block = REQUEST(wh_match_block, selector, element, mode, 32);
    REQUIRE(((const uint32_t *)block.text.start)[element - block.words[0]] == expected);
}

void fuzz(void) {
    uint8_t input_byte = read_input_byte(), limit = read_input_byte();
    Span selector = read_input_line();
    if (!is_valid_utf8(selector, true))
        return;
    parse_page(input, NO_ARGUMENT, false);
    NodeId node = input_byte & 1 ? select_node(input_byte >> 1) : ROOT_NODE;
    hash_serialization(node, input_byte & 2);
    if (!memchr(selector.start, 0, get_span_length(selector))) {
        check_find(selector, node, limit);
        check_values(selector, node, limit ? limit : UINT32_MAX);
    }
    if (get_node_kind(node) == KIND_ELEMENT)
        check_match_block(selector, node, limit & 1 ? SELECT_SELF : SELECT_CLOSEST);

    Response response =
        REQUEST(wh_select, selector, node, SELECT_DESCENDANTS, limit ? limit : UINT32_MAX);
    check_elements(response.words, response.word_count);
    if (limit)
        check_prefetch(selector, node, limit);

    // Matching one element alone, with an empty memo, must agree. :scope would differ.
    if (limit || may_mention_scope(selector))
        return;
    Span found = copy_span(make_span(response.words, response.word_count * sizeof(NodeId)));
    uint32_t position = 0, step = document.nodes.count / MAX_COMPARED + 1;
    for (NodeId id = get_first_child(node); id; id = get_next_in_order(id, node)) {
        bool is_found = !span_is_empty(found) && *(const NodeId *)found.start == id;
        found.start += is_found * sizeof id;
        if (get_node_kind(id) == KIND_ELEMENT && (position++ + input_byte) % step == 0) {
            REQUIRE(REQUEST(wh_select, selector, id, SELECT_SELF, 1).word_count == is_found);
            Response closest = REQUEST(wh_select, selector, id, SELECT_CLOSEST, 1);
            REQUIRE((closest.word_count && closest.words[0] == id) == is_found);
        }
    }
    REQUIRE(span_is_empty(found));
}
