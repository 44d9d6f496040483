// The export that describes tables.
#pragma once

#include "abi/tables.h"

enum { INFO_HAS_NEW_HEADING = 1, INFO_IS_LAYOUT = 2, INFO_IS_HIDDEN = 4 };

// Describes the tables at and below `node`.
//
// Words, for each table: its node ID, row count, column count, INFO_* flags, the number of its
// column names and the number of its preview records.
// Strings, for each table: its ID, class attribute, caption and heading, then its column names,
// then the values of its preview records, one for each name. The heading is empty without
// INFO_HAS_NEW_HEADING, and is then that of the previous table.
void wh_describe_tables(uint32_t argument_size, uint32_t node, uint32_t flags);
