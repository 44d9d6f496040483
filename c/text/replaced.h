// The text of elements whose children are not rendered as text: form controls, images and icons.
#pragma once

#include "dom/document.h"

// Writes the value of `element`, if it is such an element. Returns actions for enter_element.
uint32_t enter_replaced_element(NodeId element);

// Whether the nonempty `text` starts like a number, with or without a currency sign.
bool starts_with_amount(Span text);
