#include "tokenizer/references.h"

#include "base/ascii.h"
#include "base/utf8.h"
#include "encoding/encoding.h"
#include "tokenizer/entities.inc"

// A legacy name is one whose semicolon is optional.
enum { MAX_NAME_LENGTH = 31, MAX_LEGACY_NAME_LENGTH = 6, CODE_POINT_LIMIT = 0x110000 };

// https://html.spec.whatwg.org/#numeric-character-reference-state
static void read_numeric_reference(Span text, Reference *reference) {
    const uint8_t *p = text.start + 2;
    uint32_t base = p < text.end && (*p | 0x20) == 'x' ? 16 : 10;
    p += base == 16;
    const uint8_t *digits = p;
    uint32_t code_point = 0;
    for (uint32_t digit; p < text.end && (digit = parse_hex_digit(*p)) < base; p++)
        code_point = min_u32(code_point * base + digit, CODE_POINT_LIMIT);
    if (p == digits)
        return;
    p += p < text.end && *p == ';';
    if (code_point == 0 || code_point == CODE_POINT_LIMIT || code_point - 0xD800 < 0x800)
        code_point = REPLACEMENT_CHARACTER;
    else if (code_point - 0x80 < 0x20)
        code_point = get_windows_1252_code_point((uint8_t)code_point);
    reference->consumed = (uint32_t)(p - text.start);
    reference->length = (uint32_t)(write_utf8(reference->value, code_point) - reference->value);
}

static HOT const uint8_t *find_entity(const uint8_t *name, uint32_t length) {
    uint32_t hash = 0;
    for (uint32_t i = 0; i < length; i++)
        hash = hash * 31 + name[i];
    for (uint32_t slot = hash * 0x9E3779B1u >> 20; entity_slots[slot];
         slot = (slot + 1) % COUNT_OF(entity_slots)) {
        const uint8_t *record = entity_records + entity_slots[slot];
        if (span_equals((Span){record + 2, record + 2 + record[0]}, (Span){name, name + length}))
            return record;
    }
    return NULL;
}

static HOT void copy_entity_value(const uint8_t *record, uint32_t consumed, Reference *reference) {
    reference->consumed = consumed;
    reference->length = record[1] >> 1;
    memcpy(reference->value, record + 2 + record[0], sizeof reference->value);
}

// https://html.spec.whatwg.org/#named-character-reference-state
static void read_named_reference(Span text, bool in_attribute, Reference *reference) {
    const uint8_t *name = text.start + 1, *record;
    uint32_t available_length = get_span_length(text) - 1, name_length = 0;
    while (name_length < available_length && name_length < MAX_NAME_LENGTH &&
           is_alphanumeric(name[name_length]))
        name_length++;
    if (name_length < available_length && name[name_length] == ';' &&
        (record = find_entity(name, name_length))) {
        copy_entity_value(record, name_length + 2, reference);
        return;
    }
    for (uint32_t length = min_u32(name_length, MAX_LEGACY_NAME_LENGTH); length >= 2; length--) {
        if (in_attribute && length < available_length &&
            (length < name_length || name[length] == '='))
            return;
        if ((record = find_entity(name, length)) && record[1] & 1) {
            copy_entity_value(record, length + 1, reference);
            return;
        }
    }
}

void read_reference(Span text, bool in_attribute, Reference *reference) {
    reference->consumed = reference->length = 1;
    reference->value[0] = '&';
    if (get_span_length(text) < 3)
        return;
    if (text.start[1] == '#')
        read_numeric_reference(text, reference);
    else
        read_named_reference(text, in_attribute, reference);
}
