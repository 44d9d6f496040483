// Character references. https://html.spec.whatwg.org/#character-reference-state
#pragma once

#include "base/base.h"

typedef struct {
    uint32_t consumed; // bytes of source, from the '&'
    uint32_t length;
    uint8_t value[8]; // UTF-8
} Reference;

// Reads the character reference at the '&' that starts `text`. If there is no valid reference, the
// value is '&'.
void read_reference(Span text, bool in_attribute, Reference *reference);
