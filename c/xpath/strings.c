#include "xpath/strings.h"

#include "base/substring.h"
#include "xpath/lowercase.h"
#include "xpath/numbers.h"

// A separate buffer, because the result slot may still store an argument.
static CALL_STATE Buffer result_buffer;

static Buffer *begin_string(void) {
    result_buffer.count = 0;
    return &result_buffer;
}

static COLD void end_string(Slot *slot) {
    SWAP(slot->text, result_buffer);
    slot->value.string = buffer_slice_from(&slot->text, 0);
}

static HOT bool is_character_start(uint8_t byte) {
    return (byte & 0xC0) != 0x80;
}

static uint32_t count_characters(Span text) {
    uint32_t count = 0;
    for (const uint8_t *p = text.start; p < text.end; p++)
        count += is_character_start(*p);
    return count;
}

// Removes and returns at most `count` characters from the start of `text`.
static COLD Span consume_characters(Span *text, uint32_t count) {
    const uint8_t *start = text->start, *p = start;
    for (; p < text->end && count; count--)
        do
            p++;
        while (p < text->end && !is_character_start(*p));
    text->start = p;
    return (Span){start, p};
}

COLD Span consume_xml_word(Span *text) {
    const uint8_t *p = text->start;
    while (p < text->end && is_xml_space(*p))
        p++;
    const uint8_t *start = p;
    while (p < text->end && !is_xml_space(*p))
        p++;
    text->start = p;
    return (Span){start, p};
}

XPATH_FUNCTION(xpath_concat) {
    Buffer *result = begin_string();
    for (uint32_t i = 0; i < count; i++)
        buffer_append(result, arguments[i].value.string);
    end_string(arguments);
}

XPATH_FUNCTION(xpath_starts_with) {
    Span text = arguments[0].value.string, substring = arguments[1].value.string;
    text.end = text.start + min_u32(get_span_length(text), get_span_length(substring));
    arguments->value.boolean = span_equals(text, substring);
}

XPATH_FUNCTION(xpath_ends_with) {
    Span text = arguments[0].value.string, substring = arguments[1].value.string;
    text.start = text.end - min_u32(get_span_length(text), get_span_length(substring));
    arguments->value.boolean = span_equals(text, substring);
}

XPATH_FUNCTION(xpath_lower_case) {
    append_lowercase(begin_string(), arguments->value.string);
    end_string(arguments);
}

XPATH_FUNCTION(xpath_contains) {
    arguments->value.boolean = find_substring(arguments[0].value.string, arguments[1].value.string);
}

XPATH_FUNCTION(xpath_substring_before) {
    Span *text = &arguments[0].value.string;
    const uint8_t *match = find_substring(*text, arguments[1].value.string);
    text->end = match ? match : text->start;
}

XPATH_FUNCTION(xpath_substring_after) {
    Span *text = &arguments[0].value.string, substring = arguments[1].value.string;
    const uint8_t *match = find_substring(*text, substring);
    text->start = match ? match + get_span_length(substring) : text->end;
}

// Returns the number of 1-based positions that are less than the integer `bound`.
static uint32_t count_positions_below(double bound) {
    return bound > UINT32_MAX ? UINT32_MAX : bound > 1 ? (uint32_t)bound - 1 : 0;
}

XPATH_FUNCTION(xpath_substring) {
    Span text = arguments[0].value.string;
    double start = xpath_round(arguments[1].value.number);
    double end = count > 2 ? start + xpath_round(arguments[2].value.number) : POSITIVE_INFINITY;
    uint32_t skipped = count_positions_below(start);
    consume_characters(&text, skipped);
    arguments->value.string =
        consume_characters(&text, start < end ? count_positions_below(end) - skipped : 0);
}

XPATH_FUNCTION(xpath_string_length) {
    arguments->value.number = count_characters(arguments->value.string);
}

XPATH_FUNCTION(xpath_normalize_space) {
    Span text = arguments->value.string;
    Buffer *result = begin_string();
    uint8_t *start = buffer_reserve(result, get_span_length(text)), *to = start;
    for (Span word; !span_is_empty(word = consume_xml_word(&text)); to += get_span_length(word)) {
        if (to > start)
            *to++ = ' ';
        copy_blocks(to, word.start, get_span_length(word));
    }
    buffer_commit(result, to);
    end_string(arguments);
}

// The special entries of `byte_table`. Any other entry is the ASCII replacement of the byte.
enum { KEEP_BYTE = 0, TRANSLATE_CHARACTER = 0x80 };

static void build_translation_table(uint8_t *byte_table, Span from, Span to) {
    bool is_ascii_prefix = true; // `from` and `to` are both ASCII up to index i
    for (uint32_t i = 0; i < get_span_length(from); i++) {
        uint8_t byte = from.start[i], replacement = i < get_span_length(to) ? to.start[i] : 0;
        is_ascii_prefix &= (byte | replacement) < 0x80;
        if (byte_table[byte] == KEEP_BYTE && is_character_start(byte))
            byte_table[byte] = is_ascii_prefix && replacement ? replacement : TRANSLATE_CHARACTER;
    }
}

static Span translate_character(Span character, Span from, Span to) {
    const uint8_t *match = find_substring(from, character);
    if (!match)
        return character;
    consume_characters(&to, count_characters((Span){from.start, match}));
    return consume_characters(&to, 1);
}

XPATH_FUNCTION(xpath_translate) {
    Span text = arguments[0].value.string;
    Span from = arguments[1].value.string, to = arguments[2].value.string;
    uint8_t byte_table[256] = {KEEP_BYTE};
    build_translation_table(byte_table, from, to);
    Buffer *result = begin_string();
    while (!span_is_empty(text)) {
        uint8_t *end = buffer_reserve(result, get_span_length(text));
        const uint8_t *p = text.start;
        for (; p < text.end && byte_table[*p] != TRANSLATE_CHARACTER; p++)
            *end++ = byte_table[*p] == KEEP_BYTE ? *p : byte_table[*p];
        buffer_commit(result, end);
        text.start = p;
        if (p < text.end)
            buffer_append(result, translate_character(consume_characters(&text, 1), from, to));
    }
    end_string(arguments);
}
