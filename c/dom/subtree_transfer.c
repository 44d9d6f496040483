#include "dom/subtree_transfer.h"

#include "base/consume.h"
#include "base/output.h"
#include "dom/edit.h"
#include "dom/element.h"
#include "dom/instruction.h"

static void export_node(NodeId id, uint32_t parent) {
    Buffer *serialized_nodes = &output.text;
    Name name = get_node_name(id);
    SerializedNode record = {get_node_kind(id) | get_name_namespace(name) << NAME_SHIFT, parent, 0,
                             0};
    uint32_t start = serialized_nodes->count;
    buffer_commit(serialized_nodes,
                  buffer_reserve(serialized_nodes, sizeof record) + sizeof record);
    if (get_node_kind(id) == KIND_ELEMENT) {
        record.name_size = get_span_length(get_tag_name(get_name_tag(name)));
        buffer_append(serialized_nodes, get_tag_name(get_name_tag(name)));
        AttributeIterator list =
            create_attribute_iterator(get_attribute_source(id), NAMESPACE_HTML);
        for (Attribute attribute; read_unique_attribute(&list, &attribute);) {
            buffer_append(serialized_nodes, attribute.name);
            buffer_push(serialized_nodes, 0);
            append_text(serialized_nodes, attribute.value, ATTRIBUTE_FORM);
            buffer_push(serialized_nodes, 0);
        }
    } else if (!can_have_children(id)) {
        if (get_node_kind(id) == KIND_PROCESSING_INSTRUCTION) {
            buffer_append(serialized_nodes, get_instruction_target(id));
            buffer_push(serialized_nodes, ' ');
        }
        append_data(serialized_nodes, id);
    }
    record.data_size = serialized_nodes->count - start - sizeof record - record.name_size;
    memcpy(serialized_nodes->items + start, &record, sizeof record);
    // The host stores these bytes, but never decodes them.
    output.remaining_budget += (uint64_t)(serialized_nodes->count - start) * COST_OF_BYTE / 2;
    charge_output(0);
}

static void export_with_template_content(NodeId id, uint32_t parent, Words *exported_nodes) {
    for (uint32_t i = 0; i <= is_html_element(id, TAG_TEMPLATE); i++) {
        export_node(id + i, i ? 0 : parent);
        words_push(exported_nodes, id + i);
    }
}

// Breadth first: `exported_nodes` is the queue.
void export_subtree(NodeId root, Words *exported_nodes) {
    uint32_t queue_index = exported_nodes->count;
    export_with_template_content(root, 0, exported_nodes);
    for (; queue_index < exported_nodes->count; queue_index++)
        FOR_EACH_CHILD (child, exported_nodes->items[queue_index])
            export_with_template_content(child, exported_nodes->count - queue_index,
                                         exported_nodes);
}

static NodeId import_node(const SerializedNode *record, Span name, Span data) {
    NodeKind kind = record->info & KIND_MASK;
    Namespace namespace = record->info >> NAME_SHIFT;
    bool follows_template = is_html_element(document.nodes.count - 1, TAG_TEMPLATE);
    require(follows_template ? kind == KIND_FRAGMENT && !record->parent : is_child_kind(kind));
    NodeId id = create_node(kind, 0, 0);
    if (kind == KIND_ELEMENT) {
        require(namespace <= NAMESPACE_MATH && !span_is_empty(name));
        get_node(id)->info = ELEMENT_INFO(NAME(intern_tag(name), namespace));
        initialize_attributes(id, data);
        schedule_content_check(id);
    } else if (kind != KIND_FRAGMENT) {
        set_data(id, data);
    }
    return id;
}

void import_nodes(Span serialized_nodes) {
    for (NodeId first = document.nodes.count; !span_is_empty(serialized_nodes);) {
        SerializedNode record;
        memcpy(&record, consume_bytes(&serialized_nodes, sizeof record).start, sizeof record);
        Span name = consume_bytes(&serialized_nodes, record.name_size);
        NodeId id = import_node(&record, name, consume_bytes(&serialized_nodes, record.data_size));
        if (record.parent) {
            require(record.parent <= id - first && can_have_children(id - record.parent));
            append_child(id - record.parent, id);
        }
    }
    require(!is_html_element(document.nodes.count - 1, TAG_TEMPLATE));
}

uint32_t import_nodes_at(Span serialized_nodes, NodeId first) {
    uint32_t node_count = document.nodes.count;
    document.nodes.count = first;
    import_nodes(serialized_nodes);
    uint32_t imported_count = document.nodes.count - first;
    document.nodes.count = max_u32(document.nodes.count, node_count);
    return imported_count;
}
