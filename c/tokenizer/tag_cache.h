// A direct-mapped cache of the tag names that find_short_tag does not resolve, because a page with
// custom tags usually repeats a few of them. A lookup calls no function, so the parser's fast path
// can use it without spilling registers.
#pragma once

#include "tokenizer/attributes.h"
#include "tokenizer/tags.h"

enum { TAG_CACHE_SIZE = 32, MAX_CACHED_NAME_LENGTH = 27 };

typedef struct {
    uint8_t name[MAX_CACHED_NAME_LENGTH]; // as in the source
    uint8_t length;
    Tag tag;
} TagCacheEntry;

extern TagCacheEntry tag_cache[TAG_CACHE_SIZE];

// Returns the address of the first byte from `p` on that may end a tag name.
static HOT const uint8_t *find_possible_name_end(const uint8_t *p) {
    SKIP_UNTIL(p, (block <= ' ') | (block == '/') | (block == '>'));
    return p;
}

// `name` must not be empty.
static HOT TagCacheEntry *get_tag_cache_entry(Span name) {
    return &tag_cache[(get_span_length(name) * 5 + name.start[0] + name.end[-1]) % TAG_CACHE_SIZE];
}

// If `name`, which starts with a letter, is a cached tag name, returns its tag and sets `*end` to
// the end of the name. Otherwise returns TAG_NONE.
static HOT Tag find_cached_tag(const uint8_t *name, const uint8_t **end) {
    *end = find_possible_name_end(name);
    const TagCacheEntry *entry = get_tag_cache_entry((Span){name, *end});
    const uint8_t *cached_name = (const uint8_t *)entry;
    uint32_t equal_length = find_first_set_lane(load_block(name) != load_block(cached_name));
    if (equal_length == 16)
        equal_length += find_first_set_lane(load_block(name + 16) != load_block(cached_name + 16));
    uint32_t length = (uint32_t)(*end - name);
    bool is_cached = length == entry->length && equal_length >= length;
    return is_cached && is_tag_name_terminator(**end) ? entry->tag : TAG_NONE;
}
