#include "value/separators.h"

#include "base/ascii.h"
#include "base/simd.h"
#include "value/number.h"

enum { MAX_PREFIX_SIZE = 6, MAX_SUFFIX_SIZE = 12 };

bool is_ip_address(Span text) {
    uint32_t point_count = 0, field = 0;
    for (; text.start < text.end && field < 256; text.start++) {
        point_count += *text.start == '.';
        if (*text.start == '.' ? text.start[1] == '0' : !is_digit(*text.start))
            return false;
        field = *text.start == '.' ? 0 : field * 10 + (*text.start - '0');
    }
    return point_count == 3 && field < 256;
}

static COLD void add_numeral(SeparatorEvidence *evidence, Span text, const uint8_t *first_digit) {
    Span numeral = {first_digit, text.end};
    if (first_digit > text.start && (first_digit[-1] == ',' || first_digit[-1] == '.') &&
        (first_digit == text.start + 1 || !is_alpha(first_digit[-2])))
        numeral.start--;
    numeral.end = find_numeral_end(numeral, &point_notation);
    if (text.end - numeral.end > MAX_SUFFIX_SIZE)
        return;
    for (const uint8_t *p = numeral.end; p < text.end; p++)
        if (is_digit(*p))
            return;
    double value;
    uint32_t flags = parse_grouped_numeral(numeral, &point_notation, &value);
    if (flags) {
        evidence->point_count += (flags & REQUIRES_NOTATION) != 0;
    } else if ((flags = parse_grouped_numeral(numeral, &comma_notation, &value)) &&
               !is_ip_address(numeral)) {
        uint32_t suffix_size = (uint32_t)(numeral.end - find_byte(numeral.start, numeral.end, ','));
        evidence->point_group_count += flags & HAS_GROUPS && !(flags & HAS_SPACED_GROUPS);
        if (flags & HAS_GROUPS || (value < 1 && suffix_size > 2) || *numeral.start == ',')
            evidence->certain_comma_count++;
        else if (suffix_size > sizeof ",000" - 1)
            evidence->long_comma_count++;
        else
            evidence->short_comma_count++;
    }
    evidence->numeral_count++;
}

HOT void add_separator_evidence(SeparatorEvidence *evidence, Span text) {
    Block block = load_block(text.start);
    uint32_t length = get_span_length(text);
    uint32_t digit_index = find_first_set_lane(block - '0' < 10);
    if (digit_index >= length || digit_index > MAX_PREFIX_SIZE)
        return;
    double value;
    uint32_t flags;
    if (length <= sizeof block && find_first_set_lane((block | 2) == '.') >= length) { // or ','
        evidence->numeral_count++;
    } else if ((flags = parse_cell_number(text, &point_notation, &value))) {
        evidence->numeral_count++;
        evidence->point_count += (flags & REQUIRES_NOTATION) != 0;
    } else {
        add_numeral(evidence, text, text.start + digit_index);
    }
}

uint32_t evaluate_separator_evidence(const SeparatorEvidence *evidence) {
    uint32_t flags = evidence->point_count ? SHOWS_POINT : 0;
    uint32_t likely_count = evidence->certain_comma_count + evidence->short_comma_count;
    uint64_t comma_count = (uint64_t)likely_count + evidence->long_comma_count;
    bool is_frequent = 3 * comma_count >= evidence->numeral_count;
    if (comma_count < evidence->point_count || !(likely_count || (comma_count > 1 && is_frequent)))
        return flags;
    return flags | SUGGESTS_COMMA | (evidence->point_group_count ? SHOWS_POINT_GROUPS : 0) |
           (!flags && (evidence->certain_comma_count || is_frequent) ? SETTLES_COMMA : 0);
}
