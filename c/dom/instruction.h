// Processing instructions. The node's stored data is its target, a separator and the instruction's
// data. The separator is any whitespace in the source, and exactly one space after an edit.
#pragma once

#include "dom/document.h"

Span get_instruction_target(NodeId instruction);

// Returns the instruction's data, in the form that get_text_form returns.
Span get_instruction_data(NodeId instruction);

// Finds the pseudo-attribute `name` and resolves `value`, which may be a span of `storage`. Returns
// false if it is absent, or if the data is not a well-formed list of pseudo-attributes.
// https://www.w3.org/TR/xml-stylesheet/#NT-PseudoAtts
bool get_pseudo_attribute(NodeId instruction, Span name, Buffer *storage, Span *value);
