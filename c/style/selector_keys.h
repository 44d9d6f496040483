// Reads the keys and the specificity of a selector without compiling it. A key is the hash of an
// ID, a class, a tag name or an attribute name. It ignores case and can collide, so keys only
// exclude rules: the selector engine decides whether a rule matches.
#pragma once

#include "base/simd.h"

// In ascending order of preference as the key of a subject.
typedef enum { KEY_ATTRIBUTE = 1, KEY_TAG, KEY_CLASS, KEY_ID } KeyKind;

enum { NO_KEY, UNIVERSAL_KEY = 2, MAX_REQUIRED_KEY_COUNT = 4 };

static HOT bool is_attribute_based_key(uint32_t key) {
    return (key & 3) == 3;
}

// Returns an odd number. Reads up to seven bytes past `name`.
static HOT uint32_t hash_key(KeyKind kind, Span name) {
    const uint64_t case_bits = 0x2020202020202020u, multiplier = 0x9E3779B97F4A7C15u;
    uint64_t hash = kind;
    for (; get_span_length(name) > 8; name.start += 8) {
        hash = (hash ^ (load_u64(name.start) | case_bits)) * multiplier;
        hash ^= hash >> 32;
    }
    uint64_t last_word = (load_u64(name.start) | case_bits) << (-8 * get_span_length(name) & 63);
    return (uint32_t)((hash + (last_word ^ last_word >> 32)) * multiplier >> 34) << 2 |
           (kind == KEY_TAG ? 1 : 3);
}

// A cheaper hash of an attribute's nonempty `name`, which avoids most calls of hash_key.
static HOT uint64_t get_attribute_bit(Span name) {
    return (uint64_t)1 << ((name.end[-1] | 0x20) + 5 * get_span_length(name)) % 32;
}

// The tokenizer flags elements that have `hidden`, but not those with other attributes.
#define ATTRIBUTE_BIT_NOT_HIDDEN ((uint64_t)1 << 32)

typedef struct {
    uint32_t subject_key;    // NO_KEY if the selector is unsupported or can never match an element
    uint64_t attribute_bits; // if the subject key is an attribute name
    // Other kinds of key that the subject or an ancestor must have. Unused items are NO_KEY.
    uint32_t required_keys[MAX_REQUIRED_KEY_COUNT];
    uint32_t specificity; // three bytes. https://drafts.csswg.org/selectors-4/#specificity-rules
} SelectorSummary;

// `selector` is one complex selector, not a list.
SelectorSummary summarize_selector(Span selector);

// Returns a key that every matching element has, UNIVERSAL_KEY or NO_KEY. It usually reads only the
// last name in `selector`. Adds the key's attribute bit, if any, to `*attribute_filter`.
uint32_t get_subject_key(Span selector, uint64_t *attribute_filter);
