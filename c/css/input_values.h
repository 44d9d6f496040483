// The values of input elements. https://html.spec.whatwg.org/#value-sanitization-algorithm
#pragma once

#include "css/forms.h"

// Parses `attribute` of a number, date or time input into `*number`, in the unit of its `step`. The
// origin is arbitrary, so only differences are meaningful. Returns false if it is absent or
// invalid.
bool get_input_number(NodeId input, Span attribute, InputType type, double *number);

// Returns the sanitized value of an input of EDITABLE_INPUT_TYPES. It is empty if invalid for
// `type`.
Span get_input_value(NodeId input, InputType type);

// https://html.spec.whatwg.org/#valid-e-mail-address
bool is_email_address(Span text);

// Validates the scheme and, for ftp, http(s) and ws(s), the host's characters and the port.
bool is_absolute_url(Span text);
