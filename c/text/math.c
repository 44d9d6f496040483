#include "text/math.h"

static bool has_math_name(NodeId id, Span name) {
    return get_name_namespace(get_node_name(id)) == NAMESPACE_MATH &&
           span_equals(get_tag_name(get_name_tag(get_node_name(id))), name);
}

static bool has_math_tag(NodeId id, Tag tag) {
    return get_node_name(id) == NAME(tag, NAMESPACE_MATH);
}

// Returns the number of elements before `element` among its siblings, at most 2.
static uint32_t get_operand_index(NodeId element) {
    uint32_t index = 0;
    while (index < 2 && (element = get_previous_sibling(element)))
        index += get_node_kind(element) == KIND_ELEMENT;
    return index;
}

// Whether the children of `row` are more than one term, so that it needs parentheses as an operand.
static bool has_multiple_terms(NodeId row) {
    uint32_t term_count = 0;
    NodeId previous = 0;
    FOR_EACH_CHILD (child, row) {
        if (get_node_kind(child) != KIND_ELEMENT)
            continue;
        bool is_sign = !previous && has_math_tag(child, TAG_MO);
        if (is_sign && get_node_kind(get_first_child(child)) == KIND_TEXT &&
            starts_with_ignore_case(get_node_data(get_first_child(child)), SPAN("(")))
            return false;
        bool continues_number = has_math_tag(child, TAG_MN) && has_math_tag(previous, TAG_MN);
        term_count += !is_sign && !continues_number;
        term_count += has_math_name(child, SPAN("mfrac"));
        previous = child;
    }
    return term_count > 1;
}

static bool is_compound(NodeId operand) {
    return has_math_name(operand, SPAN("mfrac")) ||
           ((has_math_name(operand, SPAN("mrow")) || has_math_name(operand, SPAN("mstyle"))) &&
            has_multiple_terms(operand));
}

static uint32_t open_parenthesis(void) {
    write_symbol(SPAN("("));
    return TEXT_PARENTHESIS_AFTER;
}

// Writes the operator that the parent of `element` implies before it.
static uint32_t enter_operand(NodeId element) {
    // The operators before the second and the third operand.
    static const struct {
        Span name;
        Span operators[2];
    } layouts[] = {
        {SPAN("msup"), {SPAN("^"), SPAN(" ")}},    {SPAN("msub"), {SPAN("_"), SPAN(" ")}},
        {SPAN("mfrac"), {SPAN("/"), SPAN(" ")}},   {SPAN("msubsup"), {SPAN("_"), SPAN("^")}},
        {SPAN("munder"), {SPAN("_"), SPAN(" ")}},  {SPAN("munderover"), {SPAN("_"), SPAN("^")}},
        {SPAN("mfenced"), {SPAN(","), SPAN(",")}}, {SPAN("mroot"), {SPAN("^(1/"), SPAN(" ")}},
    };
    NodeId parent = get_node(element)->parent;
    for (uint32_t i = 0; i < COUNT_OF(layouts); i++) {
        if (!has_math_name(parent, layouts[i].name))
            continue;
        uint32_t index = get_operand_index(element);
        Span symbol = index ? layouts[i].operators[index - 1] : SPAN("");
        if (index)
            write_symbol(symbol);
        if (get_span_length(symbol) > 1)
            return TEXT_PARENTHESIS_AFTER;
        return is_compound(element) && !has_math_name(parent, SPAN("mfenced")) ? open_parenthesis()
                                                                               : 0;
    }
    if (has_math_name(parent, SPAN("mmultiscripts")) || has_math_name(parent, SPAN("mover")))
        request_separators(SEPARATE_DIGITS);
    return 0;
}

COLD uint32_t enter_math_element(NodeId element) {
    text_writer.context = (text_writer.context & ~STYLE_WHITE_SPACE) | CONTEXT_MATH;
    uint32_t actions = enter_operand(element);
    if (get_name_categories(get_node_name(element)) & IS_MATH_TEXT ||
        has_math_name(element, SPAN("mrow")))
        return actions;
    actions |= SEPARATE_DIGITS << TEXT_SEPARATOR_SHIFT;
    if (has_math_name(element, SPAN("mphantom")))
        return actions | TEXT_SKIP_CHILDREN;
    if (has_math_name(element, SPAN("mtd")) || has_math_name(element, SPAN("mspace")))
        return actions | TEXT_SPACE_AFTER;
    bool is_square_root = has_math_name(element, SPAN("msqrt"));
    if (is_square_root)
        write_symbol(SPAN("√"));
    if (!(actions & TEXT_PARENTHESIS_AFTER) &&
        ((is_square_root &&
          (has_multiple_terms(element) || is_compound(skip_text_node(get_first_child(element))))) ||
         has_math_name(element, SPAN("mfenced"))))
        return actions | open_parenthesis();
    bool is_formula = has_math_tag(element, TAG_MATH);
    if (is_formula || has_math_name(element, SPAN("mfrac")))
        request_separators(SEPARATE_DIGITS);
    if (has_math_name(element, SPAN("mtr")) ||
        (is_formula &&
         has_attribute_value(get_attribute_source(element), SPAN("display"), SPAN("block")))) {
        end_text_line();
        write_line_break(&text_writer.line);
        actions |= TEXT_BLOCK;
    }
    return actions;
}

void write_math_text(Span text, uint32_t form) {
    uint32_t start = output.text.count;
    write_collapsed_text(&text_writer.line, trim_spaces(text), form);
    const uint8_t *p = output.text.items + start;
    // U+2061 to U+2064 are invisible operators, such as the one for multiplication.
    if (output.text.count == start + 3 && p[0] == 0xE2 && p[1] == 0x81 && p[2] - 0xA1u < 4) {
        output.text.count = start;
        request_separators(SEPARATE_DIGITS);
    }
}

static bool is_blank_text(NodeId id) {
    return get_node_kind(id) == KIND_TEXT && span_is_empty(trim_spaces(get_node_data(id)));
}

static NodeId skip_blank_text(NodeId id) {
    return is_blank_text(id) ? get_node(id)->next : id;
}

// Whether `id` is a math element, or an element that contains nothing else.
static bool is_formula(NodeId id) {
    NodeId child = skip_blank_text(get_first_child(id));
    return (has_math_tag(id, TAG_MATH) ||
            (has_math_tag(child, TAG_MATH) && !skip_blank_text(get_node(child)->next))) &&
           !is_dropped(id);
}

FormulaRole get_formula_role(NodeId element) {
    if (!may_be_formula_part(element))
        return FORMULA_NONE;
    if (element == text_writer.second_rendering)
        return is_formula(element) ? FORMULA_MATHML : FORMULA_DUPLICATE;
    NodeId next = skip_blank_text(get_node(element)->next);
    bool is_mathml = is_formula(element);
    if (is_mathml == is_formula(next) || !is_aria_hidden(is_mathml ? next : element))
        return FORMULA_NONE;
    text_writer.second_rendering = next;
    return is_mathml ? FORMULA_MATHML : FORMULA_DUPLICATE;
}
