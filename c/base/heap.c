#include "base/heap.h"

#include "base/failure.h"
#include "base/platform.h"

#if __has_feature(address_sanitizer)
#include <sanitizer/asan_interface.h>
enum { RED_ZONE_SIZE = 32 };
#else
#define ASAN_POISON_MEMORY_REGION(start, size) ((void)(start), (void)(size))
#define ASAN_UNPOISON_MEMORY_REGION(start, size) ((void)(start), (void)(size))
enum { RED_ZONE_SIZE = 0 };
#endif

// Offsets from the start of the heap. They are not PAGE_STATE, because `dirty_size` is the number
// of bytes to zero for the next page. In the module, the page reset has already done so.
static uint64_t top_offset, dirty_size, size_limit;

static uint64_t get_heap_offset(const void *pointer) {
    return (uint64_t)((const uint8_t *)pointer - platform_get_heap_start());
}

static uint64_t get_padded_size(uint64_t size) {
    return (size + HEAP_PADDING + RED_ZONE_SIZE + 15) & ~(uint64_t)15;
}

static void *allocate_at(uint64_t start, uint64_t size) {
    uint64_t end = start + get_padded_size(size);
    if (end > size_limit || !platform_reserve_heap(end))
        fail(FAILURE_MEMORY);
    top_offset = end;
    if (end > dirty_size)
        dirty_size = end;
    ASAN_UNPOISON_MEMORY_REGION(platform_get_heap_start() + start, size + HEAP_PADDING);
    return platform_get_heap_start() + start;
}

uint8_t *heap_begin(uint32_t size, uint64_t budget) {
    size_limit = budget;
    uint8_t *start = allocate_at(0, size);
    heap_truncate(start + size, start + size);
    return start;
}

void *heap_allocate(uint64_t size) {
    return allocate_at(top_offset, size);
}

void *heap_allocate_zeroed(uint64_t size) {
    return memset(heap_allocate(size), 0, (size_t)size);
}

void *heap_grow(void *block, uint32_t size, uint32_t used_size, uint64_t new_size) {
    if (!block)
        return heap_allocate(new_size);
    if (get_heap_offset(block) + get_padded_size(size) == top_offset)
        return allocate_at(get_heap_offset(block), new_size);
    void *moved = memcpy(heap_allocate(new_size), block, used_size);
    ASAN_POISON_MEMORY_REGION(block, size);
    return moved;
}

uint8_t *heap_get_top(void) {
    return platform_get_heap_start() + top_offset;
}

uint8_t *heap_get_dirty_end(void) {
    return platform_get_heap_start() + dirty_size;
}

uint64_t heap_get_available_size(void) {
    return size_limit - top_offset;
}

void heap_release(uint8_t *saved_top) {
    ASAN_POISON_MEMORY_REGION(saved_top, top_offset - get_heap_offset(saved_top));
    top_offset = get_heap_offset(saved_top);
}

void heap_truncate(uint8_t *end, uint8_t *dirty_from) {
    if (dirty_from < end)
        dirty_from = end;
    if (get_heap_offset(dirty_from) < dirty_size) {
        size_t size = (size_t)(dirty_size - get_heap_offset(dirty_from));
        ASAN_UNPOISON_MEMORY_REGION(dirty_from, size);
        memset(dirty_from, 0, size);
    }
    ASAN_POISON_MEMORY_REGION(end, dirty_size - get_heap_offset(end));
    dirty_size = 0;
    allocate_at(0, get_heap_offset(end));
}

void heap_move_down(uint8_t *destination, const uint8_t *source, uint32_t size) {
    ASAN_UNPOISON_MEMORY_REGION(destination, size);
    memmove(destination, source, size);
}
