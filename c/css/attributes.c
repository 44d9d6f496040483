#include "css/attributes.h"

#include "dom/element.h"

HOT Span consume_word(Span *text) {
    while (text->start < text->end && is_space(*text->start))
        text->start++;
    Span word = {text->start, text->start};
    while (word.end < text->end && !is_space(*word.end))
        word.end++;
    text->start = word.end;
    return word;
}

bool is_in_word_list(Span word, Span list) {
    while (!span_is_empty(list))
        if (equals_ignore_case(word, consume_word(&list)))
            return true;
    return false;
}

// Returns whether the bytes at `p` equal `expected`.
static HOT bool is_substring_at(const uint8_t *p, Span expected, bool ignores_case) {
    for (const uint8_t *expected_byte = expected.start; expected_byte < expected.end;
         expected_byte++, p++)
        if (*p != *expected_byte && (!ignores_case || to_lower(*p) != to_lower(*expected_byte)))
            return false;
    return true;
}

// Compares only at offsets where the first byte matches case-insensitively. `expected` must be
// non-empty and no longer than `value`.
static HOT bool contains_substring(Span value, Span expected, bool ignores_case, bool as_word) {
    uint32_t length = get_span_length(expected);
    uint8_t first = *expected.start | 0x20;
    for (const uint8_t *p = value.start, *last = value.end - length; p <= last;) {
        uint32_t skipped = find_first_set_lane((load_block(p) | 0x20) == first);
        p += skipped;
        if (skipped == 16 || p > last)
            continue;
        bool is_delimited = !as_word || ((p == value.start || is_space(p[-1])) &&
                                         (p == last || is_space(p[length])));
        if (is_delimited && is_substring_at(p, expected, ignores_case))
            return true;
        p++;
    }
    return false;
}

static HOT bool value_matches(const AttributeTest *test, Span value, NodeId element) {
    Span expected = test->value;
    uint32_t length = get_span_length(expected);
    if (get_span_length(value) < length)
        return false;
    bool has_same_length = get_span_length(value) == length;
    bool ignores_case =
        test->case_rule == CASE_INSENSITIVE ||
        (test->case_rule == CASE_INSENSITIVE_IN_HTML && is_in_html_namespace(element));
    switch (test->comparison) {
    case VALUE_HAS_WORD:
    case VALUE_CONTAINS:
        return contains_substring(value, expected, ignores_case,
                                  test->comparison == VALUE_HAS_WORD);
    case VALUE_EQUALS:
        return has_same_length && is_substring_at(value.start, expected, ignores_case);
    case VALUE_HAS_DASH_PREFIX:
        return (has_same_length || value.start[length] == '-') &&
               is_substring_at(value.start, expected, ignores_case);
    case VALUE_ENDS:
        return is_substring_at(value.end - length, expected, ignores_case);
    default:
        return is_substring_at(value.start, expected, ignores_case);
    }
}

static HOT bool named_attribute_matches(const AttributeTest *test, Span name, NodeId element) {
    Span value;
    if (!get_node(element)->start)
        return false;
    if (test->comparison == VALUE_ANY)
        return has_attribute(element, name);
    return get_attribute(element, name, &value) && value_matches(test, value, element);
}

static bool attribute_matches(Test *test, NodeId element) {
    return named_attribute_matches(&test->attribute, test->attribute.name, element);
}

// On SVG and MathML elements, these attributes have a namespace.
// https://html.spec.whatwg.org/#adjust-foreign-attributes
#define NAMESPACED_ATTRIBUTES                                                                      \
    SPAN("xlink:actuate xlink:arcrole xlink:href xlink:role xlink:show xlink:title xlink:type "    \
         "xml:lang xml:space xmlns xmlns:xlink")

static bool namespaced_attribute_matches(Test *test, NodeId element) {
    const AttributeTest *attribute_test = &test->attribute;
    if (is_in_html_namespace(element))
        return attribute_matches(test, element);
    bool has_plain_name = true;
    for (Span names = NAMESPACED_ATTRIBUTES; !span_is_empty(names);) {
        Span name = consume_word(&names), local = {name.end, name.end};
        while (local.start > name.start && local.start[-1] != ':')
            local.start--;
        has_plain_name &= !span_equals(name, attribute_test->name);
        if (attribute_test->in_any_namespace && span_equals(local, attribute_test->name) &&
            named_attribute_matches(attribute_test, name, element))
            return true;
    }
    return has_plain_name && attribute_matches(test, element);
}

static bool can_match(const AttributeTest *attribute_test) {
    Span rest = attribute_test->value;
    switch (attribute_test->comparison) {
    case VALUE_HAS_WORD:
        return !span_is_empty(rest) &&
               get_span_length(consume_word(&rest)) == get_span_length(attribute_test->value);
    case VALUE_STARTS:
    case VALUE_ENDS:
    case VALUE_CONTAINS:
        return !span_is_empty(rest);
    default:
        return true;
    }
}

// The fast path for the most common selector. It compares each word in the unresolved value.
static bool class_matches(Test *test, NodeId element) {
    const AttributeTest *attribute_test = &test->attribute;
    const uint8_t *cursor = get_attribute_source(element);
    Attribute attribute;
    do {
        if (!read_next_attribute(&cursor, NULL, &attribute))
            return false;
    } while (!equals_short_name(attribute.name, SPAN("class")));
    uint32_t length = get_span_length(attribute_test->value);
    const Block *pattern = attribute_test->pattern;
    for (const uint8_t *p = attribute.value.start, *end = attribute.value.end; p < end; p++) {
        Block block = load_block(p);
        if (find_first_set_lane((block | pattern[1]) != pattern[0]) >= length &&
            (p + length == end || (p + length < end && is_space(p[length]))))
            return true;
        uint32_t word_length;
        while ((word_length = find_first_set_lane((block <= ' ') | (block == '&'))) == 16 &&
               p + 16 < end)
            block = load_block(p += 16);
        p += word_length;
        if (UNLIKELY(p < end && !is_space(*p))) // the value needs resolving
            return attribute_matches(test, element);
    }
    return false;
}

// Returns NULL if the value is longer than a block, or could match part of a character reference.
static const Block *create_class_pattern(const AttributeTest *attribute_test) {
    Span name = attribute_test->value;
    if (get_span_length(name) > sizeof(Block) || find_byte(name.start, name.end, '&') < name.end)
        return NULL;
    uint8_t *pattern = heap_allocate_zeroed(2 * sizeof(Block)),
            *case_bits = pattern + sizeof(Block);
    for (uint32_t i = 0; i < get_span_length(name); i++) {
        bool ignores_case =
            attribute_test->case_rule == CASE_INSENSITIVE && is_alpha(name.start[i]);
        case_bits[i] = ignores_case ? 0x20 : 0;
        pattern[i] = name.start[i] | case_bits[i];
    }
    return (const Block *)pattern;
}

Predicate *compile_attribute_test(AttributeTest *attribute_test) {
    if (!can_match(attribute_test))
        return match_nothing;
    if (attribute_test->comparison == VALUE_HAS_WORD &&
        span_equals(attribute_test->name, SPAN("class")) &&
        (attribute_test->pattern = create_class_pattern(attribute_test)))
        return class_matches;
    bool may_be_namespaced = attribute_test->in_any_namespace || *attribute_test->name.start == 'x';
    return may_be_namespaced ? namespaced_attribute_matches : attribute_matches;
}

// https://html.spec.whatwg.org/#case-sensitivity-of-selectors
CaseRule get_default_case_rule(Span attribute_name) {
    Span names = SPAN("accept accept-charset align alink axis bgcolor charset checked clear "
                      "codetype color compact declare defer dir direction disabled enctype face "
                      "frame hreflang http-equiv lang language link media method multiple nohref "
                      "noresize noshade nowrap readonly rel rev rules scope scrolling selected "
                      "shape target text type valign valuetype vlink");
    return is_in_word_list(attribute_name, names) ? CASE_INSENSITIVE_IN_HTML : CASE_SENSITIVE;
}
