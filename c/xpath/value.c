#include "xpath/value.h"

#include "xpath/nodes.h"
#include "xpath/numbers.h"

// https://www.w3.org/TR/xpath-10/#function-boolean
static bool to_boolean(Value value, ValueType type) {
    if (type == TYPE_NODES)
        return value.nodes.count;
    if (type == TYPE_STRING)
        return !span_is_empty(value.string);
    return value.number < 0 || value.number > 0;
}

// https://www.w3.org/TR/xpath-10/#function-string
static Span to_string(Value value, ValueType type, Buffer *storage) {
    if (type == TYPE_STRING)
        return value.string;
    if (type == TYPE_NODES)
        return value.nodes.count ? get_string_value(value.nodes.items[0], storage) : SPAN("");
    storage->count = 0;
    if (type == TYPE_NUMBER)
        append_xpath_number(storage, value.number);
    else
        buffer_append(storage, value.boolean ? SPAN("true") : SPAN("false"));
    return buffer_slice_from(storage, 0);
}

void convert_slot(Slot *slot, ValueType from, ValueType to) {
    Value value = slot->value;
    if (to == TYPE_BOOLEAN) {
        slot->value.boolean = to_boolean(value, from);
    } else if (to == TYPE_NUMBER && from == TYPE_BOOLEAN) {
        slot->value.number = value.boolean;
    } else {
        slot->value.string = to_string(value, from, &slot->text);
        if (to == TYPE_NUMBER)
            slot->value.number = read_xpath_number(slot->value.string);
    }
}
