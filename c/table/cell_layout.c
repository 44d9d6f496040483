#include "table/cell_layout.h"

#include "table/grid.h"

enum { MAX_COLSPAN = 1000, MAX_ROWSPAN = 65534 };
enum { UNBOUNDED_ROWSPAN = 1 << 30 }; // represents rowspan="0"

// Returns the integer clamped to `max_value`, or 1 if `value` is invalid.
// https://html.spec.whatwg.org/#rules-for-parsing-non-negative-integers
static COLD uint32_t parse_long_span_attribute(Span value, uint32_t max_value) {
    static CALL_STATE Buffer resolved;
    value = trim_spaces(resolve_text(value, ATTRIBUTE_FORM, &resolved));
    bool is_negative = starts_with_ignore_case(value, SPAN("-"));
    const uint8_t *digits =
        value.start + (is_negative || starts_with_ignore_case(value, SPAN("+")));
    const uint8_t *p = digits;
    uint32_t number = 0;
    for (; p < value.end && is_digit(*p); p++)
        number = min_u32(number * 10 + *p - '0', max_value);
    return p == digits || (is_negative && number) ? 1 : number;
}

static HOT uint32_t parse_span_attribute(Span value, uint32_t max_value) {
    return get_span_length(value) == 1 && is_digit(*value.start)
               ? *value.start - (uint32_t)'0'
               : parse_long_span_attribute(value, max_value);
}

HOT CellLayout parse_spans(const AttributeSummary *summary) {
    CellLayout layout = {0, 1, 1};
    if (summary->colspan.start)
        layout.colspan = max_u32(parse_span_attribute(summary->colspan, MAX_COLSPAN), 1);
    if (summary->rowspan.start)
        layout.rowspan = parse_span_attribute(summary->rowspan, MAX_ROWSPAN) ?: UNBOUNDED_ROWSPAN;
    return layout;
}

HOT CellLayout parse_cell_layout(NodeId cell, Style row_style) {
    if (!may_have_style(cell, row_style, CELL_PROPERTIES))
        return (CellLayout){0, 1, 1};
    if (is_dropped(cell))
        return (CellLayout){DISPLAY_DROPPED | DISPLAY_NONE, 1, 1};
    AttributeSummary *summary = get_attribute_summary(cell);
    CellLayout layout = parse_spans(summary);
    if (!grid.raw)
        layout.style = get_summarized_style(cell, summary, row_style, 0, CELL_PROPERTIES);
    return layout;
}

CellLayout parse_aria_cell_layout(NodeId cell, Style row_style) {
    CellLayout layout = parse_cell_layout(cell, row_style);
    Span value;
    if (layout.colspan == 1 && get_attribute(cell, SPAN("aria-colspan"), &value))
        layout.colspan = max_u32(parse_span_attribute(value, MAX_COLSPAN), 1);
    if (layout.rowspan == 1 && get_attribute(cell, SPAN("aria-rowspan"), &value))
        layout.rowspan = parse_span_attribute(value, MAX_ROWSPAN) ?: UNBOUNDED_ROWSPAN;
    return layout;
}
