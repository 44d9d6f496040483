#include "abi/encodings.h"

#include "abi/pages.h"
#include "detector/ranking.h"
#include "detector/sniff.h"
#include "detector/utf8_evidence.h"

static void output_match(EncodingMatch match) {
    output_word(match.encoding);
    output_word(match.confidence);
}

void wh_detect(uint32_t size, uint32_t argument_size, uint32_t memory_kib, uint32_t output_kib,
               uint32_t flags, uint32_t allowed_low, uint32_t allowed_high) {
    begin_page_with_argument(size, argument_size, memory_kib, output_kib);
    EncodingSet supported = ((EncodingSet)1 << ENCODING_COUNT) - 2;
    EncodingSet allowed = ((EncodingSet)allowed_high << 32 | allowed_low) & supported;
    if (!allowed)
        fail(FAILURE_BAD_REQUEST);
    Span bytes = {document.source, document.source + size};
    Encoding declared = consume_bom(&bytes);
    bool has_bom = declared, is_conclusive = true;
    if (!has_bom && !(flags & DETECT_IGNORING_DECLARATION))
        declared = find_declared_encoding(bytes);
    if (!has_bom && declared > ENCODING_UTF_8 && contains_encoding(allowed, ENCODING_UTF_8)) {
        Utf8Evidence evidence = {0};
        add_utf8_evidence(&evidence, bytes);
        declared = resolve_declared_encoding(declared, &evidence);
        is_conclusive = evidence.is_invalid || evidence.distinct_weight >= MIN_DISTINCT_WEIGHT;
    }
    if (contains_encoding(allowed, declared)) {
        output_word((is_conclusive ? DETECTION_IS_CONCLUSIVE : 0) |
                    (has_bom ? DETECTION_IS_FROM_BOM : 0));
        output_match((EncodingMatch){declared, MAX_CONFIDENCE});
    } else {
        Ranking ranking;
        rank_encodings(bytes, allowed, &ranking);
        output_word(ranking.is_final ? DETECTION_IS_CONCLUSIVE : 0);
        for (uint32_t i = 0; i < ranking.count; i++)
            output_match(ranking.matches[i]);
    }
    end_call();
}

void wh_decode(uint32_t size, uint32_t argument_size, uint32_t memory_kib, uint32_t output_kib) {
    Span label = begin_page_with_argument(size, argument_size, memory_kib, output_kib);
    Encoding requested = argument_size ? get_encoding_for_label(label) : ENCODING_NONE;
    if (argument_size && !requested) {
        end_call_from_offset(0, STATUS_UNKNOWN_ENCODING);
        return;
    }
    Span text = decode_page((Span){document.source, document.source + size}, requested).text;
    output.text = (Buffer){(uint8_t *)text.start, get_span_length(text), get_span_length(text)};
    end_call();
}

void wh_decode_in_chunks(uint32_t size, uint32_t argument_size, uint32_t memory_kib,
                         uint32_t output_kib, uint32_t chunk_size) {
    Span label = begin_page_with_argument(size, argument_size, memory_kib, output_kib);
    Decoder decoder = {.encoding = get_encoding_for_label(label)};
    if (!decoder.encoding || !chunk_size)
        fail(FAILURE_BAD_REQUEST);
    Span chunk = {document.source, document.source};
    for (uint32_t remaining_size = size; remaining_size; remaining_size -= get_span_length(chunk)) {
        chunk = (Span){chunk.end, chunk.end + min_u32(chunk_size, remaining_size)};
        decode_chunk(&decoder, chunk, true, &output.text);
    }
    decode_chunk(&decoder, (Span){chunk.end, chunk.end}, false, &output.text);
    end_call();
}
