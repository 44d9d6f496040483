#include "abi/extraction.h"

#include "abi/queries.h"
#include "css/value_selector.h"
#include "text/cell_text.h"

typedef struct {
    ValueSelector *selector;
    uint32_t offset; // of its text in the argument
} Field;

static void reply_with_field_error(Field field, SelectorError error) {
    error.position += field.offset;
    reply_with_selector_error(&error);
}

static Field compile_field_or_reply(Span text, Span argument) {
    SelectorError error;
    Field field = {compile_value_selector(text, &error), (uint32_t)(text.start - argument.start)};
    if (!field.selector)
        reply_with_field_error(field, error);
    return field;
}

static void reply_if_field_failed(Field field) {
    SelectorError error;
    if (find_value_match_error(field.selector, &error))
        reply_with_field_error(field, error);
}

static HOT void output_value(const ValueMatch *match) {
    if (match->kind == MATCHED_ELEMENT)
        write_visible_text(match->node);
    else if (match->kind == MATCHED_TEXT_NODE)
        append_data(&output.text, match->node);
    else
        append_text(&output.text, match->attribute_value, ATTRIBUTE_FORM);
    end_output_string();
}

void wh_select_values(uint32_t argument_size, uint32_t node, uint32_t limit) {
    Span argument = begin_call(argument_size);
    Field field = compile_field_or_reply(argument, argument);
    if (!field.selector)
        return;
    ValueMatches matches = {0};
    select_values(field.selector, validate_node_id(node), limit, &matches);
    for (uint32_t i = 0; i < matches.count; i++)
        output_value(&matches.items[i]);
    end_call();
    reply_if_field_failed(field);
}

void wh_select_records(uint32_t argument_size, uint32_t node, uint32_t limit) {
    Span argument = begin_call(argument_size), strings = argument;
    Selector *selector = compile_selector_or_reply(consume_string(&strings));
    if (!selector)
        return;
    VECTOR(Field) fields = {0};
    while (!span_is_empty(strings)) {
        Field field = compile_field_or_reply(consume_string(&strings), argument);
        if (!field.selector)
            return;
        *PUSH(fields) = field;
    }
    Words records = {0};
    select_parsed_elements(selector, validate_node_id(node), limit, &records);
    for (uint32_t i = 0; i < records.count; i++) {
        charge_output(COST_OF_ITEM + 2 * COST_OF_OBJECT + (uint64_t)fields.count * COST_OF_KEY);
        for (uint32_t j = 0; j < fields.count; j++) {
            ValueMatch match;
            if (find_first_value(fields.items[j].selector, records.items[i], &match)) {
                output_value(&match);
            } else {
                output_word(i * fields.count + j);
                buffer_push(&output.text, 0);
            }
        }
    }
    output_word(records.count);
    end_call();
    reply_if_match_failed(selector);
    for (uint32_t j = 0; j < fields.count; j++)
        reply_if_field_failed(fields.items[j]);
}
