#include "abi/nodes.h"

#include "abi/prefetch.h"
#include "dom/element.h"
#include "dom/instruction.h"

enum { MAX_PREFETCH_TEXT_COST = 4096, MAX_TOTAL_TEXT_COST = 1 << 20 };

static void output_text(NodeId id) {
    if (can_have_children(id))
        append_text_content(&output.text, id);
    else
        append_data(&output.text, id);
    end_output_string();
}

// Their IDs are output after all other words.
static CALL_STATE Words elements_without_attribute;

static void output_attribute(NodeId id, Span name) {
    Span value;
    if (!find_attribute_in(get_attribute_source(id), name, &value)) {
        words_push(&elements_without_attribute, id);
        return;
    }
    append_text(&output.text, value, ATTRIBUTE_FORM);
    end_output_string();
    output_word(id);
}

static void output_attributes(NodeId id) {
    uint32_t count = 0;
    AttributeIterator list =
        create_attribute_iterator(get_attribute_source(id), get_name_namespace(get_node_name(id)));
    for (Attribute attribute; read_unique_attribute(&list, &attribute); count++) {
        output_string(attribute.name);
        append_text(&output.text, attribute.value, ATTRIBUTE_FORM);
        end_output_string();
    }
    output_word(id);
    output_word(count);
}

static void read_node(NodeId id, uint32_t read_kind, Span name) {
    if (read_kind == READ_ATTRIBUTE) {
        output_attribute(id, name);
    } else if (read_kind == READ_ATTRIBUTES) {
        output_attributes(id);
    } else {
        if (read_kind == READ_TEXT)
            output_text(id);
        else if (get_node_kind(id) == KIND_PROCESSING_INSTRUCTION)
            output_string(get_instruction_target(id));
        else
            output_string(get_local_name(get_node_name(id)));
        output_word(id);
    }
}

// Reads `id` unless its value may be large.
static HOT void prefetch_node(NodeId id, uint32_t read_kind, Span name) {
    uint32_t remaining_cost = MAX_PREFETCH_TEXT_COST;
    if (read_kind != READ_TEXT) {
        if (!(get_node(id)->info & SHARES_ATTRIBUTES))
            read_node(id, read_kind, name);
    } else if (!can_have_children(id)) {
        if (get_node(id)->length <= remaining_cost)
            read_node(id, read_kind, name);
    } else if (append_limited_text_content(&output.text, id, &remaining_cost)) {
        end_output_string();
        output_word(id);
    }
}

void wh_read(uint32_t argument_size, uint32_t node, uint32_t read_kind, uint32_t block_count) {
    Span name = lowercase_in_place(begin_call(argument_size));
    NodeKind kind = get_node_kind(validate_node_id(node));
    require(read_kind == READ_TEXT || kind == KIND_ELEMENT ||
            (read_kind == READ_NAME && kind == KIND_PROCESSING_INSTRUCTION));
    require(block_count <= MAX_PREFETCH_BLOCK_COUNT);
    read_node(node, read_kind, name);
    NodeId first = node - node % PREFETCH_BLOCK_SIZE,
           end = min_u32(first + block_count * PREFETCH_BLOCK_SIZE, document.nodes.count);
    for (NodeId id = find_similar_node(node, first, end); id < end;
         id = find_similar_node(node, id + 1, end))
        if (id != node)
            prefetch_node(id, read_kind, name);
    for (uint32_t i = 0; i < elements_without_attribute.count; i++)
        output_word(elements_without_attribute.items[i]);
    end_call();
}

void wh_read_texts(uint32_t argument_size, uint32_t node) {
    Span argument = begin_call(argument_size);
    require(validate_node_id(node) && !(argument_size % sizeof(NodeId)));
    uint32_t remaining_cost = MAX_TOTAL_TEXT_COST;
    for (const NodeId *id = (const NodeId *)argument.start; id < (const NodeId *)argument.end;
         id++) {
        require(*id < document.nodes.count);
        if (!append_limited_text_content(&output.text, *id, &remaining_cost))
            break;
        end_output_string();
    }
    end_call();
}

void wh_subtree_sizes(uint32_t argument_size, uint32_t node) {
    begin_call(argument_size);
    validate_node_id(node);
    uint32_t count = document.nodes.count;
    charge_output((uint64_t)count * COST_OF_ITEM);
    int32_t *sizes = heap_allocate((uint64_t)count * sizeof *sizes);
    const Node *nodes = document.nodes.items;
    sizes[0] = -(int32_t)count;
    for (NodeId id = ROOT_NODE; id < count; id++) {
        const Node *node = &nodes[id];
        NodeId parent = node->parent;
        NodeId parent_end = parent < id ? parent + (uint32_t)__builtin_abs(sizes[parent]) : 0;
        NodeId end = node->next ? node->next : parent_end;
        bool is_nested = id < end && end <= parent_end;
        int32_t size = is_nested ? (int32_t)(end - id) : 1;
        NodeKind kind = node->info & KIND_MASK;
        bool is_ordered = kind == KIND_ELEMENT && node->first_child == (size > 1 ? id + 1 : 0);
        sizes[id] = is_ordered ? size : kind == KIND_TEXT && size == 1 ? 0 : -size;
        // A later parent is unordered too: its first child or a link between its children points
        // back.
        if (UNLIKELY(!is_nested) && parent < id)
            sizes[parent] = -__builtin_abs(sizes[parent]);
    }
    end_call_with_bytes((Span){(uint8_t *)sizes, (uint8_t *)(sizes + count)}, STATUS_OK);
}

void wh_descendants(uint32_t argument_size, uint32_t node) {
    begin_call(argument_size);
    NodeId run_end = 0;
    for (NodeId id = get_first_child(validate_node_id(node)); id;
         id = get_next_in_order(id, node)) {
        if (id != run_end) {
            output_word(id);
            output_word(0);
        }
        LAST(output.words) = run_end = id + 1;
        buffer_push(&output.text, (uint8_t)get_node_kind(id));
    }
    end_call();
}
