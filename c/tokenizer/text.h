// Text remains a span of the source until its characters are requested. These functions resolve it:
// they decode character references and normalize newlines and NULs.
#pragma once

#include "base/vector.h"

// A span's form: the transformations that are still pending. Tokens and nodes use the same bits.
enum {
    TEXT_SOURCE = 1 << 3,  // CR and CRLF mean LF, and NUL means U+FFFD
    TEXT_ESCAPED = 1 << 4, // '&' may start a character reference
    TEXT_FORM = TEXT_SOURCE | TEXT_ESCAPED,
    TEXT_IN_ATTRIBUTE = 1 << 5,
    ATTRIBUTE_FORM = TEXT_FORM | TEXT_IN_ATTRIBUTE,
};

// The maximum ratio of resolved length to source length.
enum { MAX_TEXT_EXPANSION = 3 };

// Resolves the '&', CR or NUL that starts `text` into at most 8 bytes at `*destination`, which it
// advances. Returns the address of the next unread source byte.
const uint8_t *resolve_character(Span text, uint32_t form, uint8_t **destination);

// Resolves `text`, which must be on the heap, and appends the result to `buffer`.
static HOT void append_text(Buffer *buffer, Span text, uint32_t form) {
    while (text.start < text.end) {
        uint8_t *destination = buffer_reserve(buffer, 24);
        Block block = load_block(text.start);
        store_block(destination, block);
        uint32_t plain_length =
            find_first_set_lane((block == '&') | (block == '\r') | (block == 0));
        uint32_t copied_length = min_u32(plain_length, get_span_length(text));
        text.start += copied_length;
        destination += copied_length;
        if (plain_length < 16 && text.start < text.end) {
            uint8_t *resolved = destination;
            text.start = resolve_character(text, form, &resolved);
            destination = resolved;
        }
        buffer_commit(buffer, destination);
    }
}

// Returns the resolved `text`: `text` itself if it needs no change, otherwise a span of `scratch`.
Span resolve_text(Span text, uint32_t form, Buffer *scratch);

// Appends a tag or attribute `name`, converted to lower case and with NUL replaced by U+FFFD.
void append_name(Buffer *buffer, Span name);

// Returns the address of the first character of `text` that is not literal or escaped whitespace.
const uint8_t *skip_whitespace(Span text, uint32_t form);
