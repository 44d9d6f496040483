#include "text/footnotes.h"

#include "text/writer.h"

enum { MAX_LINK_SEARCH_COUNT = 8, MAX_LABEL_LENGTH = 3, MAX_BRACKETED_LENGTH = 64 };

static bool is_link(NodeId id) {
    return is_html_element(id, TAG_A) && has_attribute(id, SPAN("href"));
}

// Returns the start of the mark such as [12] or [b] that ends `text`, or NULL. [x] is a checkbox.
static const uint8_t *find_plain_mark(Span text) {
    if (get_span_length(text) < 3 || text.end[-1] != ']')
        return NULL;
    const uint8_t *p = text.end - 2;
    if (*p >= 'a' && *p < 'x')
        p--;
    else
        while (p > text.start && text.end - p < MAX_LABEL_LENGTH + 2 && is_digit(*p))
            p--;
    return p < text.end - 2 && *p == '[' ? p : NULL;
}

bool is_sort_key(NodeId element) {
    Span classes;
    return is_html_element(element, TAG_SPAN) && get_node(element)->info & MAY_HAVE_CLASS &&
           get_attribute(element, SPAN("class"), &classes) && span_equals(classes, SPAN("sortkey"));
}

bool is_numbered_fragment_link(NodeId element) {
    NodeId child = get_node(element)->first_child;
    if (!is_html_element(element, TAG_A) || get_node_kind(child) != KIND_TEXT ||
        get_node(child)->next)
        return false;
    Span label = get_node_data(child), target;
    if (get_span_length(label) - 1 >= MAX_LABEL_LENGTH)
        return false;
    for (; label.start < label.end; label.start++)
        if (!is_digit(*label.start))
            return false;
    return get_attribute(element, SPAN("href"), &target) &&
           starts_with_ignore_case(target, SPAN("#"));
}

bool is_footnote_link(NodeId element, bool is_raised) {
    const Node *node = get_node(element);
    if (is_raised) {
        // A link that also has text on the baseline is not a mark.
        if (is_link(node->parent) && node->previous == element)
            return true;
        NodeId id = element;
        for (uint32_t i = 0; id && i < MAX_LINK_SEARCH_COUNT; i++) {
            if (is_link(id))
                return true;
            if (get_node_kind(id) == KIND_TEXT && is_alphanumeric(*get_node_data(id).start))
                return false; // it starts with text that is not a link, such as a power
            id = get_next_in_order(id, element);
        }
        return false;
    }
    if (!is_html_element(element, TAG_A))
        return false;
    if ((text_writer.context & STYLE_SCRIPT) == STYLE_SUPERSCRIPT)
        return is_link(element);
    if (is_digit(get_last_byte(&text_writer.line)) && is_numbered_fragment_link(element))
        return true;
    NodeId child = node->first_child;
    Span target;
    return get_node_kind(child) == KIND_TEXT && !get_node(child)->next &&
           find_plain_mark(get_node_data(child)) == get_node_data(child).start &&
           get_attribute(element, SPAN("href"), &target) &&
           find_byte(target.start, target.end, '#') < target.end;
}

// Returns the length of the raised mark that starts the nonempty `text`, or 0.
static uint32_t get_raised_mark_length(Span text) {
    static const Span symbols[] = {SPAN("*"), SPAN("†"), SPAN("‡"), SPAN("§"), SPAN("¶")};
    for (uint32_t i = 0; i < COUNT_OF(symbols); i++)
        if (starts_with_ignore_case(text, symbols[i]))
            return get_span_length(symbols[i]);
    uint32_t length = min_u32(get_span_length(text), MAX_BRACKETED_LENGTH), label_length = 0;
    for (uint32_t i = 1; i < length && (*text.start == '[' || *text.start == '('); i++) {
        uint8_t c = text.start[i];
        if (c == (*text.start == '[' ? ']' : ')'))
            return i + 1;
        label_length = c == ',' || c == ' ' ? 0 : label_length + 1;
        if (*text.start == '(' && label_length &&
            (!is_alphanumeric(c) || label_length > MAX_LABEL_LENGTH))
            break;
    }
    return 0;
}

Span trim_raised_footnote_marks(Span text) {
    if (*text.start == ':') // the page number of the preceding citation
        return (Span){text.end, text.end};
    Span kept = {text.end, text.end};
    for (const uint8_t *p = text.start; p < text.end;) {
        // Parentheses after a letter are the arguments of a function.
        bool is_argument = *p == '(' && p > text.start && is_alpha(p[-1]);
        uint32_t length = is_argument ? 0 : get_raised_mark_length((Span){p, text.end});
        if (!length && *p != ',' && *p != ' ')
            kept = (Span){p < kept.start ? p : kept.start, p + 1};
        p += max_u32(length, 1);
    }
    return kept;
}

// Whether `text` looks like a name in program code, so that brackets after it are an index.
static bool is_identifier(Span text) {
    for (const uint8_t *p = text.start; p < text.end; p++)
        if (!is_alphanumeric(*p) && *p != '_' && *p != '.')
            return false;
    return (*text.start >= 'a' || *text.start == '_');
}

uint32_t get_length_before_marks(Span text) {
    Span kept = text;
    for (const uint8_t *mark; (mark = find_plain_mark(kept));) {
        if (mark == text.start)
            return get_span_length(text);
        kept = (Span){text.start, trim_spaces((Span){text.start, mark}).end};
    }
    bool is_index = kept.end < text.end && *kept.end == '[' && is_identifier(kept);
    return get_span_length(is_index ? text : kept);
}
