// The output of a call, and its budget. The budget estimates the host memory for objects created
// from the output, which the module's memory limit does not cover.
#pragma once

#include "base/failure.h"
#include "base/vector.h"

// Costs in bytes of host memory. A byte of text may occupy four in a string, and is stored twice.
enum { COST_OF_BYTE = 8, COST_OF_ITEM = 16, COST_OF_OBJECT = 56, COST_OF_KEY = 48 };

typedef struct {
    Buffer text; // NUL-terminated strings; page text never contains NUL
    Words words;
    uint64_t remaining_budget; // excludes the cost of `text`
} Output;

extern Output output;

// Deducts `cost` from the budget. Fails with FAILURE_OUTPUT if `cost` plus the cost of output.text
// exceeds the remaining budget.
static HOT void charge_output(uint64_t cost) {
    if (UNLIKELY(cost + (uint64_t)output.text.count * COST_OF_BYTE > output.remaining_budget))
        fail(FAILURE_OUTPUT);
    output.remaining_budget -= cost;
}

static HOT void output_word(uint32_t word) {
    words_push(&output.words, word);
}

// Terminates the string that has been appended to output.text.
static HOT void end_output_string(void) {
    buffer_push(&output.text, 0);
    charge_output(COST_OF_ITEM + COST_OF_OBJECT);
}

static inline void output_string(Span text) {
    buffer_append(&output.text, text);
    end_output_string();
}
