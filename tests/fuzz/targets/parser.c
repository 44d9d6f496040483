// Input: a byte of options, a line with a fragment's context or nothing, and the markup.
#include "abi/pages.h"
#include "pages.h"

enum { SCRIPTING = 1, RELOAD = 2, LOW_MEMORY_LIMIT = 4, UNWRAP_COMMENTS = 8, CONTEXT_FLAGS = 16 };

// Returns whether `context` passes a host's validation.
static bool is_context(Span context) {
    if (starts_with_ignore_case(context, SPAN("svg ")) ||
        starts_with_ignore_case(context, SPAN("math ")))
        context.start = (const uint8_t *)memchr(context.start, ' ', get_span_length(context)) + 1;
    for (const uint8_t *p = context.start; p < context.end; p++)
        if (!*p || is_space(*p) || *p == '/' || *p == '>')
            return false;
    return !span_is_empty(context) && is_alpha(*context.start) && is_valid_utf8(context, true);
}

void fuzz(void) {
    uint8_t options = read_input_byte();
    Span context = read_input_line();
    if (get_span_length(context) > MAX_PAGE_ARGUMENT_SIZE || !is_context(context))
        context = NO_ARGUMENT;
    // Under a low limit, the node array exceeds its reservation and is relocated.
    if (options & LOW_MEMORY_LIMIT)
        memory_kib = 8 + (options >> 3) * 4;
    uint32_t flags =
        (options & SCRIPTING ? PAGE_SCRIPTING : 0) |
        (options & UNWRAP_COMMENTS ? PAGE_UNWRAPS_COMMENTS : 0) |
        (options & CONTEXT_FLAGS ? PAGE_CONTEXT_ENCODES_HTML | PAGE_CONTEXT_IS_IN_FORM : 0);
    Page page = parse_page(input, context, flags);
    REQUIRE(span_equals((Span){document.source, document.source + document.source_length},
                        page.source));
    check_tree();
    uint64_t digest = read_nodes();
    if (options & RELOAD) {
        load_page(page);
        REQUIRE(read_nodes() == digest);
    }
}
