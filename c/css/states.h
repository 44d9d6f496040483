// The pseudo-classes whose semantics HTML defines. https://html.spec.whatwg.org/#pseudo-classes
#pragma once

#include "css/compiled_selector.h"

// Declares a predicate that may ignore its `test` parameter.
#define STATE_PREDICATE(name) bool name(__attribute__((unused)) Test *test, NodeId element)

// states.c
Predicate is_root, is_empty, is_link, is_defined, is_open, is_paused, is_muted;

// language.c
Predicate has_language, has_direction;

// form_states.c
Predicate is_disabled, is_enabled, is_required, is_optional, is_read_write, is_read_only;
Predicate is_placeholder_shown, is_checked, is_unchecked, is_indeterminate, is_default;

// validity.c
Predicate is_valid, is_invalid, is_in_range, is_out_of_range;
