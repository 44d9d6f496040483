// Caches the text of nested tables. That text is part of every ancestor cell, so without the cache,
// reading tables nested n deep would visit the innermost table n times.
#pragma once

#include "dom/document.h"

// `key` identifies a table and a reader state. `*has_alt` is whether the cell has had an image with
// alt text so far.

// Appends the table's cached text to output.text and returns false. On a cache miss, returns true:
// write the text, and then call end_nested_table.
bool begin_nested_table(uint64_t key, bool *has_alt);
void end_nested_table(bool *has_alt);

// Copies new entries into the cache. Call this before trimming the cell at offset `cell_start`.
void cache_nested_tables(uint32_t cell_start);
