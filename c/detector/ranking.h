// Ranks the possible encodings of a byte sequence, ignoring BOMs and declarations.
#pragma once

#include "encoding/encoding.h"

typedef uint64_t EncodingSet; // bit n represents Encoding n
#define ALL_ENCODINGS UINT64_MAX

static HOT EncodingSet create_encoding_set(Encoding encoding) {
    return (EncodingSet)1 << encoding;
}

static HOT bool contains_encoding(EncodingSet set, Encoding encoding) {
    return set >> encoding & 1;
}

enum { MAX_CONFIDENCE = 10000 };

typedef struct {
    Encoding encoding;
    uint32_t confidence; // probability of decoding to the correct text, out of MAX_CONFIDENCE
} EncodingMatch;

typedef struct {
    EncodingMatch matches[ENCODING_COUNT]; // in descending order of confidence
    uint32_t count;
    bool is_final;    // more input of the same kind would not change matches[0]
    bool is_verbatim; // decoding with matches[0] is known to leave the bytes unchanged
} Ranking;

// Fills `ranking` with at least one match. `allowed` must not be empty.
void rank_encodings(Span bytes, EncodingSet allowed, Ranking *ranking);

// The steps of rank_encodings, for an input that arrives in chunks. `head` is the start of the
// input: all of it, or at least 256 bytes.

// The first step. Returns true if it filled `ranking`.
bool rank_leading_utf16(Span head, EncodingSet allowed, Ranking *ranking);

typedef struct {
    bool is_valid_utf8;
    uint64_t high_count;   // of valid UTF-8, it may be counted in a prefix
    uint64_t error_count;  // count_utf8_errors, from UTF8_CONTEXT_SIZE after the first high byte
    uint64_t escape_count; // count_jis_escapes, or 0 unless may_be_iso_2022_jp
} ByteCounts;

// The second step. Returns 0 if `ranking` is complete, and otherwise the encodings to score. If
// those exclude UTF-8, scoring starts at the word that contains the first UTF-8 error.
EncodingSet rank_by_counts(Span head, const ByteCounts *counts, EncodingSet allowed,
                           Ranking *ranking);

// Counts the escape sequences for JIS X 0208 or katakana that start in `bytes` and precede `end`.
// Terminal escape sequences do not match.
uint32_t count_jis_escapes(Span bytes, const uint8_t *end);

// Tests the first ISO_2022_JP_SAMPLE_SIZE of `bytes`, which start at the first high byte or escape.
enum { ISO_2022_JP_SAMPLE_SIZE = 256 };
bool may_be_iso_2022_jp(Span bytes);

// Returns the start of the run of letters and high bytes at the end of `bytes`.
const uint8_t *find_word_start(Span bytes);
