// Identifies UTF-8, UTF-16 and ISO-2022-JP by their structure, and the other encodings by
// statistical scoring.
#include "detector/ranking.h"

#include "detector/model.h"
#include "detector/scoring.h"
#include "encoding/characters.h"
#include "encoding/scan.h"

enum { UTF16_SAMPLE_LENGTH = 128, MIN_HIGH_BYTES_FOR_FINAL = 64, ERROR_MARGIN = 32 };

static void set_single_match(Ranking *ranking, Encoding encoding, uint32_t confidence) {
    ranking->matches[0] = (EncodingMatch){encoding, confidence};
    ranking->count = 1;
}

static HOT bool is_control(uint32_t c) {
    return c < ' ' && !is_space(c) && c != ESCAPE;
}

// Returns the cost of `sample` in an ASCII-compatible encoding minus its cost in the UTF-16
// `encoding`.
static COLD int32_t compute_utf16_advantage(Span sample, Encoding encoding) {
    enum {
        ASCII_COST = 6 * BIT,
        HIGH_BYTE_COST = 15 * BIT / 2,
        CONTROL_COST = 14 * BIT,
        REJECT_THRESHOLD = -40 * BIT
    };
    int32_t advantage = 0;
    Character next = {0};
    for (const uint8_t *p = sample.start; p < sample.end && advantage > REJECT_THRESHOLD;
         p += next.length) {
        uint32_t previous = next.code_point;
        if (!(next = read_character(encoding, p, sample.end, NULL)).length)
            break;
        uint32_t c = next.code_point;
        bool has_control = is_control(p[0]) || is_control(p[1]);
        if (c == previous && !has_control) // a repeated byte can form a common character by chance
            continue;
        for (uint32_t i = 0; i < next.length; i++)
            advantage += p[i] >= 0x80       ? HIGH_BYTE_COST
                         : is_control(p[i]) ? CONTROL_COST
                                            : ASCII_COST;
        if (c < 0x80)
            advantage -= is_control(c) ? 3 * CONTROL_COST : ASCII_COST;
        else if (c >> 7 == previous >> 7 && has_control) // an alphabet's code points are adjacent
            advantage -= ASCII_COST;
        else
            advantage -= (int32_t)get_character_cost(OTHER_LANGUAGE, c);
    }
    return advantage;
}

static bool detect_utf16(Span bytes, EncodingSet allowed, Ranking *ranking) {
    enum { ACCEPT_THRESHOLD = 20 * BIT, FINAL_THRESHOLD = 200 * BIT };
    Span sample = {bytes.start,
                   bytes.start + min_u32(get_span_length(bytes), 2 * UTF16_SAMPLE_LENGTH)};
    int32_t max_advantage = ACCEPT_THRESHOLD;
    for (Encoding encoding = ENCODING_UTF_16BE; encoding <= ENCODING_UTF_16LE; encoding++) {
        int32_t advantage =
            contains_encoding(allowed, encoding) ? compute_utf16_advantage(sample, encoding) : 0;
        if (advantage > max_advantage) {
            max_advantage = advantage;
            set_single_match(ranking, encoding,
                             advantage > 2 * ACCEPT_THRESHOLD ? MAX_CONFIDENCE
                                                              : MAX_CONFIDENCE * 9 / 10);
        }
    }
    ranking->is_final = max_advantage > FINAL_THRESHOLD;
    return max_advantage > ACCEPT_THRESHOLD;
}

// Returns whether the first bytes include one below 0x09. In UTF-16, most scripts and all spaces
// and markup produce such bytes.
static bool has_leading_controls(Span bytes) {
    const uint8_t *end = bytes.start + min_u32(get_span_length(bytes), UTF16_SAMPLE_LENGTH);
    for (const uint8_t *p = bytes.start; p < end; p += 16)
        if (find_first_set_lane(load_block(p) < '\t') < min_u32((uint32_t)(end - p), 16))
            return true;
    return false;
}

uint32_t count_jis_escapes(Span bytes, const uint8_t *end) {
    uint32_t count = 0;
    for (const uint8_t *p = bytes.start;
         (p = find_byte(p, bytes.end, ESCAPE)) < bytes.end && p + 2 < end; p++)
        count += (p[1] == '$' && (p[2] == 'B' || p[2] == '@')) || (p[1] == '(' && p[2] == 'I');
    return count;
}

bool may_be_iso_2022_jp(Span bytes) {
    bytes.end = bytes.start + min_u32(get_span_length(bytes), ISO_2022_JP_SAMPLE_SIZE);
    return count_high_bytes(bytes) <= 4;
}

static HOT BlockMask match_four_byte_characters(const uint8_t *p) {
    return get_high_byte_mask(load_block(p) & load_block(p + 2)) &
           ((Block)(load_block(p + 1) - '0') < 10) & ((Block)(load_block(p + 3) - '0') < 10);
}

static bool has_four_byte_character(Span bytes) {
    SKIP_FAR_UNTIL(bytes.start, bytes.end, match_four_byte_characters);
    return get_span_length(bytes) >= 4;
}

// GBK and gb18030 share a decoder, so only GBK is scored. Reports gb18030 where GBK is not allowed
// or could not re-encode the text.
static void relabel_gbk_as_gb18030(Span bytes, EncodingSet allowed, Ranking *ranking) {
    if (!contains_encoding(allowed, ENCODING_GB18030))
        return;
    for (EncodingMatch *match = ranking->matches; match < ranking->matches + ranking->count;
         match++)
        if (match->encoding == ENCODING_GBK &&
            (!contains_encoding(allowed, ENCODING_GBK) || has_four_byte_character(bytes)))
            match->encoding = ENCODING_GB18030;
}

static Encoding get_fallback_encoding(EncodingSet allowed) {
    if (contains_encoding(allowed, ENCODING_WINDOWS_1252))
        return ENCODING_WINDOWS_1252;
    return (Encoding)__builtin_ctzll(allowed);
}

static bool has_frequent_errors(const ByteCounts *counts) {
    return counts->error_count > ERROR_MARGIN && counts->error_count > counts->high_count / 3;
}

// Counts the UTF-8 errors in `bytes` until further errors cannot change rank_invalid_utf8's result.
static void count_significant_errors(Span bytes, ByteCounts *counts) {
    enum { SLICE_SIZE = 512 };
    while (!has_frequent_errors(counts) && !span_is_empty(bytes)) {
        const uint8_t *high_byte =
            find_high_byte((Span){bytes.start - UTF8_CONTEXT_SIZE, bytes.end});
        bytes.start = high_byte > bytes.start ? high_byte : bytes.start;
        Span slice = {bytes.start, bytes.start + min_u32(get_span_length(bytes), SLICE_SIZE)};
        counts->error_count += count_utf8_errors(slice);
        bytes.start = slice.end;
    }
}

// A page can mix UTF-8 with another encoding, and scoring stops too early to find the dominant one,
// so the UTF-8 errors of the whole input are considered first.
static EncodingSet rank_invalid_utf8(const ByteCounts *counts, EncodingSet allowed,
                                     Ranking *ranking) {
    if (!contains_encoding(allowed, ENCODING_UTF_8) || counts->high_count <= 2 * ERROR_MARGIN)
        return allowed;
    // Other encodings produce a UTF-8 error for every one or two high bytes.
    if (counts->error_count < (counts->high_count - ERROR_MARGIN) / 5) {
        set_single_match(ranking, ENCODING_UTF_8, MAX_CONFIDENCE);
        ranking->is_final = true;
        return 0;
    }
    bool excludes_utf8 =
        has_frequent_errors(counts) && allowed != create_encoding_set(ENCODING_UTF_8);
    return excludes_utf8 ? allowed & ~create_encoding_set(ENCODING_UTF_8) : allowed;
}

bool rank_leading_utf16(Span head, EncodingSet allowed, Ranking *ranking) {
    ranking->is_final = ranking->is_verbatim = false;
    return has_leading_controls(head) && detect_utf16(head, allowed, ranking);
}

EncodingSet rank_by_counts(Span head, const ByteCounts *counts, EncodingSet allowed,
                           Ranking *ranking) {
    Encoding fallback = get_fallback_encoding(allowed);
    if (counts->high_count && counts->is_valid_utf8 && contains_encoding(allowed, ENCODING_UTF_8)) {
        ranking->is_final = counts->high_count >= MIN_HIGH_BYTES_FOR_FINAL;
        ranking->is_verbatim = true;
        set_single_match(ranking, ENCODING_UTF_8, MAX_CONFIDENCE);
    } else if (contains_encoding(allowed, ENCODING_ISO_2022_JP) && counts->escape_count &&
               counts->high_count <= counts->escape_count) { // high bytes are corrupt
        ranking->is_final = true;
        set_single_match(ranking, ENCODING_ISO_2022_JP, MAX_CONFIDENCE);
    } else if (!counts->high_count) {
        ranking->is_verbatim = is_ascii_compatible(fallback);
        set_single_match(ranking, fallback, is_utf16(fallback) ? 0 : MAX_CONFIDENCE);
    } else if (has_leading_controls(head) || !detect_utf16(head, allowed, ranking)) {
        set_single_match(ranking, fallback, 0);
        return rank_invalid_utf8(counts, allowed, ranking);
    }
    return 0;
}

const uint8_t *find_word_start(Span bytes) {
    while (bytes.end > bytes.start && bytes.end[-1] >= 0x40)
        bytes.end--;
    return bytes.end;
}

void rank_encodings(Span bytes, EncodingSet allowed, Ranking *ranking) {
    if (rank_leading_utf16(bytes, allowed, ranking))
        return;
    Span after_plain_ascii = {find_high_byte_or_escape(bytes), bytes.end};
    Span rest = {find_high_byte(after_plain_ascii), bytes.end};
    const uint8_t *first_error = find_invalid_utf8(rest);
    ByteCounts counts = {.is_valid_utf8 = first_error == bytes.end};
    if (counts.is_valid_utf8 && !span_is_empty(rest) &&
        contains_encoding(allowed, ENCODING_UTF_8)) {
        counts.high_count =
            count_high_bytes((Span){rest.start, rest.start + min_u32(get_span_length(rest), 4096)});
    } else {
        counts.high_count = count_high_bytes(rest);
        if (may_be_iso_2022_jp(after_plain_ascii))
            counts.escape_count = count_jis_escapes(after_plain_ascii, bytes.end);
        uint32_t context_size = min_u32(get_span_length(rest), UTF8_CONTEXT_SIZE);
        count_significant_errors((Span){rest.start + context_size, rest.end}, &counts);
    }
    EncodingSet scored = rank_by_counts(bytes, &counts, allowed, ranking);
    if (!scored)
        return;
    const uint8_t *first_high = rest.start;
    if (scored != allowed)
        first_high =
            find_high_byte((Span){find_word_start((Span){rest.start, first_error}), bytes.end});
    EncodingSet with_gbk =
        contains_encoding(scored, ENCODING_GB18030) ? create_encoding_set(ENCODING_GBK) : 0;
    score_candidates(bytes, first_high, scored | with_gbk, ranking);
    relabel_gbk_as_gb18030(rest, scored, ranking);
}
