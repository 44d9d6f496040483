#include "base/name_set.h"

#include "base/failure.h"

// A child link is an entry ID shifted left by one, plus LEAF if it refers to the entry's name
// rather than its branch. Each byte of a name is a 16-bit symbol: PRESENT combined with the byte
// value.
enum { LEAF = 1, PRESENT = 0x100, MAX_NAME_LENGTH = 1 << 28 };

static uint32_t get_symbol(Span name, uint32_t index) {
    return index < get_span_length(name) ? PRESENT | name.start[index] : 0;
}

static uint32_t get_branch_direction(Span name, uint32_t bit) {
    return get_symbol(name, bit >> 4) >> (15 - (bit & 15)) & 1;
}

// Returns the ID of a name that has the longest common prefix with `name`. The search stops at a
// branch past the end of `name`, because all names in that subtree are equally close.
static uint32_t find_closest_entry(const NameSet *set, Span name) {
    uint32_t child = set->entries.items[0].children[0];
    while (!(child & LEAF)) {
        const NameEntry *branch = &set->entries.items[child >> 1];
        if (branch->bit >> 4 > get_span_length(name))
            break;
        child = branch->children[get_branch_direction(name, branch->bit)];
    }
    return child >> 1;
}

uint32_t name_set_find(const NameSet *set, Span name) {
    if (!set->entries.count)
        return 0;
    uint32_t id = find_closest_entry(set, name);
    return span_equals(name_set_get(set, id), name) ? id : 0;
}

static uint32_t append_entry(NameSet *set, Span name, uint32_t bit) {
    *PUSH(set->entries) = (NameEntry){set->bytes.count, get_span_length(name), bit, {0, 0}};
    buffer_append(&set->bytes, name);
    return set->entries.count - 1;
}

uint32_t name_set_add(NameSet *set, Span name) {
    if (get_span_length(name) >= MAX_NAME_LENGTH)
        fail(FAILURE_NAMES);
    if (!set->entries.count) {
        *PUSH(set->entries) = (NameEntry){.children = {1 << 1 | LEAF}};
        return append_entry(set, name, 0);
    }
    uint32_t id = find_closest_entry(set, name);
    Span other = name_set_get(set, id);
    uint32_t common_length = min_u32(get_span_length(name), get_span_length(other)), index = 0;
    while (index < common_length && name.start[index] == other.start[index])
        index++;
    uint32_t difference = get_symbol(name, index) ^ get_symbol(other, index);
    if (!difference)
        return id;

    uint32_t bit = index << 4 | ((uint32_t)__builtin_clz(difference) - 16);
    id = append_entry(set, name, bit);
    NameEntry *entries = set->entries.items;
    uint32_t *link = &entries[0].children[0];
    while (!(*link & LEAF) && entries[*link >> 1].bit < bit)
        link = &entries[*link >> 1].children[get_branch_direction(name, entries[*link >> 1].bit)];
    uint32_t side = get_branch_direction(name, bit);
    entries[id].children[side] = id << 1 | LEAF;
    entries[id].children[!side] = *link;
    *link = id << 1;
    return id;
}
