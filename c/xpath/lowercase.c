#include "xpath/lowercase.h"

#include "base/ascii.h"
#include "base/utf8.h"

// Every `stride`-th code point from `first` to `last` is `offset` below its lowercase form.
typedef struct {
    uint32_t first, last, stride;
    int32_t offset;
} CaseRun;

#include "xpath/lowercase.inc"

enum {
    CAPITAL_I_WITH_DOT = 0x130,
    COMBINING_DOT = 0x307,
    CAPITAL_SIGMA = 0x3A3,
    FINAL_SIGMA = 0x3C2
};

static uint32_t consume_code_point(Span *text) {
    uint32_t code_point = *text->start++;
    if (code_point < 0xC0)
        return code_point;
    uint32_t trail_count = 1 + (code_point >= 0xE0) + (code_point >= 0xF0);
    code_point &= 0x3F >> trail_count;
    for (; trail_count && !span_is_empty(*text); trail_count--)
        code_point = code_point << 6 | (*text->start++ & 0x3F);
    return code_point;
}

static uint32_t map_to_lowercase(uint32_t code_point) {
    if (code_point < 0x80)
        return to_lower((uint8_t)code_point);
    uint32_t low = 0, high = COUNT_OF(case_runs) - 1;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (case_runs[middle].last < code_point)
            low = middle + 1;
        else
            high = middle;
    }
    const CaseRun *run = &case_runs[low];
    bool is_in_run = code_point >= run->first && code_point <= run->last &&
                     (code_point - run->first) % run->stride == 0;
    return is_in_run ? code_point + (uint32_t)run->offset : code_point;
}

// The letters that can be next to a sigma within a word.
static bool is_greek_or_ascii_letter(uint32_t c) {
    return (c < 0x80 && is_alpha(c)) || c == 0x386 || (c >= 0x388 && c <= 0x3F5) ||
           (c >= 0x1F00 && c <= 0x1FFC);
}

void append_lowercase(Buffer *buffer, Span text) {
    for (uint32_t previous = 0; !span_is_empty(text);) {
        uint32_t code_point = consume_code_point(&text), lowercase = map_to_lowercase(code_point);
        Span rest = text;
        if (code_point == CAPITAL_SIGMA && is_greek_or_ascii_letter(previous) &&
            (span_is_empty(rest) || !is_greek_or_ascii_letter(consume_code_point(&rest))))
            lowercase = FINAL_SIGMA;
        uint8_t *end = write_utf8(buffer_reserve(buffer, 4), lowercase);
        buffer_commit(buffer,
                      code_point == CAPITAL_I_WITH_DOT ? write_utf8(end, COMBINING_DOT) : end);
        previous = code_point;
    }
}
