// Recognizes footnote marks, for TextOptions.removes_footnotes.
#pragma once

#include "dom/document.h"

// Whether `element` is a raised link, or a link within the page whose text is a bracketed mark.
// `is_raised` is whether the element itself is raised.
bool is_footnote_link(NodeId element, bool is_raised);

// Returns raised `text` without the marks at its ends: [1], [note 2], (1), (a), *, †, ‡, § and ¶.
Span trim_raised_footnote_marks(Span text);

// Returns the length of a cell's `text` without trailing marks such as [1] and [a].
uint32_t get_length_before_marks(Span text);

// Whether `element` is a link within the page whose text is a number of up to three digits.
bool is_numbered_fragment_link(NodeId element);

// Whether `element` is a MediaWiki sort key. Only the site's linked style sheet hides it.
bool is_sort_key(NodeId element);

// Returns false if `element`, on the baseline and not after a digit, is no footnote link, sort key
// or code element.
static HOT bool may_affect_footnotes(NodeId element) {
    NodeId child = get_node(element)->first_child;
    if (is_html_element(element, TAG_A))
        return get_node_kind(child) == KIND_TEXT && *get_node_data(child).start == '[';
    return is_html_element(element, TAG_CODE) || is_html_element(element, TAG_TT) ||
           (is_html_element(element, TAG_SPAN) && get_node(element)->info & MAY_HAVE_CLASS);
}
