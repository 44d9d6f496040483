// Computes an element's style from its attributes and the page's own style elements.
#pragma once

#include "css/css.h"
#include "style/attribute_summary.h"
#include "style/syntax.h"

// The kinds of element for which hiding by a rule or by opacity can be ignored.
enum { LEVEL_ROWS = 1, LEVEL_CELLS = 2, LEVEL_CONTENT = 4 };

// What begin_table_style decides for a table.
typedef struct {
    Style style;             // the flags that its row groups inherit
    uint32_t ignored_levels; // LEVEL_* flags
} TableStyle;

// The current call's overrides of the page's own styles.
typedef struct {
    Selector *drop_selector; // or NULL
    NodeId scope;            // the :scope of drop_selector
    Style ignored_flags;     // if nonzero, only drop_selector hides elements
    TableStyle table;
    uint32_t hidden_levels; // output: the levels at which a rule or opacity has hidden an element
    bool has_no_rules;      // false until the style sheets are known to be empty
} StyleOptions;

extern StyleOptions style_options;

// If false, `element` has no colspan or rowspan, and no style other than its tag's.
static HOT bool may_have_layout(NodeId element) {
    return (get_node(element)->info & MAY_HAVE_STYLE) | (style_options.drop_selector != NULL) |
           !style_options.has_no_rules;
}

// If false, the `properties` of `element` are those of `base_style`: its inherited and default
// flags.
static HOT bool may_have_style(NodeId element, Style base_style, Style properties) {
    const Node *node = get_node(element);
    if ((node->info & MAY_HAVE_STYLE) | (style_options.drop_selector != NULL) | base_style)
        return true;
    if (style_options.has_no_rules)
        return false;
    Tag tag = min_u32(get_name_tag(node->info >> NAME_SHIFT), KNOWN_TAG_COUNT);
    return !rule_index.tags ||
           (properties & rule_index.keyed_flags && may_have_attribute_keys(node)) ||
           properties & ~rule_index.tags[tag].unsettable_flags;
}

// Returns flags of Node.info. An element with the known `tag` and none of them has no span
// attribute, and neither its attributes nor a rule sets one of its `properties`.
static HOT uint32_t get_style_flags(Tag tag, Style properties) {
    if (style_options.has_no_rules)
        return MAY_HAVE_STYLE;
    if (!rule_index.tags || properties & ~rule_index.tags[tag].unsettable_flags)
        return KIND_MASK;
    if (!(properties & rule_index.keyed_flags))
        return MAY_HAVE_STYLE;
    return rule_index.attribute_filter & ATTRIBUTE_BIT_NOT_HIDDEN
               ? KIND_MASK
               : MAY_HAVE_CLASS | MAY_AFFECT_LAYOUT;
}

static HOT bool is_dropped(NodeId element) {
    return UNLIKELY(style_options.drop_selector) &&
           selector_matches(style_options.drop_selector, element, style_options.scope);
}

// The slow path of get_summarized_style.
Style resolve_style(NodeId element, AttributeSummary *summary, Style parent_style,
                    Style default_style, Style properties);

static HOT uint32_t get_memo_base(Style parent_style, Style default_style) {
    return (parent_style & STYLE_INHERITED) | default_style << 16;
}

// Elements with the same scope have ancestors with the same keys.
static HOT NodeId get_memo_scope(const Node *node) {
    const Node *parent = get_node(node->parent);
    bool is_keyless_row =
        parent->info >> NAME_SHIFT == HTML(TAG_TR) && !may_have_attribute_keys(parent);
    return is_keyless_row ? ~parent->parent : node->parent;
}

// Sets `*style` to the `properties` of `element`, or returns false if `summary` has no memo for it.
static HOT bool find_memoized_style(NodeId element, const AttributeSummary *summary, uint32_t base,
                                    Style properties, Style *style) {
    const StyleMemo *memo = &summary->memo;
    const Node *node = get_node(element);
    *style = memo->style & properties;
    return !((memo->name ^ node->info >> NAME_SHIFT) | (memo->base ^ base) |
             (properties & ~memo->properties)) &&
           (!memo->scope || memo->scope == get_memo_scope(node));
}

// Returns the `properties` of the style of `element`, whose `summary` this invalidates.
// `default_style` has the inheritable flags that the element's tag implies. Ignores drop_selector.
static HOT Style get_summarized_style(NodeId element, AttributeSummary *summary, Style parent_style,
                                      Style default_style, Style properties) {
    Style style;
    return find_memoized_style(element, summary, get_memo_base(parent_style, default_style),
                               properties, &style)
               ? style
               : resolve_style(element, summary, parent_style, default_style, properties);
}

// Like get_summarized_style, but applies drop_selector.
Style compute_style(NodeId element, Style parent_style, Style default_style, Style properties);

static HOT Style get_style(NodeId element, Style parent_style, Style properties) {
    return may_have_style(element, parent_style & STYLE_INHERITED, properties)
               ? compute_style(element, parent_style, 0, properties)
               : 0;
}

// Returns the STYLE_HIDDEN flags of `element` alone, without inheritance.
static HOT Style get_display_flags(NodeId element) {
    return get_style(element, 0, STYLE_HIDDEN);
}

// Returns the STYLE_WHITE_SPACE flags of node `id`, including those from all its ancestors.
Style get_inherited_white_space(NodeId id);

// Returns the flags that the tag of `element` implies, among STYLE_WHITE_SPACE and STYLE_BOLD.
static HOT Style get_default_font_style(NodeId element) {
    Name name = get_node_name(element);
    return (get_name_categories(name) & IS_PREFORMATTED ? STYLE_WHITE_SPACE : 0) |
           (name == HTML(TAG_B) || name == HTML(TAG_STRONG) ? STYLE_BOLD : 0);
}

// Whether `element` itself makes its text bold.
bool is_bold(NodeId element);

// Whether Microsoft Excel exported the document.
bool is_excel_page(void);
