// Functions that remove a prefix from a span, for parsers of text and of binary requests.
#pragma once

#include "base/ascii.h"
#include "base/failure.h"

// Removes the first byte of `*text` if it is `byte`, and returns whether it was.
static HOT bool consume_byte(Span *text, uint8_t byte) {
    bool is_present = text->start < text->end && *text->start == byte;
    text->start += is_present;
    return is_present;
}

// Removes `lowercase` from the start of `*text`, ignoring ASCII case. Returns false if it is
// absent.
static inline bool consume_prefix(Span *text, Span lowercase) {
    bool is_present = starts_with_ignore_case(*text, lowercase);
    text->start += is_present ? get_span_length(lowercase) : 0;
    return is_present;
}

// Removes the leading ASCII whitespace of `*text`. Returns false if there is none.
static inline bool consume_spaces(Span *text) {
    const uint8_t *start = text->start;
    while (text->start < text->end && is_space(*text->start))
        text->start++;
    return text->start > start;
}

// Removes and returns the first `size` bytes of `*argument`. A shorter one is a bad request.
static inline Span consume_bytes(Span *argument, uint32_t size) {
    require(size <= get_span_length(*argument));
    argument->start += size;
    return (Span){argument->start - size, argument->start};
}

static inline uint32_t consume_u32(Span *argument) {
    uint32_t word;
    memcpy(&word, consume_bytes(argument, sizeof word).start, sizeof word);
    return word;
}
