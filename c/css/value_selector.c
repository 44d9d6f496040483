#include "css/value_selector.h"

#include "base/ascii.h"
#include "css/compiled_selector.h"
#include "css/scanner.h"
#include "dom/element.h"

// One selector of the list.
typedef struct {
    Selector *selector; // NULL matches every node
    uint32_t position;  // its offset in the list's text
    ValueMatchKind kind;
    Span attribute_name;
} Alternative;

enum { MAX_UNMEMOIZED_VISIT_COUNT = 256, NO_VALUE = INT32_MAX };

struct ValueSelector {
    VECTOR(Alternative) alternatives;
    uint64_t tag_mask;
    bool selects_text;
    bool uses_scope;
    bool may_match_scope;
    uint32_t visit_count; // the elements that the latest search has visited
    // For the elements that a long search has entered: NO_VALUE, or 1 + an index into
    // `first_values`.
    Memo first_value_numbers;
    ValueMatches first_values;
};

// The part of a selector before its pseudo-element.
typedef struct {
    Span text;                   // without the surrounding whitespace
    const uint8_t *ancestor_end; // if it ends in " " or " *": the end of the selector before that
    bool ends_in_combinator;     // other than whitespace
} ElementSelector;

static bool is_value_pseudo_element(Scanner scanner) {
    if (!accept_token(&scanner, ':') || !accept_token(&scanner, ':'))
        return false;
    return scanner.type == CSS_IDENTIFIER
               ? equals_ignore_case(scanner.value, SPAN("text"))
               : scanner.type == CSS_FUNCTION && equals_ignore_case(scanner.value, SPAN("attr"));
}

// Advances to the next comma or value pseudo-element outside all brackets, or to the end.
static ElementSelector read_element_selector(Scanner *scanner) {
    skip_css_spaces(scanner);
    ElementSelector result = {.text = {scanner->start, scanner->start}};
    uint32_t previous_type = CSS_END;
    for (uint32_t depth = 0; scanner->type != CSS_END;) {
        uint32_t type = scanner->type;
        if (!depth && (type == ',' || (type == ':' && is_value_pseudo_element(*scanner))))
            break;
        depth += type == CSS_FUNCTION || type == '(' || type == '[';
        depth -= depth && (type == ')' || type == ']');
        if (type == CSS_SPACE) {
            result.ancestor_end = result.ends_in_combinator ? NULL : result.text.end;
        } else {
            if (type != '*' || previous_type != CSS_SPACE)
                result.ancestor_end = NULL;
            result.ends_in_combinator = type == '>' || type == '+' || type == '~';
            result.text.end = scanner->cursor;
        }
        previous_type = type;
        advance_token(scanner);
    }
    return result;
}

// Returns an error message, or NULL.
static const char *read_pseudo_element(Scanner *scanner, Alternative *alternative) {
    advance_token(scanner);
    advance_token(scanner);
    alternative->kind = scanner->type == CSS_FUNCTION ? MATCHED_ATTRIBUTE : MATCHED_TEXT_NODE;
    advance_token(scanner);
    skip_css_spaces(scanner);
    if (alternative->kind == MATCHED_ATTRIBUTE) {
        if (scanner->type != CSS_IDENTIFIER && scanner->type != CSS_STRING)
            return "expected an attribute name";
        alternative->attribute_name = lowercase_in_place(scanner->value);
        advance_token(scanner);
        skip_css_spaces(scanner);
        if (!accept_token(scanner, ')'))
            return "expected ')'";
        skip_css_spaces(scanner);
    }
    return scanner->type == ',' || scanner->type == CSS_END
               ? NULL
               : "a pseudo-element must be the last component of a selector";
}

// As in parsel, "a ::text" and "a *::text" include the text of `a` itself, and "a > ::text" means
// "a > *::text".
static Span expand_element_selector(ElementSelector source) {
    Buffer expanded = {0};
    if (source.ancestor_end)
        source.text.end = source.ancestor_end;
    buffer_append(&expanded, source.text);
    if (source.ancestor_end) {
        buffer_push(&expanded, ',');
        buffer_append(&expanded, source.text);
    }
    if (source.ancestor_end || source.ends_in_combinator)
        buffer_append(&expanded, SPAN(" *"));
    return buffer_slice_from(&expanded, 0);
}

static bool read_alternative(ValueSelector *list, Scanner *scanner, SelectorError *error) {
    ElementSelector source = read_element_selector(scanner);
    Alternative alternative = {.position = (uint32_t)(source.text.start - scanner->text.start)};
    bool has_pseudo_element = scanner->type == ':';
    const char *message = has_pseudo_element ? read_pseudo_element(scanner, &alternative) : NULL;
    if (message) {
        *error = (SelectorError){get_token_position(scanner), message};
        return false;
    }
    if (!has_pseudo_element ||
        !(span_is_empty(source.text) || span_equals(source.text, SPAN("*")))) {
        Span text = has_pseudo_element ? expand_element_selector(source) : source.text;
        if (!(alternative.selector = compile_selector(text, error))) {
            error->position =
                alternative.position + min_u32(error->position, get_span_length(source.text));
            return false;
        }
    }
    list->tag_mask |= alternative.selector ? alternative.selector->tag_mask : UINT64_MAX;
    list->selects_text |= alternative.kind == MATCHED_TEXT_NODE;
    list->uses_scope |= alternative.selector && alternative.selector->uses_scope;
    list->may_match_scope |= !alternative.selector || list->uses_scope;
    *PUSH(list->alternatives) = alternative;
    return true;
}

ValueSelector *compile_value_selector(Span text, SelectorError *error) {
    ValueSelector *list = heap_allocate_zeroed(sizeof *list);
    Scanner scanner = create_scanner(text);
    do {
        if (!read_alternative(list, &scanner, error))
            return NULL;
    } while (accept_token(&scanner, ','));
    return list;
}

static HOT bool matches_alternative(const Alternative *alternative, NodeId id, NodeId scope) {
    Selector *selector = alternative->selector;
    if (!selector)
        return true;
    return get_node_kind(id) == KIND_ELEMENT && (id != scope || selector->uses_scope) &&
           run_selector(selector, id);
}

static bool is_new_match(const ValueMatches *matches, uint32_t first_index, ValueMatch match) {
    for (uint32_t i = first_index; i < matches->count; i++)
        if (matches->items[i].attribute_value.start == match.attribute_value.start)
            return false;
    return true;
}

// Appends the matches of `id` and of its attributes. Returns whether its child text nodes match.
static bool match_node(const ValueSelector *list, NodeId id, NodeId scope, ValueMatches *matches) {
    uint32_t first_index = matches->count;
    bool selects_text = false;
    for (uint32_t i = 0; i < list->alternatives.count; i++) {
        const Alternative *alternative = &list->alternatives.items[i];
        if (!matches_alternative(alternative, id, scope))
            continue;
        ValueMatch match = {.kind = alternative->kind, .node = id};
        if (match.kind == MATCHED_TEXT_NODE)
            selects_text = true;
        else if ((match.kind == MATCHED_ELEMENT ||
                  find_attribute_in(get_attribute_source(id), alternative->attribute_name,
                                    &match.attribute_value)) &&
                 is_new_match(matches, first_index, match))
            *PUSH(*matches) = match;
    }
    return selects_text;
}

// Sets :scope, and returns the maximum depth below it of a node that can be a match.
static uint32_t begin_scope(ValueSelector *list, NodeId scope) {
    uint32_t max_depth = 0;
    for (uint32_t i = 0; i < list->alternatives.count; i++) {
        Selector *selector = list->alternatives.items[i].selector;
        if (selector)
            set_selector_scope(selector, scope);
        uint32_t depth = selector ? get_max_match_depth(selector) + list->selects_text : UINT32_MAX;
        max_depth = max_u32(max_depth, depth);
    }
    return max_depth;
}

void select_values(ValueSelector *list, NodeId scope, uint32_t limit, ValueMatches *matches) {
    static CALL_STATE Buffer text_flags; // the result of match_node for each ancestor of `id`
    if (!can_have_children(scope))
        return;
    uint32_t max_depth = list->may_match_scope ? begin_scope(list, scope) : UINT32_MAX;
    uint64_t max_count = (uint64_t)matches->count + limit;
    text_flags.count = 0;
    buffer_push(&text_flags, list->may_match_scope && match_node(list, scope, scope, matches));
    const Node *nodes = document.nodes.items;
    for (NodeId id = nodes[scope].first_child; id && matches->count < max_count;) {
        const Node *node = &nodes[id];
        NodeKind kind = node->info & KIND_MASK;
        if (kind == KIND_ELEMENT) {
            bool selects_text =
                list->tag_mask & get_tag_bit(get_name_tag(node->info >> NAME_SHIFT)) &&
                match_node(list, id, scope, matches);
            list->visit_count++;
            if (node->first_child && text_flags.count < max_depth) {
                buffer_push(&text_flags, selects_text);
                id = node->first_child;
                continue;
            }
        } else if (list->selects_text && kind == KIND_TEXT && LAST(text_flags)) {
            *PUSH(*matches) = (ValueMatch){.kind = MATCHED_TEXT_NODE, .node = id};
        }
        while (!node->next && --text_flags.count)
            node = &nodes[node->parent];
        id = node->next;
    }
    if (matches->count > max_count)
        matches->count = (uint32_t)max_count;
}

// The common case of a field: one selector that does not depend on :scope or select text nodes.
static HOT bool find_first_element_value(ValueSelector *list, NodeId scope, ValueMatch *match) {
    const Alternative *alternative = list->alternatives.items;
    const Node *nodes = document.nodes.items;
    uint64_t tag_mask = alternative->selector->tag_mask;
    for (NodeId id = nodes[scope].first_child; id;) {
        const Node *node = &nodes[id];
        if ((node->info & KIND_MASK) == KIND_ELEMENT) {
            list->visit_count++;
            if (tag_mask & get_tag_bit(get_name_tag(node->info >> NAME_SHIFT)) &&
                run_selector(alternative->selector, id) &&
                (alternative->kind == MATCHED_ELEMENT ||
                 find_attribute_in(get_attribute_source(id), alternative->attribute_name,
                                   &match->attribute_value))) {
                match->kind = alternative->kind;
                match->node = id;
                return true;
            }
            if (node->first_child) {
                id = node->first_child;
                continue;
            }
        }
        id = get_next_after_subtree(id, scope);
    }
    return false;
}

static bool find_first_value_in_list(ValueSelector *list, NodeId element, ValueMatch *match) {
    static CALL_STATE ValueMatches matches;
    matches.count = 0;
    select_values(list, element, 1, &matches);
    if (matches.count)
        *match = *matches.items;
    return matches.count;
}

// A search below `scope` also determines the first value of each element that it has entered.
static COLD void memoize_search(ValueSelector *list, NodeId scope, const ValueMatch *match) {
    NodeId owner = !match                             ? 0
                   : match->kind == MATCHED_TEXT_NODE ? get_node(match->node)->parent
                                                      : match->node;
    for (NodeId id = scope; id != owner; id = get_next_in_order(id, scope))
        *get_memo_entry(&list->first_value_numbers, id) = NO_VALUE;
    if (!match)
        return;
    *PUSH(list->first_values) = *match;
    while (owner != scope)
        *get_memo_entry(&list->first_value_numbers, owner = get_node(owner)->parent) =
            list->first_values.count;
}

HOT bool find_first_value(ValueSelector *list, NodeId element, ValueMatch *match) {
    Memo *numbers = &list->first_value_numbers;
    uint32_t number = UNLIKELY(numbers->sections) ? *get_memo_entry(numbers, element) : 0;
    if (number && number != NO_VALUE)
        *match = list->first_values.items[number - 1];
    if (number)
        return number != NO_VALUE;
    list->visit_count = 0;
    bool is_found = list->alternatives.count == 1 && !list->selects_text && !list->may_match_scope
                        ? find_first_element_value(list, element, match)
                        : find_first_value_in_list(list, element, match);
    if (UNLIKELY(list->visit_count > MAX_UNMEMOIZED_VISIT_COUNT) && !list->uses_scope)
        memoize_search(list, element, is_found ? match : NULL);
    return is_found;
}

bool find_value_match_error(const ValueSelector *list, SelectorError *error) {
    for (uint32_t i = 0; i < list->alternatives.count; i++) {
        const Alternative *alternative = &list->alternatives.items[i];
        if (alternative->selector && get_match_error(alternative->selector)) {
            *error = *get_match_error(alternative->selector);
            error->position += alternative->position;
            return true;
        }
    }
    return false;
}
