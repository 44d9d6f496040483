// The list of active formatting elements.
// https://html.spec.whatwg.org/#the-list-of-active-formatting-elements
//
// Markers are not entries: each entry stores the number of markers before it. Entries are also
// linked by tag and by attributes, so that no operation searches the list.
#pragma once

#include "parser/open_elements.h"

enum { CHAIN_ALL, CHAIN_SAME_TAG, CHAIN_IDENTICAL, CHAIN_COUNT };

typedef struct {
    uint32_t previous;
    uint32_t next;
} Links;

typedef struct {
    NodeId node;
    Position position; // 0 once closed
    uint32_t marker_count;
    Tag tag;
    uint32_t signature; // equal for identical elements; 0 until the Noah's Ark clause needs it
    Links links[CHAIN_COUNT];
} FormattingEntry;

typedef struct {
    VECTOR(FormattingEntry) entries; // entry 0 is the sentinel of every chain
    uint32_t marker_count;
    uint32_t free_list;
    uint32_t last;
    uint32_t last_by_tag[FORMATTING_TAG_COUNT];
    Words last_by_signature;
} FormattingList;

extern FormattingList formatting;

void formatting_begin(void);

static HOT FormattingEntry *get_formatting_entry(uint32_t entry) {
    return &formatting.entries.items[entry];
}

static HOT void mark_formatting_closed(uint32_t entry) {
    get_formatting_entry(entry)->position = 0;
}

static HOT bool is_after_last_marker(uint32_t entry) {
    return get_formatting_entry(entry)->marker_count == formatting.marker_count;
}

// Returns the last entry with `tag` after the last marker, or 0.
static HOT uint32_t find_last_formatting(Tag tag) {
    uint32_t entry = formatting.last_by_tag[tag - FIRST_FORMATTING_TAG];
    return is_after_last_marker(entry) ? entry : 0;
}

// Returns the third entry of `chain`, counting back from `last`, or 0 if it precedes the last
// marker.
static HOT uint32_t find_third_last(uint32_t last, int chain) {
    for (int i = 0; i < 2; i++)
        last = get_formatting_entry(last)->links[chain].previous;
    return is_after_last_marker(last) ? last : 0;
}

// Returns true if the Noah's Ark clause could apply to another entry with `tag`.
static HOT bool has_three_formatting_entries(Tag tag) {
    uint32_t last = find_last_formatting(tag);
    return last && find_third_last(last, CHAIN_SAME_TAG);
}

static HOT void link_last(uint32_t entry, int chain, uint32_t *last) {
    get_formatting_entry(entry)->links[chain] = (Links){*last, 0};
    get_formatting_entry(*last)->links[chain].next = entry;
    *last = entry;
}

// Appends an entry without applying the Noah's Ark clause. The caller reserves capacity for it.
static HOT uint32_t append_formatting(Tag tag, NodeId node, Position position) {
    uint32_t entry = formatting.free_list;
    if (entry)
        formatting.free_list = get_formatting_entry(entry)->links[CHAIN_ALL].next;
    else
        entry = formatting.entries.count++;
    FormattingEntry *added = get_formatting_entry(entry);
    added->node = node;
    added->position = position;
    added->marker_count = formatting.marker_count;
    added->tag = tag;
    added->signature = 0;
    link_last(entry, CHAIN_ALL, &formatting.last);
    link_last(entry, CHAIN_SAME_TAG, &formatting.last_by_tag[tag - FIRST_FORMATTING_TAG]);
    return entry;
}

static HOT void unlink_last(const FormattingEntry *removed, int chain, uint32_t *last) {
    *last = removed->links[chain].previous;
    get_formatting_entry(removed->links[chain].previous)->links[chain].next = 0;
}

// Reverses append_formatting. The last entry must have no signature.
static HOT void remove_last_formatting(void) {
    uint32_t entry = formatting.last;
    FormattingEntry *removed = get_formatting_entry(entry);
    unlink_last(removed, CHAIN_ALL, &formatting.last);
    unlink_last(removed, CHAIN_SAME_TAG,
                &formatting.last_by_tag[removed->tag - FIRST_FORMATTING_TAG]);
    removed->links[CHAIN_ALL].next = formatting.free_list;
    formatting.free_list = entry;
}

// Appends an entry for the current node.
void push_formatting(Tag tag);
void remove_formatting(uint32_t entry);
void remove_after_last_marker(void);
void move_formatting_after(uint32_t entry, uint32_t bookmark);

static HOT void push_marker(void) {
    formatting.marker_count++;
}

static HOT void pop_marker(void) {
    formatting.marker_count -= formatting.marker_count > 0;
}

static HOT void clear_to_last_marker(void) {
    if (UNLIKELY(is_after_last_marker(formatting.last)))
        remove_after_last_marker();
    pop_marker();
}

static HOT bool needs_reopening(uint32_t entry) {
    return is_after_last_marker(entry) && !get_formatting_entry(entry)->position;
}
