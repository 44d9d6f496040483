#include "dom/element.h"

#include "dom/foreign_names.h"

static CALL_STATE Buffer resolved_value, resolved_name;
static CALL_STATE NameSet seen_names;

Span get_raw_attributes(NodeId element) {
    const uint8_t *start = get_attribute_source(element), *cursor = start;
    for (Attribute attribute; read_next_attribute(&cursor, NULL, &attribute);)
        continue;
    return (Span){start, cursor + 1};
}

bool find_attribute_in(const uint8_t *attributes, Span name, Span *value) {
    for (Attribute attribute; read_next_attribute(&attributes, NULL, &attribute);) {
        if (equals_ignore_case(attribute.name, name)) {
            *value = attribute.value;
            return true;
        }
    }
    return false;
}

bool get_attribute_in(const uint8_t *attributes, Span name, Span *value) {
    if (!find_attribute_in(attributes, name, value))
        return false;
    *value = resolve_text(*value, ATTRIBUTE_FORM, &resolved_value);
    return true;
}

bool has_attribute_value(const uint8_t *attributes, Span name, Span expected) {
    Span value;
    return get_attribute_in(attributes, name, &value) && equals_ignore_case(value, expected);
}

AttributeIterator create_attribute_iterator(const uint8_t *attributes, Namespace namespace) {
    name_set_clear(&seen_names);
    return (AttributeIterator){attributes, namespace};
}

bool read_unique_attribute(AttributeIterator *iterator, Attribute *attribute) {
    while (read_next_attribute(&iterator->cursor, NULL, attribute)) {
        resolved_name.count = 0;
        append_name(&resolved_name, attribute->name);
        Span name = buffer_slice_from(&resolved_name, 0);
        if (name_set_add_new(&seen_names, name)) {
            attribute->name = adjust_attribute_name(name, iterator->namespace);
            return true;
        }
    }
    return false;
}

void append_raw_attribute(Buffer *buffer, Attribute attribute) {
    Span value = attribute.value;
    // An unquoted value may contain both quote characters; a quoted one never contains its
    // delimiter.
    if (!span_is_empty(value) && (value.start[-1] == '"' || value.start[-1] == '\''))
        value = (Span){value.start - 1, value.end + 1};
    buffer_append(buffer, attribute.name);
    buffer_push(buffer, '=');
    buffer_append(buffer, span_is_empty(value) ? SPAN("''") : value);
    buffer_push(buffer, ' ');
}

Span get_local_name(Name name) {
    Span lowercase = get_tag_name(get_name_tag(name));
    return get_name_namespace(name) == NAMESPACE_SVG ? adjust_svg_tag_name(lowercase) : lowercase;
}

Content get_content_type(Name name) {
    switch (name) {
    case HTML(TAG_TITLE):
    case HTML(TAG_TEXTAREA):
        return CONTENT_RCDATA;
    case HTML(TAG_NOSCRIPT):
        return document.properties.scripting ? CONTENT_RAWTEXT : CONTENT_DATA;
    case HTML(TAG_STYLE):
    case HTML(TAG_XMP):
    case HTML(TAG_IFRAME):
    case HTML(TAG_NOEMBED):
    case HTML(TAG_NOFRAMES):
        return CONTENT_RAWTEXT;
    case HTML(TAG_SCRIPT):
        return CONTENT_SCRIPT;
    case HTML(TAG_PLAINTEXT):
        return CONTENT_PLAINTEXT;
    default:
        return CONTENT_DATA;
    }
}
