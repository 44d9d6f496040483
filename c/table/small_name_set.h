// A name set for the columns of a table, of which there are usually few. The first names are in a
// list that is searched by hash, which is several times faster than a NameSet. The later names are
// in a NameSet, so an operation still takes time linear in the name's length.
#pragma once

#include "base/name_set.h"

enum { MAX_LISTED_NAME_COUNT = 48 };

typedef struct {
    uint32_t start;
    uint32_t length;
    uint32_t hash;
} ListedName;

// A zeroed set is empty.
typedef struct {
    VECTOR(ListedName) list;
    Buffer bytes;
    uint64_t hash_bits; // has the bit `hash >> 26` of each listed name
    NameSet overflow;
} SmallNameSet;

// Returns the ID of `name`, inserting it if it is absent. IDs count from 1 in insertion order.
// `name` must be on the heap, and must not point into `set`.
uint32_t small_name_set_add(SmallNameSet *set, Span name);

static inline uint32_t small_name_set_get_size(const SmallNameSet *set) {
    return set->list.count + name_set_get_size(&set->overflow);
}

// Inserts `name`, and returns true if it was absent.
static inline bool small_name_set_add_new(SmallNameSet *set, Span name) {
    uint32_t size = small_name_set_get_size(set);
    return small_name_set_add(set, name) > size;
}

static inline Span small_name_set_get(const SmallNameSet *set, uint32_t id) {
    if (id > MAX_LISTED_NAME_COUNT)
        return name_set_get(&set->overflow, id - MAX_LISTED_NAME_COUNT);
    const ListedName *entry = &set->list.items[id - 1];
    const uint8_t *start = set->bytes.items + entry->start;
    return (Span){start, start + entry->length};
}

static inline void small_name_set_clear(SmallNameSet *set) {
    set->list.count = set->bytes.count = 0;
    set->hash_bits = 0;
    name_set_clear(&set->overflow);
}
