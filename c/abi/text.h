// The exports that read the visible text of nodes.
#pragma once

#include "abi/call.h"

// The reply text is the visible text of `node`, which can be of any kind. It contains no NUL. The
// only flag is TABLE_DROPS (abi/tables.h), with which the argument is a NUL-terminated selector.
void wh_visible_text(uint32_t argument_size, uint32_t node, uint32_t flags);

// Prefetches the visible text of the small nodes near `node`. Each has one word, its ID, and one
// string.
void wh_visible_texts_nearby(uint32_t argument_size, uint32_t node);
