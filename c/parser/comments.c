// Comments, and the unwrapping of those that contain a table.
#include "parser/builder.h"

// The tokenizer's state after the comment whose text it is reading.
static CALL_STATE struct {
    const uint8_t *cursor; // NULL outside such a comment
    const uint8_t *end;
    bool has_more_source;
    uint8_t byte_after_text;
} outer_source;

static bool unwrap_comment(void) {
    if (!(builder.flags & (PARSER_UNWRAPS_COMMENTS | PARSER_IS_STREAM)) || outer_source.cursor ||
        !contains_table_markup(token.text))
        return false;
    if (!(builder.flags & PARSER_UNWRAPS_COMMENTS)) {
        parser_observations.commented_table_count++;
        return false;
    }
    outer_source.cursor = tokenizer.cursor;
    outer_source.end = tokenizer.end;
    outer_source.has_more_source = tokenizer.has_more_source;
    outer_source.byte_after_text = *token.text.end;
    *(uint8_t *)token.text.end = 0; // sentinel that terminates the tokenizer's scans
    tokenizer.cursor = token.text.start;
    tokenizer.end = token.text.end;
    tokenizer.has_more_source = false;
    return true;
}

COLD void process_comment(void) {
    if (builder.mode == INITIAL)
        builder.has_xml_declaration |= is_xml_declaration(token.text);
    if (!unwrap_comment())
        insert_comment_or_instruction(KIND_COMMENT);
}

COLD bool end_unwrapped_comment(void) {
    if (!outer_source.cursor)
        return false;
    if (builder.mode == IN_TEXT) // an unclosed text-only element ends with the comment
        process_in_text(TOKEN_END_OF_FILE);
    *(uint8_t *)tokenizer.end = outer_source.byte_after_text;
    tokenizer.cursor = outer_source.cursor;
    tokenizer.end = outer_source.end;
    tokenizer.has_more_source = outer_source.has_more_source;
    outer_source.cursor = NULL;
    return true;
}
