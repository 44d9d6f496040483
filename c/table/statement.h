// Financial statements split an amount such as $ (45) across several cells for alignment. This
// recognizes them, and finds the columns to merge. See docs/tables.md for the rules.
#pragma once

#include "table/row_content.h"
#include "table/structure.h"

// Whether the rows have signs or parentheses in cells of their own, or amounts in parentheses in a
// column with a currency sign or with a total that subtracts them, or a percentage such as (5)%.
bool has_statement_evidence(uint32_t first_row, uint32_t end_row);

// Whether `row`, below the header of a statement, is the header of a further period: it has a year
// near that of the header, but no label and no amount.
bool is_period_row(const Structure *structure, uint32_t row);

// Returns a year with which a header text ends, or 0.
uint32_t find_header_year(const Structure *structure);

// Whether `text`, a cell of the records, is omitted: `clean` removes a statement's footnote marks.
static inline bool is_omitted_mark(const Structure *structure, Span text) {
    return structure->is_statement && structure->options.clean && is_footnote_mark(text);
}

// Sets SOURCE_JOINS_PREVIOUS and SOURCE_NAMES_GROUP in structure->column_flags from the grid rows
// before `end_row`.
void find_column_groups(Structure *structure, uint32_t end_row);

// Sets SOURCE_CONFLICTS on each column that would add a second value of `row` to a group.
void mark_group_conflicts(Structure *structure, uint32_t row);

// Whether parentheses in the rows enclose statistics rather than negative amounts: they are only in
// unlabelled rows, as standard errors are, or only in columns of their own after a number, as in
// "12 (40%)".
bool has_parenthesized_statistics(uint32_t first_row, uint32_t end_row);
