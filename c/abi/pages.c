#include "abi/pages.h"

#include "base/platform.h"
#include "detector/sniff.h"
#include "dom/image.h"
#include "dom/table_index.h"
#include "encoding/encoding.h"
#include "parser/parser.h"

Span begin_page_with_argument(uint32_t size, uint32_t argument_size, uint32_t memory_kib,
                              uint32_t output_kib) {
    static CALL_STATE uint8_t argument[MAX_PAGE_ARGUMENT_SIZE + HEAP_PADDING];
    if (size >= IN_POOL || argument_size > MAX_PAGE_ARGUMENT_SIZE)
        fail(FAILURE_BAD_REQUEST);
    uint8_t *page = begin_page(size + argument_size, memory_kib, output_kib);
    for (uint32_t i = 0; i < argument_size; i++)
        argument[i] = to_lower(page[size + i]);
    document.source = page;
    document.source_length = size;
    if (argument_size)
        document_set_source(page, size);
    return (Span){argument, argument + argument_size};
}

// Parses a fragment context such as "td", "svg path" or "math mi".
static Name parse_context_name(Span context) {
    Namespace namespace = starts_with_ignore_case(context, SPAN("svg "))    ? NAMESPACE_SVG
                          : starts_with_ignore_case(context, SPAN("math ")) ? NAMESPACE_MATH
                                                                            : NAMESPACE_HTML;
    if (namespace)
        context.start = find_byte(context.start, context.end, ' ') + 1;
    if (span_is_empty(context))
        fail(FAILURE_BAD_REQUEST);
    return NAME(intern_tag(context), namespace);
}

// Converts the source to UTF-8, and returns the span to parse.
static Span decode_source(Span bytes, Encoding requested, bool *is_transcoded) {
    uint8_t *source = (uint8_t *)bytes.start, *saved_top = heap_get_top();
    DecodedPage decoded = decode_page(bytes, requested);
    document.properties.encoding = (uint8_t)decoded.encoding;
    *is_transcoded = decoded.text.end != bytes.end;
    if (*is_transcoded) {
        uint32_t length = get_span_length(decoded.text);
        if (length >= IN_POOL)
            fail(FAILURE_MEMORY);
        heap_move_down(source, decoded.text.start, length);
        decoded.text = (Span){source, source + length};
    }
    if (*is_transcoded || heap_get_top() != saved_top)
        document_set_source(source, (uint32_t)(decoded.text.end - source));
    return decoded.text;
}

static uint32_t get_parser_flags(uint32_t flags) {
    return (flags & PAGE_SCRIPTING ? PARSER_SCRIPTING : 0) |
           (flags & PAGE_UNWRAPS_COMMENTS ? PARSER_UNWRAPS_COMMENTS : 0) |
           (flags & PAGE_CONTEXT_ENCODES_HTML ? PARSER_CONTEXT_ENCODES_HTML : 0) |
           (flags & PAGE_CONTEXT_IS_IN_FORM ? PARSER_CONTEXT_IS_IN_FORM : 0);
}

void wh_parse(uint32_t size, uint32_t argument_size, uint32_t memory_kib, uint32_t output_kib,
              uint32_t flags) {
    Span argument = begin_page_with_argument(size, argument_size, memory_kib, output_kib);
    Span source = {document.source, document.source + size};
    bool is_fragment = flags & PAGE_IS_FRAGMENT, is_transcoded = false;
    Encoding requested =
        argument_size && !is_fragment ? get_encoding_for_label(argument) : ENCODING_NONE;
    if (argument_size && !is_fragment && !requested) {
        end_call_from_offset(0, STATUS_UNKNOWN_ENCODING);
        return;
    }
    if (!(flags & PAGE_IS_TEXT))
        source = decode_source(source, requested, &is_transcoded);
    else if (!is_fragment)
        consume_bom(&source); // left by a host that read the file as text

    image_reserve();
    document.properties.quirks = is_fragment && flags & PAGE_QUIRKS;
    parser_begin(is_fragment ? parse_context_name(argument) : 0, get_parser_flags(flags));
    parser_run(source, false);
    Span image = image_finalize();
    image_open(image);
    retain_heap();

    output_word(document.nodes.count);
    output_word(document.properties.encoding);
    output_word(is_transcoded ? document.source_length : UINT32_MAX);
    output_word((flags & PAGE_SCRIPTING) | (document.properties.quirks ? PAGE_QUIRKS : 0));
    end_call_with_bytes(image, STATUS_OK);
}

void wh_load(uint32_t size, uint32_t image_size, uint32_t memory_kib, uint32_t output_kib) {
    uint64_t image_start = ((uint64_t)size + HEAP_PADDING + 15) & ~(uint64_t)15;
    if (size >= IN_POOL || image_start + image_size > UINT32_MAX)
        fail(FAILURE_BAD_REQUEST);
    uint8_t *source = begin_page((uint32_t)image_start + image_size, memory_kib, output_kib);
    memset(source + size, 0, (size_t)image_start - size);
    invalidate_table_index();
    document.source = source;
    document.source_length = size;
    image_open((Span){source + image_start, source + image_start + image_size});
    retain_heap();
    end_call();
}
