// Marks raised and lowered digits, so that they are never read as part of a number. The decision
// depends on the following text, so it is made at the end of the line.
#pragma once

#include "style/properties.h"

// Records that output.text from offset `start` has the STYLE_SCRIPT flags `script`.
// `is_new_element` is whether it is in another element than the text before it.
void add_script_run(uint32_t start, Style script, bool is_new_element);

// Rewrites the current line. Requires text_writer.has_scripts, and clears it.
void mark_scripts(void);
