// Input: a byte for the node, a line with a style sheet, and the markup.
#include "abi/tables.h"
#include "abi/text.h"
#include "pages.h"
#include "style/selector_keys.h"
#include "style/sheet.h"
#include "style/style.h"

enum { MAX_COMPARED = 64 };

static Span read_visible_text(NodeId node) {
    Span text = REQUEST(wh_visible_text, NO_ARGUMENT, node, 0).text;
    REQUIRE(is_valid_utf8(text, true) && !memchr(text.start, 0, get_span_length(text)));
    return copy_span(text);
}

// The index may exclude only rules that the selector engine does not match. An element is hidden if
// a plain `display:none` rule matches it and no rule sets another display.
static void check_index(void) {
    begin_call(0);
    get_display_flags(get_first_child(ROOT_NODE));
    if (!rule_index.heap_end)
        return;
    for (uint32_t i = 0; i < rule_index.blocks.count; i++) {
        const RuleBlock *block = &rule_index.blocks.items[i];
        Declarations declarations =
            parse_declarations((Span){block->selectors.end + 1, block->end}, DISPLAY_MASK);
        if (declarations.mask & ~declarations.value & DISPLAY_NONE)
            return;
    }
    for (uint32_t i = 1; i < min_u32(rule_index.rules.count, MAX_COMPARED); i++) {
        const Rule *rule = &rule_index.rules.items[i];
        const RuleBlock *block = &rule_index.blocks.items[rule->block_index];
        SelectorError error;
        Selector *selector = compile_selector(rule->selector, &error);
        if (!selector || !summarize_selector(rule->selector).subject_key ||
            !compile_selector(block->selectors, &error) ||
            !(parse_declarations((Span){block->selectors.end + 1, block->end}, DISPLAY_MASK).value &
              DISPLAY_NONE))
            continue;
        Words matches = {0};
        select_elements(selector, ROOT_NODE, MAX_COMPARED, &matches);
        for (uint32_t j = 0; j < matches.count; j++) {
            NodeId id = matches.items[j];
            REQUIRE(get_display_flags(id) & DISPLAY_NONE || has_attribute(id, SPAN("style")) ||
                    is_html_element(id, TAG_HTML) || is_html_element(id, TAG_BODY));
        }
    }
}

void fuzz(void) {
    uint8_t input_byte = read_input_byte();
    Span sheet = read_input_line();
    Page page =
        parse_page(JOIN(SPAN("<style>"), sheet, SPAN("</style>"), input), NO_ARGUMENT, false);
    may_run_out_of_fuel = true; // every rule may match every element
    NodeId node = select_node(input_byte);
    Span node_text = read_visible_text(node), page_text = read_visible_text(ROOT_NODE);
    uint64_t tables = hash_response(REQUEST(wh_tables, NO_ARGUMENT, ROOT_NODE, 0));
    count_strings(REQUEST(wh_tables, NO_ARGUMENT, ROOT_NODE, TABLE_CLEAN).text);
    Response nearby = REQUEST(wh_visible_texts_nearby, NO_ARGUMENT, node);
    REQUIRE(count_strings(nearby.text) == nearby.word_count);

    // The index is updated lazily, so the order of the calls must not change a result.
    load_page(page);
    REQUIRE(tables == hash_response(REQUEST(wh_tables, NO_ARGUMENT, ROOT_NODE, 0)));
    REQUIRE(span_equals(page_text, read_visible_text(ROOT_NODE)));
    REQUIRE(span_equals(node_text, read_visible_text(node)));
    check_index();
}
