// The textContent of elements, and the pseudo-classes that search it. Reading the text of every
// element takes linear time in total, because an element's text is a range of its ancestor's.
#pragma once

#include "css/compiled_selector.h"

// The result is valid until the next call.
Span get_element_text(NodeId element);

// The arguments of :contains(), which matches if the text contains any of them.
typedef struct {
    Span text;
    Words offsets; // of its occurrences in the collected text, up to `searched_size`
    uint32_t searched_size;
} SearchTerm;

typedef struct TextSearch {
    VECTOR(SearchTerm) terms;
} TextSearch;

// contains_own_text searches each child text node separately.
Predicate contains_text, contains_own_text;
