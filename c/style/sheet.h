// The rules of the page's own style elements, indexed by the key of each selector's subject.
//
// Loading only splits the sheets into selectors and blocks. A block is parsed, and a selector is
// summarized and compiled, when an element with that key is first read. The index is on the heap
// and is kept between calls.
#pragma once

#include "css/css.h"
#include "style/declarations.h"
#include "style/selector_keys.h"

enum { UNLAYERED = 255 };

typedef enum { BLOCK_UNPARSED, BLOCK_PARSED, BLOCK_VALIDATED } BlockState;

// A selector list and its declarations.
typedef struct {
    Span selectors; // the declarations start after the brace at its end
    const uint8_t *end;
    uint8_t layer; // the cascade layer's number in order of appearance, or UNLAYERED
    uint8_t state; // a BlockState
    Declarations declarations;
} RuleBlock;

// One selector of a block. Rules and keys are identified by their index, and 0 is unused.
typedef struct {
    Span selector;
    uint32_t block_index;
    uint32_t subject_key;
    uint32_t next;              // in the active or the waiting list of a key
    uint32_t next_with_subject; // in the list of all rules with the same subject key
    bool is_summarized;
    uint32_t specificity;
    uint32_t required_keys[MAX_REQUIRED_KEY_COUNT];
    uint32_t call_number; // the call in which `compiled` is valid
    Selector *compiled;
} Rule;

// Supersets of the flags that some rules declare and set. A rule is contextual unless the tag and
// the attributes of an element decide whether it matches.
typedef struct {
    Style mask;
    Style value;
    Style contextual_mask;
    Style contextual_value;
} RuleEffects;

static HOT RuleEffects merge_effects(RuleEffects a, RuleEffects b) {
    return (RuleEffects){a.mask | b.mask, a.value | b.value, a.contextual_mask | b.contextual_mask,
                         a.contextual_value | b.contextual_value};
}

typedef struct {
    uint32_t hash;
    uint32_t next;          // in the hash chain
    uint32_t active_rules;  // rules whose subject has this key
    uint32_t waiting_rules; // rules that cannot match until an element with this key is open
    uint32_t open_index;    // see is_key_open
    // Supersets of the flags that the active rules declare and set.
    Style mask;
    Style value;
    uint32_t unmerged_rules; // the list of all its rules, until they are merged into `effects`
    RuleEffects effects;
} Key;

// Filled in when the first element with the tag is read.
typedef struct {
    uint32_t key;           // 1 + the index of its key, or 0 if that must be looked up
    Style unsettable_flags; // no rule sets these, unless it requires a class, ID or attribute
} TagInfo;

typedef struct {
    bool is_loaded;
    bool is_from_texts; // by load_style_sheets
    uint8_t *heap_end;  // the end of the index on the heap, or NULL if it has no rules
    VECTOR(RuleBlock) blocks;
    VECTOR(Rule) rules;
    VECTOR(Key) keys; // never reallocated
    uint32_t *hash_chains;
    uint32_t hash_shift;
    TagInfo *tags;             // for each known tag, and one entry for all others that stays zero
    Style keyed_flags;         // the flags that rules for a class, an ID or an attribute may set
    uint64_t attribute_filter; // the union of SelectorSummary.attribute_bits
    uint32_t call_number;
} RuleIndex;

extern RuleIndex rule_index;

enum { UNIVERSAL_KEY_INDEX = 1 };

// Call this once per call. Builds rule_index from the document, unless it is loaded, and returns
// whether it has any rule.
bool prepare_rule_index(void);

// For a stream, whose tree lacks the style elements. append_style_sheet appends the NUL-terminated
// CSS of a style `element`, if its type and media apply. load_style_sheets builds rule_index from
// such `texts`. They and the heap must be retained, and it must precede all use of styles in a
// call.
void append_style_sheet(Buffer *texts, NodeId element);
void load_style_sheets(Span texts);

// Call this whenever the document changes or the heap below `heap_end` is freed.
static inline void discard_style_sheets(void) {
    rule_index = (RuleIndex){0};
}

// Returns the index of the key with `hash`, or 0. A page can make hashes collide, but it can also
// make every rule match every element: the work budget bounds both.
static HOT uint32_t find_key(uint32_t hash) {
    uint32_t index = rule_index.hash_chains[hash >> rule_index.hash_shift];
    while (index && rule_index.keys.items[index].hash != hash)
        index = rule_index.keys.items[index].next;
    return index;
}

// Adds a key that find_key does not find. Returns its index, or 0 if the index is full.
uint32_t add_index_key(uint32_t hash);

void parse_block(RuleBlock *block);

static HOT const Declarations *get_declarations(const Rule *rule) {
    RuleBlock *block = &rule_index.blocks.items[rule->block_index];
    if (UNLIKELY(!block->state))
        parse_block(block);
    return &block->declarations;
}

void merge_key_effects(Key *key);

// Returns the effects of all rules whose subject has key `index`, whether or not they are active.
static HOT RuleEffects get_key_effects(uint32_t index) {
    Key *key = &rule_index.keys.items[index];
    if (UNLIKELY(key->unmerged_rules))
        merge_key_effects(key);
    return key->effects;
}

// Whether the element `node` may have a key other than its tag.
static HOT bool may_have_attribute_keys(const Node *node) {
    return node->info & (MAY_HAVE_CLASS | MAY_AFFECT_LAYOUT) ||
           (node->start && rule_index.attribute_filter & ATTRIBUTE_BIT_NOT_HIDDEN);
}

// Adds rule `index` to the active list of its subject's key.
static HOT void activate_rule(uint32_t index) {
    Rule *rule = &rule_index.rules.items[index];
    Key *key = &rule_index.keys.items[rule->subject_key];
    const RuleBlock *block = &rule_index.blocks.items[rule->block_index];
    rule->next = key->active_rules;
    key->active_rules = index;
    key->mask |= block->state ? block->declarations.mask : UINT32_MAX;
    key->value |= block->state ? block->declarations.value : UINT32_MAX;
}
