// The export that lists links.
#pragma once

#include "abi/call.h"

// Lists the a and area elements with an href at and below `node`, in document order. The argument
// is the page's URL, which may be empty. Each link has one word, its ID, and two strings: its
// resolved URL and its visible text.
void wh_links(uint32_t argument_size, uint32_t node);
