// Compiles an XPath 1.0 expression. https://www.w3.org/TR/xpath-10/#section-Expressions
#pragma once

#include "xpath/lexer.h"
#include "xpath/program.h"

// The maximum nesting depth of brackets and parentheses.
#define MAX_XPATH_DEPTH 256

typedef struct {
    Span name;
    ValueType type;
    Value value;
    bool has_external_node; // `value` included a node outside the context tree
} XPathVariable;

typedef VECTOR(XPathVariable) XPathVariables;

// `expression` must be NUL-terminated. The result is valid only if xpath_error.message is NULL.
Program compile_xpath(Span expression, const XPathVariables *variables);
