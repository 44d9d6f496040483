// The exports that load a page as the instance's document.
#pragma once

#include "abi/call.h"

enum { MAX_PAGE_ARGUMENT_SIZE = 256 };

// Begins a page of `size` bytes that is immediately followed by an argument. The page becomes the
// document's source. Returns the argument in lower case, valid until the call ends.
Span begin_page_with_argument(uint32_t size, uint32_t argument_size, uint32_t memory_kib,
                              uint32_t output_kib);

// The argument is the context element with PAGE_IS_FRAGMENT, and otherwise an encoding label. The
// reply's text is the image. Its words are the node count, the encoding ID, the source size if the
// source was transcoded (otherwise UINT32_MAX), and the flags for parsing a fragment of this page.
enum {
    PAGE_IS_TEXT = 1,
    PAGE_SCRIPTING = 2,
    PAGE_IS_FRAGMENT = 4,
    PAGE_QUIRKS = 8,
    PAGE_UNWRAPS_COMMENTS = 16, // a comment that contains a table is parsed in place
    // The context is an annotation-xml element whose encoding attribute names HTML or XHTML.
    PAGE_CONTEXT_ENCODES_HTML = 32,
    PAGE_CONTEXT_IS_IN_FORM = 64, // the context has a form element as an ancestor
};
void wh_parse(uint32_t size, uint32_t argument_size, uint32_t memory_kib, uint32_t output_kib,
              uint32_t flags);
void wh_load(uint32_t size, uint32_t image_size, uint32_t memory_kib, uint32_t output_kib);
