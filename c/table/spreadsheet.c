#include "table/spreadsheet.h"

#include "base/ascii.h"
#include "dom/element.h"
#include "table/row_content.h"
#include "table/source_columns.h"

enum { MAX_NAME_LENGTH = 7 };

// Returns the one-based index that `text` denotes in the digits from `first_digit`, or 0.
static uint32_t parse_index(Span text, uint8_t first_digit, uint32_t base) {
    uint32_t index = 0;
    if (get_span_length(text) > MAX_NAME_LENGTH)
        return 0;
    for (const uint8_t *p = text.start; p < text.end; p++) {
        if ((uint32_t)(*p - first_digit) >= base)
            return 0;
        index = index * base + *p - first_digit + (first_digit == 'A');
    }
    return index;
}

// Hidden rows and columns leave gaps, so the indexes only have to ascend. Returns the number of
// letters, or UINT32_MAX if the first row has other text.
static uint32_t count_column_letters(uint32_t max_first_index) {
    uint32_t last_index = 0, count = 0;
    FOR_EACH_TEXT_CELL(cell, 0) {
        uint32_t index = parse_index(cell.text, 'A', 26);
        if (!cell.column || index <= last_index || (!count++ && index > max_first_index))
            return UINT32_MAX;
        last_index = index;
    }
    return count;
}

static bool has_row_numbers(uint32_t end_row, uint32_t max_first_index) {
    uint32_t last_index = 0;
    for (uint32_t row = 1; row < end_row; row++) {
        if (is_blank_row(row))
            continue;
        Span slots = get_row_slots(row);
        uint32_t index = parse_index(consume_slot(&slots), '0', 10);
        if (index <= last_index || (!last_index && index > max_first_index))
            return false;
        last_index = index;
    }
    return last_index;
}

static bool has_class_prefix(NodeId element, Span prefix) {
    Span classes;
    return get_node_kind(element) == KIND_ELEMENT &&
           get_attribute(element, SPAN("class"), &classes) &&
           starts_with_ignore_case(classes, prefix);
}

// Whether the first row of the sheet has only names. A plate layout or a data frame with the
// columns A and B has the same frame, but numbers in that row.
static bool starts_with_names(uint32_t end_row) {
    for (uint32_t row = 1; row < end_row; row++) {
        RowContent content = describe_row(row);
        if (content.text_count > 1)
            return content.number_count == 1;
    }
    return false;
}

bool find_spreadsheet_frame(uint32_t end_row, Words *column_flags) {
    if (end_row < 2 || grid.rows.items[0].width < 2 || *get_row_slots(0).start)
        return false;
    uint32_t letter_count = count_column_letters(UINT32_MAX);
    if (letter_count == UINT32_MAX || !has_row_numbers(end_row, UINT32_MAX))
        return false;
    // Google Sheets omits the letters from a published sheet, so only its markup is evidence.
    NodeId row = grid.rows.items[0].element, corner = get_first_child(row);
    NodeId table = get_node(get_node(row)->parent)->parent;
    if (!has_class_prefix(corner, SPAN("row-header")) && !has_class_prefix(table, SPAN("waffle")) &&
        (letter_count < 2 || count_column_letters(1) != letter_count ||
         !has_row_numbers(end_row, 1) || has_class_prefix(table, SPAN("dataframe")) ||
         has_class_prefix(corner, SPAN("blank")) || // pandas's Styler

         !starts_with_names(end_row)))
        return false;
    Span slots = get_row_slots(0);
    consume_slot(&slots);
    while (!span_is_empty(slots))
        words_push(column_flags, span_is_empty(consume_slot(&slots)) ? SOURCE_IS_DIVIDER : 0);
    return true;
}
