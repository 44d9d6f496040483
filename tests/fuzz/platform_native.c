// Replaces the WebAssembly runtime. All of the heap that is not allocated is poisoned.
#include <sanitizer/asan_interface.h>

#include "base/platform.h"
#include "native.h"

enum { HEAP_SIZE = 256 << 20, GUARD_SIZE = 1 << 16, WASM_PAGE = 1 << 16 };

// An address is an offset into the program, so that the heap and static data both have one.
extern uint8_t __executable_start[];
static _Alignas(64) uint8_t heap[HEAP_SIZE + GUARD_SIZE] __attribute__((no_sanitize("address")));
static uint64_t provided;

jmp_buf trap;
uint64_t fuel = UINT64_MAX, allocations_until_failure;

uint8_t *get_memory_pointer(uint32_t address) {
    return (uint8_t *)((uintptr_t)__executable_start + address);
}

uint8_t *get_memory_end(void) {
    return heap + provided;
}

void reset_memory(void) {
    ASAN_UNPOISON_MEMORY_REGION(heap, provided);
    memset(heap, 0, provided);
    ASAN_POISON_MEMORY_REGION(heap, provided + GUARD_SIZE);
    provided = 0;
}

uint8_t *platform_get_heap_start(void) {
    return heap;
}

bool platform_reserve_heap(uint64_t size) {
    if ((allocations_until_failure && !--allocations_until_failure) || size > HEAP_SIZE)
        return false;
    if (size > provided) {
        ASAN_POISON_MEMORY_REGION(heap + provided + GUARD_SIZE, size - provided);
        provided = size;
    }
    return true;
}

uint32_t platform_get_page_count(void) {
    return platform_get_address(get_memory_end()) / WASM_PAGE + 1;
}

uint32_t platform_get_address(const void *pointer) {
    return pointer ? (uint32_t)((uintptr_t)pointer - (uintptr_t)__executable_start) : 0;
}

_Noreturn void platform_abort(void) {
    longjmp(trap, TRAP_FAILURE);
}

// -finstrument-function-entry-bare calls this from every function of the module.
void __cyg_profile_func_enter_bare(void) {
    if (!--fuel)
        longjmp(trap, TRAP_FUEL);
}
