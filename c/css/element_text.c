#include "css/element_text.h"

#include "base/substring.h"

enum { MAX_UNINDEXED_TEXT_SIZE = 512 };

// The text of the requested subtrees, and each element's start and end offsets in it.
static CALL_STATE Buffer collected_text;
static CALL_STATE Memo text_starts, text_ends;
static CALL_STATE uint32_t collected_node_count;

static void collect_text(NodeId root) {
    buffer_push(&collected_text, 0); // reserves offset 0, which means unset in a memo
    for (NodeId id = root;; collected_node_count++) {
        if (get_node_kind(id) == KIND_TEXT)
            append_text(&collected_text, get_node_data(id), get_text_form(id));
        else
            *get_memo_entry(&text_starts, id) = collected_text.count;
        NodeId next = get_first_child(id);
        for (; !next; id = get_node(id)->parent) {
            if (get_node_kind(id) == KIND_ELEMENT)
                *get_memo_entry(&text_ends, id) = collected_text.count;
            if (id == root)
                return;
            next = get_node(id)->next;
        }
        id = next;
    }
}

static Span get_text_node_data(NodeId id) {
    static CALL_STATE Buffer scratch;
    return resolve_text(get_node_data(id), get_text_form(id), &scratch);
}

static NodeId get_only_text_child(NodeId element) {
    NodeId child = get_node(element)->first_child;
    return get_node_kind(child) == KIND_TEXT && !get_node(child)->next ? child : 0;
}

Span get_element_text(NodeId element) {
    if (get_only_text_child(element))
        return get_text_node_data(get_only_text_child(element));
    if (!*get_memo_entry(&text_ends, element)) {
        // Requests for successive ancestors would collect the same subtree repeatedly.
        bool is_repeating = collected_node_count > document.nodes.count ||
                            collected_text.count / 2 > document.source_length + document.pool.count;
        collect_text(is_repeating ? find_root_node(element) : element);
    }
    return (Span){collected_text.items + *get_memo_entry(&text_starts, element),
                  collected_text.items + *get_memo_entry(&text_ends, element)};
}

static void index_occurrences(SearchTerm *term) {
    Span rest = buffer_slice_from(&collected_text, term->searched_size);
    for (const uint8_t *match; (match = find_substring(rest, term->text)); rest.start = match + 1)
        words_push(&term->offsets, (uint32_t)(match - collected_text.items));
    term->searched_size = collected_text.count;
}

// `text` is a range of collected_text, which the texts of nested elements share.
static bool has_indexed_occurrence(SearchTerm *term, Span text) {
    index_occurrences(term);
    uint32_t start = (uint32_t)(text.start - collected_text.items);
    uint32_t low = 0, high = term->offsets.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (term->offsets.items[middle] < start)
            low = middle + 1;
        else
            high = middle;
    }
    return low < term->offsets.count &&
           term->offsets.items[low] - start + get_span_length(term->text) <= get_span_length(text);
}

static bool contains_any_term(TextSearch *search, Span text, bool is_collected) {
    for (uint32_t i = 0; i < search->terms.count; i++) {
        SearchTerm *term = &search->terms.items[i];
        if (span_is_empty(term->text) ||
            (is_collected && get_span_length(text) > MAX_UNINDEXED_TEXT_SIZE
                 ? has_indexed_occurrence(term, text)
                 : find_substring(text, term->text) != NULL))
            return true;
    }
    return false;
}

bool contains_text(Test *test, NodeId element) {
    report_child_list_read(element);
    return contains_any_term(test->text_search, get_element_text(element),
                             !get_only_text_child(element));
}

bool contains_own_text(Test *test, NodeId element) {
    report_child_list_read(element);
    FOR_EACH_CHILD (child, element)
        if (get_node_kind(child) == KIND_TEXT &&
            contains_any_term(test->text_search, get_text_node_data(child), false))
            return true;
    return false;
}
