// A host for the native build. Targets call the real exports through it, as pyhost does.
#pragma once

#include "abi/call.h"

// The unread fuzzer input. At its end, the read_input_ functions return zeros and empty spans.
extern Span input;
uint8_t read_input_byte(void);
Span read_input_line(void);

// Returns the next line if it is valid UTF-8 without a NUL, otherwise an empty span.
Span read_input_text(void);

// Defined by each file in targets/. A trap or a rejected query ends it early.
void fuzz(void);

// Running out of fuel is a finding, unless the target has set this: a query may be costly by
// design.
extern bool may_run_out_of_fuel;

#define REQUIRE(condition) ((condition) ? (void)0 : report_failure(#condition, __FILE__, __LINE__))
_Noreturn void report_failure(const char *condition, const char *file, int line);

// The budgets passed with each page. A target may lower them.
extern uint32_t memory_kib, output_kib;

// Copy the input of the next call into the module's memory.
void write_memory(uint32_t address, Span bytes);
void write_page(Span page, Span argument);
void write_argument(Span argument);

// Calls an export that takes a new page, or one that works on the page that the instance holds.
#define SUBMIT(export, page, argument, ...)                                                        \
    (write_page(page, argument),                                                                   \
     export(get_span_length(page), get_span_length(argument), memory_kib, output_kib,              \
            ##__VA_ARGS__),                                                                        \
     read_response())
#define REQUEST(export, argument, ...)                                                             \
    (write_argument(argument), export(get_span_length(argument), ##__VA_ARGS__), read_response())
#define NO_ARGUMENT SPAN("")

// A reply. It is valid until the next call.
typedef struct {
    uint32_t status;
    Span text;
    const uint32_t *words;
    uint32_t word_count;
} Response;

Response read_response(void);
uint64_t hash_response(Response response);

// Returns a concatenated copy of `parts` that is valid until the next fuzzer input.
Span join_spans(const Span *parts, size_t count);
#define JOIN(...) join_spans((Span[]){__VA_ARGS__}, COUNT_OF(((Span[]){__VA_ARGS__})))

static inline Span copy_span(Span bytes) {
    return join_spans(&bytes, 1);
}

#define WORDS(...) make_span((uint32_t[]){__VA_ARGS__}, sizeof((uint32_t[]){__VA_ARGS__}))
#define NUL SPAN("\0")

static inline Span make_span(const void *start, size_t size) {
    return (Span){start, (const uint8_t *)start + size};
}

// Lone surrogates pass only if allowed: a Python str may hold them, and decoded bytes may not.
bool is_valid_utf8(Span text, bool allows_surrogates);

// The number of strings in a reply's text, each of which must be valid and end in a NUL.
uint32_t count_strings(Span text);

// Whether the heap is all zeros from `start` on, as it must be above a page that was just parsed.
bool is_zeroed_from(const uint8_t *start);

// The size of a stream's drop selector, to which an error in any of its calls refers.
extern uint32_t stream_selector_size;
