// Determines the language of an element, for both :lang() and column typing.
// https://html.spec.whatwg.org/#language
#pragma once

#include "dom/document.h"

typedef enum {
    LANGUAGE_STANDARD,
    // Also accepts two declarations that the standard ignores: xml:lang on an HTML element without
    // lang, and a Content-Language list such as "de, en" if no meta element names one language.
    LANGUAGE_LENIENT,
} LanguageMode;

// Returns false if `element` inherits the language of its parent element. Otherwise sets
// `*language`, which is empty if unknown and is valid until the next call to get_attribute.
bool get_own_language(NodeId element, LanguageMode mode, Span *language);

// Call after a mutation of the document.
void invalidate_language_cache(void);
