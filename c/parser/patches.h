// Out-of-order content: <template for=NAME> replaces the processing instruction <?marker
// name="NAME">, or the range from <?start name="NAME"> to <?end>, with its content.
// https://html.spec.whatwg.org/#attr-template-for
#pragma once

#include "dom/document.h"

// Records `instruction` if it is a named marker or the start of a range.
void register_marker(NodeId instruction);

// Call when `template` has been created, before it is inserted or pushed. If it is a patch, removes
// the placeholder that it replaces and returns true; `template` must then remain detached.
bool begin_patch(NodeId template);

// Call when a template is closed. If it is a patch, moves its `content` to the marker.
void end_patch(NodeId content);
