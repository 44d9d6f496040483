// The native platform's interface for a test host, in addition to c/base/platform.h.
#pragma once

#include <setjmp.h>

#include "base/base.h"

// The jump target of a trap or a rejected query, with one of these as setjmp's value.
extern jmp_buf trap;
enum { TRAP_FAILURE = 1, TRAP_FUEL, TRAP_BAD_QUERY };

// Fuel is counted in function calls.
extern uint64_t fuel;

// Counts down at each allocation, and fails the one that brings it to 0. At 0 none fails.
extern uint64_t allocations_until_failure;

// The memory at an address that the module returned.
uint8_t *get_memory_pointer(uint32_t address);

// The end of the part of the heap that has been provided.
uint8_t *get_memory_end(void);

// Resets the heap to the state of a new instance.
void reset_memory(void);
