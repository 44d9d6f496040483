#include "pages.h"

#include <sanitizer/asan_interface.h>

#include "abi/nodes.h"
#include "abi/pages.h"
#include "abi/queries.h"
#include "abi/setup.h"
#include "native.h"

enum { MAX_NODES_READ = 48 };

Page parse_page(Span markup, Span context, uint32_t flags) {
    flags |= (span_is_empty(context) ? 0 : PAGE_IS_FRAGMENT) |
             (is_valid_utf8(markup, true) ? PAGE_IS_TEXT : 0);
    Span argument = flags & (PAGE_IS_FRAGMENT | PAGE_IS_TEXT) ? context : SPAN("utf-8");
    Response response = SUBMIT(wh_parse, markup, argument, flags);
    REQUIRE(response.status == STATUS_OK && response.words[0] == document.nodes.count);
    REQUIRE(is_zeroed_from(heap_get_top()));
    const uint8_t *source = get_memory_pointer(wh_page_address());
    // The module now treats the source and the image as one block, but there is a gap between them.
    const uint8_t *gap = source + document.source_length + HEAP_PADDING;
    ASAN_POISON_MEMORY_REGION(gap, (size_t)(response.text.start - gap));
    bool is_transcoded = response.words[2] != UINT32_MAX;
    return (Page){is_transcoded ? copy_span((Span){source, source + response.words[2]}) : markup,
                  copy_span(response.text)};
}

void load_page(Page page) {
    static const uint8_t gap[HEAP_PADDING + 15] = {1, 2, 3}; // a host leaves it as it was
    uint32_t size = get_span_length(page.source), image_start = (size + HEAP_PADDING + 15) & ~15u;
    write_page(page.source, (Span){gap, gap + (image_start - size)});
    write_memory(wh_page_address() + image_start, page.image);
    wh_load(size, get_span_length(page.image), memory_kib, output_kib);
    read_response();
}

static void check_children(NodeId parent) {
    NodeId previous = get_last_child(parent), last = 0;
    uint32_t count = 0;
    FOR_EACH_CHILD (child, parent) {
        REQUIRE(++count < document.nodes.count && is_child_kind(get_node_kind(child)));
        REQUIRE(get_node(child)->parent == parent && get_node(child)->previous == previous);
        last = previous = child;
    }
    REQUIRE(last == get_last_child(parent));
}

static void check_node(NodeId id) {
    const Node *node = get_node(id);
    uint32_t count = document.nodes.count;
    REQUIRE(get_node_kind(id) != KIND_NONE);
    REQUIRE(node->parent < count && node->next < count && node->previous < count);
    REQUIRE(get_first_child(id) < count && (node->parent || (!node->next && !node->previous)));
    REQUIRE(!is_html_element(id, TAG_TEMPLATE) ||
            (id + 1 < count && get_node_kind(id + 1) == KIND_FRAGMENT));
    uint64_t end = (uint64_t)(node->start & ~IN_POOL) + (can_have_children(id) ? 0 : node->length);
    REQUIRE(end <= (node->start & IN_POOL ? document.pool.count : document.source_length));
}

void check_tree(void) {
    uint32_t count = document.nodes.count, reached = 1;
    REQUIRE(count > ROOT_NODE && !memcmp(get_node(0), &(Node){0}, sizeof(Node)));
    for (NodeId id = ROOT_NODE; id < count; id++)
        check_node(id);
    for (NodeId id = ROOT_NODE; id < count; id++)
        check_children(id);
    for (NodeId root = ROOT_NODE; root < count; root++)
        for (NodeId id = get_node(root)->parent ? 0 : root; id; id = get_next_in_order(id, root))
            reached++;
    REQUIRE(reached == count);
}

NodeId select_node(uint8_t input_byte) {
    return ROOT_NODE + input_byte % (document.nodes.count - ROOT_NODE);
}

void check_elements(const uint32_t *words, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        REQUIRE(words[i] < document.nodes.count && get_node_kind(words[i]) == KIND_ELEMENT);
}

uint64_t hash_serialization(NodeId id, bool is_inner) {
    Response response = REQUEST(wh_serialize, NO_ARGUMENT, id, is_inner);
    REQUIRE(is_valid_utf8(response.text, true) &&
            !memchr(response.text.start, 0, get_span_length(response.text)));
    return hash_response(response);
}

static uint64_t read_node(NodeId id, uint32_t read_kind, Span name, bool prefetch) {
    Response response = REQUEST(wh_read, name, id, read_kind, prefetch);
    count_strings(response.text);
    return hash_response(response);
}

uint64_t read_nodes(void) {
    uint64_t digest = hash_response(REQUEST(wh_descendants, NO_ARGUMENT, ROOT_NODE));
    digest = digest * 31 + hash_response(REQUEST(wh_subtree_sizes, NO_ARGUMENT, ROOT_NODE));
    NodeId ids[] = {document.nodes.count / 2, 0, ROOT_NODE};
    digest = digest * 31 + hash_response(REQUEST(wh_read_texts, make_span(ids, sizeof ids), 1));
    digest = digest * 31 + hash_serialization(ROOT_NODE, false);
    uint32_t step = document.nodes.count / MAX_NODES_READ + 1;
    for (NodeId id = ROOT_NODE; id < document.nodes.count; id += step) {
        bool prefetch = id % 16 == 5;
        digest = digest * 31 + read_node(id, READ_TEXT, NO_ARGUMENT, prefetch);
        if (get_node_kind(id) != KIND_ELEMENT)
            continue;
        digest = digest * 31 + read_node(id, READ_NAME, NO_ARGUMENT, false);
        digest = digest * 31 + read_node(id, READ_ATTRIBUTE, SPAN("Id"), prefetch);
        digest = digest * 31 + read_node(id, READ_ATTRIBUTES, NO_ARGUMENT, prefetch);
    }
    return digest;
}
