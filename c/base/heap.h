// The module's only allocator: a bump allocator, limited by the memory budget. Blocks are not freed
// individually. The page and its tree occupy the lowest addresses, and everything above them is
// released when the next call begins.
#pragma once

#include "base/base.h"

// The number of bytes past the end of every allocation that may be read or overwritten.
enum { HEAP_PADDING = 32 };

// Resets the heap to the `size` bytes that the host wrote at its start, and zeroes the remainder.
uint8_t *heap_begin(uint32_t size, uint64_t budget);

// Allocates `size` uninitialized bytes. Never returns NULL: it fails with FAILURE_MEMORY instead.
void *heap_allocate(uint64_t size);
void *heap_allocate_zeroed(uint64_t size);

// Resizes `block` from `size` to `new_size` bytes and preserves its first `used_size` bytes. The
// most recent allocation grows in place.
void *heap_grow(void *block, uint32_t size, uint32_t used_size, uint64_t new_size);

// Return the address of the next allocation, and the remaining memory budget in bytes.
uint8_t *heap_get_top(void);
uint64_t heap_get_available_size(void);

// Returns the end of the memory that may be non-zero. Without isolation, the page reset stops
// there.
uint8_t *heap_get_dirty_end(void);

// Frees every allocation at or above `saved_top`, an earlier result of heap_get_top().
void heap_release(uint8_t *saved_top);

// Sets the end of the last allocation to `end` and zeroes the memory above it. The range from `end`
// to `dirty_from` must be unwritten; it is skipped, so an unused reservation is not zeroed.
void heap_truncate(uint8_t *end, uint8_t *dirty_from);

// Moves `size` bytes to `destination`, overwriting any allocations there. Call heap_truncate next.
void heap_move_down(uint8_t *destination, const uint8_t *source, uint32_t size);
