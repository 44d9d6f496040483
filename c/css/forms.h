// The types, owners and initial states of form controls, before any user interaction.
#pragma once

#include "css/compiled_selector.h"

// Bit flags, so that a set of types is a mask. https://html.spec.whatwg.org/#attr-input-type
typedef enum {
    INPUT_TEXT = 1 << 0,
    INPUT_HIDDEN = 1 << 1,
    INPUT_CHECKBOX = 1 << 2,
    INPUT_RADIO = 1 << 3,
    INPUT_SUBMIT = 1 << 4,
    INPUT_IMAGE = 1 << 5,
    INPUT_RESET = 1 << 6,
    INPUT_BUTTON = 1 << 7,
    INPUT_SEARCH = 1 << 8,
    INPUT_TEL = 1 << 9,
    INPUT_URL = 1 << 10,
    INPUT_EMAIL = 1 << 11,
    INPUT_PASSWORD = 1 << 12,
    INPUT_NUMBER = 1 << 13,
    INPUT_DATE = 1 << 14,
    INPUT_MONTH = 1 << 15,
    INPUT_WEEK = 1 << 16,
    INPUT_TIME = 1 << 17,
    INPUT_DATETIME = 1 << 18,
    INPUT_RANGE = 1 << 19,
    INPUT_COLOR = 1 << 20,
    INPUT_FILE = 1 << 21,

    TEXT_INPUT_TYPES =
        INPUT_TEXT | INPUT_SEARCH | INPUT_TEL | INPUT_URL | INPUT_EMAIL | INPUT_PASSWORD,
    DATE_TIME_INPUT_TYPES = INPUT_DATE | INPUT_MONTH | INPUT_WEEK | INPUT_TIME | INPUT_DATETIME,
    EDITABLE_INPUT_TYPES = TEXT_INPUT_TYPES | DATE_TIME_INPUT_TYPES | INPUT_NUMBER,
} InputType;

// Returns 0 if `element` is not an input.
InputType get_input_type(NodeId element);

// Compares by `name`, for tags that have no TAG_ constant.
bool is_html_named(NodeId element, Span name);

bool is_submit_button(NodeId element);

// Returns the form owner of `control`, or 0. https://html.spec.whatwg.org/#reset-the-form-owner
NodeId get_form_owner(NodeId control);

// Returns whether `element` is the first submit button of its form.
bool is_default_button(NodeId element);

typedef struct {
    NodeId checked;
    bool is_required;
} RadioGroup;

RadioGroup get_radio_group(NodeId radio);

// Returns the nearest select, optgroup, datalist or option ancestor of `element`, or 0.
NodeId get_option_container(NodeId element);

// Returns the select that owns the option or optgroup `element`, or 0.
NodeId get_owner_select(NodeId element);

// Returns whether `select` is a drop-down box, which selects an option by default.
bool is_drop_down(NodeId select);

// https://html.spec.whatwg.org/#concept-option-selectedness
bool is_selected(NodeId option);
