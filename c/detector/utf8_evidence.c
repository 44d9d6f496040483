#include "detector/utf8_evidence.h"

#include "encoding/characters.h"
#include "encoding/scan.h"

enum { MIN_ALPHABETIC_WEIGHT = 3, MAX_CHARACTER_SIZE = 4 };

static void add_character(Utf8Evidence *evidence, Character character) {
    if (evidence->distinct_weight >= MIN_DISTINCT_WEIGHT)
        return;
    uint32_t weight = character.length - 1;
    for (uint32_t i = 0; i < evidence->distinct_count; i++) {
        if (evidence->distinct_code_points[i] != character.code_point)
            continue;
        // A capital and a symbol, as in "CAFÉ®", can be valid UTF-8 in every row of a table. They
        // decode to a character from U+0100 to U+07FF.
        if ((character.code_point < 0x100 || weight > 1) &&
            evidence->repeated_weight < MIN_ALPHABETIC_WEIGHT)
            evidence->repeated_weight += weight;
        return;
    }
    evidence->distinct_code_points[evidence->distinct_count++] = character.code_point;
    evidence->distinct_weight += weight;
}

// Saves `rest`, at which validation stopped, if it is the prefix of a character.
static void save_truncated_character(Utf8Evidence *evidence, Span rest) {
    evidence->pending_count = 0;
    if (span_is_empty(rest))
        return;
    evidence->is_invalid = read_utf8(rest.start, rest.end).length != 0;
    while (!evidence->is_invalid && rest.start < rest.end)
        evidence->pending[evidence->pending_count++] = *rest.start++;
}

// Removes from `*chunk` the bytes that continue the pending character.
static void complete_pending_character(Utf8Evidence *evidence, Span *chunk) {
    while (evidence->pending_count && !span_is_empty(*chunk)) {
        uint8_t bytes[MAX_CHARACTER_SIZE + HEAP_PADDING] = {0};
        memcpy(bytes, evidence->pending, sizeof evidence->pending);
        bytes[evidence->pending_count] = *chunk->start++;
        Span joined = {bytes, bytes + evidence->pending_count + 1};
        Span rest = {find_invalid_utf8(joined), joined.end};
        if (span_is_empty(rest))
            add_character(evidence, read_utf8(joined.start, joined.end));
        save_truncated_character(evidence, rest);
    }
}

void add_utf8_evidence(Utf8Evidence *evidence, Span chunk) {
    complete_pending_character(evidence, &chunk);
    if (evidence->is_invalid || span_is_empty(chunk))
        return;
    chunk.start = find_high_byte(chunk);
    Span valid = {chunk.start, find_invalid_utf8(chunk)};
    save_truncated_character(evidence, (Span){valid.end, chunk.end});
    while (!evidence->is_invalid && evidence->distinct_weight < MIN_DISTINCT_WEIGHT &&
           (valid.start = find_high_byte(valid)) < valid.end) {
        Character character = read_utf8(valid.start, valid.end);
        add_character(evidence, character);
        valid.start += character.length;
    }
}

// In Thai, IBM866 and the multi-byte encodings, about one word or character in five is valid UTF-8.
static bool is_often_valid_utf8(Encoding encoding) {
    return !is_single_byte(encoding) || encoding == ENCODING_WINDOWS_874 ||
           encoding == ENCODING_IBM866;
}

Encoding resolve_declared_encoding(Encoding declared, const Utf8Evidence *evidence) {
    if (!declared || evidence->is_invalid)
        return declared;
    bool is_utf8 =
        is_often_valid_utf8(declared)
            ? evidence->distinct_weight >= MIN_DISTINCT_WEIGHT
            : evidence->distinct_weight + evidence->repeated_weight >= MIN_ALPHABETIC_WEIGHT;
    return is_utf8 ? ENCODING_UTF_8 : declared;
}
