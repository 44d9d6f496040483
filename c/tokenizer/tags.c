#include "tokenizer/tags.h"

#include "base/failure.h"
#include "tokenizer/tag_tables.inc"

PAGE_STATE NameSet custom_tags;

static Tag find_known_tag(Span name) {
    uint32_t length = get_span_length(name);
    uint64_t key = 0;
    for (uint32_t i = min_u32(length, 8); i-- > 0;)
        key = key << 8 | name.start[i];
    Tag tag = get_tag_candidate(key + (length > 8 ? length : 0));
    return span_equals(get_tag_name(tag), name) ? tag : TAG_NONE;
}

Tag find_tag(Span name) {
    Tag tag = find_known_tag(name);
    if (tag)
        return tag;
    uint32_t id = name_set_find(&custom_tags, name);
    return id ? KNOWN_TAG_COUNT + id - 1 : TAG_NONE;
}

Tag intern_tag(Span name) {
    Tag tag = find_known_tag(name);
    if (!tag)
        tag = KNOWN_TAG_COUNT + name_set_add(&custom_tags, name) - 1;
    if (tag >= TAG_LIMIT)
        fail(FAILURE_NAMES);
    return tag;
}

Span get_tag_name(Tag tag) {
    if (tag >= KNOWN_TAG_COUNT)
        return name_set_get(&custom_tags, tag - KNOWN_TAG_COUNT + 1);
    return (Span){known_tags[tag].name, known_tags[tag].name + known_tags[tag].length};
}
