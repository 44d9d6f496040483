#include "detector/model.h"

#include "base/utf8.h"
#include "detector/model.inc"

_Static_assert(COUNT_OF(candidates) == CANDIDATE_COUNT, "");
_Static_assert(COUNT_OF(hypotheses) <= MAX_HYPOTHESES, "");
_Static_assert(COUNT_OF(character_pages) == LANGUAGE_COUNT - FIRST_MULTI_BYTE_LANGUAGE, "");
_Static_assert(sizeof trigram_levels == LATIN_LANGUAGE_COUNT / 2 << TRIGRAM_BITS, "");

enum { MIN_CHARACTER_COST = 4 * BIT, COST_PER_LEVEL = 5, MAX_LEVEL = 15 };
enum { EMOJI_LEVEL = 10, ERROR_COST = 28 * BIT };

static HOT uint32_t get_character_level(uint32_t language, uint32_t code_point) {
    uint32_t page = character_pages[language - FIRST_MULTI_BYTE_LANGUAGE][code_point >> 8];
    return character_levels[page][code_point >> 4 & 15] >> (code_point & 15) * 4 & 15;
}

uint32_t get_character_cost(uint32_t language, uint32_t code_point) {
    if (code_point == REPLACEMENT_CHARACTER)
        return ERROR_COST;
    uint32_t level = code_point >> 12 == 0x1F ? EMOJI_LEVEL : MAX_LEVEL;
    if (code_point <= 0xFFFF) {
        level = get_character_level(language, code_point);
        for (uint32_t other_language = FIRST_MULTI_BYTE_LANGUAGE;
             language == OTHER_LANGUAGE && other_language < language; other_language++)
            level = min_u32(level, get_character_level(other_language, code_point));
    }
    return MIN_CHARACTER_COST + level * COST_PER_LEVEL;
}
