// The pseudo-classes of form controls. https://drafts.csswg.org/selectors-4/#input-pseudos
#include "css/attributes.h"
#include "css/input_values.h"
#include "css/states.h"
#include "dom/element.h"

static bool is_control(NodeId element) {
    return is_html_element(element, TAG_INPUT) || is_html_element(element, TAG_BUTTON) ||
           is_html_element(element, TAG_SELECT) || is_html_element(element, TAG_TEXTAREA);
}

static bool is_option_or_group(NodeId element) {
    return is_html_element(element, TAG_OPTION) || is_html_element(element, TAG_OPTGROUP);
}

static bool is_first_legend(NodeId id) {
    if (!is_html_element(id, TAG_LEGEND))
        return false;
    do
        id = get_previous_element(id);
    while (id && !is_html_element(id, TAG_LEGEND));
    return !id;
}

static uint32_t is_disabled_by_parent(NodeId id, const void *unused) {
    (void)unused;
    NodeId parent = get_node(id)->parent;
    return is_html_element(parent, TAG_FIELDSET) && has_attribute(parent, SPAN("disabled")) &&
           !is_first_legend(id);
}

// https://html.spec.whatwg.org/#concept-fe-disabled
static bool is_disabled_control(NodeId control) {
    static CALL_STATE Memo in_disabled_fieldset;
    return has_attribute(control, SPAN("disabled")) ||
           get_inherited_value(&in_disabled_fieldset, control, is_disabled_by_parent, NULL);
}

// https://html.spec.whatwg.org/#concept-element-disabled
STATE_PREDICATE(is_disabled) {
    if (!is_option_or_group(element))
        return (is_control(element) || is_html_element(element, TAG_FIELDSET)) &&
               is_disabled_control(element);
    NodeId container = get_option_container(element), select = get_owner_select(element);
    return has_attribute(element, SPAN("disabled")) || (select && is_disabled_control(select)) ||
           (is_html_element(element, TAG_OPTION) && is_html_element(container, TAG_OPTGROUP) &&
            has_attribute(container, SPAN("disabled")));
}

STATE_PREDICATE(is_enabled) {
    return (is_control(element) || is_html_element(element, TAG_FIELDSET) ||
            is_option_or_group(element)) &&
           !is_disabled(test, element);
}

STATE_PREDICATE(is_required) {
    bool supports_required = is_html_element(element, TAG_SELECT) ||
                             is_html_element(element, TAG_TEXTAREA) ||
                             get_input_type(element) &
                                 (EDITABLE_INPUT_TYPES | INPUT_CHECKBOX | INPUT_RADIO | INPUT_FILE);
    return supports_required && has_attribute(element, SPAN("required"));
}

STATE_PREDICATE(is_optional) {
    return is_control(element) && !is_required(test, element);
}

// https://html.spec.whatwg.org/#attr-contenteditable
static uint32_t get_declared_editability(NodeId id, const void *unused) {
    (void)unused;
    Span value;
    if (!is_in_html_namespace(id))
        return MATCH_NO;
    if (!get_attribute(id, SPAN("contenteditable"), &value))
        return MATCH_UNKNOWN;
    if (span_is_empty(value) || is_in_word_list(value, SPAN("true plaintext-only")))
        return MATCH_YES;
    return equals_ignore_case(value, SPAN("false")) ? MATCH_NO : MATCH_UNKNOWN;
}

STATE_PREDICATE(is_read_write) {
    static CALL_STATE Memo editable;
    if (!is_html_element(element, TAG_INPUT) && !is_html_element(element, TAG_TEXTAREA))
        return get_inherited_value(&editable, element, get_declared_editability, NULL) == MATCH_YES;
    return (is_html_element(element, TAG_TEXTAREA) ||
            get_input_type(element) & EDITABLE_INPUT_TYPES) &&
           !has_attribute(element, SPAN("readonly")) && !is_disabled_control(element);
}

STATE_PREDICATE(is_read_only) {
    return is_in_html_namespace(element) && !is_read_write(test, element);
}

STATE_PREDICATE(is_placeholder_shown) {
    if (is_html_element(element, TAG_TEXTAREA))
        return has_attribute(element, SPAN("placeholder")) && is_empty(test, element);
    return get_input_type(element) & (TEXT_INPUT_TYPES | INPUT_NUMBER) &&
           has_attribute(element, SPAN("placeholder")) &&
           span_is_empty(get_input_value(element, get_input_type(element)));
}

static bool is_checkable(NodeId element) {
    return get_input_type(element) & (INPUT_CHECKBOX | INPUT_RADIO);
}

STATE_PREDICATE(is_checked) {
    if (is_html_element(element, TAG_OPTION))
        return is_selected(element);
    return is_checkable(element) && has_attribute(element, SPAN("checked")) &&
           (get_input_type(element) != INPUT_RADIO || get_radio_group(element).checked == element);
}

STATE_PREDICATE(is_indeterminate) {
    if (is_html_named(element, SPAN("progress")))
        return !has_attribute(element, SPAN("value"));
    return get_input_type(element) == INPUT_RADIO && !get_radio_group(element).checked;
}

STATE_PREDICATE(is_unchecked) {
    return (is_checkable(element) || is_html_element(element, TAG_OPTION)) &&
           !is_checked(test, element) && !is_indeterminate(test, element);
}

STATE_PREDICATE(is_default) {
    if (is_html_element(element, TAG_OPTION))
        return has_attribute(element, SPAN("selected"));
    return is_checkable(element) ? has_attribute(element, SPAN("checked"))
                                 : is_default_button(element);
}
