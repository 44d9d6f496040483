// Scores the ASCII-compatible encodings word by word, and stops when one candidate remains.
#pragma once

#include "detector/ranking.h"

// Scores `input` from the high byte `first_high` on, and fills `ranking`. Leaves `ranking`
// unchanged if `allowed` contains no candidate.
void score_candidates(Span input, const uint8_t *first_high, EncodingSet allowed, Ranking *ranking);

// The steps of score_candidates, for an input that arrives in chunks.
typedef struct Scorer Scorer;

// The result depends on at most this many bytes on each side of a word.
enum { SCORING_MARGIN = 256 };

// `allowed` must contain a candidate.
Scorer *create_scorer(EncodingSet allowed);

// Scores the words of `input` from `p` on, and returns the address at which to resume. Before the
// next call, the caller may remove the bytes that are after the first get_scoring_context_size and
// more than SCORING_MARGIN before that address.
const uint8_t *score_words(Scorer *scorer, Span input, const uint8_t *p, bool has_more_input);
uint32_t get_scoring_context_size(const Scorer *scorer);

// Whether further words would not be scored.
bool is_scoring_final(const Scorer *scorer);

void finish_scoring(Scorer *scorer, Span input, Ranking *ranking);
