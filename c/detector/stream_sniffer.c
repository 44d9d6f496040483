#include "detector/stream_sniffer.h"

#include "detector/sniff.h"
#include "encoding/scan.h"

enum { MIN_HEAD_SIZE = 4096 };

static Span get_unprocessed_input(StreamSniffer *sniffer) {
    return buffer_slice_from(&sniffer->window, sniffer->cursor);
}

// Advances the cursor to `p`. Retains the window's first `prefix_size` bytes, and the
// `context_size` bytes before `p`.
static void advance_window(StreamSniffer *sniffer, const uint8_t *p, uint32_t prefix_size,
                           uint32_t context_size) {
    Buffer *window = &sniffer->window;
    uint32_t offset = (uint32_t)(p - window->items);
    uint32_t removed_size = offset - min_u32(offset, prefix_size + context_size);
    if (removed_size)
        memmove(window->items + prefix_size, window->items + prefix_size + removed_size,
                window->count - prefix_size - removed_size);
    window->count -= removed_size;
    sniffer->position += offset - sniffer->cursor;
    sniffer->cursor = offset - removed_size;
    // Doubling keeps the time linear if one token spans many chunks.
    sniffer->retry_size = window->count + (window->count - sniffer->cursor);
}

static bool begin_step(StreamSniffer *sniffer, SniffStep step) {
    sniffer->step = step;
    sniffer->window.count = sniffer->cursor = sniffer->retry_size = 0;
    sniffer->position = 0;
    sniffer->prescan = (Prescan){.skips_raw_text = true};
    return true;
}

static bool set_encoding(StreamSniffer *sniffer, Encoding encoding) {
    sniffer->encoding = encoding;
    return true;
}

// Applies the declaration or the counts, once both are final.
static bool resolve_encoding(StreamSniffer *sniffer) {
    if (sniffer->declared)
        return set_encoding(sniffer,
                            resolve_declared_encoding(sniffer->declared, &sniffer->evidence));
    Span head = buffer_slice_from(&sniffer->head, 0);
    Ranking ranking;
    EncodingSet scored = rank_leading_utf16(head, ALL_ENCODINGS, &ranking)
                             ? 0
                             : rank_by_counts(head, &sniffer->counts, ALL_ENCODINGS, &ranking);
    if (!scored)
        return set_encoding(sniffer, ranking.matches[0].encoding);
    if (scored == ALL_ENCODINGS)
        sniffer->word_position = 0;
    sniffer->scorer = create_scorer(scored);
    return begin_step(sniffer, SNIFF_WORDS);
}

static bool read_head(StreamSniffer *sniffer, bool has_more_input) {
    Span head = get_unprocessed_input(sniffer), text = head;
    if (has_more_input && get_span_length(head) < MIN_HEAD_SIZE)
        return false;
    Encoding bom_encoding = consume_bom(&text);
    sniffer->bom_size = (uint32_t)(text.start - head.start);
    if (sniffer->is_text)
        return set_encoding(sniffer, ENCODING_UTF_8);
    if (bom_encoding || sniffer->requested_encoding)
        return set_encoding(sniffer, bom_encoding ? bom_encoding : sniffer->requested_encoding);
    sniffer->declared = find_declared_encoding(head);
    sniffer->has_meta_declaration =
        sniffer->declared &&
        prescan_chunk(&(Prescan){.skips_raw_text = true}, &text, has_more_input);
    if (sniffer->has_meta_declaration && sniffer->declared == ENCODING_UTF_8)
        return set_encoding(sniffer, ENCODING_UTF_8);
    head.end = head.start + min_u32(get_span_length(head), MIN_HEAD_SIZE);
    buffer_append(&sniffer->head, head);
    return begin_step(sniffer, SNIFF_COUNTS);
}

static void search_declaration(StreamSniffer *sniffer, Span bytes) {
    if (sniffer->has_meta_declaration || sniffer->has_charset_after_meta)
        return;
    if (!sniffer->has_meta)
        sniffer->has_meta = (bytes.start = find_meta(bytes.start, bytes.end)) < bytes.end;
    sniffer->has_charset_after_meta = find_charset(bytes.start, bytes.end) < bytes.end;
}

// `bytes` ends at a character boundary, and the input continues until `end`.
static void count_bytes(StreamSniffer *sniffer, Span bytes, const uint8_t *end) {
    ByteCounts *counts = &sniffer->counts;
    const uint8_t *first_special = find_high_byte_or_escape(bytes);
    if (first_special < bytes.end && !sniffer->has_high_byte_or_escape) {
        sniffer->has_high_byte_or_escape = true;
        sniffer->counts_escapes = may_be_iso_2022_jp((Span){first_special, end});
    }
    if (sniffer->counts_escapes)
        counts->escape_count += count_jis_escapes((Span){first_special, bytes.end}, end);
    Span rest = {find_high_byte((Span){first_special, bytes.end}), bytes.end};
    if (!counts->high_count)
        sniffer->first_high_position = sniffer->position + (uint32_t)(rest.start - bytes.start);
    counts->high_count += count_high_bytes(rest);
    add_utf8_evidence(&sniffer->evidence, rest);
    if (counts->is_valid_utf8) {
        const uint8_t *error = find_invalid_utf8(rest);
        const uint8_t *word = find_word_start((Span){bytes.start, error});
        if (word > bytes.start)
            sniffer->word_position = sniffer->position + (uint32_t)(word - bytes.start);
        counts->is_valid_utf8 = error == bytes.end;
    }
    // A character that the end of `bytes` truncates is malformed, unless the page ends there.
    sniffer->evidence.is_invalid |= sniffer->evidence.pending_count && bytes.end < end;
    uint64_t first_position = sniffer->first_high_position + UTF8_CONTEXT_SIZE;
    if (counts->is_valid_utf8 || first_position >= sniffer->position + get_span_length(bytes))
        return;
    if (first_position > sniffer->position)
        bytes.start += first_position - sniffer->position;
    counts->error_count += count_utf8_errors(bytes);
}

static bool read_counts(StreamSniffer *sniffer, bool has_more_input) {
    Span bytes = get_unprocessed_input(sniffer);
    const uint8_t *end = bytes.end;
    if (has_more_input) {
        if (get_span_length(bytes) < 2 * ISO_2022_JP_SAMPLE_SIZE)
            return false;
        bytes.end -= ISO_2022_JP_SAMPLE_SIZE;
        for (uint32_t i = 0; i < UTF8_CONTEXT_SIZE && (*bytes.end & 0xC0) == 0x80; i++)
            bytes.end++;
    }
    search_declaration(sniffer, bytes);
    count_bytes(sniffer, bytes, end);
    if (has_more_input && !(sniffer->has_meta_declaration && sniffer->evidence.is_invalid)) {
        advance_window(sniffer, bytes.end, 0, UTF8_CONTEXT_SIZE);
        return false;
    }
    return sniffer->has_charset_after_meta ? begin_step(sniffer, SNIFF_LATE_META)
                                           : resolve_encoding(sniffer);
}

static bool read_late_meta(StreamSniffer *sniffer, bool has_more_input) {
    Span bytes = get_unprocessed_input(sniffer);
    Encoding declared = prescan_chunk(&sniffer->prescan, &bytes, has_more_input);
    if (has_more_input && !declared) {
        advance_window(sniffer, bytes.start, 0, 0);
        return false;
    }
    sniffer->declared = declared ? declared : sniffer->declared;
    return resolve_encoding(sniffer);
}

static bool read_words(StreamSniffer *sniffer, bool has_more_input) {
    Span input = buffer_slice_from(&sniffer->window, 0), rest = get_unprocessed_input(sniffer);
    if (sniffer->word_position > sniffer->position) {
        uint64_t distance = sniffer->word_position - sniffer->position;
        rest.start = distance < get_span_length(rest) ? rest.start + distance : rest.end;
    }
    const uint8_t *p = score_words(sniffer->scorer, input, rest.start, has_more_input);
    if (has_more_input && !is_scoring_final(sniffer->scorer)) {
        advance_window(sniffer, p, get_scoring_context_size(sniffer->scorer), SCORING_MARGIN);
        return false;
    }
    Ranking ranking;
    finish_scoring(sniffer->scorer, input, &ranking);
    return set_encoding(sniffer, ranking.matches[0].encoding);
}

bool sniff_chunk(StreamSniffer *sniffer, Span chunk, bool has_more_input) {
    buffer_append(&sniffer->window, chunk);
    if (has_more_input && sniffer->window.count < sniffer->retry_size)
        return false;
    memset((uint8_t *)get_unprocessed_input(sniffer).end, 0, HEAP_PADDING);
    switch (sniffer->step) {
    case SNIFF_HEAD:
        sniffer->counts.is_valid_utf8 = true;
        return read_head(sniffer, has_more_input);
    case SNIFF_COUNTS:
        return read_counts(sniffer, has_more_input);
    case SNIFF_LATE_META:
        return read_late_meta(sniffer, has_more_input);
    default:
        return read_words(sniffer, has_more_input);
    }
}
