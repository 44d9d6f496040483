// Serializes nodes as HTML. https://html.spec.whatwg.org/#serialising-html-fragments
#pragma once

#include "dom/document.h"

// Appends the outer HTML of `root` to output.text, or its inner HTML if `is_inner`.
void serialize_node(NodeId root, bool is_inner);
