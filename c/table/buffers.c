#include "table/buffers.h"

#include "base/utf8.h"

CALL_STATE ColumnBuffers column_buffers;

static void *extend_buffer(Buffer *buffer, uint32_t size) {
    uint8_t *start = buffer_reserve(buffer, size);
    buffer->count += size;
    return start;
}

static void output_descriptor(const Column *column) {
    output_word(column->type | (column->missing_count ? COLUMN_HAS_MISSING : 0));
}

static void write_integers(Buffer *buffer, const Column *column) {
    int64_t *destination = extend_buffer(buffer, column->height * sizeof *destination);
    const CellValue *values = column->values;
    for (uint32_t i = 0, height = column->height; i < height; i++)
        destination[i] = is_missing_value(values[i]) ? 0 : (int64_t)values[i].number;
}

// A missing value is INT64_MIN, which is NumPy's NaT.
static void write_times(Buffer *buffer, const Column *column) {
    int64_t *destination = extend_buffer(buffer, column->height * sizeof *destination);
    for (uint32_t i = 0; i < column->height; i++) {
        int64_t value = column->values[i].microseconds;
        destination[i] = !column->texts[i].start       ? INT64_MIN
                         : column->type == COLUMN_DATE ? value / MICROSECONDS_PER_DAY
                                                       : value;
    }
}

static void write_arrow_dates(Buffer *buffer, const Column *column) {
    int32_t *destination = extend_buffer(buffer, column->height * sizeof *destination);
    for (uint32_t i = 0; i < column->height; i++)
        destination[i] = (int32_t)(column->values[i].microseconds / MICROSECONDS_PER_DAY);
}

static void write_floats(Buffer *buffer, const Column *column) {
    const uint8_t *start = (const uint8_t *)column->values;
    buffer_append(buffer, (Span){start, start + column->height * sizeof(double)});
}

static HOT uint8_t *copy_text(uint8_t *destination, Span text) {
    if (!span_is_empty(text))
        copy_blocks(destination, text.start, get_span_length(text));
    return destination + get_span_length(text);
}

static void write_strings(const Span *texts, uint32_t count, uint32_t text_size) {
    uint8_t *missing = extend_buffer(&column_buffers.missing, count);
    uint8_t *destination = extend_buffer(&column_buffers.strings, text_size + count);
    for (uint32_t i = 0; i < count; i++) {
        missing[i] = !texts[i].start;
        destination = copy_text(destination, texts[i]);
        *destination++ = 0;
    }
}

void write_string(Span text) {
    write_strings(&text, 1, get_span_length(text));
}

void write_plain_column(const Column *column) {
    output_descriptor(column);
    if (column->type == COLUMN_TEXT)
        write_strings(column->texts, column->height, column->text_size);
    else if (column->type >= COLUMN_DATE)
        write_times(&column_buffers.integers, column);
    else if (column->type == COLUMN_INTEGER && !column->missing_count)
        write_integers(&column_buffers.integers, column);
    else
        write_floats(&column_buffers.floats, column);
}

void replace_surrogates(Buffer *buffer, uint32_t start) {
    Span text = buffer_slice_from(buffer, start);
    for (const uint8_t *p = text.start; (p = find_byte(p, text.end, 0xED)) + 2 < text.end; p++)
        if (p[1] >= 0xA0)
            write_utf8((uint8_t *)p, REPLACEMENT_CHARACTER);
}

// https://arrow.apache.org/docs/format/Columnar.html#physical-memory-layout
static void end_arrow_buffer(Buffer *buffer) {
    while (buffer->count % 8)
        buffer_push(buffer, 0);
    output_word(buffer->count);
}

static void write_validity(Buffer *buffer, const Column *column) {
    for (uint32_t i = 0; i < column->height; i++) {
        if (i % 8 == 0)
            buffer_push(buffer, 0);
        LAST(*buffer) |= (uint8_t)((column->texts[i].start != NULL) << i % 8);
    }
}

static void write_offsets(Buffer *buffer, const Column *column) {
    uint32_t *destination = extend_buffer(buffer, (column->height + 1) * sizeof *destination),
             offset = 0;
    for (uint32_t i = 0; i < column->height; offset += get_span_length(column->texts[i++]))
        destination[i] = offset;
    destination[column->height] = offset;
}

static void write_characters(Buffer *buffer, const Column *column) {
    uint8_t *destination = extend_buffer(buffer, column->text_size);
    for (uint32_t i = 0; i < column->height; i++)
        destination = copy_text(destination, column->texts[i]);
    replace_surrogates(buffer, buffer->count - column->text_size);
}

void write_arrow_column(const Column *column) {
    Buffer *buffer = &column_buffers.integers;
    output_descriptor(column);
    if (column->missing_count)
        write_validity(buffer, column);
    end_arrow_buffer(buffer);
    if (column->type == COLUMN_TEXT)
        write_offsets(buffer, column);
    else if (column->type == COLUMN_INTEGER)
        write_integers(buffer, column);
    else if (column->type == COLUMN_FLOAT)
        write_floats(buffer, column);
    else if (column->type == COLUMN_DATE)
        write_arrow_dates(buffer, column);
    else
        write_times(buffer, column);
    end_arrow_buffer(buffer);
    if (column->type == COLUMN_TEXT)
        write_characters(buffer, column);
    end_arrow_buffer(buffer);
}
