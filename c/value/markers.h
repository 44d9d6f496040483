// Recognizes the text around a value: spaces, footnote marks, and markers of a missing value.
#pragma once

#include "base/base.h"

// Removes whitespace and direction marks from the start of `text`, or from both ends.
Span skip_blanks(Span text);
Span trim_blanks(Span text);

// Removes trailing footnote marks, such as "*", "†" and "[12]", and the blanks before them.
Span trim_footnote_marks(Span text);

// Removes trailing sort arrows and footnote signs from a column name, unless nothing else remains.
Span trim_name_marks(Span text);

// Whether `text` equals one of `words`, ignoring ASCII case. Each of `words` is in lower case, and
// is followed by "|".
bool is_listed_word(Span text, const char *words);

// Whether `text` is "N/A", a dash or the like. `is_lenient` adds markers such as "?" and "TBA".
bool is_missing_marker(Span text, bool is_lenient);
