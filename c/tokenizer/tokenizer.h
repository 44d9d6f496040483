// The tokenizer. It reads one token per step rather than one character, and copies nothing: tokens
// are spans of the source. https://html.spec.whatwg.org/#tokenization
//
// The source is UTF-8 followed by HEAP_PADDING zeros, so scans stop at NUL and need no bounds
// check.
#pragma once

#include "tokenizer/attributes.h"
#include "tokenizer/tags.h"
#include "tokenizer/text.h"

typedef enum {
    TOKEN_TEXT,
    TOKEN_START_TAG,
    TOKEN_END_TAG,
    TOKEN_COMMENT,
    TOKEN_DOCTYPE,
    TOKEN_PROCESSING_INSTRUCTION, // its text is the target, any whitespace and the data
    TOKEN_END_OF_FILE,
    TOKEN_PAUSE, // the token is truncated, and is read again when more source is available
} TokenType;

// Token flags, in addition to TEXT_FORM.
enum {
    TEXT_HAS_NUL = 1 << 6, // the text is resolved, except that it still contains NULs
    // The tag may have a style, hidden, id, colspan or rowspan attribute. The table reader skips
    // the attributes of all other tags.
    MAY_AFFECT_LAYOUT = 1 << 7,
    MAY_HAVE_CLASS = 1 << 6, // of a tag
    MAY_HAVE_STYLE = 1 << 3, // of a tag: the attributes of MAY_AFFECT_LAYOUT, except for id
    MAY_HAVE_ROLE = 1 << 4,  // of a tag
    ATTRIBUTE_FLAGS = MAY_AFFECT_LAYOUT | MAY_HAVE_CLASS | MAY_HAVE_STYLE | MAY_HAVE_ROLE,
    SELF_CLOSING = 1 << 8,
};

typedef struct {
    Tag tag;
    uint32_t flags;
    const uint8_t *attributes; // the source after the tag name, or NULL
    Span text;                 // of text or a comment
} Token;

// A missing part has a NULL start.
typedef struct {
    Span name;
    Span public_id;
    Span system_id;
    bool force_quirks;
} Doctype;

typedef enum {
    CONTENT_DATA,
    CONTENT_RCDATA,
    CONTENT_RAWTEXT,
    CONTENT_SCRIPT,
    CONTENT_PLAINTEXT,
    CONTENT_CDATA,
    SKIP_FIRST_NEWLINE = 8, // a flag that is combined with the values above
} Content;

typedef struct {
    const uint8_t *cursor;
    const uint8_t *end;
    Content content;
    Tag closing_tag; // whose end tag ends RCDATA, RAWTEXT or a script
    bool has_more_source;
    bool (*allows_cdata)(void);
    Doctype doctype;
    Buffer scratch;
} Tokenizer;

extern Tokenizer tokenizer;
extern Token token;

// The slow paths of read_next_token.
TokenType read_non_data_content(void);
TokenType read_declaration(void);
TokenType read_irregular_text(const uint8_t *p);
const uint8_t *read_long_tag_name(const uint8_t *name);

// Returns true if the text of a comment has a table's start tag and, after it, a table's end tag.
bool contains_table_markup(Span comment);

// A page is XHTML if it starts with an XML declaration, which is tokenized as a comment, and its
// html element has the XHTML namespace. In XHTML, a self-closed text-only element is empty.
bool is_xml_declaration(Span comment);
bool is_xhtml_namespace(Attribute attribute);

// Sets the token's text to the resolved source from the cursor to `end`, and preserves its NULs.
void resolve_preserving_nuls(const uint8_t *end, uint32_t form);

// Returns true for the characters of a processing instruction's target.
static inline bool is_target_character(uint8_t c) {
    return is_alphanumeric(c) || c == '-' || c == '_';
}

static HOT bool is_tag_open(const uint8_t *p) {
    return is_alpha(p[1]) || (p[1] == '/' && is_alpha(p[2]));
}

// If `name` is a known tag name of one to seven letters, returns its tag and sets `*end` to the end
// of the name. Otherwise returns TAG_NONE.
static HOT Tag find_short_tag(const uint8_t *name, const uint8_t **end) {
    uint64_t word = load_u64(name), non_letters = ~word & LETTER_BITS;
    uint64_t key = (word | 0x2020202020202020u) & ((non_letters - 1) & ~non_letters) >> 6;
    Tag tag = get_tag_candidate(key);
    *end = name + ((uint32_t)__builtin_ctzll(non_letters | (uint64_t)1 << 63) >> 3);
    if (UNLIKELY(load_u64(known_tags[tag].name) != key))
        return TAG_NONE;
    return LIKELY(**end == '>' || **end == ' ' || is_tag_name_terminator(**end)) ? tag : TAG_NONE;
}

// If the '<' at `p` starts the end tag for the known `tag`, without attributes or whitespace,
// returns the address after it. Otherwise, or if the name has over eight letters, returns NULL.
static HOT const uint8_t *match_end_tag(const uint8_t *p, Tag tag) {
    uint32_t length = known_tags[tag].length;
    uint64_t name = load_u64(known_tags[tag].name);
    uint64_t lowercase_name = load_u64(p + 2) | (name & LETTER_BITS) >> 1;
    if (p[1] != '/' || length > 8 || (lowercase_name ^ name) << (64 - 8 * length) ||
        p[2 + length] != '>')
        return NULL;
    return p + 3 + length;
}

// Returns the address of the first '<' or NUL from `p` on.
static HOT const uint8_t *find_text_end(const uint8_t *p) {
    if (*p == '<')
        return p;
    if (load_u16(p) == ('\n' | '<' << 8))
        return p + 1;
    SKIP_UNTIL(p, (block == '<') | (block == 0));
    return p;
}

// Classifies an attribute by the length of its name and by its third byte, which distinguishes
// these names from frequent ones such as align, title and height.
static HOT uint32_t get_attribute_flags(Span name) {
#define ATTRIBUTE_INDEX(length, third_byte) (((length)&7) << 5 | ((third_byte)&31))
    static const uint8_t flags[256] = {
        [ATTRIBUTE_INDEX(5, 'a')] = MAY_HAVE_CLASS,
        [ATTRIBUTE_INDEX(5, 'y')] = MAY_AFFECT_LAYOUT | MAY_HAVE_STYLE, // style
        [ATTRIBUTE_INDEX(6, 'd')] = MAY_AFFECT_LAYOUT | MAY_HAVE_STYLE, // hidden
        [ATTRIBUTE_INDEX(7, 'l')] = MAY_AFFECT_LAYOUT | MAY_HAVE_STYLE, // colspan
        [ATTRIBUTE_INDEX(7, 'w')] = MAY_AFFECT_LAYOUT | MAY_HAVE_STYLE, // rowspan
        [ATTRIBUTE_INDEX(4, 'l')] = MAY_HAVE_ROLE,
        // id, followed by whitespace or '='
        [ATTRIBUTE_INDEX(2, 0)... ATTRIBUTE_INDEX(2, '\r')] = MAY_AFFECT_LAYOUT,
        [ATTRIBUTE_INDEX(2, '=')] = MAY_AFFECT_LAYOUT,
    };
    return flags[ATTRIBUTE_INDEX(get_span_length(name), name.start[2])];
}

// Reads from `p`, the end of a tag's name, and sets `*flags` to the token's flags. Returns the
// address of the tag's '>', or tokenizer.end.
static HOT const uint8_t *skip_attributes(const uint8_t *p, uint32_t *flags) {
    const uint8_t *last_value_end = NULL;
    *flags = 0;
    const uint8_t *end = tokenizer.end;
    for (Attribute attribute; read_next_attribute(&p, end, &attribute);) {
        *flags |= get_attribute_flags(attribute.name);
        last_value_end = attribute.value.end;
        if (*p == '>' && p[-1] != '/')
            return p;
    }
    if (p[-1] == '/' && p != last_value_end)
        *flags |= SELF_CLOSING;
    return p;
}

// https://html.spec.whatwg.org/#tag-name-state
static HOT TokenType read_tag(const uint8_t *name, TokenType type) {
    const uint8_t *p;
    if (UNLIKELY(!(token.tag = find_short_tag(name, &p))))
        p = read_long_tag_name(name);
    uint32_t flags = 0;
    token.attributes = NULL;
    if (*p != '>') {
        token.attributes = p;
        if (UNLIKELY((p = skip_attributes(p, &flags)) == tokenizer.end))
            return tokenizer.has_more_source ? TOKEN_PAUSE : TOKEN_END_OF_FILE;
    }
    token.flags = flags;
    tokenizer.cursor = p + 1;
    return type;
}

// Reads the next token into `token`. https://html.spec.whatwg.org/#data-state
static HOT TokenType read_next_token(void) {
    if (UNLIKELY(tokenizer.content != CONTENT_DATA)) {
        TokenType type = read_non_data_content();
        if (type != TOKEN_END_TAG)
            return type;
    }
    const uint8_t *p = tokenizer.cursor;
    if (*p == '<') {
        bool is_end_tag = p[1] == '/';
        if (UNLIKELY(!is_alpha(p[1 + is_end_tag])))
            return read_declaration();
        return read_tag(p + 1 + is_end_tag, is_end_tag ? TOKEN_END_TAG : TOKEN_START_TAG);
    }
    const uint8_t *start = p;
    p = find_text_end(p);
    if (UNLIKELY(!*p || !is_tag_open(p)))
        return read_irregular_text(p);
    token.text = (Span){start, p};
    token.flags = TEXT_FORM;
    tokenizer.cursor = p;
    return TOKEN_TEXT;
}
