#include "text/line.h"

#include "base/ascii.h"

// Returns the length of the character at `p` if it is a no-break space, otherwise 0.
static HOT uint32_t get_no_break_space_length(const uint8_t *p) {
    if (p[0] == 0xC2)
        return p[1] == 0xA0 ? 2 : 0;
    return p[0] == 0xE2 && p[1] == 0x80 && (p[2] == 0x87 || p[2] == 0xAF) ? 3 : 0;
}

// Returns the length of the character at `p` if it is a soft hyphen, U+200B or U+FEFF, otherwise 0.
static HOT uint32_t get_invisible_length(const uint8_t *p) {
    if (p[0] == 0xC2)
        return p[1] == 0xAD ? 2 : 0;
    uint32_t bytes = (uint32_t)load_u64(p) & 0xFFFFFF;
    return bytes == 0x8B80E2 || bytes == 0xBFBBEF ? 3 : 0;
}

static HOT uint8_t *write_collapsed_space(uint8_t *destination, const uint8_t *start) {
    *destination = ' ';
    return destination + (destination > start && destination[-1] != ' ' && destination[-1] != '\n');
}

// A fast path for the most frequent character references in tables.
static HOT bool starts_with_escaped_space(Span text, uint32_t form) {
    uint64_t first_six_bytes = load_u64(text.start) << 16;
    return form & TEXT_ESCAPED && get_span_length(text) >= 6 &&
           (first_six_bytes == load_u64((const uint8_t *)"\0\0&nbsp;") ||
            first_six_bytes == load_u64((const uint8_t *)"\0\0&#160;"));
}

// Normalizes the first character of `text` into `*destination`, and returns the next input
// position.
static HOT const uint8_t *write_character(Span text, uint32_t form, uint8_t **destination,
                                          const uint8_t *start, bool preformatted) {
    uint8_t *character = *destination, *end = character + 1;
    const uint8_t *next = text.start + 1;
    if (*text.start >= 0x80) {
        uint32_t length = *text.start < 0xC0 ? 1 : *text.start < 0xE0 ? 2 : 3;
        store_block(character, load_block(text.start));
        end = character + length;
        next = text.start + length;
    } else {
        uint8_t *resolved = character;
        next = resolve_character(text, form, &resolved);
        end = resolved;
    }
    if (get_no_break_space_length(character) || (is_space(*character) && !preformatted)) {
        end = write_collapsed_space(character, start);
        end = preformatted ? character + 1 : end;
    } else if (get_invisible_length(character)) {
        end = character;
    }
    *destination = end;
    return next;
}

// Copies the block at `p`, with spaces for newlines, and selects the bytes that may need any other
// normalization. A space or newline before a visible character does not.
static HOT BlockMask copy_block(uint8_t *destination, const uint8_t *p) {
    Block block = load_block(p);
    store_block(destination, __builtin_elementwise_max(block, (Block){0} + ' '));
    return ((block < ' ') & ~(block == '\n')) | find_space_runs(block, p) | (block == '&') |
           ((block | ' ') == 0xE2) | (block == 0xEF);
}

// Returns the first byte from `p` on that is not whitespace, or an address at or after `end`.
static HOT const uint8_t *skip_spaces(const uint8_t *p, const uint8_t *end) {
    for (;; p += 16) {
        Block block = load_block(p);
        uint32_t length = find_first_set_lane(
            ~((block == ' ') | (block == '\n') | (block == '\r') | (block == '\t')));
        if (length < 16 || p + 16 >= end)
            return p + length;
    }
}

HOT const uint8_t *collapse_plain_text(Span text, uint32_t form, uint8_t **destination,
                                       const uint8_t *start) {
    const uint8_t *p = text.start;
    uint8_t *end = *destination;
    while (p < text.end) {
        if (*p <= ' ') {
            if (UNLIKELY(
                    !((1u << '\t' | 1u << '\n' | 1u << '\f' | 1u << '\r' | 1ull << ' ') >> *p & 1)))
                break;
            end = write_collapsed_space(end, start);
            if (*++p <= ' ')
                p = skip_spaces(p, text.end);
            continue;
        }
        // The branches let the processor continue before the slow vector result is available.
        BlockMask is_special = copy_block(end, p);
        uint32_t length = (uint32_t)(text.end - p);
        if (length <= 16) {
            if (!has_set_lane_before(is_special, length)) {
                end += length;
                p = text.end;
                break;
            }
        } else if (!has_set_lane(is_special)) {
            p += 16;
            end += 16;
            continue;
        }
        length = find_first_set_lane(is_special);
        p += length;
        end += length;
        if (*p == '&') {
            if (!starts_with_escaped_space((Span){p, text.end}, form))
                break;
            end = write_collapsed_space(end, start);
            p += 6;
        } else if (*p > ' ') {
            uint32_t space_length = get_no_break_space_length(p);
            uint32_t removed_length = space_length | get_invisible_length(p);
            end = space_length ? write_collapsed_space(end, start) : end + !removed_length;
            p += max_u32(removed_length, 1);
        }
    }
    *destination = end;
    return p;
}

COLD void write_collapsed_text(Line *line, Span text, uint32_t form) {
    uint8_t *destination = buffer_reserve(&output.text, get_span_length(text) * MAX_TEXT_EXPANSION);
    const uint8_t *start = output.text.items + line->start;
    while ((text.start = collapse_plain_text(text, form, &destination, start)) < text.end)
        text.start = write_character(text, form, &destination, start, false);
    buffer_commit(&output.text, destination);
}

COLD void write_preformatted(Line *line, Span text, uint32_t form) {
    uint8_t *destination = buffer_reserve(&output.text, get_span_length(text) * MAX_TEXT_EXPANSION);
    while (text.start < text.end) {
        Block block = load_block(text.start);
        store_block(destination, block);
        uint32_t plain_length =
            find_first_set_lane((block == 0) | (block == '\r') | (block == '&') |
                                ((block | 0x20) == 0xE2) | (block == 0xEF));
        uint32_t copied_length = min_u32(plain_length, get_span_length(text));
        text.start += copied_length;
        destination += copied_length;
        if (plain_length < 16 && text.start < text.end)
            text.start =
                write_character(text, form, &destination, output.text.items + line->start, true);
    }
    buffer_commit(&output.text, destination);
    line->preformatted_end = output.text.count;
}

void write_space(Line *line) {
    uint8_t *destination = buffer_reserve(&output.text, 1);
    buffer_commit(&output.text,
                  write_collapsed_space(destination, output.text.items + line->start));
}

void write_line_break(Line *line) {
    if (get_last_byte(line) == ' ' && output.text.count > line->preformatted_end)
        output.text.count--;
    if (get_last_byte(line) != '\n')
        buffer_push(&output.text, '\n');
}

void insert_into_line(Line *line, uint32_t offset, Span text) {
    uint32_t length = get_span_length(text);
    uint8_t *end = buffer_reserve(&output.text, length), *start = output.text.items + offset;
    memmove(start + length, start, (size_t)(end - start));
    for (uint32_t i = 0; i < length; i++)
        start[i] = text.start[i];
    output.text.count += length;
    line->preformatted_end += line->preformatted_end > offset ? length : 0;
}

void append_with_plain_spaces(Buffer *buffer, Span text) {
    while (text.start < text.end) {
        uint32_t space_length = get_no_break_space_length(text.start);
        buffer_push(buffer, space_length ? ' ' : *text.start);
        text.start += max_u32(space_length, 1);
    }
}

static COLD void trim_ends(Line *line, bool ascii_only) {
    uint8_t *first = output.text.items + line->start;
    Span text = {first, output.text.items + output.text.count};
    for (;;) {
        text = trim_spaces(text);
        if (ascii_only || get_span_length(text) < 3)
            break;
        if (is_wide_space(text.start))
            text.start += 3;
        else if (is_wide_space(text.end - 3))
            text.end -= 3;
        else
            break;
    }
    if (text.start != first)
        for (uint32_t i = 0; i < get_span_length(text); i++)
            first[i] = text.start[i];
    buffer_commit(&output.text, first + get_span_length(text));
}

HOT void trim_line(Line *line, bool ascii_only) {
    Span text = {output.text.items + line->start, output.text.items + output.text.count};
    if (span_is_empty(text))
        return;
    if (is_space(text.end[-1])) {
        output.text.count--;
        text.end--;
    }
    if (!span_is_empty(text) && may_need_trimming(text))
        trim_ends(line, ascii_only);
}
