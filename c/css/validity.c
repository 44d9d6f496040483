// :valid, :invalid, :in-range and :out-of-range. https://html.spec.whatwg.org/#constraints
#include "css/input_values.h"
#include "css/states.h"
#include "dom/element.h"
#include "dom/select.h"

static uint32_t is_datalist(NodeId id, const void *unused) {
    (void)unused;
    return is_html_element(id, TAG_DATALIST);
}

// https://html.spec.whatwg.org/#candidate-for-constraint-validation
static bool is_validation_candidate(NodeId element) {
    static CALL_STATE Memo in_datalist;
    bool has_validatable_type;
    if (is_html_element(element, TAG_TEXTAREA) ||
        get_input_type(element) & ~(INPUT_HIDDEN | INPUT_RESET | INPUT_BUTTON | INPUT_IMAGE))
        has_validatable_type = !has_attribute(element, SPAN("readonly"));
    else
        has_validatable_type = is_html_element(element, TAG_SELECT) ||
                               (is_html_element(element, TAG_BUTTON) && is_submit_button(element));
    return has_validatable_type && !is_disabled(NULL, element) &&
           !get_inherited_value(&in_datalist, element, is_datalist, NULL);
}

// Returns MATCH_UNKNOWN if `input` has no range limitations.
static MatchResult match_input_range(NodeId input) {
    InputType type = get_input_type(input);
    double value, minimum, maximum;
    if (!(type & (INPUT_NUMBER | DATE_TIME_INPUT_TYPES)))
        return type == INPUT_RANGE ? MATCH_YES : MATCH_UNKNOWN;
    bool has_minimum = get_input_number(input, SPAN("min"), type, &minimum);
    bool has_maximum = get_input_number(input, SPAN("max"), type, &maximum);
    if (!has_minimum && !has_maximum)
        return MATCH_UNKNOWN;
    if (!get_input_number(input, SPAN("value"), type, &value))
        return MATCH_YES;
    bool has_underflow = has_minimum && value < minimum,
         has_overflow = has_maximum && value > maximum;
    bool has_reversed_range = type == INPUT_TIME && has_minimum && has_maximum && minimum > maximum;
    return to_match_result(has_reversed_range ? !has_underflow || !has_overflow
                                              : !has_underflow && !has_overflow);
}

STATE_PREDICATE(is_in_range) {
    return match_input_range(element) == MATCH_YES && is_validation_candidate(element);
}

STATE_PREDICATE(is_out_of_range) {
    return match_input_range(element) == MATCH_NO && is_validation_candidate(element);
}

// Without `min`, the step base is the value itself, so there is no mismatch.
static bool has_step_mismatch(NodeId input, InputType type) {
    double value, minimum, step;
    if (has_attribute_value(get_attribute_source(input), SPAN("step"), SPAN("any")) ||
        !get_input_number(input, SPAN("min"), type, &minimum) ||
        !get_input_number(input, SPAN("value"), type, &value))
        return false;
    if (!get_input_number(input, SPAN("step"), INPUT_NUMBER, &step) || step <= 0)
        step = type & (INPUT_TIME | INPUT_DATETIME) ? 60 : 1;
    if (type & (INPUT_DATE | INPUT_MONTH | INPUT_WEEK) && step < 0x1p53)
        step = step < 1 ? 1 : (double)(uint64_t)(step + 0.5);
    double steps = __builtin_fabs(value - minimum) / step;
    return steps < 0x1p53 && __builtin_fabs(steps - (double)(uint64_t)(steps + 0.5)) > 0x1p-24;
}

static bool is_email_address_list(Span text) {
    for (const uint8_t *comma;; text.start = comma + 1) {
        comma = find_byte(text.start, text.end, ',');
        if (!is_email_address(trim_spaces((Span){text.start, comma})))
            return false;
        if (comma == text.end)
            return true;
    }
}

static bool is_invalid_input(Test *test, NodeId input) {
    InputType type = get_input_type(input);
    if (type == INPUT_RADIO)
        return get_radio_group(input).is_required && !get_radio_group(input).checked;
    if (!(type & EDITABLE_INPUT_TYPES))
        return is_required(test, input) && !is_checked(test, input);
    Span value = get_input_value(input, type);
    if (span_is_empty(value))
        return is_required(test, input);
    if (!(type & TEXT_INPUT_TYPES))
        return match_input_range(input) == MATCH_NO || has_step_mismatch(input, type);
    bool is_list = has_attribute(input, SPAN("multiple"));
    if (type == INPUT_URL ? !is_absolute_url(value)
                          : type == INPUT_EMAIL &&
                                !(is_list ? is_email_address_list(value) : is_email_address(value)))
        return true;
    if (has_attribute(input, SPAN("pattern")))
        test->match_error->message = "cannot validate an input's pattern attribute, which is a "
                                     "JavaScript regular expression";
    return false;
}

static bool has_empty_value(NodeId option) {
    static CALL_STATE Buffer text;
    Span value;
    if (get_attribute(option, SPAN("value"), &value))
        return span_is_empty(value);
    text.count = 0;
    append_text_content(&text, option);
    return span_is_empty(trim_spaces(buffer_slice_from(&text, 0)));
}

// https://html.spec.whatwg.org/#placeholder-label-option
static bool is_selection_missing(NodeId select) {
    NodeId first = get_next_option(select, 0), option = first;
    while (option && !is_selected(option))
        option = get_next_option(select, option);
    return !option || (option == first && is_drop_down(select) &&
                       get_option_container(option) == select && has_empty_value(option));
}

static bool is_invalid_control(Test *test, NodeId element) {
    if (!is_validation_candidate(element))
        return false;
    if (is_html_element(element, TAG_INPUT))
        return is_invalid_input(test, element);
    return is_required(test, element) &&
           (is_html_element(element, TAG_SELECT) ? is_selection_missing(element)
                                                 : is_empty(test, element));
}

// The first call flags the ancestors and the form owner of every invalid control, in one traversal.
static bool has_invalid_control(Test *test, NodeId group) {
    enum { IS_ANCESTOR = 1, IS_OWNER = 2 };
    if (!test->memo.sections) {
        for (NodeId root = find_root_node(group), id = root; id; id = get_next_in_order(id, root)) {
            if (!is_invalid_control(test, id))
                continue;
            *get_memo_entry(&test->memo, get_form_owner(id)) |= IS_OWNER;
            for (NodeId ancestor = id;
                 ancestor && !(*get_memo_entry(&test->memo, ancestor) & IS_ANCESTOR);
                 ancestor = get_node(ancestor)->parent)
                *get_memo_entry(&test->memo, ancestor) |= IS_ANCESTOR;
        }
    }
    return *get_memo_entry(&test->memo, group) &
           (is_html_element(group, TAG_FORM) ? IS_OWNER : IS_ANCESTOR);
}

static bool is_form_or_fieldset(NodeId element) {
    return is_html_element(element, TAG_FORM) || is_html_element(element, TAG_FIELDSET);
}

bool is_invalid(Test *test, NodeId element) {
    return is_form_or_fieldset(element) ? has_invalid_control(test, element)
                                        : is_invalid_control(test, element);
}

bool is_valid(Test *test, NodeId element) {
    return (is_form_or_fieldset(element) || is_validation_candidate(element)) &&
           !is_invalid(test, element);
}
