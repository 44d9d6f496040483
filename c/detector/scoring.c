#include "detector/scoring.h"

#include "detector/language.h"
#include "detector/word.h"
#include "encoding/characters.h"
#include "encoding/scan.h"

enum {
    BEAM_WIDTH = 64 * BIT, // a candidate that exceeds the best cost by more is pruned
    // Cost caps for a word that is in another language of the same encoding, corrupt, or not text.
    FOREIGN_WORD_COST = 10 * BIT,
    CORRUPT_WORD_COST = 16 * BIT,
    CORRUPT_BYTE_COST = 2 * BIT,
    MAX_CORRUPTION_COST = 32 * BIT, // low enough that two corrupt words prune no candidate
    // Penalty for a non-Latin alphabet that occurs only as single letters, as when "5 × 3" is
    // decoded as "5 в 3".
    ISOLATED_LETTERS_COST = 8 * BIT,
    // Maximum penalty for an encoding that decodes to the same text as the best candidate.
    UNUSUAL_ENCODING_COST = 16 * BIT,
    // Costs of the hypothesis that the encoding is not in the model.
    UNKNOWN_ENCODING_COST = 20 * BIT,
    UNKNOWN_BYTE_COST = 8 * BIT,
    // After INITIAL_WORD_COUNT words, only words that the candidates decode differently are scored.
    INITIAL_WORD_COUNT = 12,
    MAX_WORD_COUNT = 200,
    // The model is overconfident, so costs are scaled by this many eighths to compute weights.
    COST_SCALE_EIGHTHS = 5,
};

typedef struct {
    const Candidate *candidate;
    uint16_t first, end;    // index range of its hypotheses
    uint32_t decoding_hash; // hash of its code points for the high bytes seen so far
    int32_t cost;           // cost of its best hypothesis
    int32_t word_cost;
} CandidateScore;

struct Scorer {
    CandidateScore scores[CANDIDATE_COUNT], *end;
    int32_t costs[MAX_HYPOTHESES];
    int32_t unknown_cost;
    uint32_t word_count;
    bool has_high_byte_run;                  // two consecutive high bytes have been seen
    uint32_t offsets[MAX_CONTEXT_POSITIONS]; // of the first words in the input
    bool is_seen[128];                       // indexed by byte - 0x80
    bool is_unambiguous[128];                // all candidates decode the byte identically
    uint8_t last_ambiguous;                  // all higher bytes are unambiguous
    uint16_t word_hashes[512];               // hashes of scored words, to skip repetitions
};

static HOT int32_t min_cost(int32_t a, int32_t b) {
    return a < b ? a : b;
}

// Returns a key that is equal for candidates that decode byte 0x80 + `high` identically. Each
// multi-byte encoding has a unique key.
static HOT uint32_t get_decoding_key(const CandidateScore *score, uint32_t high) {
    const Candidate *candidate = score->candidate;
    return candidate->kinds ? get_single_byte_index(candidate->encoding)[high]
                            : candidate->encoding;
}

static COLD bool check_unambiguous(Scorer *scorer, uint32_t high) {
    for (CandidateScore *score = scorer->scores; score < scorer->end; score++)
        if (get_decoding_key(score, high) != get_decoding_key(scorer->scores, high))
            return false;
    return scorer->is_unambiguous[high] = true;
}

// Returns the first high byte at or after `p` that the candidates decode differently, or `end`.
static const uint8_t *find_ambiguous_byte(Scorer *scorer, const uint8_t *p, const uint8_t *end) {
    // Related encodings share their letters, which have the highest byte values, so one SIMD
    // comparison skips most text.
    while (scorer->last_ambiguous && check_unambiguous(scorer, scorer->last_ambiguous))
        scorer->last_ambiguous--;
    int8_t last = (int8_t)(scorer->last_ambiguous - 0x80);
#define MAY_BE_AMBIGUOUS(address) ((BlockMask)load_block(address) <= last)
    for (;; p++) {
        SKIP_FAR_UNTIL(p, end, MAY_BE_AMBIGUOUS);
        if (p == end ||
            !(scorer->is_unambiguous[*p - 0x80] || check_unambiguous(scorer, *p - 0x80u)))
            return p;
    }
}

static bool check_and_record_word(Scorer *scorer, const Word *word) {
    uint16_t *slot = &scorer->word_hashes[word->hash >> 23], previous_hash = *slot;
    *slot = (uint16_t)(word->hash >> 7 | 1);
    return *slot == previous_hash;
}

static void record_new_bytes(Scorer *scorer, const Word *word) {
    for (uint32_t i = 1; i < word->length; i++) {
        uint32_t high = word->bytes[i] - 0x80u;
        if (high >= 0x80 || scorer->is_seen[high])
            continue;
        scorer->is_seen[high] = true;
        for (CandidateScore *score = scorer->scores; score < scorer->end; score++)
            score->decoding_hash =
                (score->decoding_hash + get_decoding_key(score, high)) * 0x9E3779B1;
    }
}

static const CandidateScore *find_best_score(Scorer *scorer) {
    const CandidateScore *best = scorer->scores;
    for (CandidateScore *score = scorer->scores; score < scorer->end; score++)
        best = score->cost < best->cost ? score : best;
    return best;
}

static void prune_candidates(Scorer *scorer) {
    CandidateScore best = *find_best_score(scorer), *retained_end = scorer->scores;
    for (CandidateScore *score = scorer->scores; score < scorer->end; score++) {
        int32_t excess = score->cost - best.cost - UNUSUAL_ENCODING_COST;
        if (excess > 0 && score->decoding_hash == best.decoding_hash) {
            score->cost -= excess;
            for (uint32_t i = score->first; i < score->end; i++)
                scorer->costs[i] -= excess;
        }
        if (score->cost - best.cost <= BEAM_WIDTH)
            *retained_end++ = *score;
    }
    scorer->end = retained_end;
}

static COLD void add_word(Scorer *scorer, Word *word) {
    int32_t word_costs[MAX_HYPOTHESES], lowest_cost = INT32_MAX;
    prepare_word(word);
    for (CandidateScore *score = scorer->scores; score < scorer->end; score++)
        lowest_cost = min_cost(lowest_cost,
                               score->word_cost = score_word(word, score->candidate, word_costs));
    int32_t high_count = (int32_t)word->high_count;
    int32_t cost_if_corrupt =
        lowest_cost +
        min_cost(CORRUPT_WORD_COST + CORRUPT_BYTE_COST * high_count, MAX_CORRUPTION_COST);
    for (CandidateScore *score = scorer->scores; score < scorer->end; score++) {
        int32_t max_cost = min_cost(score->word_cost + FOREIGN_WORD_COST, cost_if_corrupt),
                best = INT32_MAX;
        for (uint32_t i = score->first; i < score->end; i++)
            best = min_cost(best, scorer->costs[i] += min_cost(word_costs[i], max_cost));
        score->cost = best;
    }
    scorer->unknown_cost +=
        min_cost(word->ascii_cost + UNKNOWN_BYTE_COST * (high_count + 1), cost_if_corrupt);
    scorer->has_high_byte_run |= word->max_run_length > 1;
    record_new_bytes(scorer, word);
    prune_candidates(scorer);
}

// Returns a weight that is proportional to the probability for `cost`.
static float compute_weight(int32_t cost) {
    static const float fractions[BIT] = {1, 0.8409f, 0.7071f, 0.5946f};
    uint32_t scaled = (uint32_t)cost * COST_SCALE_EIGHTHS / 8;
    return scaled >= 60 * BIT ? 0 : fractions[scaled % BIT] / (float)((uint64_t)1 << scaled / BIT);
}

// Fills `ranking`. Candidates that decode to the same text get the sum of their weights, and are
// ordered by their individual weights.
static void build_ranking(Scorer *scorer, Ranking *ranking) {
    float weights[CANDIDATE_COUNT];
    double keys[CANDIDATE_COUNT];
    int32_t lowest_cost = find_best_score(scorer)->cost;
    ranking->count = 0;
    int32_t excess_over_unknown = min_cost(lowest_cost - scorer->unknown_cost, 40 * BIT);
    float total = excess_over_unknown > 0 ? 1 / compute_weight(excess_over_unknown)
                                          : compute_weight(-excess_over_unknown);
    for (CandidateScore *score = scorer->scores; score < scorer->end; score++) {
        float weight = 0;
        for (uint32_t i = score->first; i < score->end; i++)
            weight += compute_weight(scorer->costs[i] - lowest_cost);
        total += weights[score - scorer->scores] = weight;
    }
    for (CandidateScore *score = scorer->scores; score < scorer->end; score++) {
        float shared_weight = 0;
        for (CandidateScore *other = scorer->scores; other < scorer->end; other++)
            shared_weight +=
                other->decoding_hash == score->decoding_hash ? weights[other - scorer->scores] : 0;
        // The individual weight is scaled below float precision, so it only breaks ties.
        double key = shared_weight + weights[score - scorer->scores] * 0x1p-26;
        uint32_t index = ranking->count++;
        for (; index && keys[index - 1] < key; index--) {
            keys[index] = keys[index - 1];
            ranking->matches[index] = ranking->matches[index - 1];
        }
        keys[index] = key;
        ranking->matches[index] = (EncodingMatch){
            score->candidate->encoding, (uint32_t)(shared_weight / total * MAX_CONFIDENCE)};
    }
}

static void add_language_costs(Scorer *scorer, Span input) {
    int32_t costs[LANGUAGE_COUNT];
    const uint8_t *positions[MAX_CONTEXT_POSITIONS];
    uint32_t position_count = min_u32(scorer->word_count, MAX_CONTEXT_POSITIONS);
    for (uint32_t i = 0; i < position_count; i++)
        positions[i] = input.start + scorer->offsets[i];
    score_languages(input, positions, position_count, costs);
    for (uint32_t i = LATIN_LANGUAGE_COUNT;
         i < FIRST_MULTI_BYTE_LANGUAGE && !scorer->has_high_byte_run; i++)
        costs[i] += ISOLATED_LETTERS_COST;
    for (CandidateScore *score = scorer->scores; score < scorer->end; score++) {
        score->cost = INT32_MAX;
        for (uint32_t i = score->first; i < score->end; i++)
            score->cost = min_cost(score->cost, scorer->costs[i] += costs[hypotheses[i].language]);
    }
}

static void begin_scoring(Scorer *scorer, EncodingSet allowed) {
    *scorer = (Scorer){
        .end = scorer->scores, .unknown_cost = UNKNOWN_ENCODING_COST, .last_ambiguous = 127};
    for (const Candidate *candidate = candidates; candidate < candidates + CANDIDATE_COUNT;
         candidate++)
        if (contains_encoding(allowed, candidate->encoding))
            *scorer->end++ = (CandidateScore){.candidate = candidate,
                                              .first = candidate->first_hypothesis,
                                              .end = candidate->end_hypothesis};
    for (CandidateScore *score = scorer->scores; score < scorer->end; score++)
        for (uint32_t i = score->first; i < score->end; i++)
            scorer->costs[i] = hypotheses[i].prior_cost;
}

Scorer *create_scorer(EncodingSet allowed) {
    Scorer *scorer = heap_allocate(sizeof *scorer);
    begin_scoring(scorer, allowed);
    return scorer;
}

bool is_scoring_final(const Scorer *scorer) {
    return scorer->word_count &&
           (scorer->end == scorer->scores + 1 || scorer->word_count == MAX_WORD_COUNT);
}

// Returns the start of the first word in `rest` that is to be scored, or `rest.end`.
static const uint8_t *find_next_word(Scorer *scorer, Span rest) {
    if (scorer->word_count < INITIAL_WORD_COUNT)
        return find_high_byte(rest);
    // Rewind to the start of the word, because its letters are more evidence than one byte.
    const uint8_t *ambiguous = find_ambiguous_byte(scorer, rest.start, rest.end), *p = ambiguous;
    while (p < rest.end && p > rest.start && p[-1] >= 0x80 && ambiguous - p < MAX_WORD_LENGTH / 2)
        p--;
    return p;
}

COLD const uint8_t *score_words(Scorer *scorer, Span input, const uint8_t *p, bool has_more_input) {
    int32_t margin = has_more_input ? SCORING_MARGIN : 0;
    Word word;
    while (!is_scoring_final(scorer)) {
        const uint8_t *start = find_next_word(scorer, (Span){p, input.end});
        if (input.end - start <= margin)
            return input.end - p > 2 * margin ? input.end - 2 * margin : p;
        const uint8_t *end = extract_word(input, start, &word);
        if (input.end - end < margin)
            return start;
        p = end;
        if (!check_and_record_word(scorer, &word)) {
            if (scorer->word_count < MAX_CONTEXT_POSITIONS)
                scorer->offsets[scorer->word_count] = (uint32_t)(start - input.start);
            scorer->word_count++;
            add_word(scorer, &word);
        }
    }
    return p;
}

uint32_t get_scoring_context_size(const Scorer *scorer) {
    uint32_t count = min_u32(scorer->word_count, MAX_CONTEXT_POSITIONS);
    return count ? scorer->offsets[count - 1] + SCORING_MARGIN : 0;
}

COLD void finish_scoring(Scorer *scorer, Span input, Ranking *ranking) {
    ranking->is_final = is_scoring_final(scorer);
    if (scorer->end > scorer->scores + 1)
        add_language_costs(scorer, input);
    build_ranking(scorer, ranking);
}

COLD void score_candidates(Span input, const uint8_t *p, EncodingSet allowed, Ranking *ranking) {
    Scorer scorer;
    begin_scoring(&scorer, allowed);
    if (scorer.end == scorer.scores)
        return;
    score_words(&scorer, input, p, false);
    finish_scoring(&scorer, input, ranking);
}
