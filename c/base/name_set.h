// Assigns IDs to byte strings, from 1 in insertion order. It is a crit-bit tree because the module
// has no secret seed for a hash table; an operation takes time linear in the name's length for any
// set of names.
#pragma once

#include "base/vector.h"

// Entry n stores name n and the branch that its insertion created. Entry 0 stores the root link.
typedef struct {
    uint32_t start;
    uint32_t length;
    uint32_t bit;
    uint32_t children[2];
} NameEntry;

// Position-independent. A zeroed set is empty.
typedef struct {
    VECTOR(NameEntry) entries;
    Buffer bytes;
} NameSet;

// Returns the ID of `name`, or 0 if it is absent.
uint32_t name_set_find(const NameSet *set, Span name);

// Returns the ID of `name`, inserting it if it is absent. `name` must not point into `set`.
uint32_t name_set_add(NameSet *set, Span name);

static inline uint32_t name_set_get_size(const NameSet *set) {
    return set->entries.count ? set->entries.count - 1 : 0;
}

// Inserts `name`, and returns true if it was absent.
static inline bool name_set_add_new(NameSet *set, Span name) {
    uint32_t size = name_set_get_size(set);
    return name_set_add(set, name) > size;
}

static inline Span name_set_get(const NameSet *set, uint32_t id) {
    const NameEntry *entry = &set->entries.items[id];
    const uint8_t *start = set->bytes.items + entry->start;
    return (Span){start, start + entry->length};
}

static inline void name_set_clear(NameSet *set) {
    set->entries.count = set->bytes.count = 0;
}
