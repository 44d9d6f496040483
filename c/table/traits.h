// Cached facts about a table that decide whether a search considers it.
#pragma once

#include "dom/document.h"

// Whether `id` is a table, by tag or by ARIA role, and not a layout table.
bool is_data_table(NodeId id);

// Whether `id` is an element that hides its content, regardless of its ancestors.
bool is_hiding_element(NodeId id);

// Whether `table` or one of its ancestors is hidden. A wrapper of the page's whole content is
// exempt.
bool is_hidden_table(NodeId table);
