// Decides the style state that is shared by all rows of one table.
#pragma once

#include "dom/document.h"

// Sets style_options.table so that no hiding is ignored, and clears style_options.hidden_levels.
void reset_table_style(NodeId table);

// Sets style_options.table. A page that hides a whole table body by a rule or by opacity reveals it
// with a script, so that hiding is ignored. Only the first 1,000 rows are examined.
void begin_table_style(NodeId table);
