#include "style/selector_keys.h"

#include "dom/element.h"
#include "style/syntax.h"

enum { MAX_ESCAPED_NAME_LENGTH = 128, MAX_FUNCTION_DEPTH = 8 };
enum { TAG_WEIGHT = 1, CLASS_WEIGHT = 1 << 8, ID_WEIGHT = 1 << 16 };

// An open pseudo-class function whose argument is a selector list.
typedef struct {
    uint32_t outer_specificity;
    uint32_t max_specificity; // of the completed selectors in the list
    bool is_where;
    bool is_required; // the argument is one compound that the element must match
} Function;

typedef struct {
    Span text;
    SelectorSummary summary;
    KeyKind subject_kind;
    uint32_t key_count;
    uint32_t compound_start; // the key count before the current compound
    uint32_t depth;
    Function functions[MAX_FUNCTION_DEPTH];
} Summarizer;

// Removes the escape at the start of `*text`, and returns its code point.
static uint32_t consume_escape(Span *text) {
    const uint8_t *digits = ++text->start;
    uint32_t code_point = 0;
    while (text->start < text->end && text->start < digits + 6 &&
           parse_hex_digit(*text->start) < 16)
        code_point = code_point << 4 | parse_hex_digit(*text->start++);
    if (span_is_empty(*text))
        return code_point;
    if (text->start == digits)
        return *text->start++;
    text->start += is_space(*text->start);
    return code_point;
}

// Removes a name from `*text`. Returns NO_KEY if it is empty, or has escapes and is unusual.
static uint32_t consume_key(Span *text, KeyKind kind) {
    Span name = consume_plain_name(text);
    if (span_is_empty(*text) || *text->start != '\\')
        return span_is_empty(name) ? NO_KEY : hash_key(kind, name);
    uint8_t bytes[MAX_ESCAPED_NAME_LENGTH + 8];
    uint32_t length = 0;
    bool is_ascii = true;
    for (text->start = name.start;
         text->start < text->end && (is_name_byte(*text->start) || *text->start == '\\');) {
        uint32_t c = *text->start == '\\' ? consume_escape(text) : *text->start++;
        is_ascii &= c && c < 0x80;
        bytes[min_u32(length++, MAX_ESCAPED_NAME_LENGTH)] = (uint8_t)c;
    }
    return is_ascii && length <= MAX_ESCAPED_NAME_LENGTH
               ? hash_key(kind, (Span){bytes, bytes + length})
               : NO_KEY;
}

static bool is_required(const Summarizer *summarizer) {
    return !summarizer->depth || summarizer->functions[summarizer->depth - 1].is_required;
}

static void add_specificity(Summarizer *summarizer, uint32_t weights) {
    uint32_t sum = 0;
    for (uint32_t mask = 0xFF; mask <= 0xFF0000; mask <<= 8)
        sum |= min_u32((summarizer->summary.specificity & mask) + (weights & mask), mask);
    summarizer->summary.specificity = sum;
}

static void add_key(Summarizer *summarizer, KeyKind kind, uint32_t key, uint32_t weight) {
    add_specificity(summarizer, weight);
    if (!key || !is_required(summarizer))
        return;
    if (kind >= summarizer->subject_kind) {
        summarizer->subject_kind = kind;
        summarizer->summary.subject_key = key;
        summarizer->summary.attribute_bits = 0;
    }
    if (kind == KEY_ATTRIBUTE)
        return;
    if (summarizer->key_count < MAX_REQUIRED_KEY_COUNT) {
        summarizer->summary.required_keys[summarizer->key_count++] = key;
    } else if (kind >= KEY_CLASS) {
        summarizer->summary.required_keys[MAX_REQUIRED_KEY_COUNT - 1] = key;
        summarizer->compound_start =
            min_u32(summarizer->compound_start, MAX_REQUIRED_KEY_COUNT - 1);
    }
}

// Whether the pseudo-class `name` is a pseudo-element, or a frequent state that never matches.
static HOT bool is_unmatchable(Span name) {
    return equals_ignore_case(name, SPAN("hover")) || equals_ignore_case(name, SPAN("before")) ||
           equals_ignore_case(name, SPAN("after")) || equals_ignore_case(name, SPAN("focus")) ||
           equals_ignore_case(name, SPAN("active")) || equals_ignore_case(name, SPAN("visited"));
}

// Reads the text after a '['.
static void read_attribute_summary(Summarizer *summarizer) {
    Span rest = consume_until(&summarizer->text, ']'), name = consume_plain_name(&rest);
    bool is_plain = !span_is_empty(name) && (span_is_empty(rest) || *rest.start != '\\');
    uint32_t key = is_plain ? hash_key(KEY_ATTRIBUTE, name) : NO_KEY;
    add_key(summarizer, KEY_ATTRIBUTE, key, CLASS_WEIGHT);
    if (key == summarizer->summary.subject_key)
        summarizer->summary.attribute_bits =
            get_attribute_bit(name) |
            (equals_short_name(name, SPAN("hidden")) ? 0 : ATTRIBUTE_BIT_NOT_HIDDEN);
}

static bool is_one_compound(Span arguments) {
    for (const uint8_t *p = arguments.start; p < arguments.end && *p != ')'; p++)
        if (!is_name_byte(*p) && *p != '.' && *p != '#')
            return false;
    return true;
}

// Reads the text after a colon. Returns false if the selector is unsupported or can never match.
static bool read_pseudo_class_summary(Summarizer *summarizer) {
    Span *text = &summarizer->text, name = consume_plain_name(text);
    if (span_is_empty(name) || (is_required(summarizer) && is_unmatchable(name)))
        return false;
    if (span_is_empty(*text) || *text->start != '(') {
        static const uint8_t html[16] = "html";
        bool is_root = equals_ignore_case(name, SPAN("root"));
        add_key(summarizer, KEY_TAG, is_root ? hash_key(KEY_TAG, (Span){html, html + 4}) : NO_KEY,
                CLASS_WEIGHT);
        return true;
    }
    text->start++;
    bool is_where = equals_ignore_case(name, SPAN("where"));
    bool is_alternative = is_where || equals_ignore_case(name, SPAN("is"));
    if (!is_alternative && !equals_ignore_case(name, SPAN("not")) &&
        !equals_ignore_case(name, SPAN("has"))) {
        consume_until(text, ')');
        add_specificity(summarizer, CLASS_WEIGHT);
        return starts_with_ignore_case(name, SPAN("nth-")) ||
               equals_ignore_case(name, SPAN("lang")) || equals_ignore_case(name, SPAN("dir"));
    }
    if (summarizer->depth == MAX_FUNCTION_DEPTH)
        return false;
    Function function = {summarizer->summary.specificity, 0, is_where,
                         is_alternative && is_required(summarizer) && is_one_compound(*text)};
    summarizer->functions[summarizer->depth++] = function;
    summarizer->summary.specificity = 0;
    return true;
}

// Handles a ',' or ')' inside a function.
static void end_argument(Summarizer *summarizer, bool is_last) {
    Function *function = &summarizer->functions[summarizer->depth - 1];
    function->max_specificity = max_u32(function->max_specificity, summarizer->summary.specificity);
    summarizer->summary.specificity = 0;
    if (!is_last)
        return;
    summarizer->summary.specificity = function->outer_specificity;
    add_specificity(summarizer, function->is_where ? 0 : function->max_specificity);
    summarizer->depth--;
}

static void read_combinator_summary(Summarizer *summarizer, uint8_t first) {
    Span *text = &summarizer->text;
    *text = skip_css_blanks(*text);
    uint8_t combinator = first;
    if (is_space(first) && !span_is_empty(*text) &&
        (*text->start == '>' || *text->start == '+' || *text->start == '~')) {
        combinator = *text->start++;
        *text = skip_css_blanks(*text);
    }
    if (summarizer->depth || span_is_empty(*text))
        return;
    if (combinator == '+' || combinator == '~') // the compound is a sibling, not an ancestor
        while (summarizer->key_count > summarizer->compound_start)
            summarizer->summary.required_keys[--summarizer->key_count] = NO_KEY;
    summarizer->compound_start = summarizer->key_count;
    summarizer->subject_kind = 0;
    summarizer->summary.subject_key = UNIVERSAL_KEY;
}

COLD SelectorSummary summarize_selector(Span selector) {
    Summarizer summarizer;
    summarizer.text = selector;
    summarizer.summary = (SelectorSummary){.subject_key = UNIVERSAL_KEY};
    summarizer.subject_kind = summarizer.key_count = summarizer.compound_start = 0;
    summarizer.depth = 0;
    for (Span *text = &summarizer.text; !span_is_empty(*text);) {
        uint8_t c = *text->start;
        if (is_name_byte(c) || c == '\\') {
            add_key(&summarizer, KEY_TAG, consume_key(text, KEY_TAG), TAG_WEIGHT);
            continue;
        }
        text->start++;
        if (c == '.') {
            add_key(&summarizer, KEY_CLASS, consume_key(text, KEY_CLASS), CLASS_WEIGHT);
        } else if (c == '#') {
            add_key(&summarizer, KEY_ID, consume_key(text, KEY_ID), ID_WEIGHT);
        } else if (c == '[') {
            read_attribute_summary(&summarizer);
        } else if (c == ':') {
            if (!read_pseudo_class_summary(&summarizer))
                return (SelectorSummary){.subject_key = NO_KEY};
        } else if ((c == ',' || c == ')') && summarizer.depth) {
            end_argument(&summarizer, c == ')');
        } else if (is_space(c) || c == '>' || c == '+' || c == '~') {
            read_combinator_summary(&summarizer, c);
        } else if (c == '/' && starts_with_ignore_case(*text, SPAN("*"))) {
            text->start = skip_opaque_token(text->start - 1, text->end);
        } else if (c != '*') {
            return (SelectorSummary){.subject_key = NO_KEY};
        }
    }
    return summarizer.summary;
}

HOT uint32_t get_subject_key(Span selector, uint64_t *attribute_filter) {
    Span name = {selector.end, selector.end};
    while (name.start > selector.start && is_name_byte(name.start[-1]))
        name.start--;
    uint32_t prefix_length = (uint32_t)(name.start - selector.start);
    uint8_t prefix = prefix_length ? name.start[-1] : ' ';
    uint8_t before_prefix = prefix_length > 1 ? name.start[-2] : ' ';
    if (!span_is_empty(name) && before_prefix != '\\') {
        if (prefix == '.' || prefix == '#')
            return hash_key(prefix == '.' ? KEY_CLASS : KEY_ID, name);
        if (prefix == ':' && (before_prefix == ':' || is_unmatchable(name)))
            return NO_KEY;
        // A space can also terminate a hexadecimal escape.
        if ((prefix == ' ' || prefix == '>') &&
            find_byte(selector.start, name.start, '\\') == name.start)
            return hash_key(KEY_TAG, name);
    }
    SelectorSummary summary = summarize_selector(selector);
    *attribute_filter |= summary.attribute_bits;
    return summary.subject_key;
}
