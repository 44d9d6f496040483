// Writes MathML in a linear notation: 10^3, x_1, 3/4 and √2.
#pragma once

#include "text/writer.h"

// Writes the operator that precedes a MathML `element`. Returns actions for enter_element.
uint32_t enter_math_element(NodeId element);

// Writes the text of a MathML element, without the whitespace at its ends.
void write_math_text(Span text, uint32_t form);

// Formula renderers emit MathML beside an aria-hidden drawing. Only the MathML is read.
typedef enum { FORMULA_NONE, FORMULA_MATHML, FORMULA_DUPLICATE } FormulaRole;

// Call this for each element in document order for which may_be_formula_part is true.
FormulaRole get_formula_role(NodeId element);

// Returns `id`, or the next sibling if `id` is a text node.
static HOT NodeId skip_text_node(NodeId id) {
    return get_node_kind(id) == KIND_TEXT ? get_node(id)->next : id;
}

// Whether `id` is a math element or its wrapper, unless text precedes the math element.
static HOT bool may_be_formula(NodeId id) {
    const Name math = NAME(TAG_MATH, NAMESPACE_MATH);
    return get_node_name(id) == math || get_node_name(skip_text_node(get_first_child(id))) == math;
}

static HOT bool may_be_formula_part(NodeId element) {
    return (document.properties.has_math | document.properties.is_edited) &&
           (element == text_writer.second_rendering || may_be_formula(element) ||
            may_be_formula(skip_text_node(get_node(element)->next)));
}
