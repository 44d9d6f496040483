#include "xpath/nodes.h"

#include "dom/element.h"
#include "dom/foreign_names.h"
#include "dom/instruction.h"
#include "xpath/order.h"

static HOT bool is_foreign(NodeId element) {
    return get_name_namespace(get_node_name(element)) != NAMESPACE_HTML;
}

static COLD bool read_attribute(const uint8_t **cursor, Attribute *attribute) {
    return read_next_attribute(cursor, NULL, attribute);
}

// Caches the most recent attribute lookup, because its value is usually read next.
static CALL_STATE Item cached_item;
static CALL_STATE Attribute cached_attribute;

static Attribute get_item_attribute(Item item) {
    if (is_same_item(item, cached_item))
        return cached_attribute;
    const uint8_t *cursor = get_attribute_source(item.node) + item.attribute - 1;
    Attribute attribute;
    read_attribute(&cursor, &attribute);
    return attribute;
}

// The HTML parser assigns a namespace to some attributes of SVG and MathML elements.
// https://html.spec.whatwg.org/#adjust-foreign-attributes
static COLD Span get_attribute_namespace(NodeId element, Span name) {
    static const char *const xlink_names[] = {"xlink:actuate", "xlink:arcrole", "xlink:href",
                                              "xlink:role",    "xlink:show",    "xlink:title",
                                              "xlink:type"};
    if (!is_foreign(element))
        return SPAN("");
    for (uint32_t i = 0; i < COUNT_OF(xlink_names); i++)
        if (span_equals(name, create_string_span(xlink_names[i])))
            return SPAN("http://www.w3.org/1999/xlink");
    if (span_equals(name, SPAN("xml:lang")) || span_equals(name, SPAN("xml:space")))
        return SPAN("http://www.w3.org/XML/1998/namespace");
    return SPAN("");
}

// Namespace declarations are not attribute nodes in XPath.
static HOT bool is_namespace_declaration(NodeId element, Span name) {
    return is_foreign(element) &&
           (span_equals(name, SPAN("xmlns")) || span_equals(name, SPAN("xmlns:xlink")));
}

COLD uint32_t find_attribute_item(NodeId node, Span name) {
    if (get_node_kind(node) != KIND_ELEMENT || !get_node(node)->start)
        return 0;
    const uint8_t *start = get_attribute_source(node), *cursor = start;
    for (Attribute attribute; read_next_attribute(&cursor, NULL, &attribute);) {
        if (equals_ignore_case(attribute.name, name) && !is_namespace_declaration(node, name)) {
            cached_item = (Item){node, (uint32_t)(attribute.name.start - start) + 1};
            cached_attribute = attribute;
            return cached_item.attribute;
        }
    }
    return 0;
}

COLD void append_attribute_items(Items *items, NodeId node) {
    if (get_node_kind(node) != KIND_ELEMENT)
        return;
    const uint8_t *start = get_attribute_source(node), *cursor = start;
    AttributeIterator list = create_attribute_iterator(start, NAMESPACE_HTML);
    for (Attribute normalized, original; read_unique_attribute(&list, &normalized);) {
        // `normalized` has a copy of the name, but an item needs the offset of the original.
        do
            read_attribute(&cursor, &original);
        while (original.value.start != normalized.value.start);
        if (!is_namespace_declaration(node, normalized.name))
            *PUSH(*items) = (Item){node, (uint32_t)(original.name.start - start) + 1};
    }
}

// The string-values of nested elements overlap. Once `collection_cost` reaches the cost of
// collecting the whole tree's text, `tree_text` is built, and every later string-value is a slice
// of it.
enum { BYTES_PER_VISIT = 16 };
static CALL_STATE uint64_t collection_cost;
static CALL_STATE Buffer tree_text;
static CALL_STATE uint32_t *text_starts; // indexed by node ID

static COLD void collect_text(Buffer *buffer, NodeId root, uint32_t *starts) {
    uint32_t visit_count = 0;
    for (NodeId id = root; id; id = get_next_in_order(id, root), visit_count++) {
        if (starts)
            starts[id] = buffer->count;
        if (get_node_kind(id) == KIND_TEXT)
            append_text(buffer, get_node_data(id), get_text_form(id));
    }
    collection_cost += (uint64_t)visit_count * BYTES_PER_VISIT + buffer->count;
}

static Span get_descendant_text(NodeId id, Buffer *storage) {
    if (!text_starts) {
        uint64_t node_count = document.nodes.count;
        if (collection_cost < node_count * BYTES_PER_VISIT + document.source_length) {
            storage->count = 0;
            collect_text(storage, id, NULL);
            return buffer_slice_from(storage, 0);
        }
        text_starts = heap_allocate(node_count * sizeof *text_starts);
        collect_text(&tree_text, get_tree_root(), text_starts);
        text_starts[0] = tree_text.count;
    }
    const uint8_t *text = buffer_slice_from(&tree_text, 0).start;
    return (Span){text + text_starts[id], text + text_starts[get_node_after_subtree(id)]};
}

void append_leaf_value(Buffer *buffer, Item item) {
    append_text(buffer, item.attribute ? get_item_attribute(item).value : get_node_data(item.node),
                item.attribute ? ATTRIBUTE_FORM : get_text_form(item.node));
}

COLD Span get_string_value(Item item, Buffer *storage) {
    if (item.attribute)
        return resolve_text(get_item_attribute(item).value, ATTRIBUTE_FORM, storage);
    NodeId id = item.node, child = get_first_child(id);
    if (get_node_kind(child) == KIND_TEXT && !get_node(child)->next)
        id = child;
    else if (child)
        return get_descendant_text(id, storage);
    if (get_node_kind(id) == KIND_TEXT || get_node_kind(id) == KIND_COMMENT)
        return resolve_text(get_node_data(id), get_text_form(id), storage);
    if (get_node_kind(id) == KIND_PROCESSING_INSTRUCTION)
        return resolve_text(get_instruction_data(id), get_text_form(id), storage);
    return SPAN("");
}

COLD ItemNames get_item_names(Item item) {
    static const char *const element_namespaces[] = {
        [NAMESPACE_HTML] = "http://www.w3.org/1999/xhtml",
        [NAMESPACE_SVG] = "http://www.w3.org/2000/svg",
        [NAMESPACE_MATH] = "http://www.w3.org/1998/Math/MathML",
    };
    if (get_node_kind(item.node) == KIND_PROCESSING_INSTRUCTION) {
        Span target = get_instruction_target(item.node);
        return (ItemNames){target, target, SPAN("")};
    }
    if (get_node_kind(item.node) != KIND_ELEMENT)
        return (ItemNames){SPAN(""), SPAN(""), SPAN("")};
    Namespace namespace = get_name_namespace(get_node_name(item.node));
    if (!item.attribute) {
        Span name = get_local_name(get_node_name(item.node));
        return (ItemNames){name, name, create_string_span(element_namespaces[namespace])};
    }
    static CALL_STATE Buffer lowercase;
    lowercase.count = 0;
    append_name(&lowercase, get_item_attribute(item).name);
    Span name = adjust_attribute_name(buffer_slice_from(&lowercase, 0), namespace);
    ItemNames names = {name, name, get_attribute_namespace(item.node, name)};
    if (!span_is_empty(names.namespace_uri))
        names.local.start = find_byte(name.start, name.end, ':') + 1;
    return names;
}

// Indexes the tree incrementally, up to the first element with `id`.
COLD NodeId find_element_by_id(Span id) {
    static CALL_STATE NameSet ids;
    static CALL_STATE Words elements; // indexed by the entry number in `ids`
    static CALL_STATE NodeId next_unindexed;
    if (!elements.count) {
        words_push(&elements, 0);
        next_unindexed = get_tree_root();
    }
    uint32_t entry_number = name_set_find(&ids, id);
    for (Span value; next_unindexed && !entry_number;
         next_unindexed = get_next_in_order(next_unindexed, 0)) {
        if (get_node_kind(next_unindexed) == KIND_ELEMENT &&
            get_attribute(next_unindexed, SPAN("id"), &value) && name_set_add_new(&ids, value)) {
            words_push(&elements, next_unindexed);
            entry_number = span_equals(value, id) ? name_set_get_size(&ids) : 0;
        }
    }
    return elements.items[entry_number];
}

// https://html.spec.whatwg.org/#language
static COLD bool get_language_attribute(NodeId node, Span *language) {
    return get_node_kind(node) == KIND_ELEMENT &&
           ((is_foreign(node) && get_attribute(node, SPAN("xml:lang"), language)) ||
            get_attribute(node, SPAN("lang"), language));
}

COLD bool find_xpath_language(NodeId node, Span *language) {
    // The search can stop where it joins the previous search's path, between these two nodes.
    static CALL_STATE NodeId previous_node, previous_source;
    NodeId source = node;
    while (source && !get_language_attribute(source, language)) {
        bool is_cached = previous_node && is_inclusive_ancestor(source, previous_node) &&
                         (!previous_source || is_inclusive_ancestor(previous_source, source));
        source = is_cached ? previous_source : get_node(source)->parent;
    }
    previous_node = node;
    previous_source = source;
    return source;
}
