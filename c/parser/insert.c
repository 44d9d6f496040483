// Creates nodes for tokens and inserts them into the tree.
// https://html.spec.whatwg.org/#creating-and-inserting-nodes
#include "parser/builder.h"
#include "parser/patches.h"

typedef struct {
    NodeId parent;
    NodeId before;
} InsertionLocation;

// https://html.spec.whatwg.org/#appropriate-place-for-inserting-a-node
static InsertionLocation find_appropriate_place(OpenElement *target) {
    if (!builder.foster_parenting || !(get_name_categories(target->name) & IS_FOSTERS))
        return (InsertionLocation){target->node, 0};
    Position table = find_topmost(TAG_TABLE), template = find_topmost(TAG_TEMPLATE);
    if (template > table || !table)
        return (InsertionLocation){get_open_element(max_u32(template, 1))->node, 0};
    // An open table always has a parent, because only a script could detach it.
    NodeId before = get_open_element(table)->node;
    return (InsertionLocation){get_node(before)->parent, before};
}

COLD void insert_at_appropriate_place(OpenElement *target, NodeId node) {
    InsertionLocation location = find_appropriate_place(target);
    insert_child(location.parent, node, location.before);
}

static HOT void insert_node(NodeId node) {
    if (UNLIKELY(builder.foster_parenting))
        insert_at_appropriate_place(open_elements.current, node);
    else
        append_child(get_current_node(), node);
}

static HOT NodeId create_token_element(Namespace namespace) {
    uint32_t start = token.attributes ? (uint32_t)(token.attributes - document.source) : 0;
    uint32_t info = ELEMENT_INFO(NAME(token.tag, namespace)) | (token.flags & ATTRIBUTE_FLAGS);
    return create_node(info, start, 0);
}

HOT void insert_token_element(void) {
    NodeId element = create_token_element(NAMESPACE_HTML);
    insert_node(element);
    push_element(element, HTML(token.tag));
}

void insert_void_element(void) {
    insert_node(create_token_element(NAMESPACE_HTML));
}

COLD void insert_template_element(void) {
    NodeId template = create_token_element(NAMESPACE_HTML);
    NodeId content = create_node(KIND_FRAGMENT, 0, 0);
    if (!begin_patch(template))
        insert_node(template);
    push_element(content, HTML(TAG_TEMPLATE));
}

COLD void insert_implied_element(Tag tag) {
    NodeId element = create_node(ELEMENT_INFO(HTML(tag)), 0, 0);
    insert_node(element);
    push_element(element, HTML(tag));
}

void insert_foreign_element(Namespace namespace) {
    NodeId element = create_token_element(namespace);
    if (token.tag == TAG_STYLE)
        document.properties.style_id_end = document.nodes.count;
    document.properties.has_math |= namespace == NAMESPACE_MATH;
    if (get_node_name(element) == NAME(TAG_ANNOTATION_XML, NAMESPACE_MATH) &&
        (has_attribute_value(get_token_attributes(), SPAN("encoding"), SPAN("text/html")) ||
         has_attribute_value(get_token_attributes(), SPAN("encoding"),
                             SPAN("application/xhtml+xml"))))
        get_node(element)->info |= IS_HTML_ANNOTATION;
    insert_node(element);
    if (!(token.flags & SELF_CLOSING))
        push_foreign_element(element, get_node_name(element));
}

// https://html.spec.whatwg.org/#generic-raw-text-element-parsing-algorithm
COLD void insert_raw_text_element(Content content) {
    if (builder.is_xhtml && token.flags & SELF_CLOSING) {
        insert_void_element();
        return;
    }
    insert_token_element();
    if (token.tag == TAG_STYLE)
        document.properties.style_id_end = document.nodes.count;
    tokenizer.content = content;
    tokenizer.closing_tag = token.tag;
    builder.original_mode = builder.mode;
    switch_mode(IN_TEXT);
}

static HOT NodeId create_source_node(NodeKind kind, Span text) {
    return create_node(kind | (token.flags & TEXT_FORM), (uint32_t)(text.start - document.source),
                       get_span_length(text));
}

static COLD void insert_text_slow_path(Span text) {
    InsertionLocation location = find_appropriate_place(open_elements.current);
    NodeId node =
        location.before ? get_previous_sibling(location.before) : get_last_child(location.parent);
    if (get_node_kind(node) != KIND_TEXT) {
        bool is_in_source = !(token.flags & TEXT_HAS_NUL);
        node = is_in_source ? create_source_node(KIND_TEXT, text) : create_node(KIND_TEXT, 0, 0);
        insert_child(location.parent, node, location.before);
        if (is_in_source)
            return;
    }
    extend_data(node, text, token.flags & TEXT_FORM);
}

// `text` is a part of the text token, and not empty.
// https://html.spec.whatwg.org/#insert-a-character
HOT void insert_text(Span text) {
    NodeId parent = get_current_node(), first = get_node(parent)->first_child;
    if (UNLIKELY(builder.foster_parenting || token.flags & TEXT_HAS_NUL ||
                 (first && get_node_kind(get_node(first)->previous) == KIND_TEXT)))
        insert_text_slow_path(text);
    else
        append_child(parent, create_source_node(KIND_TEXT, text));
}

static NodeId get_comment_parent(void) {
    if (open_elements.current->html_below)
        return get_current_node();
    if (builder.mode == AFTER_AFTER_BODY || builder.mode == AFTER_AFTER_FRAMESET)
        return ROOT_NODE;
    return builder.mode == AFTER_BODY ? get_open_element(1)->node : get_current_node();
}

NodeId insert_comment_or_instruction(NodeKind kind) {
    NodeId node = create_source_node(kind, token.text);
    append_child(get_comment_parent(), node);
    return node;
}

// A doctype's data is its name and two identifiers, with NULs between them.
void insert_doctype(void) {
    Buffer *pool = &document.pool;
    uint32_t start = pool->count;
    append_name(pool, tokenizer.doctype.name);
    buffer_push(pool, 0);
    append_text(pool, tokenizer.doctype.public_id, TEXT_SOURCE);
    buffer_push(pool, 0);
    append_text(pool, tokenizer.doctype.system_id, TEXT_SOURCE);
    append_child(ROOT_NODE, create_node(KIND_DOCTYPE, start | IN_POOL, pool->count - start));
}

// The attributes of html and body, updated whenever a start tag adds to them.
static CALL_STATE Buffer root_attributes[2];

static void append_attributes(Buffer *buffer, const uint8_t *cursor) {
    for (Attribute attribute; read_next_attribute(&cursor, NULL, &attribute);)
        append_raw_attribute(buffer, attribute);
}

// The first of several attributes with one name applies, so new attributes are appended unchecked.
COLD void merge_token_attributes(Position position) {
    // The root of a fragment is the context element, not the html element that receives them.
    if (!token.attributes || (position == 1 && builder.context))
        return;
    NodeId element = get_open_element(position)->node;
    Buffer *merged = &root_attributes[position != 1], *pool = &document.pool;
    bool is_first_merge = !(get_node(element)->start & IN_POOL);
    uint32_t unchanged_size = merged->count, old_capacity = merged->capacity;
    if (is_first_merge) {
        merged->count = 0;
        append_attributes(merged, get_attribute_source(element));
    }
    append_attributes(merged, token.attributes);
    buffer_push(merged, '>');
    // The copy in the pool has the buffer's capacity, so it is reallocated only when the buffer is.
    if (merged->capacity != old_capacity || is_first_merge) {
        memset(buffer_reserve(pool, merged->capacity), 0, merged->capacity);
        get_node(element)->start = pool->count | IN_POOL;
        pool->count += merged->capacity;
        unchanged_size = 0;
    }
    memcpy(pool->items + (get_node(element)->start & ~IN_POOL) + unchanged_size,
           merged->items + unchanged_size, merged->count - unchanged_size);
    merged->count--;
}

static Span consume_leading_whitespace(void) {
    Span whitespace = {token.text.start, skip_whitespace(token.text, token.flags)};
    token.text.start = whitespace.end;
    return whitespace;
}

bool skip_leading_whitespace(void) {
    consume_leading_whitespace();
    return span_is_empty(token.text);
}

bool insert_leading_whitespace(void) {
    Span whitespace = consume_leading_whitespace();
    if (!span_is_empty(whitespace))
        insert_text_slow_path(whitespace);
    return span_is_empty(token.text);
}

// Text with NULs is in the tokenizer's scratch buffer, so it can be changed in place.
COLD bool remove_nuls(void) {
    uint8_t *destination = (uint8_t *)token.text.start;
    for (const uint8_t *p = destination; p < token.text.end; p++)
        if (*p)
            *destination++ = *p;
    token.text.end = destination;
    return !span_is_empty(token.text);
}
