#include "detector/language.h"

#include "base/ascii.h"

typedef uint16_t SumVector __attribute__((vector_size(16)));

enum {
    CONTEXT_RADIUS = 96, // bytes sampled on each side of a position
    // Weights of the text that contains the position, and of the text beyond the nearest tags.
    ENCLOSING_TEXT_WEIGHT = 2,
    ADJACENT_TEXT_WEIGHT = 1,
    // Cost caps, because a word may be in a different language from its context, especially when
    // the context is English.
    MAX_LANGUAGE_COST = 18 * BIT,
    MAX_COST_IN_ENGLISH = 8 * BIT,
    // Cost of each ASCII word under a language that does not use the Latin alphabet.
    LATIN_WORD_COST = 2 * BIT,
    MAX_LATIN_WORDS = 6,
};

typedef struct {
    SumVector by_nibble[4]; // language n is in lane n / 4 of vector n % 4
    uint32_t word_weight;
} TrigramTotals;

static HOT void add_trigram(TrigramTotals *totals, uint32_t key, uint16_t weight) {
    uint32_t bucket = key * 0x9E3779B1 >> (32 - TRIGRAM_BITS);
    SumVector levels =
        (SumVector)load_block((const uint8_t *)trigram_levels + bucket * sizeof levels);
    for (uint32_t i = 0; i < 4; i++)
        totals->by_nibble[i] += (levels >> (uint16_t)(4 * i) & 15) * weight;
}

static COLD void add_text(TrigramTotals *result, Span text, uint16_t weight) {
    TrigramTotals totals = *result;
    uint32_t key = 0,
             ascii_run_length = 1; // the last 3 letters or boundaries; length of the ASCII run
    for (const uint8_t *p = text.start; p <= text.end; p++) {
        uint32_t byte = p < text.end ? *p : ' ', letter = is_alpha(byte) ? byte & 31 : 0;
        key = (key << 5 | letter) & 0x7FFF;
        ascii_run_length = byte < 0x80 ? ascii_run_length + 1 : 0;
        if (ascii_run_length >= 3 && key & 31 << 5) {
            add_trigram(&totals, key, weight);
            totals.word_weight += letter ? 0 : weight;
        }
        while (byte == '&' && p + 1 < text.end && is_alpha(p[1]))
            p++;
    }
    *result = totals;
}

// `markup` may start and end inside a tag.
static void add_text_between_tags(TrigramTotals *totals, Span markup) {
    const uint8_t *p = markup.start, *end = markup.end;
    while ((p = find_byte(p, end, '>')) < end) {
        Span text = {p + 1, find_byte(p + 1, end, '<')};
        add_text(totals, text, ADJACENT_TEXT_WEIGHT);
        p = text.end;
    }
}

// Returns the text run or attribute value that contains `position`, clipped to `window`.
static Span find_enclosing_text(Span window, const uint8_t *position) {
    Span text = {position, position};
    while (text.start > window.start && text.start[-1] != '<' && text.start[-1] != '>' &&
           !(text.start[-1] == '"' && text.start - 1 > window.start && text.start[-2] == '='))
        text.start--;
    while (text.end < window.end && *text.end != '<' && *text.end != '>' && *text.end != '=')
        text.end++;
    return text;
}

static TrigramTotals sum_context_trigrams(Span input, const uint8_t *const *positions,
                                          uint32_t position_count) {
    TrigramTotals totals = {0};
    for (uint32_t i = 0; i < position_count; i++) {
        const uint8_t *position = positions[i] > input.start ? positions[i] : input.start;
        Span window = {position - min_u32((uint32_t)(position - input.start), CONTEXT_RADIUS),
                       position + min_u32((uint32_t)(input.end - position), CONTEXT_RADIUS)};
        Span text = find_enclosing_text(window, position);
        add_text_between_tags(&totals, (Span){window.start, text.start});
        add_text(&totals, text, ENCLOSING_TEXT_WEIGHT);
        input.start = text.end;
        if (i + 1 == position_count || positions[i + 1] - window.end > CONTEXT_RADIUS) {
            add_text_between_tags(&totals, (Span){text.end, window.end});
            input.start = window.end;
        }
    }
    return totals;
}

void score_languages(Span input, const uint8_t *const *positions, uint32_t position_count,
                     int32_t costs[LANGUAGE_COUNT]) {
    TrigramTotals totals = sum_context_trigrams(input, positions, position_count);
    uint32_t sums[LATIN_LANGUAGE_COUNT], min_sum = UINT32_MAX;
    for (uint32_t i = 0; i < LATIN_LANGUAGE_COUNT; i++)
        min_sum = min_u32(min_sum, sums[i] = totals.by_nibble[i % 4][i / 4]);
    // Trigrams overlap, so each half-bit level is counted as a quarter bit.
    for (uint32_t i = 0; i < LATIN_LANGUAGE_COUNT; i++)
        sums[i] = (sums[i] - min_sum) / ENCLOSING_TEXT_WEIGHT;
    uint32_t max_cost = min_u32(MAX_COST_IN_ENGLISH + sums[ENGLISH], MAX_LANGUAGE_COST);
    uint32_t word_count = min_u32(totals.word_weight / ENCLOSING_TEXT_WEIGHT, MAX_LATIN_WORDS);
    uint32_t non_latin_cost =
        min_u32(sums[ENGLISH] + word_count * LATIN_WORD_COST, MAX_LANGUAGE_COST);
    for (uint32_t i = 0; i < OTHER_LANGUAGE; i++)
        costs[i] =
            (int32_t)(i < LATIN_LANGUAGE_COUNT ? min_u32(sums[i], max_cost) : non_latin_cost);
    costs[OTHER_LANGUAGE] = 0;
}
