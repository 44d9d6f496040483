#include "style/attribute_summary.h"

enum { MIN_CACHE_BITS = 4, MAX_CACHE_BITS = 9, NODES_PER_ENTRY = 8 };

// These entries precede the hash table. They have no attributes, and keep the memos of several
// tags.
enum { EMPTY_ENTRY_COUNT = 16 };

static CALL_STATE struct {
    AttributeSummary *entries;
    uint32_t hash_shift;
    NodeId last_element; // the cascade requests the same summary several times
    AttributeSummary *last_summary;
} cache;

static CALL_STATE Words keys; // of the element that was summarized last

static HOT void add_key(uint32_t hash) {
    uint32_t index = find_key(hash);
    if (index)
        words_push(&keys, index);
}

static COLD Span resolve_value(Span value) {
    static CALL_STATE Buffer resolved;
    return resolve_text(value, ATTRIBUTE_FORM, &resolved);
}

static HOT void add_class_keys(Span classes) {
    bool is_resolved = false;
    for (const uint8_t *p = classes.start, *start = p; start < classes.end;) {
        Block block = load_block(p);
        uint32_t length = find_first_set_lane((block <= ' ') | (block == '&'));
        p += length;
        if (p < classes.end && (length == 16 || *p == '&')) {
            if (length < 16 && !is_resolved) {
                classes = resolve_value((Span){start, classes.end});
                p = start = classes.start;
                is_resolved = true;
            } else {
                p += length < 16;
            }
            continue;
        }
        if (p > start)
            add_key(hash_key(KEY_CLASS, (Span){start, p < classes.end ? p : classes.end}));
        start = ++p;
    }
}

// Whether the attributes of `node`, other than its first class, are irrelevant.
static HOT bool has_only_class(const Node *node) {
    return !(node->info & MAY_AFFECT_LAYOUT) &&
           !(rule_index.attribute_filter & ATTRIBUTE_BIT_NOT_HIDDEN);
}

static HOT void set_first_value(Span *value, Attribute attribute, Span name) {
    if (equals_short_name(attribute.name, name) && !value->start)
        *value = attribute.value;
}

static HOT void store_keys(AttributeSummary *summary) {
    summary->index_key_count = rule_index.keys.count;
    summary->key_count = keys.count;
    summary->effects = (RuleEffects){0};
    for (uint32_t i = 0; i < keys.count; i++) {
        summary->keys[min_u32(i, MAX_CACHED_KEY_COUNT - 1)] = keys.items[i];
        summary->effects = merge_effects(summary->effects, get_key_effects(keys.items[i]));
    }
}

// Fills `summary` and `keys`, and returns the end of the attributes that it has read.
static COLD const uint8_t *summarize_attributes(NodeId element, AttributeSummary *summary) {
    const uint8_t *cursor = get_attribute_source(element);
    uint64_t attribute_filter = rule_index.attribute_filter;
    bool reads_keys = rule_index.keys.count, stops_at_class = has_only_class(get_node(element));
    summary->style.start = summary->colspan.start = summary->rowspan.start = NULL;
    summary->style.end = NULL;
    summary->is_hidden = false;
    keys.count = 0;
    for (Attribute attribute; read_next_attribute(&cursor, NULL, &attribute);) {
        if (UNLIKELY(attribute_filter & get_attribute_bit(attribute.name)))
            add_key(hash_key(KEY_ATTRIBUTE, attribute.name));
        if (equals_short_name(attribute.name, SPAN("class"))) {
            if (reads_keys)
                add_class_keys(attribute.value);
            if (stops_at_class)
                break;
        } else if (equals_short_name(attribute.name, SPAN("id"))) {
            if (reads_keys)
                add_key(hash_key(KEY_ID, resolve_value(attribute.value)));
        } else {
            set_first_value(&summary->style, attribute, SPAN("style"));
            set_first_value(&summary->colspan, attribute, SPAN("colspan"));
            set_first_value(&summary->rowspan, attribute, SPAN("rowspan"));
            summary->is_hidden |= equals_short_name(attribute.name, SPAN("hidden"));
        }
    }
    summary->has_span = summary->colspan.start || summary->rowspan.start;
    store_keys(summary);
    return cursor;
}

// `class_length` is the length of the leading, quoted class attribute if only that matters, or 0.
static COLD AttributeSummary *fill_entry(NodeId element, AttributeSummary *entry,
                                         uint32_t class_length) {
    entry->source = get_attribute_source(element);
    const uint8_t *end = summarize_attributes(element, entry);
    // The byte at `end` shows that an unquoted value or the tag ends there.
    entry->source_length = class_length ?: (uint32_t)(end + 1 - entry->source);
    entry->has_only_class = has_only_class(get_node(element));
    entry->memo.name = entry->parsed_properties = 0;
    return entry;
}

// One formatting element can have a million clones, so their shared attributes are not compared.
static COLD AttributeSummary *get_clone_summary(NodeId element) {
    static CALL_STATE NameSet attribute_offsets;
    static CALL_STATE VECTOR(AttributeSummary) summaries;
    const uint32_t *start = &get_node(element)->start;
    uint32_t number =
        name_set_add(&attribute_offsets, (Span){(uint8_t *)start, (uint8_t *)(start + 1)});
    if (number > summaries.count)
        fill_entry(element, PUSH(summaries), 0);
    return &summaries.items[number - 1];
}

static COLD void allocate_cache(void) {
    uint32_t bits = 32 - (uint32_t)__builtin_clz(document.nodes.count / NODES_PER_ENTRY | 1);
    bits = min_u32(max_u32(bits, MIN_CACHE_BITS), MAX_CACHE_BITS);
    cache.entries = heap_allocate_zeroed(sizeof *cache.entries * (EMPTY_ENTRY_COUNT + (1 << bits)));
    cache.hash_shift = 64 - bits;
}

// Reads up to eight bytes at `source`, even if `length` is less.
static HOT uint64_t sample_source(const uint8_t *source, uint32_t length) {
    if (length < 8)
        return load_u64(source) << (64 - 8 * length) >> 8;
    uint32_t last = length - 8;
    return load_u64(source + last) + 3 * load_u64(source + last / 4) +
           5 * load_u64(source + last / 2) + 7 * load_u64(source + last * 3 / 4) + length;
}

// This is faster than has_same_bytes if the bytes are usually equal.
static HOT bool equals_source(const uint8_t *a, const uint8_t *b, uint32_t length) {
    if (length < 16)
        return find_first_set_lane(load_block(a) != load_block(b)) >= length;
    uint32_t last = length - 16;
    BlockMask differences = load_block(a + last) != load_block(b + last);
    for (uint32_t i = 0; i < last; i += 32) {
        uint32_t second = min_u32(i + 16, last);
        differences |= (load_block(a + i) != load_block(b + i)) |
                       (load_block(a + second) != load_block(b + second));
    }
    return !has_set_lane(differences);
}

static HOT bool has_irrelevant_attributes(const Node *node) {
    return !node->start || !(node->info & MAY_HAVE_STYLE ||
                             (rule_index.keys.count && may_have_attribute_keys(node)));
}

// The other attributes of an element with a class, such as href, are often unique.
static HOT bool starts_with_only_class(const Node *node, const uint8_t *source) {
    return has_only_class(node) && load_u64(source) == load_u64((const uint8_t *)" class=\"");
}

// Returns the entry in which the summary of `element` belongs, and sets `*is_hit` if it is there.
static HOT AttributeSummary *find_entry(NodeId element, uint32_t *length, bool *is_hit) {
    const Node *node = get_node(element);
    if (has_irrelevant_attributes(node)) {
        *is_hit = true;
        return &cache.entries[get_name_tag(node->info >> NAME_SHIFT) % EMPTY_ENTRY_COUNT];
    }
    const uint8_t *source = get_data_address(node->start), *end = source;
    // The data of the next node usually bounds the attributes, which saves a scan.
    *length = element + 1 < document.nodes.count ? node[1].start - node->start : 0;
    bool starts_with_class = starts_with_only_class(node, source);
    if (starts_with_class || *length - 1 >= MAX_CACHED_SOURCE_LENGTH) {
        uint8_t terminator = starts_with_class ? '"' : '>';
        end += starts_with_class ? 8 : 0;
        SKIP_UNTIL(end, block == terminator);
        *length = (uint32_t)(end + 1 - source);
    }
    AttributeSummary *entry =
        &cache.entries[EMPTY_ENTRY_COUNT +
                       (sample_source(source, *length) * 0x9E3779B97F4A7C15u >> cache.hash_shift)];
    *is_hit = entry->source_length - 1 < *length && entry->has_only_class == has_only_class(node) &&
              equals_source(source, entry->source, entry->source_length);
    return entry;
}

HOT const AttributeSummary *find_attribute_summary(NodeId element) {
    if (UNLIKELY(!cache.entries || get_node(element)->info & SHARES_ATTRIBUTES))
        return NULL;
    uint32_t length;
    bool is_hit;
    const AttributeSummary *entry = find_entry(element, &length, &is_hit);
    return is_hit ? entry : NULL;
}

static HOT AttributeSummary *load_summary(NodeId element) {
    const Node *node = get_node(element);
    if (UNLIKELY(node->info & SHARES_ATTRIBUTES) && !has_irrelevant_attributes(node))
        return get_clone_summary(element);
    if (UNLIKELY(!cache.entries))
        allocate_cache();
    uint32_t length;
    bool is_hit;
    AttributeSummary *entry = find_entry(element, &length, &is_hit);
    if (is_hit)
        return entry;
    return fill_entry(element, entry,
                      starts_with_only_class(node, get_attribute_source(element)) ? length : 0);
}

COLD AttributeSummary *get_attribute_summary(NodeId element) {
    if (element != cache.last_element)
        cache.last_summary = load_summary(element);
    // Which attributes are relevant changes when the rules are loaded.
    cache.last_element = rule_index.keys.count ? element : 0;
    return cache.last_summary;
}

HOT bool has_class_of(const Node *node, const AttributeSummary *summary) {
    uint32_t length = summary->source_length;
    if (((node->info & (MAY_AFFECT_LAYOUT | MAY_HAVE_CLASS)) ^ MAY_HAVE_CLASS) |
        (node->start & IN_POOL) | !summary->has_only_class | ((length - 8) & ~15u))
        return false;
    const uint8_t *a = document.source + node->start, *b = summary->source;
    uint32_t last = length - 8; // the three words cover up to 23 bytes
    return load_u64(a) == load_u64(b) && !((load_u64(a + last / 2) ^ load_u64(b + last / 2)) |
                                           (load_u64(a + last) ^ load_u64(b + last)));
}

HOT RuleEffects get_attribute_effects(NodeId element, AttributeSummary *summary) {
    if (UNLIKELY(!summary->index_key_count) && summary->source)
        summarize_attributes(element, summary);
    return summary->effects;
}

COLD Words get_attribute_keys(NodeId element) {
    AttributeSummary *summary = get_attribute_summary(element);
    if (!summary->source || (summary->index_key_count == rule_index.keys.count &&
                             summary->key_count <= MAX_CACHED_KEY_COUNT))
        return (Words){summary->keys, summary->key_count, 0};
    summarize_attributes(element, summary);
    return keys;
}
