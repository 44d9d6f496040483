// The exports that detect and decode without parsing. Each receives a page and creates no document.
#pragma once

#include "abi/call.h"

// Detects the encoding as wh_parse does. `allowed_low` and `allowed_high` form a non-empty bit set
// of candidate encoding IDs (see wh_names). There is no argument. The reply's words are the
// DETECTION_* flags, then an encoding ID and a confidence (0 to 10,000) for each match, in
// descending order of confidence.
enum { DETECT_IGNORING_DECLARATION = 1 };
enum { DETECTION_IS_FROM_BOM = 1, DETECTION_IS_CONCLUSIVE = 2 };
void wh_detect(uint32_t size, uint32_t argument_size, uint32_t memory_kib, uint32_t output_kib,
               uint32_t flags, uint32_t allowed_low, uint32_t allowed_high);

// The argument is an encoding label or empty, as for wh_parse. The reply's text is the page in
// UTF-8; it may contain NULs and has no terminator.
void wh_decode(uint32_t size, uint32_t argument_size, uint32_t memory_kib, uint32_t output_kib);

// Like wh_decode, but requires a valid label, does no sniffing and decodes `chunk_size` bytes at a
// time. It exists to test the module's resumable decoder in isolation.
void wh_decode_in_chunks(uint32_t size, uint32_t argument_size, uint32_t memory_kib,
                         uint32_t output_kib, uint32_t chunk_size);
