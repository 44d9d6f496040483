#include "table/stream_context.h"

#include "base/name_set.h"
#include "dom/element.h"
#include "parser/garbage_collector.h"
#include "style/sheet.h"
#include "table/structure.h"

enum { MAX_PRECEDING_NODES = 4096 };

// A sheet that the page repeats, as it may in every row, is stored once. Only its last occurrence
// affects the cascade.
static PAGE_STATE struct {
    NameSet texts;
    Words order;        // IDs in `texts`, in page order
    Words last_indexes; // indexed by ID: its last index in `order`
    Words loaded_order;
    Buffer scratch;
    bool is_loaded;
    bool is_complete;
    NodeId unfinished_element;
} sheets;

static PAGE_STATE struct {
    Words elements;
    NodeId language_pragma;
    bool has_base;
    uint32_t table_count; // before the last element that changed the language or the base URL
} metadata;

void begin_context_pass(void) {
    metadata.elements.count = metadata.language_pragma = metadata.table_count = 0;
    metadata.has_base = false;
    sheets.unfinished_element = 0;
}

static void add_style_element(NodeId element) {
    if (is_node_open(element)) {
        sheets.unfinished_element = element;
        return;
    }
    sheets.scratch.count = 0;
    append_style_sheet(&sheets.scratch, element);
    if (!sheets.scratch.count)
        return;
    uint32_t id = name_set_add(&sheets.texts, buffer_slice_from(&sheets.scratch, 0));
    words_extend_to(&sheets.last_indexes, id);
    sheets.last_indexes.items[id] = sheets.order.count;
    words_push(&sheets.order, id);
}

void add_unfinished_style_element(void) {
    NodeId element = sheets.unfinished_element;
    sheets.unfinished_element = 0;
    if (element)
        add_style_element(element);
}

static bool is_new_language_pragma(NodeId meta) {
    return has_attribute_value(get_attribute_source(meta), SPAN("http-equiv"),
                               SPAN("content-language")) &&
           !(metadata.language_pragma &&
             span_equals(get_raw_attributes(meta), get_raw_attributes(metadata.language_pragma)));
}

void add_context_element(NodeId element, uint32_t table_count) {
    if (is_html_element(element, TAG_BASE)) {
        if (metadata.has_base || !has_attribute(element, SPAN("href")))
            return;
        metadata.has_base = true;
    } else if (!is_html_element(element, TAG_META)) {
        if (!sheets.is_complete && get_name_tag(get_node_name(element)) == TAG_STYLE)
            add_style_element(element);
        return;
    } else if (is_new_language_pragma(element)) {
        metadata.language_pragma = element;
    } else if (table_count) { // earlier ones identify a page that Excel exported
        return;
    }
    words_push(&metadata.elements, element);
    metadata.table_count = table_count;
}

static void remove_repeated_sheets(void) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < sheets.order.count; i++) {
        uint32_t id = sheets.order.items[i];
        if (sheets.last_indexes.items[id] == i) {
            sheets.last_indexes.items[id] = count;
            sheets.order.items[count++] = id;
        }
    }
    sheets.order.count = count;
}

void load_context(void) {
    if (sheets.is_loaded)
        return;
    remove_repeated_sheets();
    Buffer texts = {0};
    sheets.loaded_order.count = 0;
    for (uint32_t i = 0; i < sheets.order.count; i++) {
        buffer_append(&texts, name_set_get(&sheets.texts, sheets.order.items[i]));
        words_push(&sheets.loaded_order, sheets.order.items[i]);
    }
    load_style_sheets(buffer_slice_from(&texts, 0));
    sheets.is_loaded = true;
}

bool is_context_stale(void) {
    if (sheets.is_complete)
        return false;
    remove_repeated_sheets();
    if (!sheets.is_loaded)
        return false;
    bool is_stale = sheets.order.count != sheets.loaded_order.count;
    for (uint32_t i = 0; i < sheets.order.count && !is_stale; i++)
        is_stale = sheets.order.items[i] != sheets.loaded_order.items[i];
    return is_stale;
}

void complete_context(void) {
    sheets.is_loaded &= !is_context_stale();
    sheets.is_complete = true;
}

bool has_style_sheets(void) {
    return sheets.order.count;
}

bool has_late_metadata(uint32_t table_index) {
    return metadata.table_count > table_index;
}

uint32_t hash_ancestors(NodeId table) {
    uint32_t hash = 0;
    for (NodeId id = table; get_node_kind(id = get_node(id)->parent) == KIND_ELEMENT;) {
        hash = (hash + get_node_name(id)) * 0x9E3779B1;
        AttributeIterator iterator =
            create_attribute_iterator(get_attribute_source(id), NAMESPACE_HTML);
        for (Attribute attribute; read_unique_attribute(&iterator, &attribute);)
            for (const uint8_t *p = attribute.name.start; p < attribute.name.end; p++)
                hash = (hash + *p) * 0x9E3779B1;
    }
    return hash;
}

void mark_context_nodes(void) {
    for (uint32_t i = 0; i < metadata.elements.count; i++)
        mark_node(metadata.elements.items[i]);
    mark_subtree(sheets.unfinished_element);
}

static NodeId get_last_descendant(NodeId id) {
    while (get_first_child(id))
        id = get_last_child(id);
    return id;
}

void mark_preceding_nodes(NodeId table) {
    NodeId id = table ? table : get_last_descendant(ROOT_NODE);
    for (uint32_t count = 0, size = 0;
         id && count < MAX_PRECEDING_NODES && size <= MAX_HEADER_TABLE_SIZE; count++) {
        mark_node(id);
        size += get_markup_size(id);
        NodeId sibling = get_previous_sibling(id);
        id = sibling ? get_last_descendant(sibling) : get_node(id)->parent;
    }
}

void remap_context_node_ids(void) {
    for (uint32_t i = 0; i < metadata.elements.count; i++)
        metadata.elements.items[i] = get_remapped_node_id(metadata.elements.items[i]);
    metadata.language_pragma = get_remapped_node_id(metadata.language_pragma);
    sheets.unfinished_element = get_remapped_node_id(sheets.unfinished_element);
}
