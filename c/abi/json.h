// Encodes strings and column values as JSON. The result never contains a NUL.
#pragma once

#include "table/columns.h"

// `text` must be valid UTF-8, and must not point into `json`.
void append_json_string(Buffer *json, Span text);

// Appends null if `text` is empty.
void append_json_string_or_null(Buffer *json, Span text);

// Appends null, a number or a string. A date or date-time is a string in ISO 8601 form.
void append_json_value(Buffer *json, const Column *column, uint32_t row);
