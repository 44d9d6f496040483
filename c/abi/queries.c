#include "abi/queries.h"

#include "abi/prefetch.h"
#include "css/filters.h"
#include "css/memo.h"
#include "serializer/serializer.h"

void reply_with_selector_error(const SelectorError *error) {
    output.text.count = output.words.count = 0;
    output_word(error->position);
    output_string(create_string_span(error->message));
    end_call_from_offset(0, STATUS_BAD_QUERY);
}

Selector *compile_selector_or_reply(Span text) {
    SelectorError error;
    Selector *selector = compile_selector(text, &error);
    if (!selector)
        reply_with_selector_error(&error);
    return selector;
}

void reply_if_match_failed(const Selector *selector) {
    if (selector && get_match_error(selector))
        reply_with_selector_error(get_match_error(selector));
}

static NodeId match_self_or_ancestor(Selector *selector, NodeId element, uint32_t mode) {
    require(get_node_kind(element) == KIND_ELEMENT);
    if (mode == SELECT_CLOSEST)
        return find_closest_match(selector, element);
    return selector_matches(selector, element, element) ? element : 0;
}

void wh_select(uint32_t argument_size, uint32_t node, uint32_t mode, uint32_t limit) {
    Selector *selector = compile_selector_or_reply(begin_call(argument_size));
    if (!selector)
        return;
    if (mode == SELECT_DESCENDANTS)
        select_parsed_elements(selector, validate_node_id(node), limit, &output.words);
    else if ((node = match_self_or_ancestor(selector, validate_node_id(node), mode)))
        output_word(node);
    end_call();
    reply_if_match_failed(selector);
}

static uint32_t get_root_if_topmost(NodeId element, const void *context) {
    (void)context;
    NodeId parent = get_node(element)->parent;
    return get_node_kind(parent) == KIND_ELEMENT ? 0 : parent ? parent : element;
}

static uint32_t get_element_if_match(NodeId element, const void *selector) {
    return selector_matches((Selector *)selector, element, 0) ? element : 0;
}

void wh_match_block(uint32_t argument_size, uint32_t node, uint32_t mode, uint32_t block_size) {
    Selector *selector = compile_selector_or_reply(begin_call(argument_size));
    if (!selector)
        return;
    require(block_size && get_node_kind(validate_node_id(node)) == KIND_ELEMENT);
    bool uses_scope = selector_uses_scope(selector);
    if (uses_scope && (mode == SELECT_CLOSEST || !shares_work_between_scopes(selector)))
        block_size = 1;
    NodeId first = node - node % block_size;
    uint32_t count = min_u32(block_size, document.nodes.count - first);
    charge_output((uint64_t)count * sizeof(uint32_t));
    uint32_t *results = heap_allocate_zeroed((uint64_t)count * sizeof *results);
    Memo roots = {0}, closest_matches = {0};
    NodeId root = get_inherited_value(&roots, node, get_root_if_topmost, NULL);
    for (NodeId id = first; id < first + count; id++) {
        if (get_node_kind(id) != KIND_ELEMENT ||
            get_inherited_value(&roots, id, get_root_if_topmost, NULL) != root)
            continue;
        results[id - first] =
            1 + (mode == SELECT_CLOSEST && !uses_scope
                     ? get_inherited_value(&closest_matches, id, get_element_if_match, selector)
                     : match_self_or_ancestor(selector, id, mode));
    }
    output_word(first);
    end_call_with_bytes((Span){(uint8_t *)results, (uint8_t *)(results + count)}, STATUS_OK);
    reply_if_match_failed(selector);
}

void wh_find(uint32_t argument_size, uint32_t node, uint32_t skip_count, uint32_t limit) {
    Selector *selector = compile_filters(begin_call(argument_size));
    Words matches = {0}, accepted_indexes = {0};
    select_parsed_elements(selector, validate_node_id(node), limit, &matches);
    for (uint32_t i = skip_count; i < matches.count; i++) {
        output_word(matches.items[i]);
        output_host_test_values(selector, matches.items[i], &accepted_indexes);
    }
    for (uint32_t i = 0; i < accepted_indexes.count; i++)
        output_word(accepted_indexes.items[i]);
    end_call();
}

void wh_select_nearby(uint32_t argument_size, uint32_t node, uint32_t is_filter_list,
                      uint32_t limit, uint32_t max_count) {
    enum { MAX_MATCH_COUNT = 4096 };
    Span argument = begin_call(argument_size);
    Selector *selector =
        is_filter_list ? compile_filters(argument) : compile_selector_or_reply(argument);
    if (!selector)
        return;
    Words scopes = list_loop_nodes(validate_node_id(node), max_count), matches = {0};
    for (uint32_t i = 0; i < scopes.count && matches.count < MAX_MATCH_COUNT; i++) {
        output_word(scopes.items[i]);
        output_word(matches.count);
        select_elements(selector, scopes.items[i], limit, &matches);
        words_push(&matches, 0);
    }
    charge_output((uint64_t)matches.count * COST_OF_OBJECT);
    end_call_with_bytes(
        (Span){(uint8_t *)matches.items, (uint8_t *)(matches.items + matches.count)}, STATUS_OK);
    reply_if_match_failed(selector);
}

void wh_serialize(uint32_t argument_size, uint32_t node, uint32_t is_inner) {
    begin_call(argument_size);
    serialize_node(validate_node_id(node), is_inner);
    end_call();
}
