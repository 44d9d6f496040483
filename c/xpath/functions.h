// The core function library. https://www.w3.org/TR/xpath-10/#corelib
#pragma once

#include "xpath/program.h"

// The bits of `context_flags`: the parts of the context that a value depends on.
enum { USES_NODE = 1, USES_POSITION = 2, USES_SIZE = 4 };

enum { VARIADIC = UINT8_MAX };

// If a function's only argument is optional, it defaults to the context node.
typedef struct {
    const char *name;
    uint8_t min_argument_count, max_argument_count;
    uint8_t type;                  // the result type
    uint8_t first_type, rest_type; // of the first and the remaining arguments
    uint8_t context_flags;
    FunctionBody *body; // NULL for type conversions, position() and last()
} Function;

// Returns the function called `name`, or NULL.
const Function *find_xpath_function(Span name);

// id() is the only function that accepts a string but does not convert a node-set to one.
FunctionBody xpath_id_of_string, xpath_id_of_nodes;

// Evaluates the node test prefix:*. The argument is the lowercase prefix, including the colon.
FunctionBody xpath_has_prefix;

// Evaluates the node test processing-instruction('target'). The argument is the target.
FunctionBody xpath_has_name;
