// The stack of open elements. https://html.spec.whatwg.org/#the-stack-of-open-elements
//
// Open elements with the same name are linked, so the cost of a scope check is independent of the
// stack depth. An element removed from the middle leaves a tombstone, so positions never change.
#pragma once

#include "dom/document.h"

// A stack index. The html element is at 1, and 0 means "not open".
typedef uint32_t Position;

typedef struct {
    NodeId node; // for a template, its content
    Name name;   // 0 in a tombstone
    // In a tombstone, these are skip links past adjacent tombstones.
    Position same_name_below;
    Position same_name_above;
    uint32_t formatting; // its entry in the list of active formatting elements, or 0
    Position html_below; // in foreign content, the nearest HTML element; otherwise 0
} OpenElement;

typedef struct {
    VECTOR(OpenElement) entries;
    OpenElement *current;
    Words topmost; // indexed by Name
    bool has_seen_foreign_element;
} OpenElements;

extern OpenElements open_elements;

void open_elements_begin(void);

static HOT OpenElement *get_open_element(Position position) {
    return &open_elements.entries.items[position];
}

static HOT Position get_current_position(void) {
    return open_elements.entries.count - 1;
}

static HOT NodeId get_current_node(void) {
    return open_elements.current->node;
}

static HOT Name get_current_name(void) {
    return open_elements.current->name;
}

static HOT bool is_current_element(Tag tag) {
    return get_current_name() == HTML(tag);
}

static HOT Position find_topmost_by_name(Name name) {
    return name < open_elements.topmost.count ? open_elements.topmost.items[name] : 0;
}

// Returns the position of the topmost open element with `tag`, a known tag, or 0.
static HOT Position find_topmost(Tag tag) {
    return open_elements.topmost.items[HTML(tag)];
}

static HOT void push_element(NodeId node, Name name) {
    if (UNLIKELY(name >= NAME(KNOWN_TAG_COUNT, 0)))
        words_extend_to(&open_elements.topmost, name);
    Position position = open_elements.entries.count, below = open_elements.topmost.items[name];
    OpenElement *entry = open_elements.current = PUSH(open_elements.entries);
    entry->node = node;
    entry->name = name;
    entry->same_name_below = below;
    entry->formatting = entry->html_below = 0;
    get_open_element(below)->same_name_above = position;
    open_elements.topmost.items[name] = position;
}

void push_foreign_element(NodeId node, Name name);

// Defined in formatting.h. Notifies the formatting list that the element of `entry` was closed.
static HOT void mark_formatting_closed(uint32_t entry);

void pop_tombstones(void);

static HOT void pop_element(void) {
    OpenElement *entry = open_elements.current;
    open_elements.topmost.items[entry->name] = entry->same_name_below;
    if (entry->formatting)
        mark_formatting_closed(entry->formatting);
    open_elements.current = --entry;
    open_elements.entries.count--;
    if (UNLIKELY(!entry->name))
        pop_tombstones();
}

// Pops the element at `position` and all above it.
static HOT void pop_through(Position position) {
    while (open_elements.entries.count > position)
        pop_element();
}

static HOT void pop_above(Position position) {
    pop_through(position + 1);
}

// Return the nearest position that is not a tombstone. One must exist.
Position find_position_above(Position position);
Position find_position_below(Position position);

// Removes the element at `position`, which need not be the top of the stack.
void remove_open_element(Position position);

// Moves the entry at `from` up to `to`, and shifts each live entry between them down by one.
void move_open_element_up(Position from, Position to);

// Returns the position of `node`, or 0 if it is not the topmost open element with its name.
Position find_node_position(NodeId node);

// Returns the position of the nearest HTML element below the current node, which must be foreign.
Position find_nearest_html_element(void);

// Returns true if an element above `position` is in `category`, a subset of IS_SPECIAL.
bool has_category_above(Position position, uint32_t category);

// Returns `position` if that element is in scope, otherwise 0.
// https://html.spec.whatwg.org/#has-an-element-in-scope
static HOT Position filter_in_scope(Position position) {
    if (!position || position == get_current_position())
        return position;
    return has_category_above(position, IS_SCOPE) ? 0 : position;
}

static HOT Position filter_in_table_scope(Position position) {
    return position >= max_u32(find_topmost(TAG_TABLE), find_topmost(TAG_TEMPLATE)) ? position : 0;
}

static HOT Position find_p_in_button_scope(void) {
    return find_topmost(TAG_P) > find_topmost(TAG_BUTTON) ? filter_in_scope(find_topmost(TAG_P))
                                                          : 0;
}

// https://html.spec.whatwg.org/#generate-implied-end-tags
static inline void generate_implied_end_tags(Tag except) {
    while (get_name_categories(get_current_name()) & IS_IMPLIED_END && !is_current_element(except))
        pop_element();
}
