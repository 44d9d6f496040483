// Evaluates media queries for a light color screen of SCREEN_WIDTH by SCREEN_HEIGHT pixels, with a
// mouse. https://drafts.csswg.org/mediaqueries-4/
#pragma once

#include "base/base.h"

// Returns whether any query in the comma-separated `queries` matches, or the list is empty. A query
// with an unsupported feature or nested parentheses does not match.
bool matches_media(Span queries);
