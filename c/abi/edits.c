#include "abi/edits.h"

#include "base/consume.h"
#include "dom/edit.h"
#include "dom/image.h"
#include "dom/subtree_transfer.h"
#include "style/sheet.h"
#include "url/url.h"

static CALL_STATE Words operand_nodes, exported_nodes;

static void read_operand_nodes(Span argument) {
    const uint32_t *words = (const uint32_t *)argument.start;
    require(words[0] < get_span_length(argument) / 4);
    import_nodes((Span){(const uint8_t *)(words + 1 + words[0]), argument.end});
    for (uint32_t i = 1; i <= words[0]; i++) {
        require(is_child_kind(get_node_kind(validate_node_id(words[i]))));
        words_push(&operand_nodes, words[i]);
    }
}

// Returns the child of `parent` to insert before, or 0 to append.
static NodeId find_child_at_index(NodeId parent, int32_t index) {
    NodeId child = index < 0 || index == INT32_MAX ? 0 : get_first_child(parent);
    for (; index > 0 && child; index--)
        child = get_node(child)->next;
    for (; index < 0 && child != get_first_child(parent); index++)
        child = child ? get_node(child)->previous : get_last_child(parent);
    return child;
}

static void move_operands(NodeId parent, NodeId before) {
    for (uint32_t i = 0; i < operand_nodes.count; i++) {
        if (operand_nodes.items[i] == before)
            before = get_node(before)->next;
        move_node(operand_nodes.items[i], parent, before);
    }
}

static void remove_children(NodeId parent) {
    while (get_first_child(parent))
        remove_node(get_first_child(parent));
}

static void wrap_node(NodeId node) {
    require(operand_nodes.count == 1 && get_node_kind(operand_nodes.items[0]) == KIND_ELEMENT);
    require(is_child_kind(get_node_kind(node)));
    NodeId wrapper = operand_nodes.items[0];
    if (get_node(node)->parent)
        move_node(wrapper, get_node(node)->parent, node);
    else
        remove_node(wrapper);
    move_node(node, wrapper, 0);
}

static Status insert_operands(NodeId node, Edit edit, int32_t index) {
    bool is_child_edit = edit == EDIT_INSERT || edit == EDIT_REPLACE_CHILDREN;
    NodeId parent = is_child_edit || edit == EDIT_WRAP ? node : get_node(node)->parent;
    require(can_have_children(parent) || edit == EDIT_WRAP);
    for (uint32_t i = 0; i < operand_nodes.count; i++)
        if (contains_node(operand_nodes.items[i], parent))
            return STATUS_CYCLE;
    NodeId before = edit == EDIT_INSERT_BEFORE ? node : get_node(node)->next;
    switch (edit) {
    case EDIT_WRAP:
        wrap_node(node);
        return STATUS_OK;
    case EDIT_INSERT:
        before = find_child_at_index(node, index);
        break;
    case EDIT_REPLACE_CHILDREN:
        before = 0;
        remove_children(node);
        break;
    case EDIT_UNWRAP:
        FOR_EACH_CHILD (child, node)
            words_push(&operand_nodes, child);
        __attribute__((fallthrough));
    case EDIT_REPLACE:
        remove_node(node);
        break;
    default:
        break;
    }
    move_operands(parent, before);
    return STATUS_OK;
}

// Detaches all operands before it exports any, because one may be a descendant of another.
static void extract_operands(void) {
    for (uint32_t i = 0; i < operand_nodes.count; i++)
        remove_node(operand_nodes.items[i]);
    for (uint32_t i = 0; i < operand_nodes.count; i++)
        export_subtree(operand_nodes.items[i], &exported_nodes);
    // The host records the new location of each node.
    charge_output((uint64_t)exported_nodes.count * 2 * COST_OF_OBJECT);
}

static void apply_text_edit(NodeId node, Edit edit, Span argument) {
    if (edit == EDIT_SET_DATA) {
        require(!can_have_children(node) && get_node_kind(node) != KIND_DOCTYPE);
        set_data(node, argument);
        return;
    }
    Span name = lowercase_in_place(consume_string(&argument));
    require(get_node_kind(node) == KIND_ELEMENT && !span_is_empty(name));
    if (edit == EDIT_SET_ATTRIBUTE)
        set_attribute(node, name, argument);
    else
        delete_attribute(node, name);
}

static void reply_with_patch(void) {
    output_word(document.nodes.count);
    output_word(0);
    Span text = image_create_patch(&output.words);
    output.words.items[1] = output.words.count / 2 - 1;
    if (exported_nodes.count) {
        Buffer combined_text = {0};
        buffer_append(&combined_text, text);
        buffer_append(&combined_text, buffer_slice_from(&output.text, 0));
        text = buffer_slice_from(&combined_text, 0);
    }
    for (uint32_t i = 0; i < exported_nodes.count; i++)
        output_word(exported_nodes.items[i]);
    end_call_with_bytes(text, STATUS_OK);
}

// Removing a node that is not text changes the content of no text-only element.
static void apply_infallible_edit(NodeId node, Edit edit, Span argument) {
    if (edit == EDIT_REMOVE) {
        require(get_node_kind(node) != KIND_TEXT);
        remove_node(node);
    } else {
        require(edit == EDIT_SET_ATTRIBUTE || edit == EDIT_DELETE_ATTRIBUTE);
        apply_text_edit(node, edit, argument);
    }
}

static void apply_batch(Span records) {
    while (!span_is_empty(records)) {
        NodeId node = validate_node_id(consume_u32(&records));
        uint32_t edit = consume_u32(&records), argument_size = consume_u32(&records);
        apply_infallible_edit(node, edit, consume_bytes(&records, argument_size));
    }
}

static void assign_children(NodeId node, bool to_content, Span argument) {
    uint32_t old_first = consume_u32(&argument), old_count = consume_u32(&argument),
             new_count = consume_u32(&argument);
    require(can_have_children(node) && (!to_content || is_html_element(node, TAG_TEMPLATE)));
    NodeId parent = to_content ? get_template_content(node) : node;
    require(!old_count || (validate_node_id(old_first) > parent &&
                           old_count <= document.nodes.count - old_first));
    remove_children(node);
    remove_children(parent);
    reset_nodes(old_first, old_count);
    NodeId first = old_count && new_count <= old_count ? old_first : document.nodes.count;
    require(import_nodes_at(argument, first) == new_count);
    for (NodeId id = first; id < first + new_count; id++)
        if (!get_parent_or_template(id))
            move_node(id, parent, 0);
}

static Status apply_edit(NodeId node, Edit edit, Span argument, uint32_t index) {
    if (edit < EDIT_UNWRAP)
        read_operand_nodes(argument);
    switch (edit) {
    case EDIT_SET_ATTRIBUTE:
    case EDIT_DELETE_ATTRIBUTE:
    case EDIT_REMOVE:
        apply_infallible_edit(node, edit, argument);
        return STATUS_OK;
    case EDIT_BATCH:
        apply_batch(argument);
        return STATUS_OK;
    case EDIT_CREATE: // a copy may have content that only the parser can produce
        import_nodes(argument);
        return STATUS_OK;
    case EDIT_SET_DATA:
        apply_text_edit(node, edit, argument);
        break;
    case EDIT_ASSIGN_CHILDREN:
        assign_children(node, index, argument);
        break;
    case EDIT_EXTRACT:
        extract_operands();
        break;
    default:
        if (insert_operands(node, edit, (int32_t)index) == STATUS_CYCLE)
            return STATUS_CYCLE;
    }
    return validate_edited_content() ? STATUS_OK : STATUS_UNSAFE_RAW_TEXT;
}

void wh_edit(uint32_t argument_size, uint32_t node, uint32_t edit, uint32_t index) {
    Span argument = begin_call(argument_size);
    require(edit <= EDIT_ASSIGN_CHILDREN);
    discard_style_sheets();
    discard_base_element();
    begin_edit();
    Status status = apply_edit(validate_node_id(node), edit, argument, index);
    if (status) {
        end_call_from_offset(output.text.count, status);
        return;
    }
    end_edit();
    reply_with_patch();
}

void wh_export_nodes(uint32_t argument_size, uint32_t node, uint32_t is_inner) {
    begin_call(argument_size);
    validate_node_id(node);
    if (is_inner) {
        FOR_EACH_CHILD (child, node)
            export_subtree(child, &exported_nodes);
    } else {
        export_subtree(node, &exported_nodes);
    }
    output_word(exported_nodes.count);
    end_call();
}
