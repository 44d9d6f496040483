#include "text/nested.h"

#include "base/name_set.h"
#include "base/output.h"

typedef struct {
    uint32_t start; // an offset in output.text until cached, then in `texts`
    uint32_t length;
    uint32_t parent_entry; // the entry number of the enclosing table
    bool has_alt;          // while open: the value for the text that precedes the table
} CacheEntry;

static CALL_STATE NameSet keys; // maps a key to its entry number
static CALL_STATE VECTOR(CacheEntry) tables;
static CALL_STATE Buffer texts;
static CALL_STATE uint32_t open_table, cached_count;

static Span get_key_bytes(const uint64_t *key) {
    return (Span){(const uint8_t *)key, (const uint8_t *)(key + 1)};
}

bool begin_nested_table(uint64_t key, bool *has_alt) {
    uint32_t number = name_set_add(&keys, get_key_bytes(&key));
    if (number > tables.count) {
        *PUSH(tables) = (CacheEntry){output.text.count, 0, open_table, *has_alt};
        open_table = number;
        *has_alt = false;
        return true;
    }
    const CacheEntry *entry = &tables.items[number - 1];
    Span cached_text = buffer_slice_from(&texts, entry->start);
    buffer_append(&output.text, (Span){cached_text.start, cached_text.start + entry->length});
    *has_alt |= entry->has_alt;
    return false;
}

void end_nested_table(bool *has_alt) {
    CacheEntry *entry = &tables.items[open_table - 1];
    bool had_alt = entry->has_alt;
    entry->length = output.text.count - entry->start;
    entry->has_alt = *has_alt;
    *has_alt |= had_alt;
    open_table = entry->parent_entry;
}

static COLD void copy_pending_text(uint32_t cell_start) {
    for (; cached_count < tables.count; cached_count++)
        tables.items[cached_count].start += texts.count - cell_start;
    buffer_append(&texts, buffer_slice_from(&output.text, cell_start));
}

HOT void cache_nested_tables(uint32_t cell_start) {
    if (UNLIKELY(cached_count < tables.count))
        copy_pending_text(cell_start);
}
