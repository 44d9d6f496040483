#include "style/style.h"

#include "css/memo.h"
#include "style/cascade.h"
#include "style/sheet.h"

CALL_STATE StyleOptions style_options;

enum { ATTRIBUTE_CACHE_BITS = 7 };

// A style attribute often recurs among attributes that differ, so parsed ones are cached as well.
typedef struct {
    Span text;
    Style properties; // those that were parsed
    Declarations declarations;
} CachedAttribute;

static HOT uint32_t hash_text(Span text) {
    const uint64_t multiplier = 0x9E3779B97F4A7C15u;
    uint64_t hash = get_span_length(text) < 8 ? *text.start : load_u64(text.end - 8);
    for (const uint8_t *p = text.start; p + 8 < text.end; p += 8)
        hash = (hash << 7 | hash >> 57) + load_u64(p);
    return (uint32_t)((hash ^ hash >> 32) * multiplier >> (64 - ATTRIBUTE_CACHE_BITS));
}

static HOT Declarations parse_style_attribute(Span text, Style properties) {
    static CALL_STATE CachedAttribute *cache;
    static CALL_STATE Buffer resolved;
    if (span_is_empty(text))
        return (Declarations){0};
    if (UNLIKELY(!cache))
        cache = heap_allocate_zeroed(sizeof *cache << ATTRIBUTE_CACHE_BITS);
    CachedAttribute *entry = &cache[hash_text(text)];
    if (get_span_length(entry->text) != get_span_length(text) ||
        !has_same_bytes(text, entry->text.start))
        entry->properties = 0;
    if (properties & ~entry->properties) {
        entry->text = text;
        entry->properties |= properties | BOX_PROPERTIES | STYLE_ANIMATED | STYLE_CLIPS_BACKGROUND;
        entry->declarations =
            parse_declarations(resolve_text(text, ATTRIBUTE_FORM, &resolved), entry->properties);
    }
    return entry->declarations;
}

// Clones share one summary, so their style attribute, which may be long, is not read for each.
static HOT Declarations get_inline_declarations(AttributeSummary *summary, Style properties) {
    if (properties & ~summary->parsed_properties) {
        summary->parsed_properties |= properties;
        summary->declarations = parse_style_attribute(summary->style, summary->parsed_properties);
    }
    return summary->declarations;
}

static CALL_STATE bool are_rules_loaded;

static HOT bool has_rules(void) {
    if (UNLIKELY(!are_rules_loaded)) {
        style_options.has_no_rules = !prepare_rule_index();
        are_rules_loaded = true;
    }
    return !style_options.has_no_rules;
}

static uint32_t get_level(NodeId element) {
    if (is_html_element(element, TAG_TD) || is_html_element(element, TAG_TH))
        return LEVEL_CELLS;
    return get_name_categories(get_node_name(element)) & IS_TABLE_PART ? LEVEL_ROWS : LEVEL_CONTENT;
}

// Removes the STYLE_HIDDEN flags that do not take effect from `style`. `own_style` is the style
// without any rule.
static COLD Style filter_hiding(NodeId element, Style style, Style own_style, Style parent_style) {
    // A page hides its root only until a script has run.
    if (style_options.ignored_flags || is_html_element(element, TAG_BODY) ||
        is_html_element(element, TAG_HTML))
        return style & ~STYLE_HIDDEN;
    if (style & STYLE_ANIMATED || (style & DISPLAY_CONTENTS) == DISPLAY_CONTENTS)
        style &= ~STYLE_ZERO_OPACITY;
    if (style & STYLE_CLIPS_BACKGROUND)
        style &= ~STYLE_TRANSPARENT;
    Style ignorable = style & STYLE_HIDDEN & (~own_style | STYLE_ZERO_OPACITY) &
                      ~(parent_style & STYLE_INHERITED);
    if (ignorable && style_options.table.ignored_levels & get_level(element))
        return style & ~ignorable;
    style_options.hidden_levels |= ignorable ? get_level(element) : 0;
    return style;
}

// Returns the flags that `element` does not inherit, because browsers give it a font or a color.
static COLD Style get_reset_flags(NodeId element) {
    switch (get_node_name(element)) {
    case HTML(TAG_A):
        return has_attribute(element, SPAN("href")) ? STYLE_TRANSPARENT : 0;
    case HTML(TAG_FONT):
        return (has_attribute(element, SPAN("color")) ? STYLE_TRANSPARENT : 0) |
               (has_attribute(element, SPAN("size")) ? STYLE_ZERO_SIZE : 0);
    case HTML(TAG_TABLE):
        return document.properties.quirks ? STYLE_TRANSPARENT | STYLE_ZERO_SIZE : 0;
    case HTML(TAG_BUTTON):
    case HTML(TAG_INPUT):
    case HTML(TAG_SELECT):
    case HTML(TAG_TEXTAREA):
        return STYLE_TRANSPARENT | STYLE_ZERO_SIZE;
    default:
        return 0;
    }
}

static COLD Style resolve_hidden_style(NodeId element, const Declarations *attribute, Style style,
                                       Style own_style, Style inherited, Style properties) {
    if (has_rules() && style & (STYLE_ZERO_OPACITY | STYLE_TRANSPARENT)) {
        Style flags = (STYLE_ANIMATED | STYLE_CLIPS_BACKGROUND) & ~properties;
        if ((flags = find_affected_flags(element, style, flags & ~attribute->important)))
            style = apply_rules(element, style, inherited, attribute, flags);
    }
    return filter_hiding(element, style, own_style, inherited);
}

COLD Style resolve_style(NodeId element, AttributeSummary *summary, Style parent_style,
                         Style default_style, Style properties) {
    if (UNLIKELY(!are_rules_loaded) && has_rules()) // a summary has keys only from now on
        summary = get_attribute_summary(element);
    Name name = get_node_name(element);
    Declarations attribute = get_inline_declarations(summary, properties);
    Style inherited = parent_style & STYLE_INHERITED;
    Style base_style = default_style | inherited | (summary->is_hidden ? DISPLAY_NONE : 0);
    if (UNLIKELY(inherited & (STYLE_TRANSPARENT | STYLE_ZERO_SIZE)))
        base_style &= ~get_reset_flags(element);
    Style own_style =
        (base_style & ~attribute.mask) | attribute.value | (inherited & attribute.inherited);
    StyleMemo memo = {name, get_memo_base(parent_style, default_style), 0, properties, own_style};
    if (!style_options.has_no_rules) {
        RuleEffects effects = merge_effects(get_attribute_effects(element, summary),
                                            get_tag_effects(get_name_tag(name)));
        Style flags = properties & ~attribute.important;
        if ((effects.value | (effects.mask & own_style)) & flags) {
            bool is_contextual =
                (effects.contextual_value |
                 (effects.contextual_mask & (own_style | inherited | effects.value))) &
                flags;
            if ((flags = find_affected_flags(element, own_style, flags)))
                memo.style = apply_rules(element, own_style, inherited, &attribute, flags);
            memo.scope = is_contextual ? get_memo_scope(get_node(element)) : 0;
            memo.name = is_contextual && (flags || !memo.scope) ? 0 : name;
            summary = get_attribute_summary(element); // an ancestor may have replaced it
        }
    }
    // Hiding depends on the table and has a side effect, so it is not memoized.
    if (LIKELY(!((memo.style | inherited) & STYLE_HIDDEN))) {
        summary->memo = memo;
        return memo.style & properties;
    }
    Style style = memo.style;
    if (style & STYLE_HIDDEN)
        style = resolve_hidden_style(element, &attribute, style, own_style, inherited, properties);
    // A descendant cannot undo the opacity of its ancestor.
    return (style | (inherited & STYLE_ZERO_OPACITY)) & properties;
}

COLD Style compute_style(NodeId element, Style parent_style, Style default_style,
                         Style properties) {
    if (is_dropped(element))
        return DISPLAY_DROPPED | DISPLAY_NONE;
    return get_summarized_style(element, get_attribute_summary(element), parent_style,
                                default_style, properties);
}

// Returns 1 plus the STYLE_WHITE_SPACE flags of `element`, or 0 if it inherits them. No value of
// white-space sets STYLE_KEEPS_SPACES alone, so that result identifies inheritance.
static uint32_t get_own_white_space(NodeId element, const void *context) {
    (void)context;
    if (!may_have_layout(element) && !(get_default_font_style(element) & STYLE_WHITE_SPACE))
        return 0;
    Style style = compute_style(element, STYLE_KEEPS_SPACES, get_default_font_style(element),
                                STYLE_WHITE_SPACE);
    return style == STYLE_KEEPS_SPACES ? 0 : 1 + style;
}

Style get_inherited_white_space(NodeId id) {
    static CALL_STATE Memo memo;
    return get_inherited_value(&memo, id, get_own_white_space, NULL) & STYLE_WHITE_SPACE;
}

bool is_bold(NodeId element) {
    Style default_style = get_default_font_style(element);
    return (may_have_style(element, default_style, STYLE_BOLD)
                ? compute_style(element, 0, default_style, STYLE_BOLD)
                : default_style) &
           STYLE_BOLD;
}

static bool has_excel_metadata(void) {
    for (NodeId id = ROOT_NODE; id && !is_html_element(id, TAG_TABLE);
         id = get_next_in_order(id, ROOT_NODE)) {
        Span value;
        if (is_html_element(id, TAG_HTML) &&
            has_attribute_value(get_attribute_source(id), SPAN("xmlns:x"),
                                SPAN("urn:schemas-microsoft-com:office:excel")))
            return true;
        if (is_html_element(id, TAG_META) && get_attribute(id, SPAN("content"), &value) &&
            (equals_ignore_case(value, SPAN("excel.sheet")) ||
             (starts_with_ignore_case(value, SPAN("microsoft excel")) &&
              has_attribute_value(get_attribute_source(id), SPAN("name"), SPAN("generator")))))
            return true;
    }
    return false;
}

COLD bool is_excel_page(void) {
    static CALL_STATE enum { UNKNOWN, NO, YES } cached_result;
    if (cached_result == UNKNOWN)
        cached_result = has_excel_metadata() ? YES : NO;
    return cached_result == YES;
}
