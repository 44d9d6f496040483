#include "style/cascade.h"

#include "style/attribute_summary.h"
#include "style/syntax.h"

typedef struct {
    NodeId element;
    uint32_t key_start; // the index of its first key in open_keys
} PathEntry;

// The inclusive ancestors of the last element, from the root, and the indexes of those of their
// keys that are in rule_index.
static CALL_STATE VECTOR(PathEntry) path;
static CALL_STATE Words open_keys;

// The indexes of the active rules for the last element's keys.
static CALL_STATE Words candidates;

// Whether a key has been added to rule_index since the path was opened.
static CALL_STATE bool is_path_stale;

// Key.open_index is never cleared: it is valid only if that item of open_keys still has the key.
static HOT bool is_key_open(uint32_t key) {
    uint32_t index = rule_index.keys.items[key].open_index;
    return index < open_keys.count && open_keys.items[index] == key;
}

static COLD void activate_waiting_rules(Key *key) {
    while (key->waiting_rules) {
        uint32_t rule = key->waiting_rules;
        key->waiting_rules = rule_index.rules.items[rule].next;
        activate_rule(rule);
    }
}

static HOT void open_key(uint32_t index) {
    if (!index)
        return;
    Key *key = &rule_index.keys.items[index];
    if (!is_key_open(index))
        key->open_index = open_keys.count;
    if (UNLIKELY(key->waiting_rules))
        activate_waiting_rules(key);
    words_push(&open_keys, index);
}

static COLD uint32_t find_tag_key(Tag tag) {
    uint32_t index = find_key(hash_key(KEY_TAG, get_tag_name(tag)));
    if (tag >= KNOWN_TAG_COUNT)
        return index;
    TagInfo *info = &rule_index.tags[tag];
    info->unsettable_flags =
        ~(get_key_effects(index).value | get_key_effects(UNIVERSAL_KEY_INDEX).value);
    info->key = index + 1;
    return index;
}

static HOT uint32_t get_tag_key(Tag tag) {
    uint32_t cached = rule_index.tags[min_u32(tag, KNOWN_TAG_COUNT)].key;
    return LIKELY(cached) ? cached - 1 : find_tag_key(tag);
}

HOT RuleEffects get_tag_effects(Tag tag) {
    return merge_effects(get_key_effects(get_tag_key(tag)), get_key_effects(UNIVERSAL_KEY_INDEX));
}

static COLD void open_attribute_keys(NodeId element) {
    Words keys = get_attribute_keys(element);
    for (uint32_t i = 0; i < keys.count; i++)
        open_key(keys.items[i]);
}

static HOT void open_element(NodeId element) {
    *PUSH(path) = (PathEntry){element, open_keys.count};
    open_key(get_tag_key(get_name_tag(get_node_name(element))));
    if (may_have_attribute_keys(get_node(element)))
        open_attribute_keys(element);
}

// An ancestor usually has a lower ID than its descendants. Where it does not, entries are merely
// closed and opened again.
static HOT bool close_elements_after(NodeId id) {
    for (; path.count && LAST(path).element > id; path.count--)
        open_keys.count = LAST(path).key_start;
    return path.count && LAST(path).element == id;
}

static COLD void open_ancestors(NodeId element) {
    static CALL_STATE Words missing_elements;
    for (NodeId id = element;;) {
        id = get_node(id)->parent;
        id = get_node_kind(id) == KIND_ELEMENT ? id : 0;
        if (close_elements_after(id) || !id)
            break;
        words_push(&missing_elements, id);
    }
    while (missing_elements.count)
        open_element(missing_elements.items[--missing_elements.count]);
}

// Makes `element` the last entry of `path`.
static HOT void move_path_to(NodeId element) {
    if (UNLIKELY(!close_elements_after(get_node(element)->parent)))
        open_ancestors(element);
    open_element(element);
}

// Returns the index of the key with `hash`, adding it if necessary, or 0 if the index is full.
static uint32_t intern_required_key(uint32_t hash) {
    uint32_t index = find_key(hash);
    if (index)
        return index;
    is_path_stale = true;
    return add_index_key(hash);
}

// Returns false if the selector of `rule` is unsupported.
static COLD bool summarize_rule(Rule *rule) {
    SelectorSummary summary = summarize_selector(rule->selector);
    for (uint32_t i = 0; i < MAX_REQUIRED_KEY_COUNT; i++)
        rule->required_keys[i] =
            summary.required_keys[i] ? intern_required_key(summary.required_keys[i]) : 0;
    rule->specificity = summary.specificity;
    rule->call_number = 0;
    rule->is_summarized = true;
    return summary.subject_key;
}

static HOT uint32_t find_closed_key(const Rule *rule) {
    for (uint32_t i = 0; i < MAX_REQUIRED_KEY_COUNT; i++)
        if (rule->required_keys[i] && !is_key_open(rule->required_keys[i]))
            return rule->required_keys[i];
    return 0;
}

// Adds the active rules of `key` to `candidates`. Removes the rules that cannot match now from the
// list, and makes the key's `mask` and `value` exact.
static void collect_candidates(Key *key) {
    key->mask = key->value = 0;
    for (uint32_t *link = &key->active_rules, index; (index = *link);) {
        Rule *rule = &rule_index.rules.items[index];
        bool is_supported = rule->is_summarized || summarize_rule(rule);
        uint32_t closed_key = find_closed_key(rule);
        if (is_supported && !closed_key && get_declarations(rule)->mask) {
            key->mask |= get_declarations(rule)->mask;
            key->value |= get_declarations(rule)->value;
            words_push(&candidates, index);
            link = &rule->next;
            continue;
        }
        *link = rule->next;
        if (closed_key) {
            rule->next = rule_index.keys.items[closed_key].waiting_rules;
            rule_index.keys.items[closed_key].waiting_rules = index;
        }
    }
}

// Returns the flags that a rule for the last element's keys may set, or may clear from `style`.
// With `collects`, the result is exact and `candidates` is filled.
static HOT Style get_affected_flags(Style style, bool collects) {
    Style mask = 0, value = 0;
    for (uint32_t i = LAST(path).key_start, index = UNIVERSAL_KEY_INDEX;; i++) {
        Key *key = &rule_index.keys.items[index];
        if (collects && key->active_rules)
            collect_candidates(key);
        mask |= key->mask;
        value |= key->value;
        if (i == open_keys.count)
            return value | (mask & style);
        index = open_keys.items[i];
    }
}

// A rule that requires a new key waits for it, so opening the path again activates the rule if an
// ancestor has that key.
static COLD Style collect_element_candidates(NodeId element, Style style) {
    for (;;) {
        candidates.count = 0;
        Style flags = get_affected_flags(style, true);
        if (LIKELY(!is_path_stale))
            return flags;
        is_path_stale = false;
        path.count = open_keys.count = 0;
        for (Tag tag = 0; tag < KNOWN_TAG_COUNT; tag++)
            rule_index.tags[tag].key = 0;
        move_path_to(element);
    }
}

COLD Style find_affected_flags(NodeId element, Style style, Style properties) {
    move_path_to(element);
    if (LIKELY(!(get_affected_flags(style, false) & properties)))
        return 0;
    return collect_element_candidates(element, style) & properties;
}

// One invalid selector invalidates its whole list. Browsers accept any ::-webkit- pseudo-element.
static bool has_invalid_selector(Span list) {
    SelectorError error;
    if (trim_spaces(list).end[-1] == ',')
        return true;
    while (!span_is_empty(list)) {
        Span selector = consume_until(&list, ',');
        const uint8_t *colon = find_delimiter(selector, ':', false);
        while (colon < selector.end && !matches_ignore_case(colon, SPAN("::-webkit-")))
            colon = find_delimiter((Span){colon + 1, selector.end}, ':', false);
        if (colon == selector.end && !compile_standard_selector(selector, &error))
            return true;
    }
    return false;
}

static HOT bool matches_rule(Rule *rule, NodeId element) {
    if (rule->call_number != rule_index.call_number) {
        SelectorError error;
        rule->compiled = compile_standard_selector(rule->selector, &error);
        rule->call_number = rule_index.call_number;
    }
    if (!rule->compiled || !selector_matches(rule->compiled, element, ROOT_NODE))
        return false;
    RuleBlock *block = &rule_index.blocks.items[rule->block_index];
    if (UNLIKELY(block->state != BLOCK_VALIDATED)) {
        if (find_byte(block->selectors.start, block->selectors.end, ',') < block->selectors.end &&
            has_invalid_selector(block->selectors))
            block->declarations = (Declarations){0};
        block->state = BLOCK_VALIDATED;
    }
    return true;
}

// A priority consists of, from the highest bit: importance, whether it is from the style attribute,
// the layer, the specificity and the order.
#define PRIORITY_IMPORTANT ((uint64_t)1 << 63)
#define PRIORITY_ATTRIBUTE ((uint64_t)1 << 62)
enum { LAYER_SHIFT = 54, SPECIFICITY_SHIFT = 30 };

// Each flag is cascaded separately.
typedef struct {
    Style style;
    Style declared;
    uint64_t priorities[32]; // valid for the `declared` flags
} Cascade;

static HOT void cascade_flags(Cascade *cascade, Style flags, Style value, uint64_t priority) {
    for (; flags; flags &= flags - 1) {
        uint32_t bit = (uint32_t)__builtin_ctz(flags);
        Style flag = 1u << bit;
        if (cascade->declared & flag && priority < cascade->priorities[bit])
            continue;
        cascade->declared |= flag;
        cascade->priorities[bit] = priority;
        cascade->style = (cascade->style & ~flag) | (value & flag);
    }
}

COLD Style apply_rules(NodeId element, Style style, Style parent_style,
                       const Declarations *attribute, Style flags) {
    Cascade cascade;
    cascade.style = style;
    cascade.declared = 0;
    cascade_flags(&cascade, flags & attribute->mask, style, PRIORITY_ATTRIBUTE);
    for (uint32_t i = 0; i < candidates.count; i++) {
        Rule *rule = &rule_index.rules.items[candidates.items[i]];
        const RuleBlock *block = &rule_index.blocks.items[rule->block_index];
        const Declarations *declarations = &block->declarations;
        if (!(declarations->mask & flags) || !matches_rule(rule, element))
            continue;
        Style value = declarations->value | (declarations->inherited & parent_style);
        uint64_t priority = (uint64_t)block->layer << LAYER_SHIFT |
                            (uint64_t)rule->specificity << SPECIFICITY_SHIFT | rule->block_index;
        cascade_flags(&cascade, flags & declarations->mask, value, priority);
        // Important declarations reverse the order of layers.
        cascade_flags(&cascade, flags & declarations->important, value,
                      PRIORITY_IMPORTANT | (priority ^ (uint64_t)UNLAYERED << LAYER_SHIFT));
    }
    return cascade.style;
}
