// Encoding labels, and decoding to UTF-8. https://encoding.spec.whatwg.org/
//
// Every input Span must be followed by HEAP_PADDING readable bytes, of any value. These functions
// leave the parser's state unchanged, so they can be called during a parse.
#pragma once

#include "base/vector.h"

typedef enum {
    ENCODING_NONE,
    ENCODING_UTF_8,
    ENCODING_WINDOWS_1252,
    ENCODING_WINDOWS_1250,
    ENCODING_WINDOWS_1251,
    ENCODING_WINDOWS_1253,
    ENCODING_WINDOWS_1254,
    ENCODING_WINDOWS_1255,
    ENCODING_WINDOWS_1256,
    ENCODING_WINDOWS_1257,
    ENCODING_WINDOWS_1258,
    ENCODING_WINDOWS_874,
    ENCODING_ISO_8859_2,
    ENCODING_ISO_8859_3,
    ENCODING_ISO_8859_4,
    ENCODING_ISO_8859_5,
    ENCODING_ISO_8859_6,
    ENCODING_ISO_8859_7,
    ENCODING_ISO_8859_8,
    ENCODING_ISO_8859_8_I,
    ENCODING_ISO_8859_10,
    ENCODING_ISO_8859_13,
    ENCODING_ISO_8859_14,
    ENCODING_ISO_8859_15,
    ENCODING_ISO_8859_16,
    ENCODING_KOI8_R,
    ENCODING_KOI8_U,
    ENCODING_IBM866,
    ENCODING_MACINTOSH,
    ENCODING_X_MAC_CYRILLIC,
    ENCODING_X_USER_DEFINED,
    ENCODING_GBK,
    ENCODING_GB18030,
    ENCODING_BIG5,
    ENCODING_EUC_JP,
    ENCODING_SHIFT_JIS,
    ENCODING_EUC_KR,
    ENCODING_ISO_2022_JP,
    ENCODING_UTF_16BE,
    ENCODING_UTF_16LE,
    ENCODING_REPLACEMENT,
    ENCODING_COUNT,
} Encoding;

static HOT bool is_single_byte(Encoding encoding) {
    return encoding >= ENCODING_WINDOWS_1252 && encoding <= ENCODING_X_USER_DEFINED;
}

static HOT bool is_utf16(Encoding encoding) {
    return encoding == ENCODING_UTF_16BE || encoding == ENCODING_UTF_16LE;
}

// Returns whether input that has only ASCII bytes decodes to the same ASCII text.
static HOT bool is_ascii_compatible(Encoding encoding) {
    return encoding < ENCODING_ISO_2022_JP;
}

// Returns ENCODING_NONE if `label` is unknown.
Encoding get_encoding_for_label(Span label);
Span get_encoding_name(Encoding encoding);

// Initialize `encoding` and zero the rest. The caller must remove any BOM.
typedef struct {
    Encoding encoding;
    uint8_t pending[3]; // prefix of a character truncated by the previous chunk
    uint8_t pending_count;
    uint8_t mode; // ISO-2022-JP state; for replacement, whether U+FFFD has been emitted
} Decoder;

// Appends valid UTF-8 for the chunk `bytes`, which must not overlap `text`. `has_more` is false for
// the last chunk.
void decode_chunk(Decoder *decoder, Span bytes, bool has_more, Buffer *text);

uint32_t get_windows_1252_code_point(uint8_t byte);
