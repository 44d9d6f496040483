// Input: a byte for the node, a line with the page's URL, and the markup.
#include "abi/markdown.h"
#include "abi/links.h"
#include "pages.h"

void fuzz(void) {
    uint8_t node_byte = read_input_byte();
    Span page_url = read_input_text();
    parse_page(input, NO_ARGUMENT, false);
    NodeId node = node_byte & 1 ? select_node(node_byte >> 1) : ROOT_NODE;

    Response links = REQUEST(wh_links, page_url, node);
    check_elements(links.words, links.word_count);
    REQUIRE(count_strings(links.text) == 2 * links.word_count);

    Span text = REQUEST(wh_markdown, page_url, node, 0).text;
    REQUIRE(is_valid_utf8(text, true) && (span_is_empty(text) || text.end[-1] == '\n'));

    Span slots = JOIN(page_url, NUL, page_url, NUL);
    REQUIRE(
        is_valid_utf8(SUBMIT(wh_format_markdown, slots, NO_ARGUMENT, node_byte % 3, 1).text, true));
}
