#include "detector/sniff.h"

#include "base/ascii.h"
#include "base/consume.h"
#include "detector/ranking.h"
#include "detector/utf8_evidence.h"
#include "encoding/decode.h"
#include "encoding/scan.h"

Encoding consume_bom(Span *bytes) {
    if (consume_prefix(bytes, SPAN("\xEF\xBB\xBF")))
        return ENCODING_UTF_8;
    if (consume_prefix(bytes, SPAN("\xFE\xFF")))
        return ENCODING_UTF_16BE;
    return consume_prefix(bytes, SPAN("\xFF\xFE")) ? ENCODING_UTF_16LE : ENCODING_NONE;
}

Encoding detect_encoding(Span bytes) {
    Ranking ranking;
    rank_encodings(bytes, ALL_ENCODINGS, &ranking);
    return ranking.matches[0].encoding;
}

static bool is_verbatim_utf8(Encoding encoding, Span bytes) {
    if (encoding == ENCODING_UTF_8)
        return find_invalid_utf8(bytes) == bytes.end;
    return is_ascii_compatible(encoding) && find_high_byte(bytes) == bytes.end;
}

DecodedPage decode_page(Span bytes, Encoding requested_encoding) {
    Encoding encoding = consume_bom(&bytes);
    if (!encoding)
        encoding = requested_encoding;
    bool is_verbatim;
    if (encoding || (encoding = find_declared_encoding(bytes)) == ENCODING_UTF_8) {
        is_verbatim = is_verbatim_utf8(encoding, bytes);
    } else if (encoding) {
        Utf8Evidence evidence = {0};
        add_utf8_evidence(&evidence, bytes);
        encoding = resolve_declared_encoding(encoding, &evidence);
        bool is_valid_utf8 = !evidence.is_invalid && !evidence.pending_count;
        is_verbatim =
            is_valid_utf8 && (encoding == ENCODING_UTF_8 ||
                              (is_ascii_compatible(encoding) && !evidence.distinct_count));
    } else {
        Ranking ranking;
        rank_encodings(bytes, ALL_ENCODINGS, &ranking);
        encoding = ranking.matches[0].encoding;
        is_verbatim = ranking.is_verbatim;
    }
    return (DecodedPage){is_verbatim ? bytes : decode_complete_input(encoding, bytes), encoding};
}
