// Decides whether a page that declares a legacy encoding is in fact UTF-8. The result depends only
// on the bytes, not on how they are divided into chunks.
#pragma once

#include "encoding/encoding.h"

// The weight of a multi-byte character is its number of continuation bytes.
enum { MIN_DISTINCT_WEIGHT = 8 };

// Zero it before the first chunk.
typedef struct {
    bool is_invalid;    // the input has a malformed character; truncation at its end is not counted
    uint8_t pending[3]; // prefix of a character truncated by the previous chunk
    uint8_t pending_count;
    uint32_t distinct_weight;
    uint32_t repeated_weight; // of repetitions that are improbable in an alphabetic encoding
    uint32_t distinct_count;
    uint32_t distinct_code_points[MIN_DISTINCT_WEIGHT];
} Utf8Evidence;

// Adds the next `chunk` of the page, which must be followed by HEAP_PADDING readable bytes.
void add_utf8_evidence(Utf8Evidence *evidence, Span chunk);

// Returns ENCODING_UTF_8 if `evidence` overrules the `declared` encoding, and otherwise `declared`.
Encoding resolve_declared_encoding(Encoding declared, const Utf8Evidence *evidence);
