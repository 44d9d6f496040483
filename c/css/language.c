// :lang() and :dir(). https://drafts.csswg.org/selectors-4/#linguistic-pseudos
#include "dom/language.h"
#include "css/attributes.h"
#include "css/directions.inc"
#include "css/forms.h"
#include "css/states.h"
#include "dom/element.h"

static Span consume_subtag(Span *tag) {
    Span subtag = {tag->start, tag->start};
    while (subtag.end < tag->end && *subtag.end != '-')
        subtag.end++;
    tag->start = subtag.end + (subtag.end < tag->end);
    return subtag;
}

// Extended filtering. https://www.rfc-editor.org/rfc/rfc4647#section-3.3.2
static bool is_in_language_range(Span language, Span range) {
    if (span_is_empty(language) || span_is_empty(range))
        return span_is_empty(language) && span_is_empty(range);
    Span range_subtag = consume_subtag(&range), subtag = consume_subtag(&language);
    if (range.end[-1] == '-' ||
        !(span_equals(range_subtag, SPAN("*")) || equals_ignore_case(subtag, range_subtag)))
        return false;
    while (!span_is_empty(range)) {
        range_subtag = consume_subtag(&range);
        if (span_equals(range_subtag, SPAN("*")))
            continue;
        while (!equals_ignore_case(subtag = consume_subtag(&language), range_subtag))
            if (get_span_length(subtag) <= 1)
                return false;
    }
    return true;
}

static MatchResult match_language_ranges(const Test *test, Span language) {
    for (uint32_t i = 0; i < test->words.count; i++)
        if (is_in_language_range(language, test->words.items[i]))
            return MATCH_YES;
    return MATCH_NO;
}

static uint32_t match_own_language(NodeId id, const void *test) {
    Span language;
    return get_own_language(id, LANGUAGE_STANDARD, &language)
               ? match_language_ranges(test, language)
               : MATCH_UNKNOWN;
}

bool has_language(Test *test, NodeId element) {
    return get_inherited_value(&test->memo, element, match_own_language, test) == MATCH_YES;
}

typedef enum { NO_DIRECTION, LEFT_TO_RIGHT, RIGHT_TO_LEFT, AUTO_DIRECTION } Direction;

static Direction get_character_direction(uint32_t code_point) {
    uint32_t low = 0;
    for (uint32_t high = COUNT_OF(direction_runs); high - low > 1;) {
        uint32_t middle = (low + high) / 2;
        *(direction_runs[middle] >> 2 <= code_point ? &low : &high) = middle;
    }
    return (Direction)(direction_runs[low] & 3);
}

// Returns the direction of the first strong character in `text`.
static Direction get_text_direction(Span text) {
    Direction direction = NO_DIRECTION;
    for (const uint8_t *p = text.start; p < text.end && !direction;) {
        uint32_t code_point = *p++;
        if (code_point < 0x80) {
            direction = is_alpha(code_point) ? LEFT_TO_RIGHT : NO_DIRECTION;
            continue;
        }
        code_point &= code_point < 0xE0 ? 0x1F : code_point < 0xF0 ? 0x0F : 0x07;
        while (p < text.end && (*p & 0xC0) == 0x80)
            code_point = code_point << 6 | (*p++ & 0x3F);
        direction = get_character_direction(code_point);
    }
    return direction;
}

static Direction get_declared_direction(NodeId element) {
    Span value;
    if (!is_in_html_namespace(element))
        return NO_DIRECTION;
    if (!get_attribute(element, SPAN("dir"), &value) ||
        !is_in_word_list(value, SPAN("ltr rtl auto")))
        return is_html_named(element, SPAN("bdi")) ? AUTO_DIRECTION : NO_DIRECTION;
    uint8_t first = to_lower(*value.start);
    return first == 'l' ? LEFT_TO_RIGHT : first == 'r' ? RIGHT_TO_LEFT : AUTO_DIRECTION;
}

// https://html.spec.whatwg.org/#auto-directionality
static Direction get_content_direction(NodeId element) {
    static CALL_STATE Buffer scratch;
    Span value;
    if (get_input_type(element) &
        (TEXT_INPUT_TYPES | INPUT_HIDDEN | INPUT_SUBMIT | INPUT_RESET | INPUT_BUTTON))
        return get_attribute(element, SPAN("value"), &value) ? get_text_direction(value)
                                                             : NO_DIRECTION;
    Direction direction = NO_DIRECTION;
    report_child_list_read(element);
    for (NodeId id = get_first_child(element); id && !direction;) {
        if (get_node_kind(id) == KIND_TEXT)
            direction =
                get_text_direction(resolve_text(get_node_data(id), get_text_form(id), &scratch));
        bool is_skipped = get_node_kind(id) != KIND_ELEMENT || is_html_element(id, TAG_SCRIPT) ||
                          is_html_element(id, TAG_STYLE) || is_html_element(id, TAG_TEXTAREA) ||
                          get_declared_direction(id);
        id = is_skipped ? get_next_after_subtree(id, element) : get_next_in_order(id, element);
    }
    return direction;
}

// https://html.spec.whatwg.org/#the-directionality
static uint32_t get_own_direction(NodeId id, const void *unused) {
    (void)unused;
    Direction direction = get_declared_direction(id);
    if (direction == AUTO_DIRECTION)
        return get_content_direction(id) == RIGHT_TO_LEFT ? RIGHT_TO_LEFT : LEFT_TO_RIGHT;
    return !direction && get_input_type(id) == INPUT_TEL ? LEFT_TO_RIGHT : direction;
}

bool has_direction(Test *test, NodeId element) {
    static CALL_STATE Memo directions;
    bool is_rtl =
        get_inherited_value(&directions, element, get_own_direction, NULL) == RIGHT_TO_LEFT;
    return span_equals(test->words.items[0], is_rtl ? SPAN("rtl") : SPAN("ltr"));
}
