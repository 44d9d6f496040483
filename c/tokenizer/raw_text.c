// The content of text-only elements: RCDATA, RAWTEXT, script data, PLAINTEXT and CDATA.
#include "encoding/scan.h"
#include "tokenizer/references.h"
#include "tokenizer/tokenizer.h"

static bool has_tag_name(const uint8_t *p, Span name) {
    return matches_ignore_case(p, name) && is_tag_name_terminator(p[get_span_length(name)]);
}

// https://html.spec.whatwg.org/#appropriate-end-tag-token
static bool is_closing_tag(const uint8_t *p) {
    return p[1] == '/' && tokenizer.closing_tag &&
           has_tag_name(p + 2, get_tag_name(tokenizer.closing_tag));
}

// Matches "</", "<!" and a few other pairs, but not the operators and start tags in a script.
static HOT BlockMask match_markup_open(const uint8_t *p) {
    return (load_block(p) == '<') & ((load_block(p + 1) | ('/' ^ '!')) == '/');
}

static HOT const uint8_t *find_markup_open(const uint8_t *p) {
    const uint8_t *end = tokenizer.end;
    SKIP_FAR_UNTIL(p, end, match_markup_open);
    return p;
}

// https://html.spec.whatwg.org/#rawtext-state
static const uint8_t *find_closing_tag(const uint8_t *p) {
    while ((p = find_markup_open(p)) < tokenizer.end && !is_closing_tag(p))
        p++;
    return p;
}

// Skips from the "<!--" at `p` to its "-->" or to the script's end tag, whichever applies first.
// https://html.spec.whatwg.org/#script-data-escaped-state
static const uint8_t *skip_escaped_script(const uint8_t *p) {
    bool double_escaped = false;
    for (p += 4;; p++) {
        SKIP_UNTIL(p, (block == '<') | (block == '>') | (block == 0));
        if (p == tokenizer.end || (*p == '>' && p[-1] == '-' && p[-2] == '-'))
            return p;
        if (*p != '<')
            continue;
        if (double_escaped)
            double_escaped = !(p[1] == '/' && has_tag_name(p + 2, SPAN("script")));
        else if (is_closing_tag(p))
            return p;
        else
            double_escaped = has_tag_name(p + 1, SPAN("script"));
    }
}

// https://html.spec.whatwg.org/#script-data-state
static const uint8_t *find_script_end(const uint8_t *p) {
    while ((p = find_markup_open(p)) < tokenizer.end && !is_closing_tag(p))
        p = matches_ignore_case(p, SPAN("<!--")) ? skip_escaped_script(p) : p + 1;
    return p;
}

// https://html.spec.whatwg.org/#cdata-section-state
static const uint8_t *find_cdata_end(const uint8_t *p) {
    while ((p = find_byte(p, tokenizer.end, ']')) < tokenizer.end &&
           !matches_ignore_case(p, SPAN("]]>")))
        p++;
    return p;
}

// Skips the newline after <pre>, <listing> or <textarea>. Returns false if more source is required.
static bool skip_first_newline(void) {
    const uint8_t *p = tokenizer.cursor;
    while (tokenizer.content == SKIP_FIRST_NEWLINE && matches_ignore_case(p, SPAN("</>")))
        p += 3;
    if (tokenizer.has_more_source && find_byte(p, tokenizer.end, '>') == tokenizer.end)
        return false;
    Reference reference = {.consumed = 1, .value = {*p}};
    if (*p == '&')
        read_reference((Span){p, tokenizer.end}, false, &reference);
    if (*p == '\r')
        p += 1 + (p[1] == '\n');
    else if (reference.value[0] == '\n')
        p += reference.consumed;
    tokenizer.cursor = p;
    tokenizer.content &= ~SKIP_FIRST_NEWLINE;
    return true;
}

// Reads the element's text. Returns TOKEN_END_TAG if it is empty and the data state should resume.
COLD TokenType read_non_data_content(void) {
    if (tokenizer.content & SKIP_FIRST_NEWLINE && !skip_first_newline())
        return TOKEN_PAUSE;
    Content content = tokenizer.content;
    const uint8_t *start = tokenizer.cursor, *end = tokenizer.end;
    if (content == CONTENT_DATA)
        return TOKEN_END_TAG;
    if (content == CONTENT_SCRIPT)
        end = find_script_end(start);
    else if (content == CONTENT_CDATA)
        end = find_cdata_end(start);
    else if (content != CONTENT_PLAINTEXT)
        end = find_closing_tag(start);
    if (end == tokenizer.end && tokenizer.has_more_source)
        return TOKEN_PAUSE;

    token.text = (Span){start, end};
    token.flags = content == CONTENT_RCDATA ? TEXT_FORM : TEXT_SOURCE;
    if (content == CONTENT_CDATA && find_byte(start, end, 0) < end)
        resolve_preserving_nuls(end, TEXT_SOURCE);
    tokenizer.cursor = content == CONTENT_CDATA && end < tokenizer.end ? end + 3 : end;
    tokenizer.content = CONTENT_DATA;
    return start < end ? TOKEN_TEXT : TOKEN_END_TAG;
}
