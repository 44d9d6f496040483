// Compiles the filters of `find` into a selector.
//
// The filters are a sequence of NUL-terminated strings, each of which starts with a FilterCode. A
// filter is one subject string, followed by one string for each alternative that it accepts.
#pragma once

#include "css/css.h"

typedef enum {
    // Subjects.
    FILTER_TAG = 't',
    FILTER_TEXT = 'x',
    FILTER_STRING = 's',    // the data at the end of a chain of only children, if there is one
    FILTER_ATTRIBUTE = 'a', // followed by the attribute name
    FILTER_WORDS = 'w',     // likewise: the value, one of its words, or its words joined by spaces
    // Options.
    FILTER_ONLY_CHILDREN = 'c',
    // Alternatives.
    FILTER_EQUALS = '=',    // followed by the value
    FILTER_PRESENT = '+',   // any value
    FILTER_ABSENT = '-',    // no value
    FILTER_HOST_TEST = '?', // any value, which the host then tests
} FilterCode;

Selector *compile_filters(Span text);

// For a matching `element`, outputs the subject's value for each filter with FILTER_HOST_TEST. If
// another alternative already accepts the value, appends the string's index to `accepted_indexes`.
void output_host_test_values(Selector *selector, NodeId element, Words *accepted_indexes);
