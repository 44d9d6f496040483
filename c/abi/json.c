#include "abi/json.h"

#include "value/formatting.h"
#include "xpath/numbers.h"

static COLD void append_escape(Buffer *json, uint8_t byte) {
    if (byte == '"' || byte == '\\' || byte == '\n') {
        buffer_push(json, '\\');
        buffer_push(json, byte == '\n' ? 'n' : byte);
    } else {
        buffer_append(json, SPAN("\\u00"));
        buffer_push(json, (uint8_t)('0' + (byte >> 4)));
        buffer_push(json, (uint8_t) "0123456789abcdef"[byte & 15]);
    }
}

void append_json_string(Buffer *json, Span text) {
    buffer_push(json, '"');
    for (const uint8_t *p = text.start; p < text.end;) {
        uint8_t *destination = buffer_reserve(json, (uint32_t)(text.end - p));
        while (p < text.end && *p >= ' ' && *p != '"' && *p != '\\')
            *destination++ = *p++;
        buffer_commit(json, destination);
        if (p < text.end)
            append_escape(json, *p++);
    }
    buffer_push(json, '"');
}

void append_json_string_or_null(Buffer *json, Span text) {
    if (span_is_empty(text))
        buffer_append(json, SPAN("null"));
    else
        append_json_string(json, text);
}

static void append_json_date(Buffer *json, ColumnType type, int64_t microseconds) {
    buffer_push(json, '"');
    append_iso_date(json, microseconds);
    if (type != COLUMN_DATE)
        append_iso_time(json, microseconds);
    buffer_append(json, type == COLUMN_UTC_DATETIME ? SPAN("+00:00\"") : SPAN("\""));
}

void append_json_value(Buffer *json, const Column *column, uint32_t row) {
    if (!column->texts[row].start)
        buffer_append(json, SPAN("null"));
    else if (column->type == COLUMN_TEXT)
        append_json_string(json, column->texts[row]);
    else if (column->type == COLUMN_INTEGER)
        append_integer(json, (int64_t)column->values[row].number);
    else if (column->type != COLUMN_FLOAT)
        append_json_date(json, column->type, column->values[row].microseconds);
    else if (!append_float(json, column->values[row].number)) // only pandas's rules accept "inf"
        append_xpath_number(json, column->values[row].number);
}
