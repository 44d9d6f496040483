// Extracts what the style and the grid need from an element's attributes, in one pass. Generated
// pages repeat a few start tags thousands of times, so summaries are cached by their source text
// for the duration of a call.
#pragma once

#include "dom/element.h"
#include "style/sheet.h"

enum { MAX_CACHED_KEY_COUNT = 5, MAX_CACHED_SOURCE_LENGTH = 2048 };

// The last style that was computed from a summary.
typedef struct {
    Name name;
    uint32_t base;    // the inherited and the default flags
    NodeId scope;     // the result requires this get_memo_scope, unless it is 0
    Style properties; // the valid flags of `style`
    Style style;
} StyleMemo;

typedef struct {
    const uint8_t *source;
    uint32_t source_length; // up to and including the final '>'
    StyleMemo memo;
    Span style, colspan, rowspan; // in ATTRIBUTE_FORM, with a NULL start if they are absent
    Style parsed_properties;      // those for which `declarations` has been parsed from `style`
    Declarations declarations;
    bool has_span;
    bool is_hidden;
    bool has_only_class; // no other attribute matters, so `source` ends with the class
    // The indexes of the keys that were in rule_index when it had `index_key_count` keys.
    uint32_t index_key_count;
    uint32_t key_count;
    uint32_t keys[MAX_CACHED_KEY_COUNT];
    RuleEffects effects; // of the rules whose subject has one of the keys
} AttributeSummary;

// Returns the summary of `element`. It is valid until the next call for another element.
AttributeSummary *get_attribute_summary(NodeId element);

// The same, but calls no function: returns NULL if the summary is not cached.
const AttributeSummary *find_attribute_summary(NodeId element);

// A quick test for consecutive cells. If it is true, `summary` is valid for the element `node` too.
bool has_class_of(const Node *node, const AttributeSummary *summary);

// These require that prepare_rule_index has returned true in this call.

// Returns the effects of the rules whose subject has a class, ID or attribute key of `element`.
RuleEffects get_attribute_effects(NodeId element, AttributeSummary *summary);

// Returns the indexes of those keys, which are valid as long as a summary is.
Words get_attribute_keys(NodeId element);
