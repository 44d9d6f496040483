// The module's only failure path. There is no unwinding: the host reads the reason and discards the
// instance.
#pragma once

#include "base/base.h"

typedef enum {
    FAILURE_NONE,
    FAILURE_MEMORY,
    FAILURE_OUTPUT,
    FAILURE_NAMES,
    FAILURE_BAD_REQUEST,
    FAILURE_WORK, // set by the code that wasm/instrumentation inserts
} Failure;

_Noreturn void fail(Failure reason);

// Fails with FAILURE_BAD_REQUEST unless `condition`, a precondition of the host's request, is true.
static inline void require(bool condition) {
    if (!condition)
        fail(FAILURE_BAD_REQUEST);
}
