// Accumulates what the cells of a column show about its type, in constant space.
#pragma once

#include "table/column_cells.h"
#include "table/type_rules.h"
#include "value/date.h"
#include "value/quantity.h"
#include "value/separators.h"
#include "value/version.h"

// Flags in addition to those of parse_cell_number. Here IS_NUMBER means a number without a word.
enum {
    HAS_PLUS_SIGN = 1 << 12,
    REQUIRES_COMMA = 1 << 13, // a number is valid only with a decimal comma
    HAS_INFINITY = 1 << 14,
    HAS_CURRENCY = 1 << 15,
    HAS_WORD = 1 << 16,
    HAS_RATIO_WORD = 1 << 17, // in a statement; it is recorded as the symbol
    HAS_UNKNOWN_WORD = 1 << 18,
    HAS_REPEATED_WORD = 1 << 19,
    HAS_NON_YEAR = 1 << 20, // of the numbers with a word
    HAS_MIXED_SYMBOLS = 1 << 21,
    HAS_MARKER = 1 << 22, // of a missing value
    HAS_FULL_WIDTH_TEXT = 1 << 23,
    HAS_GENERAL_MARKER = 1 << 24,  // a marker other than pandas's "NaN" and "<NA>"
    IS_TEXT = 1 << 25,             // no later cell can change that
    HAS_POSITIVE_CHANGE = 1 << 26, // a number with a plus sign that is not a dialling code
    HAS_NUMBER = IS_NUMBER | HAS_WORD | HAS_RATIO_WORD,
};

// A range of ColumnTypes.texts.
typedef struct {
    uint32_t start;
    uint32_t length;
} StoredText;

// The kinds of cells of which the first is stored, to explain why a column is text.
typedef enum {
    EXAMPLE_VALUE,
    EXAMPLE_MARKER,
    EXAMPLE_PLUS_SIGN,
    EXAMPLE_AMBIGUOUS,
    EXAMPLE_COMMA,
    EXAMPLE_FULL_WIDTH,
    EXAMPLE_UNCONVERTED,
    EXAMPLE_COUNT
} ExampleKind;

typedef struct {
    uint32_t flags;
    uint32_t date_flags; // of parse_date
    uint32_t syntax;     // for split_quantity
    StoredText symbol, word;
    StoredText examples[EXAMPLE_COUNT]; // only with type_rules.reports_schema
    SeparatorEvidence separators;
    VersionEvidence versions;

    // The decision. A forced type is set from the start.
    ColumnType type;
    bool is_forced;
    bool has_url_column;
    bool uses_decimal_comma;
    bool is_month_first;
    bool rejects_ambiguous; // "1,250" or "03/04/2031" does not convert to the forced type
} ColumnEvidence;

// Contains no pointers except its two vectors, whose items contain no pointers or node IDs.
typedef struct {
    VECTOR(ColumnEvidence) columns;
    Buffer texts;
    uint32_t separator_flags; // of evaluate_separator_evidence, for all columns
    Locale locale;
    bool is_statement;
    bool is_deferred;
    bool has_separator_flags;
} ColumnTypes;

// The result is valid until the next change of `types`.
static inline Span get_stored_text(ColumnTypes *types, StoredText text) {
    const uint8_t *start = buffer_slice_from(&types->texts, text.start).start;
    return (Span){start, start + text.length};
}

static inline bool is_empty_text_missing(const ColumnEvidence *column) {
    return type_rules.empty_is_missing || column->type != COLUMN_TEXT;
}

// Adds `cells` to the evidence. Unless the column becomes IS_TEXT, also sets cells->values to the
// values with a decimal point and with the day first, where a cell allows both.
void add_column_evidence(ColumnTypes *types, ColumnEvidence *column, ColumnCells *cells);

// Whether `text`, a slot of `row`, is missing if its column is converted.
bool is_missing_cell(const ColumnEvidence *column, uint32_t row, Span text);

// Whether the groups of a numeral with `flags` may be the numbers of separate elements in `row`.
static inline bool joins_separate_numbers(uint32_t row, uint32_t flags) {
    return flags & HAS_SPACED_GROUPS && grid.rows.items[row].flags & ROW_HAS_SPACED_DIGITS;
}

// Parses the "inf" and "-inf" that pandas writes, under pandas's rules only.
bool parse_infinity(Span text, double *value);
