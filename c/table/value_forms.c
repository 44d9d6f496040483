#include "table/value_forms.h"

#include "table/row_content.h"
#include "value/date.h"
#include "value/markers.h"
#include "value/quantity.h"

enum { COMPARED_ROW_COUNT = 3, MAX_COMPARED_CELLS = 32 };

typedef enum { FORM_OTHER, FORM_NUMBER, FORM_DATE, FORM_ADDRESS, FORM_BOOLEAN } ValueForm;

static bool is_address(Span text) {
    const uint8_t *at_sign = find_byte(text.start, text.end, '@');
    return find_byte(text.start, text.end, ' ') == text.end &&
           (starts_with_ignore_case(text, SPAN("http://")) ||
            starts_with_ignore_case(text, SPAN("https://")) ||
            (at_sign > text.start && find_byte(at_sign, text.end, '.') < text.end));
}

// Removes the sign of a bound or an approximation.
static Span skip_qualifier(Span text) {
    uint32_t size = *text.start < 0x80 ? 1 : min_u32(get_span_length(text), 3);
    if (is_listed_word((Span){text.start, text.start + size}, "~|<|>|≈|≤|≥|▲|▼|"))
        text.start += size;
    return text;
}

static bool has_digit(Span text) {
    while (text.start < text.end && !is_digit(*text.start))
        text.start++;
    return text.start < text.end;
}

static ValueForm get_value_form(Span text) {
    int64_t microseconds;
    Quantity quantity;
    bool may_be_value = has_digit(text); // the parsers are slow to reject a name
    if (may_be_value && parse_date(text, 0, false, &microseconds))
        return FORM_DATE;
    if (may_be_value &&
        split_quantity(skip_qualifier(text), &point_notation, SYNTAX_CLEAN, &quantity))
        return FORM_NUMBER;
    if (is_address(text))
        return FORM_ADDRESS;
    bool may_be_boolean = get_span_length(text) <= 5 && is_alpha(*text.start);
    return may_be_boolean && is_listed_word(text, "true|false|yes|no|") ? FORM_BOOLEAN : FORM_OTHER;
}

bool has_forms_of_next_rows(uint32_t row, uint32_t end_row) {
    bool has_unclassified_value = false;
    uint32_t cell_count = 0;
    end_row = min_u32(end_row, row + 1 + COMPARED_ROW_COUNT);
    FOR_EACH_TEXT_CELL(cell, row) {
        if (++cell_count > MAX_COMPARED_CELLS)
            break;
        ValueForm form = get_value_form(cell.text);
        for (uint32_t next_row = row + 1; form && next_row < end_row; next_row++) {
            Span text = find_cell_text(next_row, cell.column);
            if (span_is_empty(text) || classify_text(text) == CONTENT_MISSING)
                continue;
            if (get_value_form(text) != form)
                return false;
            has_unclassified_value |=
                classify_text(cell.text) == CONTENT_TEXT || classify_text(text) == CONTENT_TEXT;
        }
    }
    return has_unclassified_value;
}
