#include "dom/instruction.h"

#include "base/consume.h"

Span get_instruction_target(NodeId instruction) {
    Span stored = get_node_data(instruction), target = {stored.start, stored.start};
    while (target.end < stored.end && is_target_character(*target.end))
        target.end++;
    return target;
}

Span get_instruction_data(NodeId instruction) {
    Span data = {get_instruction_target(instruction).end, get_node_data(instruction).end};
    if (get_text_form(instruction))
        consume_spaces(&data);
    else if (!span_is_empty(data))
        data.start++;
    return data;
}

static bool is_name_character(uint8_t c) {
    return is_target_character(c) || c == '.' || c == ':' || c >= 0x80;
}

// Returns true if `text` starts with a numeric character reference or one that XML predefines.
static bool starts_with_xml_reference(Span text) {
    Span name = {text.start + 1, text.start + 1};
    while (name.end < text.end && (is_alphanumeric(*name.end) || *name.end == '#'))
        name.end++;
    return name.end < text.end && *name.end == ';' &&
           (starts_with_ignore_case(name, SPAN("#")) || span_equals(name, SPAN("amp")) ||
            span_equals(name, SPAN("lt")) || span_equals(name, SPAN("gt")) ||
            span_equals(name, SPAN("quot")) || span_equals(name, SPAN("apos")));
}

// Removes one pseudo-attribute from `*data`. Returns false if it is malformed.
static bool consume_pseudo_attribute(Span *data, Attribute *attribute) {
    attribute->name.start = data->start;
    while (data->start < data->end && is_name_character(*data->start))
        data->start++;
    attribute->name.end = data->start;
    consume_spaces(data);
    if (span_is_empty(attribute->name) || span_is_empty(*data) || *data->start++ != '=')
        return false;
    consume_spaces(data);
    if (span_is_empty(*data) || (*data->start != '"' && *data->start != '\''))
        return false;
    Span value = {data->start + 1, find_byte(data->start + 1, data->end, *data->start)};
    if (value.end == data->end)
        return false;
    for (const uint8_t *p = value.start; p < value.end; p++)
        if (*p == '<' || (*p == '&' && !starts_with_xml_reference((Span){p, value.end})))
            return false;
    attribute->value = value;
    data->start = value.end + 1;
    return consume_spaces(data) || span_is_empty(*data);
}

bool get_pseudo_attribute(NodeId instruction, Span name, Buffer *storage, Span *value) {
    uint32_t match_count = 0;
    for (Span data = get_instruction_data(instruction); !span_is_empty(data);) {
        Attribute attribute;
        if (!consume_pseudo_attribute(&data, &attribute))
            return false;
        if (span_equals(attribute.name, name) && !match_count++)
            *value = resolve_text(attribute.value, ATTRIBUTE_FORM, storage);
    }
    return match_count == 1;
}
