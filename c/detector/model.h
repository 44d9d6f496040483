// The detector's statistics, which train_model.py makes. A cost is -log2 of a probability, in
// quarters of a bit.
#pragma once

#include "encoding/encoding.h"

enum { BIT = 4 };

// The columns of KINDS in training_priors.py.
typedef enum {
    KIND_OF_SPACE,
    KIND_OF_DIGIT,
    KIND_OF_STOP,
    KIND_OF_LOWER,
    KIND_OF_UPPER,
    KIND_OF_CAPITAL,
    KIND_OF_CASELESS,
    KIND_OF_IDEOGRAPH,
    KIND_OF_KANA,
    CHARACTER_KIND_COUNT = 17, // the rest are kinds of symbols
} CharacterKind;

// The languages of the Latin alphabet, the others that have single-byte encodings, and those that
// have multi-byte ones. The last stands for whatever else Unicode holds.
enum {
    ENGLISH,
    LATIN_LANGUAGE_COUNT = 32,
    FIRST_WIDE_LANGUAGE = 45,
    OTHER_LANGUAGE = FIRST_WIDE_LANGUAGE + 4,
    LANGUAGE_COUNT,
};

// Small numbers are kept in strings, which the source holds in a third of the room.
static HOT uint32_t number_at(const char *numbers, uint32_t index) {
    return (uint8_t)numbers[index] - ' ';
}

// The letters of a language fall into classes, of which the first stands for any other character.
enum { MOST_CLASSES = 64 };
typedef struct {
    uint32_t class_count;
    // Of each class after each class. Not a pointer: literals would lie before the module's state.
    char pair_costs[MOST_CLASSES * MOST_CLASSES + 1];
} Alphabet;

// That a text is in one language and one encoding.
typedef struct {
    uint8_t language;
    uint8_t prior_cost;
    const char *classes; // if single-byte: of a space, of a to z, and of the bytes from 0x80 on
} Hypothesis;

typedef struct {
    Encoding encoding;
    uint8_t first_hypothesis, end_hypothesis;
    const char *kinds; // if single-byte: of the bytes from 0x80 on
    uint8_t symbol_costs[128];
} Candidate;

enum { CANDIDATE_COUNT = 34, MOST_HYPOTHESES = 160, TRIGRAM_BITS = 12 };

extern const int8_t kind_costs[CHARACTER_KIND_COUNT][CHARACTER_KIND_COUNT];
extern const Alphabet alphabets[FIRST_WIDE_LANGUAGE];
extern const Hypothesis hypotheses[];
extern const Candidate candidates[];

// For each bucket of ASCII trigrams, four bits for each Latin language: the cost in half bits.
extern const uint64_t trigram_levels[];

// What a character beyond ASCII costs in a wide language. OTHER_LANGUAGE takes the least of all.
uint32_t character_cost(uint32_t language, uint32_t code_point);
