#include "markdown/escaping.h"

#include "base/ascii.h"
#include "base/output.h"

CALL_STATE Buffer markdown;
static CALL_STATE uint32_t charged_size;

const InlineContext heading_context = {SPAN(" "), false, false};
const InlineContext cell_context = {SPAN("<br>"), false, true};

void charge_markdown(void) {
    charge_output((uint64_t)(markdown.count - charged_size) * COST_OF_BYTE);
    charged_size = markdown.count;
}

// Selects the bytes that are escaped or that end a line, and the last byte of "www." and the first
// of "://", which would start an autolink.
static HOT BlockMask find_markup_bytes(const uint8_t *p) {
    Block block = load_block(p), next = load_block(p + 1);
    return (block == '\n') | (block == '\r') | ((Block)(block - '#') <= '$' - '#') |
           (block == '&') | (block == '*') | ((block | 2) == '>') | (block == '@') |
           ((Block)(block - '[') <= ']' - '[') | ((Block)(block - '_') <= '`' - '_') |
           ((block | 2) == '~') | ((block == ':') & (next == '/')) |
           (((block | 0x20) == 'w') & (next == '.'));
}

static bool is_line_end(const uint8_t *p, Span text) {
    return p == text.end || is_space(*p);
}

// Writes the start of `text` if it would begin a list, a rule, a heading underline or a table's
// delimiter row. Returns the address after the part that was written.
static const uint8_t *write_line_start(Span text) {
    const uint8_t *p = text.start;
    while (p < text.end && is_digit(*p))
        p++;
    if (p == text.end)
        return text.start;
    bool is_marker = p > text.start ? (*p == '.' || *p == ')') && is_line_end(p + 1, text)
                                    : (*p == '-' || *p == '+' || *p == '=' || *p == ':') &&
                                          (p + 1 == text.end || !is_alphanumeric(p[1]));
    if (!is_marker)
        return text.start;
    buffer_append(&markdown, (Span){text.start, p});
    buffer_push(&markdown, '\\');
    buffer_push(&markdown, *p);
    return p + 1;
}

// Writes the line break at `p`, and returns the address after the whitespace that follows it.
static COLD const uint8_t *write_newline(const uint8_t *p, Span text,
                                         const InlineContext *context) {
    for (const uint8_t *q = p; q > text.start && (q[-1] == ' ' || q[-1] == '\t'); q--)
        markdown.count--;
    while (p < text.end && is_space(*p))
        p++;
    buffer_append(&markdown, context->line_break);
    charge_markdown();
    return context->is_paragraph ? write_line_start((Span){p, text.end}) : p;
}

void write_escaped_text(Span text, const InlineContext *context, bool starts_line) {
    const uint8_t *p = starts_line && context->is_paragraph ? write_line_start(text) : text.start;
    while (p < text.end) {
        uint8_t *destination = buffer_reserve(&markdown, 24);
        store_block(destination, load_block(p));
        uint32_t plain_length = find_first_set_lane(find_markup_bytes(p));
        uint32_t copied_length = min_u32(plain_length, (uint32_t)(text.end - p));
        p += copied_length;
        destination += copied_length;
        markdown.count += copied_length;
        if (plain_length == 16 || p == text.end)
            continue;
        if (*p == '\n' || *p == '\r') {
            p = write_newline(p, text, context);
            continue;
        }
        bool is_escaped = true;
        if (is_alpha(*p)) {
            is_escaped = p - text.start >= 2 && matches_ignore_case(p - 2, SPAN("www"));
            *destination++ = *p++;
        }
        if (p < text.end) {
            *destination = '\\';
            destination += is_escaped;
            *destination++ = *p++;
        }
        buffer_commit(&markdown, destination);
    }
}

uint32_t count_consecutive_backticks(Span text) {
    uint32_t max_count = 0;
    for (const uint8_t *p = text.start; (p = find_byte(p, text.end, '`')) < text.end;) {
        const uint8_t *start = p;
        while (p < text.end && *p == '`')
            p++;
        max_count = max_u32(max_count, (uint32_t)(p - start));
    }
    return max_count;
}

void write_repeated_byte(uint8_t byte, uint32_t count) {
    while (count--)
        buffer_push(&markdown, byte);
}

static void write_code_span(Span code, const InlineContext *context) {
    uint32_t backtick_count = count_consecutive_backticks(code);
    write_repeated_byte('`', backtick_count + 1);
    write_repeated_byte(' ', backtick_count > 0);
    uint8_t *destination = buffer_reserve(&markdown, 2 * get_span_length(code));
    for (const uint8_t *p = code.start; p < code.end; p++) {
        *destination = '\\';
        destination += *p == '|' && context->is_table_cell;
        *destination++ = *p == '\r' ? ' ' : *p;
    }
    buffer_commit(&markdown, destination);
    write_repeated_byte(' ', backtick_count > 0);
    write_repeated_byte('`', backtick_count + 1);
}

void write_code_spans(Span code, const InlineContext *context) {
    for (const uint8_t *p = code.start, *line_end; p < code.end; p = line_end + 1) {
        line_end = find_byte(p, code.end, '\n');
        Span line = {p, line_end};
        while (line.start < line.end && is_space(line.end[-1]))
            line.end--;
        if (span_is_empty(line))
            continue;
        if (p > code.start)
            buffer_append(&markdown, context->line_break);
        write_code_span(line, context);
        charge_markdown();
    }
}

bool is_safe_url(Span url) {
    static const char *const schemes[] = {"https", "http", "mailto", "tel", "ftp", "sms", "irc"};
    const uint8_t *p = url.start;
    while (p < url.end && *p != ':' && *p != '/' && *p != '?' && *p != '#')
        p++;
    if (p == url.end || *p != ':')
        return !span_is_empty(url);
    for (uint32_t i = 0; i < COUNT_OF(schemes); i++)
        if (equals_ignore_case((Span){url.start, p}, create_string_span(schemes[i])))
            return true;
    return false;
}

static bool starts_character_reference(const uint8_t *ampersand, Span url) {
    const uint8_t *p = ampersand + 1;
    while (p < url.end && (is_alphanumeric(*p) || *p == '#'))
        p++;
    return p < url.end && *p == ';';
}

void write_destination(Span url) {
    enum { PERCENT_ENCODED = 1, BACKSLASH_ESCAPED };
    static const uint8_t escapes[256] = {
        [0 ... ' '] = PERCENT_ENCODED, [0x7F] = PERCENT_ENCODED,  ['<'] = PERCENT_ENCODED,
        ['>'] = PERCENT_ENCODED,       ['\\'] = PERCENT_ENCODED,  ['`'] = PERCENT_ENCODED,
        ['|'] = PERCENT_ENCODED,       ['('] = BACKSLASH_ESCAPED, [')'] = BACKSLASH_ESCAPED,
        ['&'] = BACKSLASH_ESCAPED};
    uint8_t *destination = buffer_reserve(&markdown, 3 * get_span_length(url) + 2);
    *destination++ = '(';
    for (const uint8_t *p = url.start; p < url.end; p++) {
        // Copies the bytes before the next one that may need an escape.
        Block block = load_block(p);
        store_block(destination, block);
        uint32_t length =
            find_first_set_lane((block <= ')') | ((block | 2) == '>') | ((block | 0x20) == '|') |
                                (block == '`') | (block == 0x7F));
        length = min_u32(min_u32(length, 15), (uint32_t)(url.end - p) - 1);
        p += length;
        destination += length;
        if (LIKELY(!escapes[*p])) {
            *destination++ = *p;
        } else if (escapes[*p] == PERCENT_ENCODED) {
            *destination++ = '%';
            *destination++ = "0123456789ABCDEF"[*p >> 4];
            *destination++ = "0123456789ABCDEF"[*p & 15];
        } else {
            *destination = '\\';
            destination += *p != '&' || starts_character_reference(p, url);
            *destination++ = *p;
        }
    }
    *destination++ = ')';
    buffer_commit(&markdown, destination);
    charge_markdown();
}
