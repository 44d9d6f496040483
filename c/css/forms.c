#include "css/forms.h"

#include "css/attributes.h"
#include "dom/element.h"
#include "dom/select.h"

InputType get_input_type(NodeId element) {
    // Indexed by the bit position in InputType.
    static const char *const names[] = {
        "text",           "hidden", "checkbox", "radio", "submit", "image",
        "reset",          "button", "search",   "tel",   "url",    "email",
        "password",       "number", "date",     "month", "week",   "time",
        "datetime-local", "range",  "color",    "file",
    };
    Span type;
    if (!is_html_element(element, TAG_INPUT))
        return 0;
    if (get_attribute(element, SPAN("type"), &type))
        for (uint32_t i = 0; i < COUNT_OF(names); i++)
            if (equals_ignore_case(type, create_string_span(names[i])))
                return (InputType)(1 << i);
    return INPUT_TEXT;
}

bool is_html_named(NodeId element, Span name) {
    return is_in_html_namespace(element) &&
           span_equals(get_tag_name(get_name_tag(get_node_name(element))), name);
}

// https://html.spec.whatwg.org/#concept-submit-button
bool is_submit_button(NodeId element) {
    if (!is_html_element(element, TAG_BUTTON))
        return get_input_type(element) & (INPUT_SUBMIT | INPUT_IMAGE);
    Span type;
    if (get_attribute(element, SPAN("type"), &type) &&
        is_in_word_list(type, SPAN("submit reset button")))
        return equals_ignore_case(type, SPAN("submit"));
    return !has_attribute(element, SPAN("command")) && !has_attribute(element, SPAN("commandfor"));
}

// Returns the first element in the tree of `element` whose id equals the value of `attribute`, or
// 0.
static NodeId find_referenced_element(NodeId element, Span attribute) {
    static CALL_STATE NameSet ids;
    static CALL_STATE Words elements; // indexed by the entry number in `ids`
    Span id;
    if (!elements.count) {
        words_push(&elements, 0);
        for (NodeId root = find_root_node(element), node = root; node;
             node = get_next_in_order(node, root))
            if (get_node_kind(node) == KIND_ELEMENT && get_attribute(node, SPAN("id"), &id) &&
                !span_is_empty(id) && name_set_add_new(&ids, id))
                words_push(&elements, node);
    }
    return get_attribute(element, attribute, &id) ? elements.items[name_set_find(&ids, id)] : 0;
}

static uint32_t get_node_if_form(NodeId id, const void *unused) {
    (void)unused;
    return is_html_element(id, TAG_FORM) ? id : 0;
}

NodeId get_form_owner(NodeId control) {
    static CALL_STATE Memo forms;
    if (has_attribute(control, SPAN("form")))
        return get_node_if_form(find_referenced_element(control, SPAN("form")), NULL);
    return get_inherited_value(&forms, control, get_node_if_form, NULL);
}

// A button that is the first child of a drop-down select opens the list and does not submit.
static bool can_submit_form(NodeId id) {
    NodeId parent = get_node(id)->parent;
    return is_submit_button(id) &&
           !(is_html_element(id, TAG_BUTTON) && is_html_element(parent, TAG_SELECT) &&
             !get_previous_element(id) && is_drop_down(parent));
}

bool is_default_button(NodeId element) {
    static CALL_STATE Memo buttons; // keyed by form
    if (!can_submit_form(element) || !get_form_owner(element))
        return false;
    if (!buttons.sections) {
        for (NodeId root = find_root_node(element), id = root; id;
             id = get_next_in_order(id, root)) {
            uint32_t *first =
                can_submit_form(id) ? get_memo_entry(&buttons, get_form_owner(id)) : NULL;
            if (first && !*first)
                *first = id;
        }
    }
    return *get_memo_entry(&buttons, get_form_owner(element)) == element;
}

// Returns the form owner and name of `radio` as a key. The key is empty for an unnamed radio, which
// forms its own group.
static Span get_radio_group_key(NodeId radio) {
    static CALL_STATE Buffer key;
    NodeId form = get_form_owner(radio);
    Span name;
    key.count = 0;
    if (get_attribute(radio, SPAN("name"), &name) && !span_is_empty(name)) {
        buffer_append(&key, (Span){(const uint8_t *)&form, (const uint8_t *)(&form + 1)});
        buffer_append(&key, name);
    }
    return buffer_slice_from(&key, 0);
}

// A checked radio unchecks the radios that precede it in its group.
static RadioGroup add_radio_to_group(RadioGroup group, NodeId radio) {
    return (RadioGroup){has_attribute(radio, SPAN("checked")) ? radio : group.checked,
                        group.is_required || has_attribute(radio, SPAN("required"))};
}

// https://html.spec.whatwg.org/#radio-button-group
RadioGroup get_radio_group(NodeId radio) {
    static CALL_STATE NameSet keys;
    static CALL_STATE VECTOR(RadioGroup) groups; // indexed by key_id - 1
    if (span_is_empty(get_radio_group_key(radio)))
        return add_radio_to_group((RadioGroup){0}, radio);
    if (!groups.count) {
        for (NodeId root = find_root_node(radio), id = root; id; id = get_next_in_order(id, root)) {
            if (get_input_type(id) != INPUT_RADIO)
                continue;
            uint32_t key_id = name_set_add(&keys, get_radio_group_key(id));
            if (key_id > groups.count)
                *PUSH(groups) = (RadioGroup){0};
            groups.items[key_id - 1] = add_radio_to_group(groups.items[key_id - 1], id);
        }
    }
    return groups.items[name_set_find(&keys, get_radio_group_key(radio)) - 1];
}

static uint32_t get_node_if_option_container(NodeId id, const void *unused) {
    (void)unused;
    bool is_container = is_html_element(id, TAG_SELECT) || is_html_element(id, TAG_OPTGROUP) ||
                        is_html_element(id, TAG_DATALIST) || is_html_element(id, TAG_OPTION);
    return is_container ? id : 0;
}

NodeId get_option_container(NodeId element) {
    static CALL_STATE Memo containers;
    return get_inherited_value(&containers, get_node(element)->parent, get_node_if_option_container,
                               NULL);
}

// https://html.spec.whatwg.org/#option-element-nearest-ancestor-select
NodeId get_owner_select(NodeId element) {
    NodeId container = get_option_container(element);
    if (is_html_element(container, TAG_OPTGROUP) && is_html_element(element, TAG_OPTION))
        container = get_option_container(container);
    return is_html_element(container, TAG_SELECT) ? container : 0;
}

// https://html.spec.whatwg.org/#concept-select-size
bool is_drop_down(NodeId select) {
    Span text;
    uint32_t size = 0;
    if (get_attribute(select, SPAN("size"), &text)) {
        text = trim_spaces(text);
        text.start += starts_with_ignore_case(text, SPAN("+"));
        for (; text.start < text.end && is_digit(*text.start) && size <= 1; text.start++)
            size = size * 10 + *text.start - '0';
    }
    return size <= 1 && !has_attribute(select, SPAN("multiple"));
}

enum { NONE_SELECTED = INT32_MAX, PER_OPTION_SELECTION = INT32_MAX - 1 };

static uint32_t compute_selection(NodeId select) {
    if (has_attribute(select, SPAN("multiple")))
        return PER_OPTION_SELECTION;
    NodeId option = get_selected_option(select);
    bool has_selection =
        option && (is_drop_down(select) || has_attribute(option, SPAN("selected")));
    return has_selection ? option : NONE_SELECTED;
}

bool is_selected(NodeId option) {
    static CALL_STATE Memo selections; // keyed by select
    NodeId select = get_owner_select(option);
    uint32_t *selection = get_memo_entry(&selections, select);
    if (!*selection)
        *selection = select ? compute_selection(select) : PER_OPTION_SELECTION;
    return *selection == PER_OPTION_SELECTION ? has_attribute(option, SPAN("selected"))
                                              : *selection == option;
}
