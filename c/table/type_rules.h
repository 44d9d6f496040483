// The options of column typing, with their defaults and normalization. Set grid.raw first: unless
// it is set, no-break spaces in an option become spaces, as they do in cell text.
#pragma once

#include "base/name_set.h"
#include "value/number.h"

typedef enum {
    COLUMN_TEXT,
    COLUMN_INTEGER,
    COLUMN_FLOAT,
    COLUMN_DATE,
    COLUMN_DATETIME,     // without a time zone
    COLUMN_UTC_DATETIME, // for texts with an offset; a request cannot force it
} ColumnType;

typedef struct {
    bool infers_types;
    bool is_clean;
    bool uses_pandas_rules;
    bool reports_schema;
    bool links_all_columns;
    bool errors_are_missing;
    bool empty_is_missing;
    bool notation_is_known; // the caller specified it, so no number is ambiguous
    Notation notation;
    NameSet missing_texts;
    NameSet forced_names;
    Words forced_types; // the ColumnType for each of forced_names
    NameSet link_names;
    Span page_url;
} TypeRules;

// Set before calling begin_columns.
extern TypeRules type_rules;

// Whether link columns are requested, which requires grid.tracks_cells.
static inline bool needs_cell_tracking(void) {
    return type_rules.links_all_columns || name_set_get_size(&type_rules.link_names);
}

// Each parameter is one character or "auto"; `thousands` may also be empty, for no separator.
// "auto" selects the separator that conventionally accompanies the other one.
void set_separators(Span decimal, Span thousands);

void add_missing_text(Span text);

// Adds both spellings of an integer: "-9" and "-9.0". Ignores a `value` that is not an int64.
void add_missing_number(double value);
