#include "tokenizer/text.h"

#include "base/ascii.h"
#include "base/utf8.h"
#include "tokenizer/references.h"

COLD const uint8_t *resolve_character(Span text, uint32_t form, uint8_t **destination) {
    const uint8_t *p = text.start;
    if (*p == '&' && form & TEXT_ESCAPED) {
        Reference reference;
        read_reference(text, form & TEXT_IN_ATTRIBUTE, &reference);
        memcpy(*destination, reference.value, sizeof reference.value);
        *destination += reference.length;
        return p + reference.consumed;
    }
    if (*p == '\r' && form & TEXT_SOURCE) {
        *(*destination)++ = '\n';
        return p + 1 + (p + 1 < text.end && p[1] == '\n');
    }
    *destination = write_utf8(*destination, *p ? *p : REPLACEMENT_CHARACTER);
    return p + 1;
}

Span resolve_text(Span text, uint32_t form, Buffer *scratch) {
    const uint8_t *p = text.start;
    for (; p < text.end; p += 16) {
        Block block = load_block(p);
        uint32_t plain_length =
            find_first_set_lane((block == '&') | (block == '\r') | (block == 0));
        if (plain_length < 16 && p + plain_length < text.end) {
            scratch->count = 0;
            append_text(scratch, text, form);
            return buffer_slice_from(scratch, 0);
        }
    }
    return text;
}

void append_name(Buffer *buffer, Span name) {
    uint8_t *destination = buffer_reserve(buffer, get_span_length(name) * MAX_TEXT_EXPANSION);
    for (const uint8_t *p = name.start; p < name.end; p++) {
        if (*p)
            *destination++ = to_lower(*p);
        else
            destination = write_utf8(destination, REPLACEMENT_CHARACTER);
    }
    buffer_commit(buffer, destination);
}

COLD const uint8_t *skip_whitespace(Span text, uint32_t form) {
    while (text.start < text.end) {
        Reference reference = {.consumed = 1, .value = {*text.start}};
        if (*text.start == '&' && form & TEXT_ESCAPED)
            read_reference(text, false, &reference);
        if (!is_space(reference.value[0]))
            break;
        text.start += reference.consumed;
    }
    return text.start;
}
