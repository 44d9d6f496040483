// Generates the code of location paths and predicates, and limits each step to the nodes it needs.
#pragma once

#include "xpath/code.h"
#include "xpath/steps.h"

// An expression to which steps and predicates can still be appended.
typedef struct {
    Code code; // excludes the open step
    bool has_open_step;
    bool follows_double_slash;
    Axis axis;
    NodeTest test;
    Code condition, filters;
    uint32_t limit;
} Path;

void open_step(Path *path, Axis axis, NodeTest test, bool follows_double_slash);

// Restricts the open step to the nodes for which `test`, called with `argument`, returns true.
void add_name_test(Path *path, FunctionBody *test, Span argument);

// Applies `predicate` to the open step or, if there is none, to the whole node-set.
void add_predicate(Path *path, Code *predicate);

// Completes the open step, if any, and returns the code of `path`.
Code *close_step(Path *path);

// These let the last step of `nodes` stop early, when the remaining nodes are not needed.
void limit_to_first_nodes(Code *nodes, uint32_t count);
void limit_to_any_node(Code *nodes);
