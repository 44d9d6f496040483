#include "detector/word.h"

#include "encoding/characters.h"

enum {
    FIRST_HIGH_CLASS_INDEX = 27,
    MAX_LATIN_RUN = 4,
    ASCII_LETTER_COST = 17,
    TRUNCATED_CHARACTER_COST = 13 * BIT, // for a character truncated at either end of the input
};

// Returns whether the ASCII byte at `p`, which follows a high byte, can be a trail byte.
static HOT bool is_possible_trail_byte(const uint8_t *p, const uint8_t *end) {
    return *p >= 0x40 || (is_digit(*p) && p + 1 < end && p[1] >= 0x80);
}

const uint8_t *extract_word(Span input, const uint8_t *p, Word *word) {
    uint32_t length = 0, high_count = 0, hash = 0;
    word->starts_input = p == input.start;
    word->is_truncated_at_start = p > input.start && p[-1] >= 0x80;
    if (p > input.start && is_alpha(p[-1]))
        word->bytes[length++] = p - 1 > input.start && p[-2] < 0x80 ? p[-2] : ' ';
    word->bytes[length++] = p > input.start ? p[-1] : ' ';
    for (uint32_t i = 0; i < length; i++)
        hash = hash << 8 | word->bytes[i];

    bool is_complete = false;
    for (; !is_complete && p < input.end && length < MAX_WORD_LENGTH; p++) {
        uint32_t byte = *p;
        is_complete = byte < 0x80 && (p[-1] < 0x80 || !is_possible_trail_byte(p, input.end));
        word->bytes[length++] = (uint8_t)byte;
        high_count += byte >> 7;
        hash = (hash + byte) * 0x9E3779B1;
        // Skip repeated byte pairs: the length of a horizontal rule or dot leader is no evidence.
        while (high_count >= 4 && !is_complete && input.end - p > 2 && !memcmp(p - 3, p - 1, 4))
            p += 2;
    }
    word->length = length;
    word->high_count = high_count;
    word->hash = hash;
    word->is_truncated_at_end = !is_complete && p < input.end;
    return p;
}

static CharacterKind get_ascii_kind(uint32_t c) {
    if (is_alpha(c))
        return c >= 'a' ? CHARACTER_LOWER : CHARACTER_UPPER;
    if (is_digit(c))
        return CHARACTER_DIGIT;
    bool is_stop = c == '.' || c == ',' || c == '!' || c == '?' || c == ':' || c == ')';
    return is_stop ? CHARACTER_STOP : CHARACTER_SPACE;
}

void prepare_word(Word *word) {
    word->ascii_cost = 0;
    word->max_run_length = 0;
    for (uint32_t i = 0, run = 0; i < word->length; i++) {
        uint32_t byte = word->bytes[i];
        run = byte < 0x80 ? 0 : run + 1;
        word->max_run_length = max_u32(word->max_run_length, run);
        word->ascii_kinds[i] = (uint8_t)get_ascii_kind(byte);
        word->ascii_cost += i && is_alpha(byte) ? ASCII_LETTER_COST : 0;
        word->class_indexes[i] = (uint8_t)(byte >= 0x80     ? byte - 0x80 + FIRST_HIGH_CLASS_INDEX
                                           : is_alpha(byte) ? byte & 31
                                                            : 0);
    }
    memset(word->cached, 0, sizeof word->cached);
}

// Returns the cost of the transition from `*last` to `kind`, and sets `*last` to the new kind.
static HOT int32_t apply_transition(CharacterKind *last, CharacterKind kind) {
    if (kind == CHARACTER_UPPER && is_between(*last, CHARACTER_UPPER, CHARACTER_CAPITAL))
        kind = CHARACTER_CAPITAL;
    int32_t cost = kind_costs[*last][kind];
    *last = kind;
    return cost;
}

// This is the detector's innermost loop. It adds two letters per iteration, because the work
// counter costs as much as a letter, and is slower if the compiler vectorizes its table lookups.
static HOT int32_t compute_letter_cost(const Word *word, const Hypothesis *hypothesis) {
    const Alphabet *alphabet = &alphabets[hypothesis->language];
    const char *classes = hypothesis->classes, *pair_costs = alphabet->pair_costs;
    uint32_t class_count = alphabet->class_count, length = word->length, cost = 0, i = 1;
    uint32_t last = get_packed_number(classes, word->class_indexes[0]);
#pragma clang loop vectorize(disable) interleave(disable)
    for (; i + 1 < length; i += 2) {
        uint32_t next = get_packed_number(classes, word->class_indexes[i]);
        cost += get_packed_number(pair_costs, last * class_count + next);
        last = get_packed_number(classes, word->class_indexes[i + 1]);
        cost += get_packed_number(pair_costs, next * class_count + last);
    }
    if (i < length)
        cost += get_packed_number(
            pair_costs, last * class_count + get_packed_number(classes, word->class_indexes[i]));
    return (int32_t)cost;
}

static HOT int32_t score_single_byte_word(Word *word, const Candidate *candidate, int32_t *costs) {
    const uint16_t *index = get_single_byte_index(candidate->encoding);
    uint32_t decoding_hash = 1;
    int32_t shared_cost = 0, lowest_cost = INT32_MAX;
    uint32_t letter_flags = 0; // bit 31 is set by a symbol cost of 0, which marks a letter
    CharacterKind last = word->bytes[0] < 0x80
                             ? word->ascii_kinds[0]
                             : get_packed_number(candidate->kinds, word->bytes[0] - 0x80);
    for (uint32_t i = 1; i < word->length; i++) {
        uint32_t high = word->bytes[i] - 0x80u;
        CharacterKind kind = word->ascii_kinds[i];
        if (high < 0x80) {
            kind = get_packed_number(candidate->kinds, high);
            shared_cost += candidate->symbol_costs[high];
            letter_flags |= candidate->symbol_costs[high] - 1u;
            decoding_hash = (decoding_hash + index[high]) * 0x9E3779B1;
        }
        shared_cost += apply_transition(&last, kind);
    }
    bool has_letter = letter_flags >> 31;
    // No Latin language has such a long run of high bytes, so only the first hypothesis is
    // computed. This saves time because most hypotheses are Latin.
    bool is_implausible = word->max_run_length > MAX_LATIN_RUN &&
                          hypotheses[candidate->first_hypothesis].language < LATIN_LANGUAGE_COUNT;
    for (uint32_t i = candidate->first_hypothesis; i < candidate->end_hypothesis; i++) {
        const Hypothesis *hypothesis =
            &hypotheses[is_implausible ? candidate->first_hypothesis : i];
        __auto_type cached = &word->cached[hypothesis->language];
        if (cached->decoding_hash != decoding_hash) {
            cached->decoding_hash = decoding_hash;
            cached->cost = has_letter ? compute_letter_cost(word, hypothesis) : word->ascii_cost;
        }
        costs[i] = shared_cost + cached->cost;
        lowest_cost = costs[i] < lowest_cost ? costs[i] : lowest_cost;
    }
    return lowest_cost;
}

static int32_t compute_character_cost(const Word *word, uint32_t skipped, Encoding encoding,
                                      uint32_t language) {
    const uint8_t *p = word->bytes + 1 + skipped, *end = word->bytes + word->length;
    CharacterKind last = word->is_truncated_at_start ? CHARACTER_IDEOGRAPH : word->ascii_kinds[0];
    int32_t cost = 0;
    while (p < end) {
        if (*p < 0x80) {
            cost += apply_transition(&last, word->ascii_kinds[p - word->bytes]);
            cost += is_alpha(*p++) ? ASCII_LETTER_COST : 0;
            continue;
        }
        Character next = read_character(encoding, p, end, NULL);
        if (!next.length)
            return cost + (word->is_truncated_at_end ? 5 * BIT * (int32_t)(end - p)
                                                     : TRUNCATED_CHARACTER_COST);
        // UTF-8 covers every script, so its characters may be adjacent to any kind.
        cost += apply_transition(&last, language == OTHER_LANGUAGE ? CHARACTER_CASELESS
                                        : is_between(next.code_point, 0xFF61, 0xFF9F)
                                            ? CHARACTER_KANA
                                            : CHARACTER_IDEOGRAPH);
        cost += (int32_t)get_character_cost(language, next.code_point);
        p += next.length;
    }
    return cost;
}

static int32_t score_multi_byte_word(const Word *word, const Candidate *candidate, int32_t *costs) {
    Encoding encoding = candidate->encoding;
    uint32_t max_skipped = encoding == ENCODING_UTF_8 ? 3 : 1;
    if (!word->starts_input && !word->is_truncated_at_start)
        max_skipped = 0;
    int32_t lowest_cost = INT32_MAX;
    for (uint32_t i = candidate->first_hypothesis; i < candidate->end_hypothesis; i++) {
        costs[i] = compute_character_cost(word, 0, encoding, hypotheses[i].language);
        for (uint32_t skipped = 1; skipped <= max_skipped; skipped++) {
            if (encoding == ENCODING_UTF_8 &&
                (skipped == word->length || !is_between(word->bytes[skipped], 0x80, 0xBF)))
                break;
            int32_t cost = compute_character_cost(word, skipped, encoding, hypotheses[i].language) +
                           5 * BIT * (int32_t)skipped +
                           (word->starts_input ? TRUNCATED_CHARACTER_COST : 0);
            costs[i] = cost < costs[i] ? cost : costs[i];
        }
        lowest_cost = costs[i] < lowest_cost ? costs[i] : lowest_cost;
    }
    return lowest_cost;
}

int32_t score_word(Word *word, const Candidate *candidate, int32_t costs[MAX_HYPOTHESES]) {
    return candidate->kinds ? score_single_byte_word(word, candidate, costs)
                            : score_multi_byte_word(word, candidate, costs);
}
