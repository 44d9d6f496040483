// Writes the normalized text of one cell to output.text: collapses whitespace, removes invisible
// characters and trims both ends.
#pragma once

#include "base/output.h"
#include "tokenizer/text.h"

// Offsets in output.text.
typedef struct {
    uint32_t start;
    uint32_t preformatted_end; // spaces before this offset are preserved
} Line;

// Returns the last byte written, or a newline if `line` is empty.
static HOT uint8_t get_last_byte(const Line *line) {
    return output.text.count > line->start ? LAST(output.text) : '\n';
}

// Returns a mask of the first `count` lanes, for a `count` of at most 16.
static HOT Block get_prefix_mask(uint32_t count) {
    static const uint8_t lanes[32] = {[0 ... 15] = 0xFF};
    return load_block(lanes + 16 - count);
}

// Whether one of the first `count` lanes is set. Its latency is lower than that of a lane index.
static HOT bool has_set_lane_before(BlockMask mask, uint32_t count) {
    return has_set_lane((BlockMask)((BlockHalves)mask & (BlockHalves)get_prefix_mask(count)));
}

// Selects each control character or space of the block at `p` that precedes another.
static HOT BlockMask find_space_runs(Block block, const uint8_t *p) {
    return __builtin_elementwise_max(block, load_block(p + 1)) <= ' ';
}

// U+2000 to U+200A, and the ideographic space.
static HOT bool is_wide_space(const uint8_t *p) {
    return p[1] == 0x80 && ((p[0] == 0xE2 && p[2] <= 0x8A) || (p[0] == 0xE3 && p[2] == 0x80));
}

// `text` must not be empty.
static HOT bool may_need_trimming(Span text) {
    // As signed bytes, whitespace and everything beyond ASCII are less than or equal to a space.
    if (LIKELY((int8_t)text.start[0] > ' ' && (int8_t)text.end[-1] > ' '))
        return false;
    return text.start[0] <= ' ' || text.end[-1] <= ' ' ||
           (get_span_length(text) >= 3 &&
            (is_wide_space(text.start) || is_wide_space(text.end - 3)));
}

// Normalizes `text`, in the TEXT_FORM of `form`, into `*destination`, for a line that begins at
// `start`. The result is no longer than `text`. Returns an address at or after text.end, or that of
// a control character or a character reference, at which it stops.
const uint8_t *collapse_plain_text(Span text, uint32_t form, uint8_t **destination,
                                   const uint8_t *start);

void write_collapsed_text(Line *line, Span text, uint32_t form);
void write_preformatted(Line *line, Span text, uint32_t form);
void write_space(Line *line);
void write_line_break(Line *line);

// Inserts `text` at `offset` in output.text.
void insert_into_line(Line *line, uint32_t offset, Span text);

// Appends `text` to `buffer`, with each no-break space replaced by a space.
void append_with_plain_spaces(Buffer *buffer, Span text);

// Trims whitespace from both ends, including Unicode spaces unless `ascii_only` is set.
void trim_line(Line *line, bool ascii_only);
