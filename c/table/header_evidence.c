#include "table/header_evidence.h"

enum { MAX_DATA_ROW_DISTANCE = 16, PROFILE_ROW_COUNT = 16 };

// The cells of one column in the rows below the candidate, and in the previous header row.
typedef struct {
    uint8_t class_counts[CONTENT_CLASS_COUNT];
    uint8_t four_digit_count;
    TextCell cell_above;
} ColumnProfile;

static CALL_STATE VECTOR(ColumnProfile) profiles;

static uint32_t find_data_row(uint32_t row, uint32_t end_row) {
    for (end_row = min_u32(end_row, row + MAX_DATA_ROW_DISTANCE); row < end_row; row++) {
        RowContent content = describe_row(row);
        if (content.number_count && !(content.is_sequence && content.first_cell.column))
            return row;
    }
    return NO_ROW;
}

static uint32_t get_end_column(const TextCell *cell) {
    return min_u32(cell->column + cell->column_count, profiles.count);
}

// Returns the first column that has text in the rows.
static uint32_t profile_columns(uint32_t row, uint32_t end_row) {
    uint32_t first_column = UINT32_MAX;
    for (end_row = min_u32(end_row, row + PROFILE_ROW_COUNT); row < end_row; row++) {
        FOR_EACH_TEXT_CELL(cell, row) {
            ContentClass class = classify_text(cell.text);
            bool has_four_digits = class == CONTENT_INTEGER && get_span_length(cell.text) == 4;
            first_column = min_u32(first_column, cell.column);
            // Spanning text, such as a section title, says nothing about the later columns.
            uint32_t end = min_u32(get_end_column(&cell),
                                   class == CONTENT_TEXT ? cell.column + 1 : UINT32_MAX);
            for (uint32_t column = cell.column; column < end; column++) {
                profiles.items[column].class_counts[class]++;
                profiles.items[column].four_digit_count += has_four_digits;
            }
        }
    }
    return first_column;
}

// Returns the usual class of the column: CONTENT_AMOUNT for integers, and CONTENT_MISSING if it has
// no values.
static ContentClass get_column_class(uint32_t column) {
    const uint8_t *counts = profiles.items[column].class_counts;
    uint32_t number_count = counts[CONTENT_INTEGER] + counts[CONTENT_AMOUNT];
    uint32_t max_count = number_count + counts[CONTENT_YEAR];
    ContentClass class = !max_count     ? CONTENT_MISSING
                         : number_count ? CONTENT_AMOUNT
                                        : CONTENT_YEAR;
    static const ContentClass others[] = {CONTENT_DATE, CONTENT_QUANTITY, CONTENT_TEXT};
    for (uint32_t i = 0; i < COUNT_OF(others); i++)
        if (counts[others[i]] > max_count)
            max_count = counts[class = others[i]];
    return class == CONTENT_MISSING && counts[CONTENT_MISSING] ? CONTENT_AMOUNT : class;
}

// Returns the first column of `cell` that has values, or else its first column.
static uint32_t find_value_column(const TextCell *cell) {
    for (uint32_t column = cell->column; column < get_end_column(cell); column++)
        if (get_column_class(column) != CONTENT_MISSING)
            return column;
    return cell->column;
}

static bool has_mostly_four_digits(uint32_t column) {
    const ColumnProfile *profile = &profiles.items[column];
    const uint8_t *counts = profile->class_counts;
    return 2 * (profile->four_digit_count + counts[CONTENT_YEAR]) >=
           counts[CONTENT_INTEGER] + counts[CONTENT_AMOUNT] + counts[CONTENT_YEAR];
}

static void add_cell_evidence(HeaderEvidence *evidence, const TextCell *cell, uint32_t year_count) {
    const TextCell *above = &profiles.items[cell->column].cell_above;
    uint32_t column = find_value_column(cell);
    ContentClass class = classify_text(cell->text), column_class = get_column_class(column);
    bool is_number = class == CONTENT_INTEGER || class == CONTENT_AMOUNT;
    bool is_subdividing = cell->column_count < above->column_count;
    evidence->subdividing_count += is_subdividing;
    evidence->subdividing_number_count += is_subdividing && is_number;
    const uint8_t *counts = profiles.items[column].class_counts;
    // A number is a value if there is any number below it, whatever else the column contains.
    if (is_number ? !counts[CONTENT_INTEGER] && !counts[CONTENT_AMOUNT] &&
                        column_class != CONTENT_AMOUNT && column_class != CONTENT_YEAR
                  : class == CONTENT_AFFIX || class == CONTENT_MISSING ||
                        column_class == CONTENT_TEXT || column_class == CONTENT_MISSING)
        return;
    if (is_number || class == column_class ||
        (class == CONTENT_YEAR && year_count < 2 && has_mostly_four_digits(column))) {
        evidence->value_count++;
        evidence->amount_count += class == CONTENT_AMOUNT || class == CONTENT_DATE;
    } else if (class == CONTENT_YEAR || !span_equals(cell->text, above->text)) { // not a rowspan
        ++*(class == CONTENT_YEAR ? &evidence->year_count : &evidence->label_count);
        evidence->subdividing_label_count += is_subdividing;
    }
}

HeaderEvidence collect_header_evidence(uint32_t row, uint32_t previous_row, uint32_t end_row) {
    HeaderEvidence evidence = {.next_data_row = find_data_row(row + 1, end_row)};
    uint32_t width = grid.rows.items[row].width;
    profiles.count = 0;
    RESERVE(profiles, width + 1);
    memset(profiles.items, 0, (profiles.count = width) * sizeof *profiles.items);
    uint32_t first_column = profile_columns(
        evidence.next_data_row == NO_ROW ? row + 1 : evidence.next_data_row, end_row);
    if (previous_row != NO_ROW) {
        FOR_EACH_TEXT_CELL(cell, previous_row) {
            for (uint32_t column = cell.column; column < get_end_column(&cell); column++)
                profiles.items[column].cell_above = cell;
        }
    }
    RowContent content = describe_row(row);
    FOR_EACH_TEXT_CELL(cell, row) {
        add_cell_evidence(&evidence, &cell, content.class_counts[CONTENT_YEAR]);
    }
    const TextCell *first = &content.first_cell;
    evidence.body_has_labels =
        first_column < width && get_column_class(first_column) != CONTENT_AMOUNT;
    evidence.has_label = content.text_count && first->column <= first_column &&
                         !span_equals(first->text, profiles.items[first->column].cell_above.text);
    return evidence;
}
