// The resumable decoder.
#include "encoding/decode.h"

#include "encoding/characters.h"
#include "encoding/scan.h"

// Output capacity is reserved per slice of input, because the worst-case expansion is far above the
// typical one.
enum { SLICE_SIZE = 1024, MAX_EXPANSION = 3, MAX_CHARACTER_SIZE = 4 };
enum { SLICE_CAPACITY = (SLICE_SIZE + 16) * MAX_EXPANSION };

static HOT const uint8_t *get_slice_end(const uint8_t *p, const uint8_t *end, uint32_t size) {
    return p + min_u32((uint32_t)(end - p), size);
}

static HOT uint8_t *put_character(uint8_t *destination, Character next) {
    if (next.code_point != NO_CODE_POINT)
        destination = write_utf8(destination, next.code_point);
    return UNLIKELY(next.combining_mark) ? write_utf8(destination, next.combining_mark)
                                         : destination;
}

static void append_character(Buffer *text, Character next) {
    buffer_commit(text, put_character(buffer_reserve(text, MAX_CHARACTER_SIZE), next));
}

// A byte's UTF-8 sequence and its length, packed into 32 bits so that decoding is branch-free.
typedef struct {
    uint8_t bytes[3];
    uint8_t length;
} Utf8Sequence;

static HOT uint8_t *put_sequence(uint8_t *destination, const Utf8Sequence *sequence) {
    memcpy(destination, sequence, sizeof *sequence);
    return destination + sequence->length;
}

// Most of a page in a single-byte encoding is markup, which is tested and copied 64 bytes at a
// time.
static HOT bool is_ascii_run(const uint8_t *p) {
    return !has_set_lane(get_high_byte_mask(load_block(p) | load_block(p + 16) |
                                            load_block(p + 32) | load_block(p + 48)));
}

static HOT void copy_ascii_run(uint8_t *destination, const uint8_t *p) {
    Block blocks[] = {load_block(p), load_block(p + 16), load_block(p + 32), load_block(p + 48)};
    for (uint32_t i = 0; i < COUNT_OF(blocks); i++)
        store_block(destination + 16 * i, blocks[i]);
}

// Decodes all complete 16-byte blocks of `bytes`. Returns the end of the last block.
static COLD const uint8_t *decode_single_byte_blocks(const uint16_t *index, Span bytes,
                                                     Buffer *text) {
    Utf8Sequence sequences[256];
    for (uint32_t byte = 0; byte < 0x80; byte++) {
        uint8_t *start = sequences[0x80 + byte].bytes;
        uint8_t *end = write_utf8(start, index[byte]);
        sequences[0x80 + byte].length = (uint8_t)(end - start);
        sequences[byte] = (Utf8Sequence){{(uint8_t)byte}, 1};
    }
    const uint8_t *p = bytes.start;
    while (bytes.end - p >= 16) {
        uint8_t *destination = buffer_reserve(text, SLICE_CAPACITY);
        for (const uint8_t *stop = get_slice_end(p, bytes.end, SLICE_SIZE); stop - p >= 16;
             p += 16) {
            for (; stop - p >= 80 && is_ascii_run(p); p += 64, destination += 64)
                copy_ascii_run(destination, p);
            Block block = load_block(p);
            if (!has_set_lane(get_high_byte_mask(block))) {
                store_block(destination, block);
                destination += 16;
                continue;
            }
#pragma clang loop unroll(full)
            for (uint32_t i = 0; i < 16; i++)
                destination = put_sequence(destination, &sequences[p[i]]);
        }
        buffer_commit(text, destination);
    }
    return p;
}

static void decode_single_bytes(const uint16_t *index, Span bytes, Buffer *text) {
    enum { MIN_SIZE_FOR_LOOKUP_TABLE = 256 };
    if (get_span_length(bytes) >= MIN_SIZE_FOR_LOOKUP_TABLE)
        bytes.start = decode_single_byte_blocks(index, bytes, text);
    uint8_t *destination = buffer_reserve(text, get_span_length(bytes) * MAX_EXPANSION);
    for (const uint8_t *p = bytes.start; p < bytes.end; p++)
        destination = write_utf8(destination, *p < 0x80 ? *p : index[*p - 0x80]);
    buffer_commit(text, destination);
}

// Copies the leading ASCII characters of the 16 bytes at `*p`, up to `end`, and advances `*p`.
// Returns the new output position.
static HOT uint8_t *copy_ascii(Encoding encoding, const uint8_t **p, const uint8_t *end,
                               uint8_t *destination) {
    Block block = load_block(*p);
    BlockMask non_ascii = get_high_byte_mask(block);
    if (is_utf16(encoding)) {
        Block even = __builtin_shufflevector(block, block, 0, 2, 4, 6, 8, 10, 12, 14, 1, 3, 5, 7, 9,
                                             11, 13, 15);
        uint64_t low = ((BlockHalves)even)[encoding == ENCODING_UTF_16BE];
        uint64_t high = ((BlockHalves)even)[encoding == ENCODING_UTF_16LE];
        uint64_t wide = high | (low & 0x8080808080808080u);
        uint32_t count = wide ? (uint32_t)__builtin_ctzll(wide) >> 3 : 8;
        count = min_u32(count, (uint32_t)(end - *p) / 2);
        memcpy(destination, &low, sizeof low);
        *p += 2 * count;
        return destination + count;
    }
    uint32_t count = min_u32(find_first_set_lane(non_ascii), (uint32_t)(end - *p));
    store_block(destination, block);
    *p += count;
    return destination + count;
}

static HOT bool is_ascii_at(Encoding encoding, const uint8_t *p, const uint8_t *end) {
    if (!is_utf16(encoding))
        return is_ascii_compatible(encoding) && *p < 0x80;
    return end - p >= 2 && read_utf16(p, end, encoding == ENCODING_UTF_16BE).code_point < 0x80;
}

// Decodes the characters that start in the first `size` bytes, stopping at a truncated one. Returns
// the end of the consumed input.
static HOT const uint8_t *decode_slice(Encoding encoding, uint8_t *mode, Span bytes, uint32_t size,
                                       Buffer *text) {
    uint8_t *destination = buffer_reserve(text, SLICE_CAPACITY);
    const uint8_t *p = bytes.start;
    for (const uint8_t *stop = get_slice_end(p, bytes.end, size); p < stop;) {
        if (is_ascii_at(encoding, p, bytes.end)) {
            destination = copy_ascii(encoding, &p, bytes.end, destination);
            continue;
        }
        Character next = read_character_inline(encoding, p, bytes.end, mode);
        if (UNLIKELY(!next.length))
            break;
        destination = put_character(destination, next);
        p += next.length;
    }
    buffer_commit(text, destination);
    return p;
}

// Copies the valid prefix of `bytes`. Errors tend to cluster, so the next 128 bytes are decoded one
// character at a time.
static const uint8_t *repair_utf8(Span bytes, Buffer *text) {
    Span valid = {bytes.start, find_invalid_utf8(bytes)};
    memcpy(buffer_reserve(text, get_span_length(valid)), valid.start, get_span_length(valid));
    text->count += get_span_length(valid);
    return decode_slice(ENCODING_UTF_8, NULL, (Span){valid.end, bytes.end}, 128, text);
}

// Dispatches to a loop specialized for the encoding. Consumes no input only if the first character
// is truncated.
static COLD const uint8_t *decode_next_slice(Decoder *decoder, Span bytes, Buffer *text) {
    switch (decoder->encoding) {
    case ENCODING_GBK:
    case ENCODING_GB18030:
        return decode_slice(ENCODING_GBK, NULL, bytes, SLICE_SIZE, text);
    case ENCODING_BIG5:
        return decode_slice(ENCODING_BIG5, NULL, bytes, SLICE_SIZE, text);
    case ENCODING_EUC_JP:
        return decode_slice(ENCODING_EUC_JP, NULL, bytes, SLICE_SIZE, text);
    case ENCODING_SHIFT_JIS:
        return decode_slice(ENCODING_SHIFT_JIS, NULL, bytes, SLICE_SIZE, text);
    case ENCODING_EUC_KR:
        return decode_slice(ENCODING_EUC_KR, NULL, bytes, SLICE_SIZE, text);
    case ENCODING_ISO_2022_JP:
        return decode_slice(ENCODING_ISO_2022_JP, &decoder->mode, bytes, SLICE_SIZE, text);
    case ENCODING_UTF_16BE:
        return decode_slice(ENCODING_UTF_16BE, NULL, bytes, SLICE_SIZE, text);
    case ENCODING_UTF_16LE:
        return decode_slice(ENCODING_UTF_16LE, NULL, bytes, SLICE_SIZE, text);
    default:
        return repair_utf8(bytes, text);
    }
}

static void save_pending(Decoder *decoder, const uint8_t *start, const uint8_t *end) {
    for (decoder->pending_count = 0; start < end; start++)
        decoder->pending[decoder->pending_count++] = *start;
}

// Decodes the characters that start in `decoder->pending`. Returns the unconsumed part of `bytes`.
static Span finish_pending(Decoder *decoder, Span bytes, bool has_more, Buffer *text) {
    uint8_t joined[2 * MAX_CHARACTER_SIZE + sizeof decoder->pending] = {0};
    uint8_t *boundary = joined + decoder->pending_count, *p = joined;
    uint32_t copied_count = min_u32(get_span_length(bytes), MAX_CHARACTER_SIZE);
    memcpy(joined, decoder->pending, sizeof decoder->pending);
    for (uint32_t i = 0; i < copied_count; i++)
        boundary[i] = bytes.start[i];
    const uint8_t *end = boundary + copied_count;
    while (p < boundary) {
        Character next = read_character(decoder->encoding, p, end, &decoder->mode);
        if (!next.length && has_more) {
            save_pending(decoder, p, end);
            return (Span){bytes.end, bytes.end};
        }
        if (!next.length) // only an incomplete escape sequence has its bytes reprocessed
            next.length = decoder->encoding == ENCODING_ISO_2022_JP ? 1 : (uint32_t)(end - p);
        append_character(text, next);
        p += next.length;
    }
    decoder->pending_count = 0;
    return (Span){bytes.start + (p - boundary), bytes.end};
}

void decode_chunk(Decoder *decoder, Span bytes, bool has_more, Buffer *text) {
    if (is_single_byte(decoder->encoding)) {
        decode_single_bytes(get_single_byte_index(decoder->encoding), bytes, text);
        return;
    }
    if (decoder->encoding == ENCODING_REPLACEMENT) {
        if (!decoder->mode && !span_is_empty(bytes))
            append_character(text, create_malformed_character(1));
        decoder->mode |= !span_is_empty(bytes);
        return;
    }
    bytes = finish_pending(decoder, bytes, has_more, text);
    if (span_is_empty(bytes))
        return;
    for (const uint8_t *previous_start = NULL;
         bytes.start != previous_start && bytes.start < bytes.end;) {
        previous_start = bytes.start;
        bytes.start = decode_next_slice(decoder, bytes, text);
    }
    save_pending(decoder, bytes.start, bytes.end);
    if (!has_more)
        finish_pending(decoder, (Span){bytes.end, bytes.end}, false, text);
}

Span decode_complete_input(Encoding encoding, Span bytes) {
    // Estimate for typical text: a high byte expands to 2 bytes (3 in Thai), and a pair to 3.
    uint32_t high_count = count_high_bytes(bytes), size = get_span_length(bytes);
    uint32_t extra = encoding == ENCODING_WINDOWS_874 ? 2 * high_count : high_count;
    Buffer text = {0};
    buffer_reserve(&text, size + min_u32(extra + size / 64 + 2 * SLICE_CAPACITY, INT32_MAX));
    decode_chunk(&(Decoder){.encoding = encoding}, bytes, false, &text);
    return buffer_slice_from(&text, 0);
}
