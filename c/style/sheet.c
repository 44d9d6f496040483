#include "style/sheet.h"

#include "css/memo.h"
#include "dom/element.h"
#include "style/media.h"
#include "style/syntax.h"

PAGE_STATE RuleIndex rule_index;

// Parsing this many blocks in advance is cheap, and may show that most elements need no cascade.
enum { MAX_EAGER_BLOCK_COUNT = 24 };

static CALL_STATE NameSet layer_names;
// For each open @media or @layer block, the layer outside it.
static CALL_STATE Buffer outer_layers;

static HOT void add_rule(Span selector) {
    selector = trim_spaces(skip_css_blanks(selector));
    uint32_t hash =
        span_is_empty(selector) ? NO_KEY : get_subject_key(selector, &rule_index.attribute_filter);
    if (!hash)
        return;
    Rule *rule = PUSH(rule_index.rules);
    rule->selector = selector;
    rule->block_index = rule_index.blocks.count;
    rule->subject_key = hash; // link_rules replaces it with the key's index
    rule->is_summarized = false;
}

static HOT void add_block(Span selectors, const uint8_t *end, uint8_t layer) {
    for (const uint8_t *p = selectors.start; p < selectors.end;) {
        const uint8_t *comma = find_byte(p, selectors.end, ',');
        if (comma < selectors.end)
            comma = find_delimiter((Span){p, selectors.end}, ',', true);
        add_rule((Span){p, comma});
        p = comma + 1;
    }
    RuleBlock *block = PUSH(rule_index.blocks);
    block->selectors = selectors;
    block->end = end;
    block->layer = layer;
    block->state = BLOCK_UNPARSED;
}

// Registers each layer in the comma-separated `names`, and returns the number of the last. A
// sublayer is merged with its top-level layer.
static uint8_t declare_layers(Span names) {
    uint32_t number;
    do {
        Span name = consume_until(&names, ',');
        number =
            name_set_add(&layer_names, (Span){name.start, find_byte(name.start, name.end, '.')});
    } while (!span_is_empty(names));
    return (uint8_t)min_u32(number, UNLAYERED - 1);
}

// Reads the at-rule that starts `text`. Returns the address of its opening brace if its nested
// rules apply, and otherwise that of its last byte.
static COLD const uint8_t *read_at_rule(Span text, uint8_t *layer) {
    text.start++;
    const uint8_t *end = text.start;
    while (end < text.end && *end != ';' && *end != '{' && *end != '}') {
        Span rest = {end, text.end};
        if (*end == '"' || *end == '\'')
            end = skip_opaque_token(end, text.end);
        else if (!span_is_empty(rest = skip_css_blanks(rest)) && rest.start == end)
            end = consume_component(&rest).end;
        else
            end = rest.start;
    }
    Span prelude = {text.start, end}, name = consume_plain_name(&prelude);
    bool is_layer = equals_ignore_case(name, SPAN("layer"));
    uint8_t inner_layer = is_layer && *layer == UNLAYERED ? declare_layers(prelude) : *layer;
    if (end == text.end || *end != '{')
        return end - (end < text.end && *end == '}');
    if (!is_layer && !(equals_ignore_case(name, SPAN("media")) && matches_media(prelude)))
        return find_delimiter((Span){end + 1, text.end}, '}', false);
    buffer_push(&outer_layers, *layer);
    *layer = inner_layer;
    return end;
}

// https://drafts.csswg.org/css-syntax-3/#consume-stylesheet-contents
static void add_sheet(Span text) {
    uint8_t layer = UNLAYERED;
    outer_layers.count = 0;
    while (!span_is_empty(text = skip_css_blanks(text))) {
        const uint8_t *last = text.start; // the last byte that this iteration consumes
        if (*last == '@') {
            last = read_at_rule(text, &layer);
        } else if (*last == '}' && outer_layers.count) {
            layer = outer_layers.items[--outer_layers.count];
        } else if (starts_with_ignore_case(text, SPAN("<!--"))) {
            last += 3;
        } else if (starts_with_ignore_case(text, SPAN("-->"))) {
            last += 2;
        } else {
            const uint8_t *brace = find_delimiter(text, '{', false);
            if (brace == text.end)
                return;
            last = find_delimiter((Span){brace + 1, text.end}, '}', false);
            add_block((Span){text.start, brace}, last, layer);
        }
        text.start = last + (last < text.end);
    }
}

static bool applies_to_screen(NodeId element) {
    Span value;
    return (!get_attribute(element, SPAN("type"), &value) || span_is_empty(value) ||
            equals_ignore_case(value, SPAN("text/css"))) &&
           (!get_attribute(element, SPAN("media"), &value) || matches_media(value));
}

void append_style_sheet(Buffer *texts, NodeId element) {
    if (!applies_to_screen(element))
        return;
    FOR_EACH_CHILD (id, element)
        if (get_node_kind(id) == KIND_TEXT)
            append_data(texts, id);
    buffer_push(texts, 0);
}

static void add_sheets(Span texts) {
    while (!span_is_empty(texts))
        add_sheet(consume_string(&texts));
}

static void add_style_element(NodeId element) {
    NodeId child = get_first_child(element);
    if (get_node_kind(child) != KIND_TEXT || get_node(child)->next ||
        get_text_form(child) & TEXT_ESCAPED) {
        Buffer text = {0};
        append_style_sheet(&text, element);
        add_sheets(buffer_slice_from(&text, 0));
    } else if (applies_to_screen(element)) {
        add_sheet(get_node_data(child));
    }
}

static HOT bool is_style_element(const Node *node) {
    // The two namespaces differ in the lowest bit of the name.
    return node->info >> (NAME_SHIFT + 1) == HTML(TAG_STYLE) >> 1;
}

// Returns the lowest ID from `id` on of an HTML or SVG style element, or 0.
static NodeId find_style_element(NodeId id) {
    NodeId end = document.nodes.count;
    if (!document.properties.is_edited)
        end = min_u32(end, document.properties.style_id_end);
    for (const Node *nodes = document.nodes.items; id + 4 <= end; id += 4)
        if ((uint32_t)is_style_element(&nodes[id]) | is_style_element(&nodes[id + 1]) |
            is_style_element(&nodes[id + 2]) | is_style_element(&nodes[id + 3]))
            break;
    for (; id < end; id++)
        if (is_style_element(get_node(id)))
            return id;
    return 0;
}

static uint32_t is_root_child(NodeId id, const void *context) {
    (void)context;
    return get_node(id)->parent == ROOT_NODE;
}

// Adds the style elements that are in the document, as opposed to a template or a removed subtree.
static void add_style_elements(void) {
    Memo is_connected = {0};
    uint32_t edited_count = 0;
    for (NodeId id = ROOT_NODE; (id = find_style_element(id)); id++) {
        if (!get_inherited_value(&is_connected, id, is_root_child, NULL))
            continue;
        if (document.properties.is_edited) // IDs may not be in document order
            edited_count++;
        else
            add_style_element(id);
    }
    for (NodeId id = ROOT_NODE; edited_count; id = get_next_in_order(id, ROOT_NODE)) {
        if (is_style_element(get_node(id))) {
            add_style_element(id);
            edited_count--;
        }
    }
}

HOT uint32_t add_index_key(uint32_t hash) {
    if (rule_index.keys.count == rule_index.keys.capacity)
        return 0;
    uint32_t *chain = &rule_index.hash_chains[hash >> rule_index.hash_shift];
    rule_index.keys.items[rule_index.keys.count] = (Key){.hash = hash, .next = *chain};
    return *chain = rule_index.keys.count++;
}

COLD void parse_block(RuleBlock *block) {
    block->declarations =
        parse_declarations((Span){block->selectors.end + 1, block->end}, UINT32_MAX);
    block->state = BLOCK_PARSED;
}

static bool is_contextual(Span selector) {
    for (const uint8_t *p = selector.start; p < selector.end; p++)
        if (!is_name_byte(*p) && *p != '.' && *p != '#' && *p != '*')
            return true;
    return false;
}

COLD void merge_key_effects(Key *key) {
    RuleEffects effects = {0};
    for (uint32_t index = key->unmerged_rules, count = 0; index;) {
        if (count++ == MAX_EAGER_BLOCK_COUNT) {
            effects = (RuleEffects){UINT32_MAX, UINT32_MAX, UINT32_MAX, UINT32_MAX};
            break;
        }
        const Rule *rule = &rule_index.rules.items[index];
        const Declarations *declarations = get_declarations(rule);
        Style contextual = declarations->mask && is_contextual(rule->selector) ? UINT32_MAX : 0;
        effects = merge_effects(effects, (RuleEffects){declarations->mask, declarations->value,
                                                       declarations->mask & contextual,
                                                       declarations->value & contextual});
        index = rule->next_with_subject;
    }
    key->effects = effects;
    key->unmerged_rules = 0;
}

static void link_rules(void) {
    uint32_t rule_count = rule_index.rules.count;
    if (rule_count < 2)
        return;
    rule_index.hash_shift = (uint32_t)__builtin_clz(2 * rule_count + 128);
    rule_index.hash_chains = heap_allocate_zeroed((uint64_t)4 << (32 - rule_index.hash_shift));
    rule_index.tags = heap_allocate_zeroed((KNOWN_TAG_COUNT + 1) * sizeof *rule_index.tags);
    RESERVE(rule_index.keys, 2 * rule_count + 64); // the subjects, and as many required keys
    rule_index.keys.items[rule_index.keys.count++] = (Key){0};
    add_index_key(UNIVERSAL_KEY);
    bool is_small = rule_index.blocks.count <= MAX_EAGER_BLOCK_COUNT;
    for (uint32_t i = 1; i < rule_count; i++) {
        Rule *rule = &rule_index.rules.items[i];
        uint32_t key = find_key(rule->subject_key);
        if (is_attribute_based_key(rule->subject_key))
            rule_index.keyed_flags |= is_small ? get_declarations(rule)->value : UINT32_MAX;
        rule->subject_key = key ? key : add_index_key(rule->subject_key);
        rule->next_with_subject = rule_index.keys.items[rule->subject_key].unmerged_rules;
        rule_index.keys.items[rule->subject_key].unmerged_rules = i;
        activate_rule(i);
    }
    rule_index.heap_end = heap_get_top();
}

void load_style_sheets(Span texts) {
    rule_index = (RuleIndex){.is_loaded = true, .is_from_texts = true};
    name_set_clear(&layer_names);
    *PUSH(rule_index.rules) = (Rule){0};
    add_sheets(texts);
    link_rules();
}

COLD bool prepare_rule_index(void) {
    if (!rule_index.is_loaded && find_style_element(ROOT_NODE)) {
        *PUSH(rule_index.rules) = (Rule){0};
        add_style_elements();
        link_rules();
    }
    rule_index.is_loaded = true;
    rule_index.call_number++;
    return rule_index.heap_end;
}
