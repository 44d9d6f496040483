#include "base/platform.h"

enum { WASM_PAGE_SIZE = 65536 };

extern uint8_t __heap_base;
extern uint8_t __start_page_state[], __stop_page_state[], __start_call_state[], __stop_call_state[];

uint8_t *platform_get_heap_start(void) {
    return (uint8_t *)(((uintptr_t)&__heap_base + 63) & ~(uintptr_t)63);
}

bool platform_reserve_heap(uint64_t size) {
    uint64_t required_pages =
        ((uintptr_t)platform_get_heap_start() + size + WASM_PAGE_SIZE - 1) / WASM_PAGE_SIZE;
    size_t current_pages = __builtin_wasm_memory_size(0);
    if (required_pages <= current_pages)
        return true;
    return required_pages < WASM_PAGE_SIZE &&
           __builtin_wasm_memory_grow(0, (size_t)required_pages - current_pages) != SIZE_MAX;
}

uint32_t platform_get_page_count(void) {
    return __builtin_wasm_memory_size(0);
}

uint32_t platform_get_address(const void *pointer) {
    return (uint32_t)(uintptr_t)pointer;
}

// From these results, wasm/instrumentation locates the constants on both sides of the two sections.
uint32_t platform_get_page_state_start(void) {
    return platform_get_address(__start_page_state);
}

uint32_t platform_get_call_state_start(void) {
    return platform_get_address(__start_call_state);
}

uint32_t platform_get_page_state_end(void) {
    return platform_get_address(__stop_page_state);
}

uint32_t platform_get_call_state_end(void) {
    return platform_get_address(__stop_call_state);
}

// An out-of-bounds memory.fill traps inside the runtime. `unreachable` traps through a signal,
// which terminates a process whose signal handlers were replaced, for example by faulthandler.
_Noreturn void platform_abort(void) {
    for (;;) {
        uint8_t *volatile invalid_address = (uint8_t *)UINT32_MAX;
        volatile size_t length = 2;
        memset(invalid_address, 0, length);
    }
}
