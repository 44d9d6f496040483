// Definitions that the whole module uses: compiler annotations and byte spans.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

// The engine inlines nothing, so the per-token path is inlined (HOT) and rarely
// executed code is kept out of line (COLD).
#define HOT inline __attribute__((always_inline))
#define COLD __attribute__((noinline))
#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)

// Every mutable global has one of these annotations. PAGE_STATE is zeroed before each page, and
// CALL_STATE before each call.
#define PAGE_STATE __attribute__((section("page_state")))
#define CALL_STATE __attribute__((section("call_state")))

// Locates constant tables after the mutable state in memory. Addresses below 64 KiB need fewer
// instructions to compute, which makes parsing about 5% faster.
#ifdef __wasm__
#pragma clang section rodata = "constants"
#endif

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

typedef struct {
    const uint8_t *start;
    const uint8_t *end;
} Span;

#define SPAN(literal)                                                                              \
    ((Span){(const uint8_t *)(literal), (const uint8_t *)(literal) + sizeof(literal) - 1})

static HOT uint32_t get_span_length(Span span) {
    return (uint32_t)(span.end - span.start);
}

static HOT bool span_is_empty(Span span) {
    return span.start == span.end;
}

static inline Span create_string_span(const char *string) {
    return (Span){(const uint8_t *)string, (const uint8_t *)string + strlen(string)};
}

static inline bool span_equals(Span a, Span b) {
    uint32_t length = get_span_length(a);
    if (length != get_span_length(b))
        return false;
    for (uint32_t i = 0; i < length; i++)
        if (a.start[i] != b.start[i])
            return false;
    return true;
}

static HOT uint32_t min_u32(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

static HOT uint32_t max_u32(uint32_t a, uint32_t b) {
    return a > b ? a : b;
}
