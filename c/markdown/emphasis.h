// Omits the emphasis that a renderer would not recognize, and would show as literal delimiters.
// https://github.github.com/gfm/#emphasis-and-strong-emphasis
#pragma once

#include "markdown/inlines.h"

// `delimiters` must be trimmed, and contain no omitted pair. `text` is the run of inline content.
void omit_unparsable_emphasis(Delimiter *delimiters, uint32_t count, Span text);
