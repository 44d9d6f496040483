// The string functions. Positions and lengths are in code points.
// https://www.w3.org/TR/xpath-10/#section-String-Functions
#pragma once

#include "xpath/program.h"

FunctionBody xpath_concat, xpath_starts_with, xpath_contains, xpath_substring_before,
    xpath_substring_after, xpath_substring, xpath_string_length, xpath_normalize_space,
    xpath_translate, xpath_ends_with, xpath_lower_case;

// Removes the next whitespace-separated word from `text` and returns it, or an empty span at the
// end.
Span consume_xml_word(Span *text);
