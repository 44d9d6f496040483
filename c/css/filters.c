#include "css/filters.h"

#include "base/output.h"
#include "css/attributes.h"
#include "css/element_text.h"
#include "dom/element.h"

typedef struct {
    FilterCode subject;
    Span attribute;
    NameSet values;
    Words accepted_tags; // indexed by tag; replaces `values` for FILTER_TAG
    bool accepts_present;
    bool accepts_absent;
    bool has_host_test;
    bool has_joined_value; // one of `values` is not a single word
} Filter;

// Returns BeautifulSoup's `string`: the text or comment node that ends the chain of only children
// below `element`, or 0.
static NodeId find_only_string(NodeId element) {
    static CALL_STATE Memo chain_ends;
    NodeId end = element;
    for (NodeId child; (child = get_first_child(end)) && !get_node(child)->next;) {
        NodeId cached =
            get_node_kind(child) == KIND_ELEMENT ? *get_memo_entry(&chain_ends, end) : 0;
        end = cached ? cached : child;
    }
    for (NodeId id = element; id != end && get_node_kind(get_first_child(id)) == KIND_ELEMENT &&
                              !*get_memo_entry(&chain_ends, id);
         id = get_first_child(id))
        *get_memo_entry(&chain_ends, id) = end;
    return can_have_children(end) ? 0 : end;
}

static bool read_only_string(NodeId element, Span *value) {
    static CALL_STATE Buffer scratch;
    NodeId id = find_only_string(element);
    if (id)
        *value = resolve_text(get_node_data(id), get_text_form(id), &scratch);
    return id;
}

static HOT bool read_subject(const Filter *filter, NodeId element, Span *value) {
    if (filter->subject == FILTER_TAG)
        *value = get_local_name(get_node_name(element));
    else if (filter->subject == FILTER_TEXT)
        *value = get_element_text(element);
    else if (filter->subject == FILTER_STRING)
        return read_only_string(element, value);
    else
        return get_attribute(element, filter->attribute, value);
    return true;
}

static HOT bool has_accepted_tag(const Filter *filter, NodeId element) {
    Tag tag = get_name_tag(get_node_name(element));
    return tag < filter->accepted_tags.count && filter->accepted_tags.items[tag];
}

static bool is_accepted_value(const Filter *filter, Span value) {
    if (!name_set_get_size(&filter->values))
        return false;
    if (name_set_find(&filter->values, value))
        return true;
    if (filter->subject != FILTER_WORDS)
        return false;
    static CALL_STATE Buffer joined_words;
    joined_words.count = 0;
    for (Span word; !span_is_empty(word = consume_word(&value));) {
        if (name_set_find(&filter->values, word))
            return true;
        if (filter->has_joined_value) {
            buffer_push(&joined_words, ' ');
            buffer_append(&joined_words, word);
        }
    }
    return filter->has_joined_value &&
           name_set_find(&filter->values, buffer_slice_from(&joined_words, !!joined_words.count));
}

static bool may_match_filter(Test *test, NodeId element) {
    const Filter *filter = test->filter;
    Span value;
    if (filter->accepts_present || filter->has_host_test)
        return filter->subject == FILTER_TAG || filter->subject == FILTER_TEXT ||
               filter->accepts_absent ||
               (filter->subject == FILTER_STRING ? find_only_string(element) != 0
                                                 : has_attribute(element, filter->attribute));
    if (filter->subject == FILTER_TAG)
        return has_accepted_tag(filter, element);
    return read_subject(filter, element, &value) ? is_accepted_value(filter, value)
                                                 : filter->accepts_absent;
}

// Returns the tag mask of the elements that the alternative can accept.
static uint64_t add_alternative(Filter *filter, uint8_t code, Span value) {
    filter->accepts_present |= code == FILTER_PRESENT;
    filter->accepts_absent |= code == FILTER_ABSENT;
    filter->has_host_test |= code == FILTER_HOST_TEST;
    if (code == FILTER_EQUALS && filter->subject == FILTER_TAG) {
        Tag tag = find_tag(lowercase_in_place(value));
        words_extend_to(&filter->accepted_tags, tag);
        filter->accepted_tags.items[tag] = true;
        return get_tag_bit(tag);
    }
    if (code == FILTER_EQUALS) {
        name_set_add(&filter->values, value);
        filter->has_joined_value |=
            span_is_empty(value) || find_byte(value.start, value.end, ' ') < value.end;
    }
    return UINT64_MAX;
}

Selector *compile_filters(Span strings) {
    Selector *selector = create_selector();
    Chain chain = {0};
    Filter *filter = NULL;
    while (!span_is_empty(strings)) {
        uint8_t code = *strings.start++;
        Span operand = consume_string(&strings);
        if (code == FILTER_TAG || code == FILTER_TEXT || code == FILTER_STRING ||
            code == FILTER_WORDS || code == FILTER_ATTRIBUTE) {
            filter = heap_allocate(sizeof *filter);
            *filter =
                (Filter){.subject = (FilterCode)code, .attribute = lowercase_in_place(operand)};
            append_predicate_test(selector, &chain, may_match_filter)->filter = filter;
        } else if (code == FILTER_ONLY_CHILDREN) {
            selector->selects_only_children = true;
        } else if (filter) {
            uint64_t tag_mask = add_alternative(filter, code, operand);
            if (filter != chain.first->filter)
                continue;
            selector->matches_only_tables = !selector->tag_mask && tag_mask != UINT64_MAX &&
                                            span_equals(operand, SPAN("table"));
            selector->tag_mask |= tag_mask;
        }
    }
    require(filter);
    selector->first = chain.first;
    return selector;
}

void output_host_test_values(Selector *selector, NodeId element, Words *accepted_indexes) {
    static CALL_STATE uint32_t string_count;
    for (const Test *test = selector->first; test; test = test->next) {
        const Filter *filter = test->filter;
        if (!filter->has_host_test)
            continue;
        Span value;
        if (filter->accepts_present || !read_subject(filter, element, &value) ||
            has_accepted_tag(filter, element) || is_accepted_value(filter, value)) {
            words_push(accepted_indexes, string_count);
            value = SPAN("");
        }
        output_string(value);
        string_count++;
    }
}
