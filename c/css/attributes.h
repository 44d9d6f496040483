// Attribute, class and id selectors. https://drafts.csswg.org/selectors-4/#attribute-selectors
#pragma once

#include "css/compiled_selector.h"

// Returns whether `word` equals, case-insensitively, one of the lowercase words in `list`.
bool is_in_word_list(Span word, Span list);

// Removes the next whitespace-separated word from `text` and returns it, or an empty span at the
// end.
Span consume_word(Span *text);

// Returns the case rule of an attribute selector that has no `i` or `s` flag.
CaseRule get_default_case_rule(Span attribute_name);

// Completes `attribute_test`, and returns the predicate that evaluates it.
Predicate *compile_attribute_test(AttributeTest *attribute_test);
