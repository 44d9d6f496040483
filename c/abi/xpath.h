// The exports that evaluate XPath.
#pragma once

#include "abi/call.h"

// The type of a variable or a result, and its encoding.
typedef enum {
    XPATH_NODES = 0,    // one word per node: its ID or, in a result, 0 for the next string
    XPATH_BOOLEAN = 1,  // one byte
    XPATH_NUMBER = 2,   // a double
    XPATH_STRING = 3,   // UTF-8
    XPATH_ELEMENTS = 4, // results only: XPATH_NODES in which every node is an element
} XPathValueKind;

// The argument is `variables_size` bytes of variables, followed by the expression. Each variable is
// three words (XPathValueKind, name size and value size), its name and its value.
//
// The last reply word is the XPathValueKind of the result. A boolean, number or string is the whole
// reply text. In a node-set, attributes and text nodes are returned as strings.
void wh_xpath(uint32_t argument_size, uint32_t node, uint32_t variables_size);

enum { MAX_XPATH_PREFETCH_DISTANCE = 256 }; // nodes visited per requested context node

// Prefetches wh_xpath, with no NUL in the expression or in a string variable, for at most
// `max_count` context nodes: `node`, and later nodes with its prefetch key. The reply words are the
// nodes of all node-sets; then each context node's ID and the end index of its node-set; then the
// number of context nodes and the XPathValueKind. The reply text is the values in order, and each
// string is NUL-terminated.
void wh_xpath_nearby(uint32_t argument_size, uint32_t node, uint32_t variables_size,
                     uint32_t max_count);
