// Markup that starts with '<' and is not a tag: comments, processing instructions, doctypes and
// CDATA sections.
#include "base/consume.h"
#include "encoding/scan.h"
#include "tokenizer/tokenizer.h"

// Ends a token at `terminator`, which is a '>' or the end of the source.
static TokenType finish_token(const uint8_t *terminator, TokenType type) {
    if (terminator == tokenizer.end && tokenizer.has_more_source)
        return TOKEN_PAUSE;
    tokenizer.cursor = terminator + (terminator < tokenizer.end);
    token.flags = TEXT_SOURCE;
    return type;
}

// https://html.spec.whatwg.org/#bogus-comment-state
static TokenType read_bogus_comment(const uint8_t *start) {
    token.text = (Span){start, find_byte(start, tokenizer.end, '>')};
    return finish_token(token.text.end, TOKEN_COMMENT);
}

// Returns the address of the first tag in `text` that starts with `prefix`, or text.end.
static const uint8_t *find_tag_prefix(Span text, Span prefix) {
    uint32_t length = get_span_length(prefix);
    for (; (text.start = find_byte(text.start, text.end, '<')) < text.end; text.start++)
        if (get_span_length(text) > length && matches_ignore_case(text.start, prefix) &&
            is_tag_name_terminator(text.start[length]))
            break;
    return text.start;
}

bool contains_table_markup(Span comment) {
    comment.start = find_tag_prefix(comment, SPAN("<table"));
    return find_tag_prefix(comment, SPAN("</table")) < comment.end;
}

bool is_xml_declaration(Span comment) {
    return starts_with_ignore_case(comment, SPAN("?xml")) && is_space(comment.start[4]);
}

bool is_xhtml_namespace(Attribute attribute) {
    return equals_ignore_case(attribute.name, SPAN("xmlns")) &&
           span_equals(attribute.value, SPAN("http://www.w3.org/1999/xhtml"));
}

static bool remove_suffix(Span *text, Span suffix) {
    uint32_t length = get_span_length(suffix);
    if (get_span_length(*text) < length || !matches_ignore_case(text->end - length, suffix))
        return false;
    text->end -= length;
    return true;
}

static HOT bool remove_comment_end(Span *text) {
    return remove_suffix(text, SPAN("--")) || remove_suffix(text, SPAN("--!"));
}

// Matches the '>' of "-->" and "--!>", so that the markup in a comment does not stop the scan.
static HOT BlockMask match_comment_end(const uint8_t *p) {
    return (load_block(p) == '>') & (load_block(p - 2) == '-');
}

// https://html.spec.whatwg.org/#comment-start-state
static TokenType read_comment(const uint8_t *start) {
    token.text = (Span){start, start};
    if (start[0] == '>' || matches_ignore_case(start, SPAN("->")))
        return finish_token(start + (start[0] == '-'), TOKEN_COMMENT);
    const uint8_t *terminator = start;
    Span text;
    for (;; terminator++) {
        SKIP_FAR_UNTIL(terminator, tokenizer.end, match_comment_end);
        text = (Span){start, terminator};
        if (remove_comment_end(&text))
            break;
        if (terminator == tokenizer.end) {
            remove_suffix(&text, SPAN("-"));
            break;
        }
    }
    token.text = text;
    return finish_token(terminator, TOKEN_COMMENT);
}

// `start` follows the "<?". An instruction with an invalid or reserved target is a bogus comment.
// https://html.spec.whatwg.org/#processing-instruction-open-state
static TokenType read_processing_instruction(const uint8_t *start) {
    Span target = {start, start};
    if (is_alpha(*start) || *start == '_')
        while (is_target_character(*target.end))
            target.end++;
    uint8_t next = *target.end;
    bool is_valid = !span_is_empty(target) && (is_space(next) || next == '?' || next == '>') &&
                    !equals_ignore_case(target, SPAN("xml")) &&
                    !equals_ignore_case(target, SPAN("xml-stylesheet"));
    if (!is_valid && target.end != tokenizer.end)
        return read_bogus_comment(start - 1);
    const uint8_t *terminator = find_byte(target.end, tokenizer.end, '>');
    token.text = (Span){start, terminator - (terminator[-1] == '?')};
    return finish_token(terminator, terminator < tokenizer.end ? TOKEN_PROCESSING_INSTRUCTION
                                                               : TOKEN_END_OF_FILE);
}

// Reads a quoted identifier. Returns false if it is missing or unterminated.
static bool read_identifier(Span *remaining, Span *identifier) {
    consume_spaces(remaining);
    if (span_is_empty(*remaining) || (*remaining->start != '"' && *remaining->start != '\''))
        return false;
    *identifier = (Span){remaining->start + 1,
                         find_byte(remaining->start + 1, remaining->end, *remaining->start)};
    if (identifier->end == remaining->end)
        return false;
    remaining->start = identifier->end + 1;
    consume_spaces(remaining);
    return true;
}

// Parses the text between "<!DOCTYPE" and the first '>', which ends a doctype in every state.
// Returns the force-quirks flag. https://html.spec.whatwg.org/#doctype-state
static bool read_doctype_parts(Span remaining, Doctype *doctype) {
    bool is_truncated = remaining.end == tokenizer.end;
    consume_spaces(&remaining);
    if (span_is_empty(remaining))
        return true;
    doctype->name.start = remaining.start;
    while (remaining.start < remaining.end && !is_space(*remaining.start))
        remaining.start++;
    doctype->name.end = remaining.start;
    consume_spaces(&remaining);
    if (span_is_empty(remaining))
        return is_truncated;

    bool is_public = starts_with_ignore_case(remaining, SPAN("public"));
    if (!is_public && !starts_with_ignore_case(remaining, SPAN("system")))
        return true;
    remaining.start += 6;
    if (is_public) {
        if (!read_identifier(&remaining, &doctype->public_id))
            return true;
        if (span_is_empty(remaining))
            return is_truncated;
    }
    return !read_identifier(&remaining, &doctype->system_id) ||
           (span_is_empty(remaining) && is_truncated);
}

static TokenType read_doctype(const uint8_t *start) {
    const uint8_t *terminator = find_byte(start, tokenizer.end, '>');
    tokenizer.doctype = (Doctype){0};
    tokenizer.doctype.force_quirks =
        read_doctype_parts((Span){start, terminator}, &tokenizer.doctype);
    return finish_token(terminator, TOKEN_DOCTYPE);
}

// Returns an empty text token. The next token is the text of the CDATA section.
static TokenType open_cdata(const uint8_t *start) {
    tokenizer.cursor = start;
    tokenizer.content = CONTENT_CDATA;
    token.text = (Span){start, start};
    token.flags = TEXT_HAS_NUL;
    return TOKEN_TEXT;
}

// https://html.spec.whatwg.org/#markup-declaration-open-state
COLD TokenType read_declaration(void) {
    const uint8_t *p = tokenizer.cursor;
    if (p[1] == '?')
        return read_processing_instruction(p + 2);
    if (p[1] == '/' && p[2] != '>' && p + 2 != tokenizer.end)
        return read_bogus_comment(p + 2);
    if (p[1] != '!')
        return read_irregular_text(p);
    if (p[2] == '-' && p[3] == '-')
        return read_comment(p + 4);
    if (matches_ignore_case(p + 2, SPAN("doctype")))
        return read_doctype(p + 9);
    if (span_equals((Span){p + 2, p + 9}, SPAN("[CDATA[")) && tokenizer.allows_cdata &&
        tokenizer.allows_cdata())
        return open_cdata(p + 9);
    return read_bogus_comment(p + 2);
}
