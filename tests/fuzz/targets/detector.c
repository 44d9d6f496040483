// Input: a byte of options, a byte that narrows the allowed encodings or 0, and the bytes.
#include "abi/encodings.h"
#include "detector/utf8_evidence.h"
#include "host.h"

enum { MAX_CONFIDENCE = 10000, MAX_COPIES = 32 };

static uint64_t get_allowed_encodings(uint8_t input_byte) {
    uint64_t one = (uint64_t)2 << input_byte % (ENCODING_COUNT - 1);
    return !input_byte       ? UINT64_MAX
           : input_byte < 64 ? one
                             : one | input_byte * 0x9E3779B97F4A7C15u;
}

static void check_utf8_evidence(Span bytes, uint32_t chunk_size) {
    Utf8Evidence whole = {0}, chunked = {0};
    static uint8_t padded[256 + HEAP_PADDING];
    uint32_t size = min_u32(get_span_length(bytes), 256);
    for (uint32_t i = 0; i < size; i++)
        padded[i] = bytes.start[i];
    add_utf8_evidence(&whole, (Span){padded, padded + size});
    for (uint32_t start = 0; start < size; start += chunk_size)
        add_utf8_evidence(&chunked,
                          (Span){padded + start, padded + min_u32(start + chunk_size, size)});
    REQUIRE(whole.is_invalid == chunked.is_invalid);
    for (Encoding declared = ENCODING_NONE; declared < ENCODING_COUNT; declared++)
        REQUIRE(resolve_declared_encoding(declared, &whole) ==
                resolve_declared_encoding(declared, &chunked));
}

void fuzz(void) {
    uint8_t options = read_input_byte();
    uint64_t allowed = get_allowed_encodings(read_input_byte()), seen = 0;
    // Repetition extends a short input past the sizes at which the detector samples or stops.
    Span copies[MAX_COPIES];
    uint32_t count = options & 2 ? (options >> 3) + 1 : 1;
    for (uint32_t i = 0; i < count; i++)
        copies[i] = input;
    Span bytes = join_spans(copies, count);
    check_utf8_evidence(bytes, (options >> 3) + 1);

    Response response = SUBMIT(wh_detect, bytes, NO_ARGUMENT, options & DETECT_IGNORING_DECLARATION,
                               (uint32_t)allowed, (uint32_t)(allowed >> 32));
    REQUIRE(response.word_count >= 3 && response.word_count % 2);
    for (uint32_t i = 1, before = MAX_CONFIDENCE; i < response.word_count; i += 2) {
        uint32_t encoding = response.words[i], confidence = response.words[i + 1];
        REQUIRE(encoding && encoding < ENCODING_COUNT && (allowed & ~seen) >> encoding & 1);
        REQUIRE(confidence <= before);
        seen |= (uint64_t)1 << encoding;
        before = confidence;
    }

    // Decoding without a label detects the same encoding.
    if (allowed == UINT64_MAX && !(options & DETECT_IGNORING_DECLARATION)) {
        Span best = get_encoding_name(response.words[1]);
        uint64_t digest = hash_response(SUBMIT(wh_decode, bytes, NO_ARGUMENT));
        REQUIRE(hash_response(SUBMIT(wh_decode, bytes, best)) == digest);
    }
}
