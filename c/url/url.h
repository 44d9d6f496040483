// Resolves URL references. https://www.rfc-editor.org/rfc/rfc3986#section-5.2
//
// As in browsers, surrounding whitespace, tabs and newlines are removed, and a backslash is a slash
// in the path of a web URL. Hosts are not normalized, and nothing is percent-encoded.
#pragma once

#include "base/vector.h"

// Appends `reference` resolved against `base`, which may be relative or empty. `base` must be a
// result of this function. Neither span may point into `buffer`.
// `reference` must be on the heap.
void append_resolved_url(Buffer *buffer, Span reference, Span base);

// Returns the scheme of `url` without its colon, or an empty span if `url` is relative.
Span get_url_scheme(Span url);

// Returns the document's base URL: the href of its first <base>, resolved against `page_url`, or
// else `page_url`, which may be empty. The result is valid until the end of the call.
// https://html.spec.whatwg.org/#document-base-url
Span compute_base_url(Span page_url);

// Call this when the tree may change: compute_base_url caches the <base> element between calls.
void discard_base_element(void);
