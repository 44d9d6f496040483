// Determines whether the text of a raw text element, such as style or script, may be written
// unescaped.
//
// The standard never escapes it. But the text is reparsed as text only if the element is reparsed
// as a raw text element, which is not so for an HTML style that a mutation has moved into an svg.
// In a mutated document such text is escaped, so that it cannot become markup.
#pragma once

#include "dom/document.h"

// An element has special content if it changes the tokenizer state or the tree construction rules
// for its descendants. The guard tracks the subtree of the outermost such element.
typedef struct {
    NodeId special_content_root; // the outermost open element with special content, or 0
    uint32_t text_tag_mask;      // a bit for each entry of `text_tags` found in the subtree
    bool has_frameset;           // a frameset affects the rest of the output
    bool has_reparse_mismatch;   // the subtree would be reparsed as a different tree
} RawTextGuard;

// Nonzero for the HTML elements with special content. Every foreign element has special content.
extern const uint8_t content_kind_by_tag[KNOWN_TAG_COUNT];

// Call both for every element with special content and for its descendant elements. `is_root` marks
// the root of the serialization, whose ancestors are not written.
void enter_guarded_element(RawTextGuard *guard, NodeId element, bool is_root);

static HOT void leave_guarded_element(RawTextGuard *guard, NodeId element) {
    if (element == guard->special_content_root && !guard->has_frameset)
        *guard = (RawTextGuard){0};
}

bool can_write_raw_text(const RawTextGuard *guard, NodeId parent);
