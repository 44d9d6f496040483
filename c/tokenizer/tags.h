// Tag names as integer IDs. Known tags are constants; a page's custom tags have the IDs after them.
#pragma once

#include "base/name_set.h"
#include "tokenizer/tag_list.h"

// Identifies a lower-case name. The mixed case of SVG names is restored on output.
typedef uint32_t Tag;
enum { TAG_LIMIT = 1 << 20 };

typedef enum { NAMESPACE_HTML, NAMESPACE_SVG, NAMESPACE_MATH } Namespace;

// A tag in a namespace.
typedef uint32_t Name;
enum { NAMESPACE_BITS = 2, NAMESPACE_MASK = 3 };
#define NAME(tag, namespace) ((tag) << NAMESPACE_BITS | (namespace))
#define HTML(tag) NAME(tag, NAMESPACE_HTML)

static HOT Tag get_name_tag(Name name) {
    return name >> NAMESPACE_BITS;
}

static HOT Namespace get_name_namespace(Name name) {
    return (Namespace)(name & NAMESPACE_MASK);
}

enum {
    IS_SPECIAL = 1 << 0,
    IS_ITEM_BOUNDARY = 1 << 1, // ends the search for an li, dd or dt to close
    IS_SCOPE = 1 << 2,
    IS_FORMATTING = 1 << 3,
    IS_HEADING = 1 << 4,
    IS_CLOSES_P = 1 << 5, // its start tag closes a p and has no other special rule
    IS_IMPLIED_END = 1 << 6,
    IS_TABLE_PART = 1 << 7,
    IS_FOSTERS = 1 << 8, // content that is invalid inside it is foster-parented
    IS_HEAD_CONTENT = 1 << 9,
    IS_VOID = 1 << 10,
    IS_LEAVES_FOREIGN = 1 << 11,
    IS_MATH_TEXT = 1 << 12, // MathML text integration point
    IS_SVG_HTML = 1 << 13,  // HTML integration point
    IS_BLOCK = 1 << 14,     // begins and ends a line of cell text
    IS_PREFORMATTED = 1 << 15,
    IS_UNRENDERED = 1 << 16,
    IS_OWN_TEXT_RULE = 1 << 17, // has a specific rule in cell text extraction
    IS_OWN_BODY_RULE = 1 << 18, // "in body" has a rule for it other than "any other tag"
};

typedef struct {
    uint8_t name[15];
    uint8_t length;
} KnownTag;

extern const KnownTag known_tags[KNOWN_TAG_COUNT];
extern const uint8_t tag_by_hash[1 << TAG_HASH_BITS];
extern const uint32_t name_categories[NAME(KNOWN_TAG_COUNT, 0)];

// The page's tag names that are not known tags.
extern NameSet custom_tags;

static HOT uint32_t get_name_categories(Name name) {
    return name_categories[name < NAME(KNOWN_TAG_COUNT, 0) ? name : 0];
}

// Returns the only known tag that can match `key`: a name's first eight bytes, plus its length if
// that exceeds eight.
static HOT Tag get_tag_candidate(uint64_t key) {
    return tag_by_hash[key * TAG_HASH_MULTIPLIER >> (64 - TAG_HASH_BITS)];
}

// Return the tag for a lower-case `name`. For a custom name that the page does not contain,
// find_tag returns TAG_NONE and intern_tag assigns a new ID.
Tag find_tag(Span name);
Tag intern_tag(Span name);

Span get_tag_name(Tag tag);
