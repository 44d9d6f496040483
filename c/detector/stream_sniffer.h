// Determines the encoding of a page that arrives in chunks, in bounded memory. The result is that
// of decode_page (sniff.h). It may read the page up to four times.
#pragma once

#include "detector/prescan.h"
#include "detector/scoring.h"
#include "detector/utf8_evidence.h"

// The steps, each of which starts at the beginning of the page. Those after SNIFF_COUNTS are rare.
typedef enum {
    SNIFF_HEAD,   // the BOM, and a declaration near the start
    SNIFF_COUNTS, // the validity of UTF-8, and whether a later declaration is possible
    SNIFF_LATE_META,
    SNIFF_WORDS,
} SniffStep;

// Set `requested_encoding` and `is_text`, and zero the rest.
typedef struct {
    Encoding requested_encoding;
    bool is_text; // the page is UTF-8 text, whatever it declares

    // Results.
    Encoding encoding;
    uint32_t bom_size;

    SniffStep step;
    Buffer head;
    Buffer window;       // the unprocessed input, and the bytes before it that a step needs
    uint32_t cursor;     // the offset in `window` of the unprocessed input
    uint32_t retry_size; // the size of `window` from which processing is attempted again
    uint64_t position;   // the offset of `cursor` in the page
    Encoding declared;
    bool has_meta_declaration; // `declared` is from a <meta> element, so later ones do not apply
    bool has_meta, has_charset_after_meta, has_high_byte_or_escape, counts_escapes;
    Utf8Evidence evidence;
    ByteCounts counts;
    uint64_t first_high_position;
    uint64_t word_position; // of the word that contains the first UTF-8 error
    Prescan prescan;
    Scorer *scorer;
} StreamSniffer;

// Adds the next `chunk`. Returns true if the step has ended: then either `encoding` is set, or the
// next chunk must be the first one of the page.
bool sniff_chunk(StreamSniffer *sniffer, Span chunk, bool has_more_input);
