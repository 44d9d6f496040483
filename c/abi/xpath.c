#include "abi/xpath.h"

#include "abi/prefetch.h"
#include "base/consume.h"
#include "xpath/nodes.h"
#include "xpath/order.h"
#include "xpath/parser.h"

_Static_assert(XPATH_NODES == (int)TYPE_NODES && XPATH_BOOLEAN == (int)TYPE_BOOLEAN &&
                   XPATH_NUMBER == (int)TYPE_NUMBER && XPATH_STRING == (int)TYPE_STRING,
               "XPathValueKind must have the values of ValueType");

static void read_nodes(XPathVariable *variable, Span node_ids) {
    Items items = {0};
    while (!span_is_empty(node_ids)) {
        NodeId id = validate_node_id(consume_u32(&node_ids));
        if (is_inclusive_ancestor(get_tree_root(), id))
            *PUSH(items) = (Item){id, 0};
        else
            variable->has_external_node = true;
    }
    sort_in_document_order(&items);
    variable->value.nodes = as_node_set(&items);
}

static XPathVariable read_variable(Span *input) {
    uint32_t type = consume_u32(input), name_size = consume_u32(input),
             value_size = consume_u32(input);
    XPathVariable variable = {.name = consume_bytes(input, name_size), .type = type};
    Span bytes = consume_bytes(input, value_size);
    if (type == TYPE_NODES)
        read_nodes(&variable, bytes);
    else if (type == TYPE_BOOLEAN)
        variable.value.boolean = *consume_bytes(&bytes, 1).start;
    else if (type == TYPE_NUMBER)
        memcpy(&variable.value.number, consume_bytes(&bytes, sizeof(double)).start, sizeof(double));
    else if (type == TYPE_STRING)
        variable.value.string = bytes;
    else
        fail(FAILURE_BAD_REQUEST);
    return variable;
}

static void output_xpath_error(Span expression) {
    output_word((uint32_t)(xpath_error.error_token.source_start - expression.start));
    for (const char *p = xpath_error.message; *p; p++) {
        if (*p == '%')
            buffer_append(&output.text, xpath_error.error_token.text);
        else
            buffer_push(&output.text, (uint8_t)*p);
    }
    end_output_string();
}

// Returns whether every node is an element.
static bool output_nodes(NodeSet nodes) {
    bool are_elements = true;
    for (uint32_t i = 0; i < nodes.count; i++) {
        Item item = nodes.items[i];
        bool is_string = item.attribute || get_node_kind(item.node) == KIND_TEXT;
        if (is_string) {
            append_leaf_value(&output.text, item);
            end_output_string();
        }
        output_word(is_string ? 0 : item.node);
        are_elements &= !is_string && get_node_kind(item.node) == KIND_ELEMENT;
    }
    return are_elements;
}

static void output_scalar(Value value, ValueType type) {
    const uint8_t *bytes = (const uint8_t *)&value;
    uint32_t size = type == TYPE_NUMBER ? sizeof value.number : sizeof value.boolean;
    buffer_append(&output.text, type == TYPE_STRING ? value.string : (Span){bytes, bytes + size});
}

// Begins the call. If the expression is invalid, ends it and returns a program with no
// instructions.
static Program compile_or_reply(uint32_t argument_size, uint32_t node, uint32_t variables_size) {
    Span expression = begin_call(argument_size);
    set_context_tree(validate_node_id(node));
    XPathVariables variables = {0};
    for (Span bytes = consume_bytes(&expression, variables_size); !span_is_empty(bytes);) {
        XPathVariable variable = read_variable(&bytes);
        *PUSH(variables) = variable;
    }
    Program program = compile_xpath(expression, &variables);
    if (xpath_error.message) {
        output_xpath_error(expression);
        end_call_from_offset(0, STATUS_BAD_QUERY);
    }
    return program;
}

void wh_xpath(uint32_t argument_size, uint32_t node, uint32_t variables_size) {
    Program program = compile_or_reply(argument_size, node, variables_size);
    if (!program.first)
        return;
    Value value = run_xpath(program, node);
    if (program.type == TYPE_NODES) {
        output_word(output_nodes(value.nodes) ? XPATH_ELEMENTS : XPATH_NODES);
    } else {
        output_scalar(value, program.type);
        output_word(program.type);
    }
    end_call();
}

void wh_xpath_nearby(uint32_t argument_size, uint32_t node, uint32_t variables_size,
                     uint32_t max_count) {
    enum { MAX_TEXT_SIZE = 1 << 18, MAX_WORD_COUNT = 1 << 14 };
    Program program = compile_or_reply(argument_size, node, variables_size);
    if (!program.first)
        return;
    Words contexts = {0}, end_indexes = {0};
    uint32_t prefetch_key = get_prefetch_key(node);
    uint64_t remaining_steps = (uint64_t)max_count * MAX_XPATH_PREFETCH_DISTANCE;
    bool are_elements = true;
    for (NodeId id = node; id && remaining_steps && contexts.count < max_count;
         id = get_next_in_order(id, 0), remaining_steps--) {
        if (get_prefetch_key(id) != prefetch_key)
            continue;
        Value value = run_xpath(program, id);
        if (program.type == TYPE_NODES)
            are_elements &= output_nodes(value.nodes);
        else
            output_scalar(value, program.type);
        if (program.type == TYPE_STRING)
            end_output_string();
        words_push(&contexts, id);
        words_push(&end_indexes, output.words.count);
        if (output.text.count > MAX_TEXT_SIZE || output.words.count > MAX_WORD_COUNT)
            break;
    }
    for (uint32_t i = 0; i < contexts.count; i++) {
        output_word(contexts.items[i]);
        output_word(end_indexes.items[i]);
    }
    output_word(contexts.count);
    output_word(program.type == TYPE_NODES && are_elements ? XPATH_ELEMENTS : program.type);
    end_call();
}
