// The functions that differ between the WebAssembly build and native test builds.
#pragma once

#include "base/base.h"

uint8_t *platform_get_heap_start(void);

// Makes the first `size` bytes of the heap accessible, or returns false. New bytes are zero.
bool platform_reserve_heap(uint64_t size);

// Returns the size of the module's memory in 64 KiB pages.
uint32_t platform_get_page_count(void);

// Converts `pointer` to the address that the host uses for it.
uint32_t platform_get_address(const void *pointer);

_Noreturn void platform_abort(void);
