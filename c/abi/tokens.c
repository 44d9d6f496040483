#include "abi/tokens.h"

#include "abi/pages.h"
#include "dom/element.h"

static void output_resolved_text(Span text, uint32_t form) {
    append_text(&output.text, text, form);
    end_output_string();
}

// Outputs the token's text, split at NULs, and returns the number of strings.
static uint32_t output_characters(void) {
    uint32_t count = 1;
    Span remaining = token.text;
    for (const uint8_t *nul; token.flags & TEXT_HAS_NUL &&
                             (nul = find_byte(remaining.start, remaining.end, 0)) < remaining.end;
         remaining.start = nul + 1, count++)
        output_string((Span){remaining.start, nul});
    output_resolved_text(remaining, token.flags & TEXT_FORM);
    return count;
}

static uint32_t output_tag(void) {
    uint32_t count = 1;
    output_string(get_tag_name(token.tag));
    AttributeIterator list = create_attribute_iterator(token.attributes, NAMESPACE_HTML);
    for (Attribute attribute; token.attributes && read_unique_attribute(&list, &attribute);) {
        output_string(attribute.name);
        output_resolved_text(attribute.value, ATTRIBUTE_FORM);
        count += 2;
    }
    return count;
}

static uint32_t output_doctype(const Doctype *doctype) {
    append_name(&output.text, doctype->name);
    end_output_string();
    output_resolved_text(doctype->public_id, TEXT_SOURCE);
    output_resolved_text(doctype->system_id, TEXT_SOURCE);
    return doctype->force_quirks | !doctype->name.start << 1 | !doctype->public_id.start << 2 |
           !doctype->system_id.start << 3;
}

// Outputs three words per token: its type, its string count and its flags.
void wh_tokenize(uint32_t size, uint32_t argument_size, uint32_t memory_kib, uint32_t output_kib,
                 uint32_t content_type) {
    Span last_start_tag = begin_page_with_argument(size, argument_size, memory_kib, output_kib);
    if (content_type > CONTENT_CDATA)
        fail(FAILURE_BAD_REQUEST);
    tokenizer.cursor = document.source;
    tokenizer.end = document.source + size;
    tokenizer.content = content_type;
    tokenizer.closing_tag = argument_size ? intern_tag(last_start_tag) : TAG_NONE;
    for (TokenType type; (type = read_next_token()) != TOKEN_END_OF_FILE;) {
        bool is_tag = type == TOKEN_START_TAG || type == TOKEN_END_TAG;
        output_word(type);
        output_word(type == TOKEN_DOCTYPE ? 3 : is_tag ? output_tag() : output_characters());
        output_word(type == TOKEN_DOCTYPE ? output_doctype(&tokenizer.doctype)
                                          : (token.flags & SELF_CLOSING) != 0);
    }
    end_call();
}
