// Evaluates a location step from every node of a node-set.
// https://www.w3.org/TR/xpath-10/#section-Location-Steps
#pragma once

#include "xpath/axes.h"
#include "xpath/program.h"

#define NO_LIMIT UINT32_MAX

typedef enum { STEP_BEGINNING, STEP_TESTING, STEP_FILTERING } StepPhase;

struct Step {
    AxisIterator iterator;
    // `condition` is the leading non-positional predicates, evaluated during iteration. `filters`
    // is the remaining predicates, applied to the matches from each origin. Either may be NULL.
    Instruction *condition;
    Instruction *filters;
    uint32_t limit;         // the maximum number of nodes needed from one origin
    bool is_existence_test; // only whether the result is empty is needed

    StepPhase phase;
    Slot *slots; // three slots: the origins, the result and the current origin's candidates
    uint32_t next_origin;
    bool may_overlap; // nodes reached from a previous origin can be skipped
    Words previous_origins;
    uint32_t tested_count, passed_count; // among the current origin's candidates
    bool is_in_order;
    uint32_t sorted_count; // the size of the result after the last sort
};

// Begins `step`, with the node-set in `top` as its origins.
void begin_step(Step *step, Slot *top);

// Returns an instruction list to run before the next call, or NULL when the result has replaced the
// origins.
Instruction *continue_step(Step *step, Machine *machine);
