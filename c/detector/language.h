// Scores languages by the ASCII words near high bytes, for example to decide whether 0xE8 is è or
// č.
#pragma once

#include "detector/model.h"

enum { MAX_CONTEXT_POSITIONS = 8 };

// Sets `costs[language]` from the text around `positions`, which must be in ascending order.
void score_languages(Span input, const uint8_t *const *positions, uint32_t position_count,
                     int32_t costs[LANGUAGE_COUNT]);
