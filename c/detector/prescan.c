// Finds the encoding that a page declares, before it is decoded or parsed.
#include "detector/prescan.h"

#include "detector/sniff.h"
#include "encoding/scan.h"
#include "tokenizer/tokenizer.h"

enum { PRESCAN_SIZE = 1024 };
enum { MAX_TOKEN_PREFIX_SIZE = 16 }; // the bytes that determine the kind of a token

// Maps a declared UTF-16 to UTF-8, because a page with an ASCII declaration cannot be UTF-16.
static Encoding resolve_declared_label(Span label) {
    Encoding encoding = get_encoding_for_label(label);
    if (encoding == ENCODING_X_USER_DEFINED)
        return ENCODING_WINDOWS_1252;
    return is_utf16(encoding) ? ENCODING_UTF_8 : encoding;
}

// Returns the text after the first `key` that is followed by '=', or an empty span.
static Span find_value_after_key(Span key, Span text) {
    for (; text.start < text.end; text.start++) {
        if (!starts_with_ignore_case(text, key))
            continue;
        const uint8_t *p = text.start + get_span_length(key);
        while (p < text.end && is_space(*p))
            p++;
        if (p < text.end && *p == '=')
            return trim_spaces((Span){p + 1, text.end});
    }
    return text;
}

// https://html.spec.whatwg.org/#algorithm-for-extracting-a-character-encoding-from-a-meta-element
static Encoding extract_encoding(Span key, Span text) {
    Span value = find_value_after_key(key, text);
    if (span_is_empty(value))
        return ENCODING_NONE;
    const uint8_t *start = value.start, *end = start;
    if (*start == '"' || *start == '\'') {
        if ((end = find_byte(start + 1, value.end, *start)) == value.end)
            return ENCODING_NONE;
        start++;
    } else {
        while (end < value.end && *end != ';' && !is_space(*end))
            end++;
    }
    return resolve_declared_label((Span){start, end});
}

// The first value of each encoding-related attribute. A missing attribute has a NULL start.
typedef struct {
    Span charset, http_equiv, content;
} MetaAttributes;

static void record_meta_attribute(MetaAttributes *meta, Attribute attribute) {
    Span *value = equals_ignore_case(attribute.name, SPAN("charset"))      ? &meta->charset
                  : equals_ignore_case(attribute.name, SPAN("http-equiv")) ? &meta->http_equiv
                  : equals_ignore_case(attribute.name, SPAN("content"))    ? &meta->content
                                                                           : NULL;
    if (value && !value->start)
        *value = attribute.value;
}

// https://html.spec.whatwg.org/#parsing-main-inhead
static Encoding get_meta_encoding(const MetaAttributes *meta) {
    Encoding encoding = meta->charset.start ? resolve_declared_label(meta->charset) : 0;
    if (!encoding && equals_ignore_case(meta->http_equiv, SPAN("content-type")))
        return extract_encoding(SPAN("charset"), meta->content);
    return encoding;
}

// Returns the known tag for the case-insensitive `name`, or TAG_NONE. Unlike the tokenizer, it does
// not intern unknown names.
static Tag find_known_tag(Span name) {
    uint8_t lowercase[sizeof known_tags[0].name + HEAP_PADDING] = {0};
    uint32_t length = get_span_length(name);
    if (length > sizeof known_tags[0].name)
        return TAG_NONE;
    for (uint32_t i = 0; i < length; i++)
        lowercase[i] = to_lower(name.start[i]);
    return find_tag((Span){lowercase, lowercase + length});
}

static void skip_raw_text(Tag tag) {
    switch (tag) {
    case TAG_SCRIPT:
        tokenizer.content = CONTENT_SCRIPT;
        break;
    case TAG_PLAINTEXT:
        tokenizer.content = CONTENT_PLAINTEXT;
        break;
    case TAG_TITLE:
    case TAG_TEXTAREA:
    case TAG_STYLE:
    case TAG_XMP:
    case TAG_IFRAME:
    case TAG_NOEMBED:
    case TAG_NOFRAMES:
        tokenizer.content = CONTENT_RAWTEXT;
        break;
    default:
        return;
    }
    tokenizer.closing_tag = tag;
    read_non_data_content();
}

// Advances the cursor past the current tag. Returns the encoding that the tag declares, if any.
static Encoding prescan_tag(Prescan *prescan) {
    bool is_start_tag = tokenizer.cursor[1] != '/';
    const uint8_t *name = tokenizer.cursor + 1 + !is_start_tag, *p = name;
    while (p < tokenizer.end && !is_tag_name_terminator(*p))
        p++;
    Tag tag = is_start_tag ? find_known_tag((Span){name, p}) : TAG_NONE;
    MetaAttributes meta = {0};
    for (Attribute attribute; read_next_attribute(&p, tokenizer.end, &attribute);) {
        if (tag == TAG_META)
            record_meta_attribute(&meta, attribute);
        else if (tag == TAG_HTML && prescan->has_xml_declaration)
            prescan->is_xhtml |= is_xhtml_namespace(attribute);
    }
    tokenizer.cursor = p;
    if (p == tokenizer.end)
        return ENCODING_NONE;
    tokenizer.cursor++;
    if (prescan->skips_raw_text && !(prescan->is_xhtml && p[-1] == '/'))
        skip_raw_text(tag);
    return tag == TAG_META ? get_meta_encoding(&meta) : ENCODING_NONE;
}

// Scans the markup that starts between the cursor and `stop`, until an encoding is declared.
static COLD Encoding prescan_markup(const uint8_t *stop, Prescan *prescan) {
    Encoding encoding = ENCODING_NONE;
    for (const uint8_t *p; !encoding && (p = find_byte(tokenizer.cursor, stop, '<')) < stop;) {
        tokenizer.cursor = p;
        if (is_tag_open(p))
            encoding = prescan_tag(prescan);
        else if (p[1] == '!' || p[1] == '?' ||
                 (p[1] == '/' && p[2] != '>' && p + 2 != tokenizer.end))
            prescan->has_xml_declaration |=
                read_declaration() == TOKEN_COMMENT && is_xml_declaration(token.text);
        else
            tokenizer.cursor++;
    }
    return encoding;
}

static HOT BlockMask match_meta_prefix(const uint8_t *p) {
    return (load_block(p) == '<') & ((load_block(p + 1) | 0x20) == 'm');
}

const uint8_t *find_meta(const uint8_t *p, const uint8_t *end) {
    for (;; p++) {
        SKIP_FAR_UNTIL(p, end, match_meta_prefix);
        if (p == end || matches_ignore_case(p, SPAN("<meta")))
            return p;
    }
}

static HOT BlockMask match_charset_letters(const uint8_t *p) {
    return ((load_block(p + 1) | 0x20) == 'h') & ((load_block(p + 4) | 0x20) == 's') &
           ((load_block(p + 6) | 0x20) == 't');
}

const uint8_t *find_charset(const uint8_t *p, const uint8_t *end) {
    for (;; p++) {
        SKIP_FAR_UNTIL(p, end, match_charset_letters);
        if (p == end || matches_ignore_case(p, SPAN("charset")))
            return p;
    }
}

// Returns the encoding of the first <meta> that tree construction would process. Scanning ends at
// the last "<meta" that is followed by "charset".
static Encoding find_first_meta_encoding(const uint8_t *meta) {
    const uint8_t *end = tokenizer.end, *charset = meta;
    Prescan prescan = {.skips_raw_text = true};
    for (; meta < end; meta = find_meta(tokenizer.cursor, end)) {
        if (charset <= meta && (charset = find_charset(meta, end)) == end)
            break;
        Encoding encoding = prescan_markup(meta + 1, &prescan);
        if (encoding)
            return encoding;
    }
    return ENCODING_NONE;
}

static Encoding find_meta_encoding(Span bytes, const uint8_t *first_meta) {
    Tokenizer saved_tokenizer = tokenizer;
    Token saved_token = token;
    tokenizer = (Tokenizer){.cursor = bytes.start, .end = bytes.end};
    Encoding encoding = find_first_meta_encoding(first_meta);
    // The standard's prescan also matches a <meta> in a script. It applies only if no <meta>
    // element declares an encoding.
    // https://html.spec.whatwg.org/#prescan-a-byte-stream-to-determine-its-encoding
    if (!encoding && first_meta - bytes.start < PRESCAN_SIZE) {
        const uint8_t *stop = bytes.start + min_u32(get_span_length(bytes), PRESCAN_SIZE);
        tokenizer.cursor = bytes.start;
        if (find_charset(first_meta, stop) < stop)
            encoding = prescan_markup(stop, &(Prescan){0});
    }
    tokenizer = saved_tokenizer;
    token = saved_token;
    return encoding;
}

// https://html.spec.whatwg.org/#concept-get-xml-encoding-when-sniffing
static Encoding get_xml_declaration_encoding(Span bytes) {
    if (!matches_ignore_case(bytes.start, SPAN("<?xml")))
        return ENCODING_NONE;
    const uint8_t *close = find_byte(bytes.start, bytes.end, '>');
    return close < bytes.end ? extract_encoding(SPAN("encoding"), (Span){bytes.start, close}) : 0;
}

Encoding find_declared_encoding(Span bytes) {
    uint8_t *end = (uint8_t *)bytes.end, saved_byte = *end;
    *end = 0; // sentinel that terminates the tokenizer's scans
    const uint8_t *meta = find_meta(bytes.start, end);
    Encoding encoding = meta < end ? find_meta_encoding(bytes, meta) : ENCODING_NONE;
    if (!encoding)
        encoding = get_xml_declaration_encoding(bytes);
    *end = saved_byte;
    return encoding;
}

Encoding prescan_chunk(Prescan *prescan, Span *bytes, bool has_more_input) {
    Tokenizer saved_tokenizer = tokenizer;
    Token saved_token = token;
    uint8_t *end = (uint8_t *)bytes->end, saved_byte = *end;
    *end = 0;
    Encoding encoding = ENCODING_NONE;
    while (!encoding && (bytes->start = find_byte(bytes->start, end, '<')) < end) {
        Prescan next = *prescan;
        tokenizer = (Tokenizer){.cursor = bytes->start, .end = end};
        encoding = prescan_markup(bytes->start + 1, &next);
        if (has_more_input && end - tokenizer.cursor < MAX_TOKEN_PREFIX_SIZE)
            break;
        *prescan = next;
        bytes->start = tokenizer.cursor;
    }
    *end = saved_byte;
    tokenizer = saved_tokenizer;
    token = saved_token;
    return encoding;
}
