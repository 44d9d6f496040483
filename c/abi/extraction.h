// The exports that extract strings with selectors. A value selector is a selector list in which
// each selector may end in ::text (the data of each child text node) or ::attr(name) (the
// attribute, if present). Without either, the value is the element's visible text. After
// STATUS_BAD_QUERY, the offset is from the start of the whole argument.
#pragma once

#include "abi/call.h"

// The argument is a value selector. Strings: the first `limit` values below `node`.
void wh_select_values(uint32_t argument_size, uint32_t node, uint32_t limit);

// The argument is NUL-terminated strings: a selector for the records, and a value selector for each
// field. Strings: for each of the first `limit` matches below `node`, the first value of each field
// below that match. Words: the indexes of the strings that stand for no value, and then the number
// of records.
void wh_select_records(uint32_t argument_size, uint32_t node, uint32_t limit);
