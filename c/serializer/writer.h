// Writes to output.text. Each write function takes a `cursor` and returns its new position.
#pragma once

#include "base/output.h"
#include "dom/element.h"

// The bytes reserved beyond each requested size, for punctuation and whole SIMD blocks.
enum { OUTPUT_PADDING = 64 };

// Checks the output budget before allocating more memory.
static COLD __attribute__((unused)) uint8_t *grow_output(uint8_t *cursor, uint32_t size) {
    buffer_commit(&output.text, cursor);
    charge_output(0);
    return buffer_reserve(&output.text, size + OUTPUT_PADDING);
}

static HOT uint8_t *reserve_output(uint8_t *cursor, uint32_t size) {
    uint32_t available_size = (uint32_t)(output.text.items + output.text.capacity - cursor);
    return LIKELY(available_size >= size + OUTPUT_PADDING) ? cursor : grow_output(cursor, size);
}

#define WRITE_LITERAL(cursor, literal)                                                             \
    ((uint8_t *)memcpy((cursor), (literal), sizeof(literal) - 1) + sizeof(literal) - 1)

static inline uint8_t *write_span(uint8_t *cursor, Span text) {
    cursor = reserve_output(cursor, get_span_length(text));
    return (uint8_t *)memcpy(cursor, text.start, get_span_length(text)) + get_span_length(text);
}

typedef enum { ESCAPE_NOTHING, ESCAPE_TEXT, ESCAPE_ATTRIBUTE } Escaping;

// Consumes, resolves and writes the first character of `*text`.
uint8_t *write_special_character(uint8_t *cursor, Span *text, uint32_t form, Escaping escaping);

// Resolves character references and escapes `text` in one pass.
// https://html.spec.whatwg.org/#escapingString
static HOT uint8_t *write_text(uint8_t *cursor, Span text, uint32_t form, Escaping escaping) {
    cursor = reserve_output(cursor, get_span_length(text));
    for (;;) {
        Block block = load_block(text.start);
        store_block(cursor, block);
        BlockMask special = (block == '\r') | (block == 0);
        if (escaping != ESCAPE_NOTHING)
            special |= ((block | 2) == '>') | (block == 0xC2);
        special |=
            escaping == ESCAPE_ATTRIBUTE ? (block | 4) == '&' : block == '&'; // also matches '"'
        uint32_t plain_length = find_first_set_lane(special);
        if (plain_length >= get_span_length(text))
            return cursor + get_span_length(text);
        text.start += plain_length;
        cursor += plain_length;
        if (plain_length < 16) {
            Span rest = text;
            cursor = write_special_character(cursor, &rest, form, escaping);
            text.start = rest.start;
            cursor = reserve_output(cursor, get_span_length(text));
        }
    }
}

// The general path, for any element. write_attributes is the fast path for HTML elements.
uint8_t *write_normalized_attributes(uint8_t *cursor, NodeId element);

// Writes `name` in lowercase and returns its hash key, or 0 if it may contain a NUL.
static HOT uint64_t write_attribute_name(uint8_t *cursor, Span name) {
    uint32_t length = get_span_length(name), offset = 0;
    do {
        Block block = load_block(name.start + offset);
        if (UNLIKELY(has_set_lane(block == 0)))
            return 0;
        store_block(cursor + offset, block | ((Block)((Block)(block - 'A') < 26) & 0x20));
    } while ((offset += 16) < length);
    uint64_t head = load_u64(cursor);
    return length <= 8 ? head << (64 - 8 * length) : head * length + load_u64(cursor + length - 8);
}

// Restarts with write_normalized_attributes if a name may be a duplicate, which must be omitted.
static HOT uint8_t *write_attributes(uint8_t *cursor, NodeId element) {
    enum { MAX_KEY_COUNT = 24 };
    uint64_t keys[MAX_KEY_COUNT];
    uint32_t start = (uint32_t)(cursor - output.text.items), count = 0;
    const uint8_t *attribute_cursor = get_attribute_source(element);
    for (Attribute attribute; read_next_attribute(&attribute_cursor, NULL, &attribute); count++) {
        cursor = WRITE_LITERAL(reserve_output(cursor, get_span_length(attribute.name)), " ");
        uint64_t key = write_attribute_name(cursor, attribute.name);
        bool is_unique = key && count < MAX_KEY_COUNT;
        for (uint32_t i = 0; i < count; i++)
            is_unique &= keys[i] != key;
        if (UNLIKELY(!is_unique))
            return write_normalized_attributes(output.text.items + start, element);
        keys[count] = key;
        cursor = WRITE_LITERAL(cursor + get_span_length(attribute.name), "=\"");
        cursor = WRITE_LITERAL(
            write_text(cursor, attribute.value, ATTRIBUTE_FORM, ESCAPE_ATTRIBUTE), "\"");
    }
    return cursor;
}
