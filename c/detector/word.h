// A word is the detector's unit of evidence: a run of high bytes with a few adjacent ASCII bytes.
#pragma once

#include "detector/model.h"

enum { MAX_WORD_LENGTH = 32 };

typedef struct {
    uint8_t bytes[MAX_WORD_LENGTH + 16]; // bytes[0] is context and is not scored
    uint32_t length;
    uint32_t high_count;
    uint32_t hash;
    bool starts_input;
    // The word was split from a longer run, possibly inside a character.
    bool is_truncated_at_start, is_truncated_at_end;

    // Computed by prepare_word; independent of the encoding.
    uint8_t class_indexes[MAX_WORD_LENGTH]; // indexes into Hypothesis.classes
    uint8_t ascii_kinds[MAX_WORD_LENGTH];
    uint32_t max_run_length; // length of the longest run of high bytes
    int32_t ascii_cost;      // cost of the ASCII letters if every high byte decodes to a symbol
    // Each language's last cost, keyed by a hash of the decoded characters, because many encodings
    // decode a word identically.
    struct {
        uint32_t decoding_hash;
        int32_t cost;
    } cached[FIRST_MULTI_BYTE_LANGUAGE];
} Word;

// Reads into `word` the word that starts at the high byte `p` of `input`. Returns its end.
const uint8_t *extract_word(Span input, const uint8_t *p, Word *word);

// Computes the derived fields of `word`. Call it once before score_word.
void prepare_word(Word *word);

// Sets `costs[i]` for each hypothesis i of `candidate`. Returns the minimum.
int32_t score_word(Word *word, const Candidate *candidate, int32_t costs[MAX_HYPOTHESES]);
