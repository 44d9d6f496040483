// Converts a node to GitHub-flavoured Markdown. See docs/markdown.md for the rules.
#pragma once

#include "dom/document.h"

// Appends the Markdown for a node of any kind to `markdown`, which must be empty. Hiding is
// evaluated below `node` only.
void write_markdown(NodeId node);
