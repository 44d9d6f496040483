#include "table/type_rules.h"

#include "table/grid.h"
#include "text/line.h"

CALL_STATE TypeRules type_rules;

static CALL_STATE Buffer scratch;

// The result is valid until the next call.
static Span normalize_option(Span text) {
    if (grid.raw)
        return text;
    scratch.count = 0;
    append_with_plain_spaces(&scratch, text);
    return buffer_slice_from(&scratch, 0);
}

void set_separators(Span decimal, Span thousands) {
    bool is_auto_decimal = span_equals(decimal, SPAN("auto"));
    bool is_auto_thousands = span_equals(thousands, SPAN("auto"));
    if (is_auto_decimal)
        decimal = span_equals(thousands, SPAN(".")) ? SPAN(",") : SPAN(".");
    if (is_auto_thousands)
        thousands = span_equals(decimal, SPAN(",")) ? SPAN(".") : SPAN(",");
    type_rules.notation_is_known = !is_auto_decimal || !is_auto_thousands;
    type_rules.notation.decimal = pack_character(normalize_option(decimal));
    type_rules.notation.thousands = pack_character(normalize_option(thousands));
}

void add_missing_text(Span text) {
    name_set_add(&type_rules.missing_texts, normalize_option(text));
}

void add_missing_number(double value) {
    double magnitude = __builtin_fabs(value);
    if (!(magnitude < 0x1p63) || magnitude != __builtin_trunc(magnitude))
        return;
    uint8_t digits[19], *end = digits + sizeof digits, *start = end;
    for (uint64_t integer = (uint64_t)magnitude; integer || start == end; integer /= 10)
        *--start = (uint8_t)('0' + integer % 10);
    scratch.count = 0;
    if (value < 0)
        buffer_push(&scratch, '-');
    for (; start < end; start++)
        buffer_push(&scratch, *start);
    name_set_add(&type_rules.missing_texts, buffer_slice_from(&scratch, 0));
    buffer_append(&scratch, SPAN(".0"));
    name_set_add(&type_rules.missing_texts, buffer_slice_from(&scratch, 0));
}
