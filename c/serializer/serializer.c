#include "serializer/serializer.h"

#include "dom/instruction.h"
#include "serializer/raw_text.h"
#include "serializer/writer.h"

static HOT bool is_known_html(Name name) {
    return name < HTML(KNOWN_TAG_COUNT) && get_name_namespace(name) == NAMESPACE_HTML;
}

static HOT bool has_special_content(Name name) {
    return is_known_html(name) ? content_kind_by_tag[get_name_tag(name)]
                               : get_name_namespace(name) != NAMESPACE_HTML;
}

static HOT bool is_void(Name name) {
    return get_name_categories(name) & IS_VOID;
}

// Writes "<", or "</" if `is_end`, followed by `name`.
static HOT uint8_t *write_tag_opening(uint8_t *cursor, Name name, bool is_end) {
    cursor = reserve_output(cursor, 0);
    cursor = is_end ? WRITE_LITERAL(cursor, "</") : WRITE_LITERAL(cursor, "<");
    if (UNLIKELY(!is_known_html(name)))
        return write_span(cursor, get_local_name(name));
    const KnownTag *tag = &known_tags[get_name_tag(name)];
    store_block(cursor, load_block((const uint8_t *)tag));
    return cursor + tag->length;
}

static HOT uint8_t *write_start_tag(uint8_t *cursor, NodeId element, Name name) {
    cursor = write_tag_opening(cursor, name, false);
    if (get_node(element)->start)
        cursor = get_name_namespace(name) == NAMESPACE_HTML
                     ? write_attributes(cursor, element)
                     : write_normalized_attributes(cursor, element);
    return WRITE_LITERAL(cursor, ">");
}

static COLD uint8_t *write_unescaped_data(uint8_t *cursor, NodeId id) {
    buffer_commit(&output.text, cursor);
    append_data(&output.text, id);
    charge_output(0);
    return buffer_reserve(&output.text, OUTPUT_PADDING);
}

static COLD uint8_t *write_declaration(uint8_t *cursor, NodeId id) {
    cursor = reserve_output(cursor, 0);
    if (get_node_kind(id) == KIND_PROCESSING_INSTRUCTION) {
        cursor = write_span(WRITE_LITERAL(cursor, "<?"), get_instruction_target(id));
        cursor = write_text(WRITE_LITERAL(cursor, " "), get_instruction_data(id), get_text_form(id),
                            ESCAPE_NOTHING);
        return WRITE_LITERAL(cursor, "?>");
    }
    if (get_node_kind(id) == KIND_COMMENT)
        return WRITE_LITERAL(write_unescaped_data(WRITE_LITERAL(cursor, "<!--"), id), "-->");
    Span data = get_node_data(id), name = {data.start, find_byte(data.start, data.end, 0)};
    return WRITE_LITERAL(write_span(WRITE_LITERAL(cursor, "<!DOCTYPE "), name), ">");
}

// A template's content is written before its own children, which only a mutation can add.
static HOT NodeId get_first_child_container(NodeId id, Name name) {
    return name == HTML(TAG_TEMPLATE) ? get_template_content(id) : id;
}

static HOT uint8_t *write_leaf_node(uint8_t *cursor, NodeId id, const RawTextGuard *guard) {
    if (UNLIKELY(get_node_kind(id) != KIND_TEXT))
        return write_declaration(cursor, id);
    if (UNLIKELY(guard->special_content_root) && can_write_raw_text(guard, get_node(id)->parent))
        return write_unescaped_data(cursor, id);
    return write_text(cursor, get_node_data(id), get_text_form(id), ESCAPE_TEXT);
}

// Writes the inner HTML of `root`.
static uint8_t *write_descendants(uint8_t *cursor, NodeId root, RawTextGuard *guard) {
    // `id` is the next node to write, or 0 when all children of `parent` are written.
    NodeId parent = get_first_child_container(root, get_node_name(root)),
           id = get_node(parent)->first_child;
    for (;;) {
        if (id) {
            const Node *node = get_node(id);
            Name name = node->info >> NAME_SHIFT;
            if (!name) {
                cursor = write_leaf_node(cursor, id, guard);
                id = node->next;
                continue;
            }
            cursor = write_start_tag(cursor, id, name);
            if (UNLIKELY(guard->special_content_root || has_special_content(name)))
                enter_guarded_element(guard, id, false);
            if (is_void(name)) {
                id = node->next;
                continue;
            }
            parent = get_first_child_container(id, name);
            id = get_node(parent)->first_child;
        } else if (UNLIKELY(parent == root)) {
            return cursor;
        } else if (UNLIKELY(get_node_kind(parent) == KIND_FRAGMENT)) {
            parent = get_parent_or_template(parent);
            id = get_node(parent)->first_child;
        } else {
            const Node *node = get_node(parent);
            cursor = WRITE_LITERAL(write_tag_opening(cursor, node->info >> NAME_SHIFT, true), ">");
            if (UNLIKELY(guard->special_content_root))
                leave_guarded_element(guard, parent);
            id = node->next;
            parent = node->parent;
        }
    }
}

static COLD uint8_t *write_root_tag(uint8_t *cursor, NodeId root, bool is_end) {
    cursor = write_tag_opening(cursor, get_node_name(root), is_end);
    return WRITE_LITERAL(is_end ? cursor : write_normalized_attributes(cursor, root), ">");
}

void serialize_node(NodeId root, bool is_inner) {
    RawTextGuard guard = {0};
    Name name = get_node_name(root);
    uint8_t *cursor = buffer_reserve(&output.text, OUTPUT_PADDING);
    if (!can_have_children(root)) {
        cursor = is_inner ? cursor : write_leaf_node(cursor, root, &guard);
    } else {
        bool has_tags = name && !is_inner;
        if (has_special_content(name))
            enter_guarded_element(&guard, root, true);
        cursor = has_tags ? write_root_tag(cursor, root, false) : cursor;
        if (!is_void(name)) {
            cursor = write_descendants(cursor, root, &guard);
            cursor = has_tags ? write_root_tag(cursor, root, true) : cursor;
        }
    }
    buffer_commit(&output.text, cursor);
}
