// The exports that write Markdown. The reply text is UTF-8 without a terminator.
#pragma once

#include "abi/call.h"

// Converts `node`, which can be of any kind. The only flag is TABLE_DROPS (abi/tables.h). The
// argument, after any selector, is the page's URL, which may be empty.
void wh_markdown(uint32_t argument_size, uint32_t node, uint32_t flags);

// Receives NUL-terminated UTF-8 strings instead of a page, and writes them as the lines of a pipe
// table with `column_count` columns. With `has_header`, the first line is the header. If
// `column_count` is 0, it escapes the first string for use in a heading.
void wh_format_markdown(uint32_t size, uint32_t argument_size, uint32_t memory_kib,
                        uint32_t output_kib, uint32_t column_count, uint32_t has_header);
