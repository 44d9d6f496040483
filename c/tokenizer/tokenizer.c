// The slow paths of the data state: long or custom tag names, and text that contains NUL or a
// literal '<'.
#include "tokenizer/tokenizer.h"

#include "tokenizer/tag_cache.h"

CALL_STATE Tokenizer tokenizer;
CALL_STATE Token token;
CALL_STATE TagCacheEntry tag_cache[TAG_CACHE_SIZE];

COLD const uint8_t *read_long_tag_name(const uint8_t *name) {
    const uint8_t *p;
    if ((token.tag = find_cached_tag(name, &p)))
        return p;
    while (!is_tag_name_terminator(*p) && p != tokenizer.end)
        p = find_possible_name_end(p + 1);
    Span raw_name = {name, p};
    tokenizer.scratch.count = 0;
    append_name(&tokenizer.scratch, raw_name);
    token.tag = intern_tag(buffer_slice_from(&tokenizer.scratch, 0));
    if (get_span_length(raw_name) <= MAX_CACHED_NAME_LENGTH) {
        TagCacheEntry *entry = get_tag_cache_entry(raw_name);
        copy_blocks((uint8_t *)entry, name, sizeof *entry);
        entry->length = (uint8_t)get_span_length(raw_name);
        entry->tag = token.tag;
    }
    return p;
}

// "</>" emits no token, so the text before and after it forms one text token.
static bool is_empty_end_tag(const uint8_t *p) {
    return p[0] == '<' && p[1] == '/' && p[2] == '>';
}

static bool is_markup_open(const uint8_t *p) {
    if (p[1] == '/')
        return p[2] != '>' && p + 2 != tokenizer.end;
    return is_alpha(p[1]) || p[1] == '!' || p[1] == '?';
}

COLD void resolve_preserving_nuls(const uint8_t *end, uint32_t form) {
    Buffer *resolved = &tokenizer.scratch;
    resolved->count = 0;
    const uint8_t *segment_start = tokenizer.cursor;
    for (const uint8_t *p = segment_start; p < end; p++) {
        if (*p && !(form & TEXT_ESCAPED && is_empty_end_tag(p)))
            continue;
        append_text(resolved, (Span){segment_start, p}, form);
        if (*p)
            p += 2;
        else
            buffer_push(resolved, 0);
        segment_start = p + 1;
    }
    append_text(resolved, (Span){segment_start, end}, form);
    token.text = buffer_slice_from(resolved, 0);
    token.flags = TEXT_HAS_NUL;
}

// Reads the text at the cursor, which extends at least to `p`. The token may be empty.
COLD TokenType read_irregular_text(const uint8_t *p) {
    bool has_skipped_bytes = false;
    for (;; p++) {
        SKIP_UNTIL(p, (block == '<') | (block == 0));
        if (p == tokenizer.end || (*p && is_markup_open(p)))
            break;
        has_skipped_bytes |= !*p || is_empty_end_tag(p);
    }
    if (p == tokenizer.end && tokenizer.has_more_source)
        return TOKEN_PAUSE;
    if (p == tokenizer.cursor)
        return TOKEN_END_OF_FILE;
    token.text = (Span){tokenizer.cursor, p};
    token.flags = TEXT_FORM;
    if (has_skipped_bytes)
        resolve_preserving_nuls(p, TEXT_FORM);
    tokenizer.cursor = p;
    return TOKEN_TEXT;
}
