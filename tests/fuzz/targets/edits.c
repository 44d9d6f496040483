// Input: a line of markup, and then edits. Each is a byte for the Edit, its node, its subject and
// the source of that, and a line of text.
#include "abi/edits.h"
#include "abi/queries.h"
#include "abi/table_info.h"
#include "abi/xpath.h"
#include "dom/subtree_transfer.h"
#include "pages.h"

enum { MAX_EDITS = 24, MAX_ASSIGNED_NODE_COUNT = 64 };
typedef enum { OLD_NODE, OLD_NODES, NEW_ELEMENT, NEW_TEXT, NEW_COMMENT, EXTRACTED, NOTHING } Source;

static Page page; // the host's copy, which only patches change
static Span serialized_nodes;

static bool is_name(Span name) {
    for (const uint8_t *p = name.start; p < name.end; p++)
        if (*p <= ' ' || strchr("\"'/<=>", *p))
            return false;
    return !span_is_empty(name);
}

static Span serialize_new_element(Span name, Namespace namespace) {
    name = is_name(name) && is_alpha(*name.start) ? copy_span(name) : copy_span(SPAN("td"));
    for (uint8_t *p = (uint8_t *)name.start; p < name.end; p++)
        *p = to_lower(*p);
    Span attributes = SPAN("colspan\0002\0a\0'\"&amp;\r\0");
    bool has_content = !namespace && span_equals(name, SPAN("template"));
    return JOIN(WORDS(KIND_ELEMENT | namespace << NAME_SHIFT, 0, get_span_length(name),
                      get_span_length(attributes)),
                name, attributes, has_content ? WORDS(KIND_FRAGMENT, 0, 0, 0) : SPAN(""));
}

static bool is_child_node(NodeId id) {
    return is_child_kind(get_node_kind(id));
}

static Span create_nodes_argument(Source source, uint8_t input_byte, Span text) {
    NodeId old = select_node(input_byte), second = select_node(input_byte / 2),
           new = document.nodes.count;
    if (source == OLD_NODES && old != second && is_child_node(old) && is_child_node(second))
        return copy_span(WORDS(2, old, second));
    if (source <= OLD_NODES && is_child_node(old))
        return copy_span(WORDS(1, old));
    if (source == NEW_ELEMENT)
        return JOIN(WORDS(1, new), serialize_new_element(text, input_byte % 3));
    if (source == NEW_TEXT || source == NEW_COMMENT)
        return JOIN(WORDS(1, new, source == NEW_TEXT ? KIND_TEXT : KIND_COMMENT, 0, 0,
                          get_span_length(text)),
                    text);
    return source == EXTRACTED && !span_is_empty(serialized_nodes)
               ? JOIN(WORDS(1, new), serialized_nodes)
               : copy_span(WORDS(0));
}

// Returns whether this edit passes a host's validation.
static bool is_allowed(Edit edit, NodeId node, Source source, uint8_t input_byte, Span text) {
    switch (edit) {
    case EDIT_INSERT:
    case EDIT_REPLACE_CHILDREN:
        return can_have_children(node);
    case EDIT_WRAP:
        return is_child_node(node) &&
               (source == NEW_ELEMENT ||
                (source == OLD_NODE && get_node_kind(select_node(input_byte)) == KIND_ELEMENT));
    case EDIT_EXTRACT:
        return source <= OLD_NODES;
    case EDIT_SET_DATA:
        return !can_have_children(node) && get_node_kind(node) != KIND_DOCTYPE;
    case EDIT_SET_ATTRIBUTE:
    case EDIT_DELETE_ATTRIBUTE:
        return get_node_kind(node) == KIND_ELEMENT && is_name(text);
    default:
        return get_node(node)->parent;
    }
}

static void apply_patch(Response response) {
    uint32_t range_count = response.words[1];
    if (!range_count) {
        page.image = copy_span(response.text);
        load_page(page);
        return;
    }
    for (const uint32_t *range = response.words + 2; range_count--; range += 2) {
        REQUIRE(range[0] + range[1] <= get_span_length(page.image) &&
                range[1] <= get_span_length(response.text));
        memcpy((uint8_t *)page.image.start + range[0], response.text.start, range[1]);
        response.text.start += range[1];
    }
    if (!span_is_empty(response.text))
        serialized_nodes = copy_span(response.text);
}

static void finish_edit(Response response) {
    if (response.status)
        load_page(page);
    else
        apply_patch(response);
    check_tree();
}

// Assigns copies of the children of `source` twice. The second edit reuses the nodes of the first.
static void assign_children_twice(NodeId node, NodeId source) {
    Response exported = REQUEST(wh_export_nodes, NO_ARGUMENT, source, true);
    uint32_t count = exported.words[0], first = document.nodes.count;
    Span nodes = copy_span(exported.text);
    if (!can_have_children(node) || count > MAX_ASSIGNED_NODE_COUNT)
        return;
    finish_edit(REQUEST(wh_edit, JOIN(WORDS(0, 0, count), nodes), node, EDIT_ASSIGN_CHILDREN, 0));
    if (count && document.nodes.count > first)
        finish_edit(REQUEST(wh_edit, JOIN(WORDS(first, count, count), nodes), node,
                            EDIT_ASSIGN_CHILDREN, 0));
}

static void run_batch(NodeId node, Span value) {
    if (get_node_kind(node) != KIND_ELEMENT)
        return;
    Span records =
        JOIN(WORDS(node, EDIT_SET_ATTRIBUTE, 3 + get_span_length(value)), SPAN("id\0"), value,
             WORDS(node, EDIT_DELETE_ATTRIBUTE, 1), SPAN("a"), WORDS(node, EDIT_REMOVE, 0));
    finish_edit(REQUEST(wh_edit, records, ROOT_NODE, EDIT_BATCH, 0));
}

static void run_edit(void) {
    Edit edit = read_input_byte() % (EDIT_ASSIGN_CHILDREN + 1);
    NodeId node = select_node(read_input_byte());
    uint8_t input_byte = read_input_byte();
    Source source = read_input_byte() % (NOTHING + 1);
    Span text = read_input_text(), argument = text;
    if (edit == EDIT_ASSIGN_CHILDREN)
        assign_children_twice(node, select_node(input_byte));
    else if (edit > EDIT_DELETE_ATTRIBUTE)
        run_batch(node, text);
    if (edit > EDIT_DELETE_ATTRIBUTE || !is_allowed(edit, node, source, input_byte, text))
        return;
    if (edit <= EDIT_UNWRAP)
        argument =
            edit == EDIT_UNWRAP ? NO_ARGUMENT : create_nodes_argument(source, input_byte, text);
    else if (edit == EDIT_SET_ATTRIBUTE)
        argument = JOIN(text, NUL, source == NOTHING ? SPAN("") : read_input_text());
    finish_edit(REQUEST(wh_edit, argument, node, edit, (uint32_t)(input_byte % 8 - 4)));
}

static void run_queries(NodeId root) {
    count_strings(REQUEST(wh_tables, NO_ARGUMENT, root, 0).text);
    count_strings(REQUEST(wh_describe_tables, NO_ARGUMENT, root, 0).text);
    REQUEST(wh_select, SPAN(":empty, :has(+ [id]), :nth-child(2)"), root, SELECT_DESCENDANTS,
            UINT32_MAX);
    count_strings(REQUEST(wh_xpath, SPAN("//text() | //@* | /*/preceding::node()"), root, 0).text);
}

void fuzz(void) {
    page = parse_page(read_input_line(), NO_ARGUMENT, false);
    serialized_nodes = NO_ARGUMENT;
    for (int i = 0; i < MAX_EDITS && !span_is_empty(input); i++)
        run_edit();
    // The patches must contain every change.
    uint64_t digest = read_nodes();
    load_page(page);
    REQUIRE(read_nodes() == digest);
    // Edited trees have shapes that the parser never produces.
    for (NodeId root = ROOT_NODE; root < document.nodes.count; root++)
        if (!get_node(root)->parent && root % 4 == 1)
            run_queries(root);
}
