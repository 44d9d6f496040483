// Parses a declaration block, or a style attribute, into Style flags.
#pragma once

#include "style/properties.h"

typedef struct {
    Style mask;      // the flags that the block declares
    Style value;     // the flags that it sets
    Style inherited; // the flags that it copies from the parent element
    Style important;
} Declarations;

// Unknown properties, invalid values and nested rules are ignored. A value that cannot be
// evaluated, such as var(--x), clears its property's flags. Only the flags in `properties` are
// meaningful in the result; STYLE_SCRIPT requires STYLE_ZERO_SIZE.
Declarations parse_declarations(Span text, Style properties);
