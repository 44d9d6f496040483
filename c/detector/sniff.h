// Determines a page's encoding. https://html.spec.whatwg.org/#encoding-sniffing-algorithm
//
// Every input Span must be followed by HEAP_PADDING readable bytes. These functions leave the
// parser's state unchanged, so they can be called during a parse.
#pragma once

#include "encoding/encoding.h"

// Returns the encoding of the BOM at the start of `*bytes` and advances `*bytes` past the BOM.
// Returns ENCODING_NONE if there is no BOM.
Encoding consume_bom(Span *bytes);

// Returns the encoding declared by the first <meta>, else by an XML declaration, else
// ENCODING_NONE. `bytes` must be a prefix of the page, of any length.
Encoding find_declared_encoding(Span bytes);

// Returns the most probable encoding of `bytes`, or windows-1252 for ASCII. `bytes` may be
// truncated at either end.
Encoding detect_encoding(Span bytes);

typedef struct {
    Span text; // valid UTF-8 without a BOM: a suffix of the input, or a heap allocation
    Encoding encoding;
} DecodedPage;

// Decodes `bytes`. The order of precedence is the BOM, `requested_encoding` (unless it is
// ENCODING_NONE), the page's declaration as utf8_evidence.h resolves it, and statistical detection.
DecodedPage decode_page(Span bytes, Encoding requested_encoding);
