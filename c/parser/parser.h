// Drives the tokenizer and the insertion modes.
#pragma once

#include "dom/document.h"

// Flags of parser_begin.
enum {
    PARSER_SCRIPTING = 1 << 0,
    PARSER_UNWRAPS_COMMENTS = 1 << 1, // parses the text of each comment that contains a table
    // Nodes are garbage collected: patches are not applied, and parser_observations is updated.
    PARSER_IS_STREAM = 1 << 2,
    PARSER_CONTEXT_ENCODES_HTML = 1 << 3, // an annotation-xml context is an integration point
    PARSER_CONTEXT_IS_IN_FORM = 1 << 4,
    PARSER_DISABLES_FAST_PATH = 1 << 5, // the reference for differential tests
};

// What a stream has skipped, and a reader of the whole page could have read.
typedef struct {
    uint32_t commented_table_count; // the comments that PARSER_UNWRAPS_COMMENTS would parse
    bool has_patches;               // a <template for> names an earlier marker
} ParserObservations;

extern ParserObservations parser_observations;

// Starts a tree for the page in document.source: a document, or a fragment if `context` is not 0.
void parser_begin(Name context, uint32_t flags);

// Parses `source`, a suffix of document.source, and returns the address of the first unread byte.
// With `has_more_source` it stops before a truncated token; otherwise it completes the tree.
const uint8_t *parser_run(Span source, bool has_more_source);
