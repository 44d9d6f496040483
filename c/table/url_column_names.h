// Names the URL columns of `link_columns`.
#pragma once

#include "table/column_evidence.h"

// Inserts a unique "name / url" into the NUL-terminated record `names` after each column that has a
// URL column. Does the same to the last of the `part_count` parts of its label in `labels`, and
// updates the ascending column indexes in `generated_columns`.
void insert_url_column_names(const ColumnTypes *types, Buffer *names, Buffer *labels,
                             uint32_t part_count, Words *generated_columns);
