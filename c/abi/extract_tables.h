// The export for hosts that need only tables: a page goes in, and JSON comes out.
#pragma once

#include "abi/call.h"

// Each flag is the option of the same name for `records` or `parse`.
enum {
    EXTRACT_TYPED = 1,
    EXTRACT_CLEAN = 2, // implies EXTRACT_TYPED
    EXTRACT_ACCOUNTING = 4,
    EXTRACT_RAW = 8,
    EXTRACT_LINK_COLUMNS = 16,
    EXTRACT_UNWRAP_COMMENTS = 32,
    EXTRACT_ALL_FLAGS = 63,
};

// The argument is an encoding label or empty, as for wh_parse. The reply has no words. Its text is
// a JSON array in UTF-8, with an object for each table: see docs/embedding.md.
void wh_extract_tables(uint32_t size, uint32_t argument_size, uint32_t memory_kib,
                       uint32_t output_kib, uint32_t flags);
