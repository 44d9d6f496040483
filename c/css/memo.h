// A sparse map from node ID to a word, which is 0 until set. Its cost is proportional to the nodes
// accessed, not to the document size. A zero-initialized memo is empty.
#pragma once

#include "dom/document.h"

enum { MEMO_PAGE_SIZE = 128, MEMO_PAGES_PER_SECTION = 256 };
enum { MEMO_SECTION_SIZE = MEMO_PAGE_SIZE * MEMO_PAGES_PER_SECTION };

typedef struct MemoPage MemoPage;

typedef struct {
    uint32_t ***sections;
    MemoPage *last_page;
} Memo;

// Unsets every entry, in time proportional to the entries that were accessed. Other memos reuse the
// memory.
void clear_memo(Memo *memo);

uint32_t *add_memo_page(Memo *memo, NodeId id);

// Returns the address of the entry for `id`, which remains valid as the memo grows.
static HOT uint32_t *get_memo_entry(Memo *memo, NodeId id) {
    uint32_t **pages = memo->sections ? memo->sections[id / MEMO_SECTION_SIZE] : NULL;
    uint32_t *page = pages ? pages[id % MEMO_SECTION_SIZE / MEMO_PAGE_SIZE] : NULL;
    return (LIKELY(page) ? page : add_memo_page(memo, id)) + id % MEMO_PAGE_SIZE;
}

// Returns the first nonzero result of `get_own_value` among the inclusive ancestor elements of
// `id`, nearest first, or 0. The memo stores value + 1, to distinguish a cached 0 from an unset
// entry. It is inlined because `get_own_value` has the WebAssembly type of a Predicate: an indirect
// call of that type inside a predicate would be a possible recursion.
static HOT uint32_t get_inherited_value(Memo *memo, NodeId id,
                                        uint32_t (*get_own_value)(NodeId id, const void *context),
                                        const void *context) {
    uint32_t value = 0;
    NodeId end = id;
    for (; end && !value; end = get_node(end)->parent) {
        uint32_t cached = *get_memo_entry(memo, end);
        if (cached) {
            value = cached - 1;
            break;
        }
        value = get_node_kind(end) == KIND_ELEMENT ? get_own_value(end, context) : 0;
    }
    for (; id != end; id = get_node(id)->parent)
        *get_memo_entry(memo, id) = value + 1;
    return value;
}
