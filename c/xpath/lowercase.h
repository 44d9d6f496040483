// Unicode's default lowercase conversion. https://www.w3.org/TR/xpath-functions/#func-lower-case
#pragma once

#include "base/vector.h"

// Appends the UTF-8 `text` in lower case.
void append_lowercase(Buffer *buffer, Span text);
