// Restores the mixed case of SVG and MathML names. The tree stores names in lower case.
// https://html.spec.whatwg.org/#adjust-svg-attributes
#pragma once

#include "tokenizer/tags.h"

Span adjust_svg_tag_name(Span lowercase);
Span adjust_attribute_name(Span lowercase, Namespace namespace);
