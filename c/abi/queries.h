// The exports that query elements and serialize nodes.
#pragma once

#include "abi/call.h"
#include "css/css.h"

// Discards the output, and ends the call with STATUS_BAD_QUERY.
void reply_with_selector_error(const SelectorError *error);

// Compiles the selector `text`. If it is invalid, ends the call with STATUS_BAD_QUERY and returns
// NULL.
Selector *compile_selector_or_reply(Span text);

// Call after end_call. Replaces the reply with STATUS_BAD_QUERY if `selector`, which may be NULL,
// has a match error.
void reply_if_match_failed(const Selector *selector);

typedef enum { SELECT_DESCENDANTS = 0, SELECT_SELF = 1, SELECT_CLOSEST = 2 } SelectMode;

// The argument is a selector, `node` is its :scope and `mode` is a SelectMode. The reply words are
// the IDs of the matches: the first `limit` descendants of `node`, `node` itself, or its nearest
// inclusive ancestor.
void wh_select(uint32_t argument_size, uint32_t node, uint32_t mode, uint32_t limit);

// Prefetches SELECT_SELF or SELECT_CLOSEST for the elements in the tree of `node` whose IDs are in
// its aligned block of `block_size` IDs, or in a smaller block. The only word is the block's first
// ID. The text has 32 bits for each ID: 0 if it was not evaluated, or 1 + the match's ID (0: none).
void wh_match_block(uint32_t argument_size, uint32_t node, uint32_t mode, uint32_t block_size);

// The argument is a filter list (css/filters.h). The reply words are the IDs of the first `limit`
// candidates among the descendants of `node`, without the first `skip_count`. The reply text has
// each candidate's values for the host to test. Any further words are the indexes of the strings
// that a filter has already accepted.
void wh_find(uint32_t argument_size, uint32_t node, uint32_t skip_count, uint32_t limit);

// Runs a query for `node` and for about `max_count` later nodes that are similar (list_loop_nodes).
// The argument is a selector or, if `is_filter_list`, a filter list without FILTER_HOST_TEST. The
// reply text is 32-bit IDs: the matches of each scope, followed by 0. The words are the ID of each
// scope and the index of its first match.
void wh_select_nearby(uint32_t argument_size, uint32_t node, uint32_t is_filter_list,
                      uint32_t limit, uint32_t max_count);

// The reply text is the outer HTML of `node`, or its inner HTML if `is_inner`. It contains no NUL.
void wh_serialize(uint32_t argument_size, uint32_t node, uint32_t is_inner);
