#include "serializer/writer.h"

// Consumes and escapes the first character of `*text`, or copies one byte if it needs no escape.
static HOT uint8_t *write_escaped_character(uint8_t *cursor, Span *text, Escaping escaping) {
    uint8_t c = *text->start++;
    if (c == '&')
        return WRITE_LITERAL(cursor, "&amp;");
    if (c == '<')
        return WRITE_LITERAL(cursor, "&lt;");
    if (c == '>')
        return WRITE_LITERAL(cursor, "&gt;");
    if (c == '"' && escaping == ESCAPE_ATTRIBUTE)
        return WRITE_LITERAL(cursor, "&quot;");
    if (c == 0xC2 && text->start < text->end && *text->start == 0xA0) {
        text->start++;
        return WRITE_LITERAL(cursor, "&nbsp;");
    }
    *cursor = c;
    return cursor + 1;
}

COLD uint8_t *write_special_character(uint8_t *cursor, Span *text, uint32_t form,
                                      Escaping escaping) {
    uint8_t c = *text->start;
    if (c != '&' && c != '\r' && c)
        return write_escaped_character(cursor, text, escaping);
    if (escaping == ESCAPE_NOTHING) {
        text->start = resolve_character(*text, form, &cursor);
        return cursor;
    }
    uint8_t bytes[8], *end = bytes;
    text->start = resolve_character(*text, form, &end);
    for (Span resolved = {bytes, end}; !span_is_empty(resolved);)
        cursor = write_escaped_character(cursor, &resolved, escaping);
    return cursor;
}

COLD uint8_t *write_normalized_attributes(uint8_t *cursor, NodeId element) {
    AttributeIterator list = create_attribute_iterator(get_attribute_source(element),
                                                       get_name_namespace(get_node_name(element)));
    for (Attribute attribute; read_unique_attribute(&list, &attribute);) {
        cursor = WRITE_LITERAL(write_span(WRITE_LITERAL(cursor, " "), attribute.name), "=\"");
        cursor = WRITE_LITERAL(
            write_text(cursor, attribute.value, ATTRIBUTE_FORM, ESCAPE_ATTRIBUTE), "\"");
    }
    return cursor;
}
