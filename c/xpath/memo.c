#include "xpath/memo.h"

// A memo is cleared when it outgrows the document, so that memory does not grow with the work.
static bool is_full(const AnchorMemo *memo) {
    uint64_t size = (uint64_t)memo->entries.count * (sizeof(MemoEntry) + sizeof(NameEntry)) +
                    memo->keys.bytes.count + (uint64_t)memo->items.count * sizeof(Item) +
                    memo->text.count;
    return size > (uint64_t)document.nodes.count * 2 * sizeof(Item) + document.source_length;
}

static Value get_stored_value(const AnchorMemo *memo, uint32_t id) {
    const MemoEntry *entry = &memo->entries.items[id - 1];
    if (memo->type == TYPE_NODES)
        return (Value){.nodes = {memo->items.items + entry->start, entry->count}};
    if (memo->type != TYPE_STRING)
        return entry->scalar;
    const uint8_t *start = memo->text.items + entry->start;
    return (Value){.string = {start, start + entry->count}};
}

COLD bool load_memoized_result(AnchorMemo *memo, Value *value) {
    NodeSet anchor = value->nodes;
    uint32_t id = 0;
    bool is_known = false;
    if (memo->has_run && anchor.count) { // code that runs once stores nothing
        Span key = {(const uint8_t *)anchor.items, (const uint8_t *)(anchor.items + anchor.count)};
        is_known = (id = name_set_find(&memo->keys, key));
        if (!is_known && is_full(memo)) {
            name_set_clear(&memo->keys);
            memo->entries.count = memo->items.count = memo->text.count = 0;
        }
        if (!is_known)
            id = name_set_add(&memo->keys, key);
    }
    memo->has_run = true;
    memo->result_version += !is_known || id != memo->current_id;
    memo->current_id = id;
    if (is_known)
        *value = get_stored_value(memo, id);
    return is_known;
}

COLD void store_memoized_result(AnchorMemo *memo, Value value) {
    if (!memo->current_id)
        return;
    MemoEntry entry = {.scalar = value};
    if (memo->type == TYPE_NODES) {
        entry = (MemoEntry){.start = memo->items.count, .count = value.nodes.count};
        RESERVE(memo->items, entry.count + 1);
        for (uint32_t i = 0; i < entry.count; i++)
            memo->items.items[memo->items.count++] = value.nodes.items[i];
    } else if (memo->type == TYPE_STRING) {
        entry = (MemoEntry){.start = memo->text.count, .count = get_span_length(value.string)};
        buffer_reserve(&memo->text, entry.count);
        buffer_append(&memo->text, value.string);
    }
    *PUSH(memo->entries) = entry;
}
