// The selected option of a select element. https://html.spec.whatwg.org/#the-select-element
#pragma once

#include "dom/document.h"

// Returns the option after `previous` in the list of options of `select`, or the first option if
// `previous` is 0.
NodeId get_next_option(NodeId select, NodeId previous);

// Returns the selected option of a `select` that has no `multiple` attribute, or 0.
NodeId get_selected_option(NodeId select);

// Clones the selected option of each select in `root` into its selectedcontent element.
void fill_selected_content(NodeId root);
