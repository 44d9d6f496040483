#include "host.h"

#include <sanitizer/asan_interface.h>
#include <stdio.h>
#include <stdlib.h>

#include "abi/setup.h"
#include "native.h"

enum {
    HIGH_MEMORY_LIMIT_KIB = 64 << 10,
    HIGH_OUTPUT_LIMIT_KIB = 4 << 10,
    MAX_COPY_COUNT = 1 << 14
};
enum { HIGH_FUEL_LIMIT = 200 * 1000 * 1000, QUERY_FUEL_LIMIT = 300 * 1000 };

Span input;
bool may_run_out_of_fuel;
uint32_t memory_kib, output_kib;

static uint32_t argument_size;
static uint64_t digest; // of every reply to this input
static void *copies[MAX_COPY_COUNT];
static uint32_t copy_count;

uint8_t read_input_byte(void) {
    return span_is_empty(input) ? 0 : *input.start++;
}

Span read_input_line(void) {
    Span line = {input.start, memchr(input.start, '\n', get_span_length(input)) ?: input.end};
    input.start = line.end + (line.end < input.end);
    return line;
}

Span read_input_text(void) {
    Span line = read_input_line();
    return is_valid_utf8(line, true) && !memchr(line.start, 0, get_span_length(line)) ? line
                                                                                      : SPAN("");
}

_Noreturn void report_failure(const char *condition, const char *file, int line) {
    fprintf(stderr, "%s:%d: check failed: %s\n", file, line, condition);
    abort();
}

Span join_spans(const Span *parts, size_t count) {
    size_t size = 0;
    for (size_t i = 0; i < count; i++)
        size += get_span_length(parts[i]);
    REQUIRE(copy_count < MAX_COPY_COUNT);
    uint8_t *start = copies[copy_count++] = malloc(size), *to = start;
    for (size_t i = 0; i < count; to += get_span_length(parts[i++]))
        memcpy(to, parts[i].start, get_span_length(parts[i]));
    return (Span){start, to};
}

// The range stays poisoned until the next call allocates it.
__attribute__((no_sanitize("address"))) void write_memory(uint32_t address, Span bytes) {
    if (get_memory_pointer(address) + get_span_length(bytes) > get_memory_end())
        wh_provide(address + get_span_length(bytes));
    volatile uint8_t *to = get_memory_pointer(address);
    for (const uint8_t *p = bytes.start; p < bytes.end; p++)
        *to++ = *p;
}

void write_page(Span page, Span argument) {
    fuel = HIGH_FUEL_LIMIT;
    write_memory(wh_page_address(), page);
    write_memory(wh_page_address() + get_span_length(page), argument);
}

void write_argument(Span argument) {
    fuel = may_run_out_of_fuel ? QUERY_FUEL_LIMIT : HIGH_FUEL_LIMIT;
    argument_size = get_span_length(argument);
    write_memory(reply.argument_address, argument);
}

static uint64_t mix_hash(uint64_t hash, const void *bytes, size_t size) {
    const uint64_t prime = 0x100000001B3;
    const uint8_t *p = bytes;
    for (hash = (hash ^ size) * prime; size >= 8; size -= 8, p += 8)
        hash = (hash ^ hash >> 32 ^ load_u64(p)) * prime;
    while (size--)
        hash = (hash ^ *p++) * prime;
    return hash;
}

uint64_t hash_response(Response response) {
    uint64_t hash = mix_hash(response.status, response.text.start, get_span_length(response.text));
    return mix_hash(hash, response.words, response.word_count * sizeof *response.words);
}

uint32_t stream_selector_size;

// Reading every byte of a reply shows that all of it is allocated.
Response read_response(void) {
    fuel = UINT64_MAX;
    REQUIRE(!reply.failure && reply.words % 4 == 0);
    const uint8_t *text = get_memory_pointer(reply.text);
    Response response = {reply.status,
                         {text, text + reply.text_size},
                         (const uint32_t *)get_memory_pointer(reply.words),
                         reply.word_count};
    digest = digest * 31 + hash_response(response);
    if (response.status == STATUS_BAD_QUERY) {
        REQUIRE(response.word_count == 1 &&
                response.words[0] <= max_u32(argument_size, stream_selector_size));
        REQUIRE(count_strings(response.text) == 1);
        longjmp(trap, TRAP_BAD_QUERY);
    }
    return response;
}

bool is_valid_utf8(Span text, bool allows_surrogates) {
    static const uint32_t min_code_points[] = {0, 0x80, 0x800, 0x10000};
    for (const uint8_t *p = text.start; p < text.end;) {
        uint32_t code_point = *p++;
        if (code_point < 0x80)
            continue;
        int continuation_count = (code_point >= 0xC0) + (code_point >= 0xE0) + (code_point >= 0xF0);
        if (!continuation_count || code_point >= 0xF8 || text.end - p < continuation_count)
            return false;
        code_point &= 0x3F >> continuation_count;
        for (int i = 0; i < continuation_count; i++, p++) {
            if (*p >> 6 != 2)
                return false;
            code_point = code_point << 6 | (*p & 0x3F);
        }
        if (code_point < min_code_points[continuation_count] || code_point > 0x10FFFF ||
            (code_point >> 11 == 0x1B && !allows_surrogates))
            return false;
    }
    return true;
}

uint32_t count_strings(Span text) {
    REQUIRE(is_valid_utf8(text, true) && (span_is_empty(text) || !text.end[-1]));
    uint32_t count = 0;
    for (const uint8_t *p = text.start; p < text.end; p++)
        count += !*p;
    return count;
}

__attribute__((no_sanitize("address"))) bool is_zeroed_from(const uint8_t *start) {
    uint8_t seen = 0;
    for (const uint8_t *p = start, *end = get_memory_end(); p < end; p++)
        seen |= *p;
    return !seen;
}

// Runs the target in a new instance. Returns the failure that ended it, or FAILURE_NONE.
static Failure run_target(const uint8_t *data, size_t size) {
    while (copy_count)
        free(copies[--copy_count]);
    reset_memory();
    input = (Span){data, data + size};
    memory_kib = HIGH_MEMORY_LIMIT_KIB;
    output_kib = HIGH_OUTPUT_LIMIT_KIB;
    may_run_out_of_fuel = false;
    digest = reply.failure = 0;
    switch (setjmp(trap)) {
    case 0:
        fuzz();
        break;
    case TRAP_BAD_QUERY:
        break;
    case TRAP_FUEL:
        REQUIRE(may_run_out_of_fuel);
        break;
    default:
        REQUIRE(reply.failure == FAILURE_MEMORY || reply.failure == FAILURE_OUTPUT);
    }
    return reply.failure;
}

// Fails each allocation in turn. Every failure must trap, and must not affect a later run.
static void fail_each_allocation(const uint8_t *data, size_t size) {
    Failure baseline_failure = run_target(data, size);
    uint64_t expected = digest, failed = 0;
    for (;; failed++) {
        allocations_until_failure = failed + 1;
        Failure failure = run_target(data, size);
        if (allocations_until_failure) {
            REQUIRE(failure == baseline_failure && digest == expected);
            break;
        }
        REQUIRE(failure == FAILURE_MEMORY);
    }
    allocations_until_failure = 0;
    fprintf(stderr, "failed %lu allocations in turn\n", failed);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (getenv("WASMHTML_FUZZ_SWEEP"))
        fail_each_allocation(data, size);
    else
        run_target(data, size);
    return 0;
}
