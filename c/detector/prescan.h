// The steps of find_declared_encoding (sniff.h), for a page that arrives in chunks.
#pragma once

#include "encoding/encoding.h"

typedef struct {
    bool skips_raw_text; // set it before the first chunk, and zero the other fields
    bool has_xml_declaration;
    bool is_xhtml;
} Prescan;

// Returns the encoding of the first <meta> element in `*bytes` that declares one. If there is none,
// advances `*bytes` to the markup that may be truncated, which the next chunk must start with.
Encoding prescan_chunk(Prescan *prescan, Span *bytes, bool has_more_input);

// Return the first "<meta" or "charset", in any letter case, that starts before `end`, or `end`.
const uint8_t *find_meta(const uint8_t *p, const uint8_t *end);
const uint8_t *find_charset(const uint8_t *p, const uint8_t *end);
