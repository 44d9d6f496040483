// Input: a byte for the encoding (0 to sniff it), a byte for the size of chunks, and the bytes.
#include "abi/encodings.h"
#include "abi/pages.h"
#include "detector/sniff.h"
#include "encoding/encoding.h"
#include "pages.h"

void fuzz(void) {
    Encoding encoding = read_input_byte() % ENCODING_COUNT;
    uint32_t chunk_size = read_input_byte() % 40 + 1;
    Span label = encoding ? get_encoding_name(encoding) : NO_ARGUMENT;

    Response response = SUBMIT(wh_decode, input, label);
    REQUIRE(response.status == STATUS_OK && is_valid_utf8(response.text, false));
    Span whole = copy_span(response.text), after_bom = input;

    if (encoding && !consume_bom(&after_bom))
        REQUIRE(span_equals(SUBMIT(wh_decode_in_chunks, input, label, chunk_size).text, whole));

    // The parser decodes in place, and must produce the same text.
    if (chunk_size % 4 == 0) {
        SUBMIT(wh_parse, input, label, 0);
        REQUIRE(is_zeroed_from(heap_get_top()));
        REQUIRE(document.source_length >= get_span_length(whole));
        const uint8_t *end = document.source + document.source_length;
        REQUIRE(span_equals((Span){end - get_span_length(whole), end}, whole));
    }
}
