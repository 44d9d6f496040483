#include "text/scripts.h"

#include "base/consume.h"
#include "text/footnotes.h"
#include "text/writer.h"

enum { MAX_DECIMAL_COUNT = 15 };

// Offsets in output.text.
typedef struct {
    uint32_t start;
    uint32_t end;
    Style script;
} ScriptRun;

static CALL_STATE VECTOR(ScriptRun) runs;

CALL_STATE Words inserted_offsets;

// A copy of the line from the first run on, which is written back to output.text.
static CALL_STATE Buffer original;

void add_script_run(uint32_t start, Style script, bool is_new_element) {
    if (!text_writer.has_scripts)
        runs.count = 0;
    text_writer.has_scripts = true;
    const uint8_t *text = output.text.items + start;
    // Generators split `(1)` or `-3` into several elements, but two raised numbers stay distinct.
    if (runs.count && LAST(runs).end == start && LAST(runs).script == script &&
        !(is_new_element && is_digit(text[-1]) && is_digit(*text)))
        LAST(runs).end = output.text.count;
    else
        *PUSH(runs) = (ScriptRun){start, output.text.count, script};
}

// Counts the first byte of a non-ASCII character as a letter, except in the blocks of symbols.
static HOT bool is_word_byte(uint8_t c) {
    return is_alphanumeric(c) || (c >= 0xC3 && c != 0xE2);
}

static const uint8_t *find_word(Span text) {
    while (text.start < text.end && !is_word_byte(*text.start))
        text.start++;
    return text.start;
}

// Returns the byte `distance` bytes before the end of output.text, or a newline.
static uint8_t get_previous_byte(uint32_t distance) {
    return output.text.count - text_writer.line.start >= distance
               ? output.text.items[output.text.count - distance]
               : '\n';
}

static bool starts_with_digit(Span text) {
    return !span_is_empty(text) && is_digit(*text.start);
}

// Returns the byte to write before the raised or lowered `text`, or 0. `rest` is the remainder of
// the line, and `is_leading` is whether no word precedes `text` on the baseline.
static uint8_t get_script_prefix(Span text, Span rest, Style script, bool is_leading) {
    uint8_t previous = get_previous_byte(1);
    bool is_parenthesized = consume_prefix(&text, SPAN("("));
    (void)(consume_prefix(&text, SPAN("-")) || consume_prefix(&text, SPAN("+")) ||
           consume_prefix(&text, SPAN("−")) || consume_prefix(&text, SPAN("–")));
    if (!starts_with_digit(text))
        return 0;
    bool follows_digit = is_digit(previous) && !is_parenthesized;
    if (script != STYLE_SUPERSCRIPT)
        return !follows_digit ? 0 : script == STYLE_SUBSCRIPT ? '_' : '^';
    Span denominator = rest;
    if ((consume_prefix(&denominator, SPAN("/")) || consume_prefix(&denominator, SPAN("⁄"))) &&
        starts_with_digit(denominator) && (is_leading || *rest.start != '/'))
        return follows_digit ? ' ' : 0;
    // After a number, these could otherwise be read as its decimals or as a group of its digits.
    bool follows_separator = is_digit(get_previous_byte(2)) && !is_parenthesized &&
                             (previous == '.' || previous == ',' ||
                              (previous == ' ' && get_span_length(text) >= 3 &&
                               is_digit(text.start[1]) && is_digit(text.start[2])));
    if (follows_digit || follows_separator || starts_with_digit(rest))
        return '^';
    const uint8_t *next_word = is_leading ? find_word(rest) : NULL;
    return next_word && (next_word == rest.end || is_digit(*next_word)) ? '^' : 0;
}

static void insert_byte(uint8_t byte) {
    if (text_writer.records_insertions)
        words_push(&inserted_offsets, output.text.count);
    buffer_push(&output.text, byte);
}

// Whether the raised `text` is a list of note letters after decimals, as in 0.512 and `a,b`. After
// an integer, a letter may be an ordinal suffix or a power.
static bool is_note_after_decimals(Span text) {
    for (const uint8_t *p = text.start; p < text.end; p += 2)
        if (*p < 'a' || *p > 'f' || (p + 1 < text.end && p[1] != ','))
            return false;
    uint32_t distance = 1;
    while (distance <= MAX_DECIMAL_COUNT && is_digit(get_previous_byte(distance)))
        distance++;
    uint8_t separator = get_previous_byte(distance);
    return distance > 1 && (separator == '.' || separator == ',');
}

static void write_run(Span text, Span *rest, Style script, bool is_leading) {
    Span body = trim_spaces(text);
    buffer_append(&output.text, (Span){text.start, body.start});
    rest->start = body.end;
    if (text_options.removes_footnotes && script == STYLE_SUPERSCRIPT && !span_is_empty(body)) {
        body = trim_raised_footnote_marks(body);
        body.start = is_note_after_decimals(body) ? body.end : body.start;
        if (span_is_empty(body) && get_previous_byte(1) <= ' ')
            consume_prefix(rest, SPAN(" "));
    }
    uint8_t prefix = get_script_prefix(body, *rest, script, is_leading);
    if (prefix)
        insert_byte(prefix);
    buffer_append(&output.text, body);
}

static bool has_word_on_line(uint32_t end) {
    for (; end > text_writer.line.start && output.text.items[end - 1] != '\n'; end--)
        if (is_word_byte(output.text.items[end - 1]))
            return true;
    return false;
}

COLD void mark_scripts(void) {
    uint32_t start = min_u32(runs.items[0].start, output.text.count), end = output.text.count;
    original.count = 0;
    buffer_append(&original, buffer_slice_from(&output.text, start));
    output.text.count = start;
    bool is_leading = !has_word_on_line(start);
    Span line = buffer_slice_from(&original, 0), rest = line;
    for (uint32_t i = 0; i < runs.count; i++) {
        const ScriptRun *run = &runs.items[i];
        Span text = {line.start + (min_u32(run->start, end) - start),
                     line.start + (min_u32(run->end, end) - start)};
        if (text.start < rest.start)
            text.start = rest.start < text.end ? rest.start : (text.end = rest.start);
        Span baseline = {rest.start, text.start};
        is_leading = is_leading && find_word(baseline) == baseline.end;
        buffer_append(&output.text, baseline);
        write_run(text, &rest, run->script, is_leading);
        bool precedes_run = i + 1 < runs.count && runs.items[i + 1].start == run->end;
        uint8_t last_byte = get_previous_byte(1);
        if (!precedes_run && starts_with_digit(rest) &&
            (is_digit(last_byte) || (last_byte == ')' && run->script == STYLE_SUPERSCRIPT)))
            insert_byte(' ');
    }
    buffer_append(&output.text, rest);
    if (text_writer.line.preformatted_end > start)
        text_writer.line.preformatted_end =
            text_writer.line.preformatted_end >= end ? output.text.count : start;
    text_writer.has_scripts = false;
}
