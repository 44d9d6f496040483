// The operators = != < <= > >=. https://www.w3.org/TR/xpath-10/#booleans
#pragma once

#include "xpath/program.h"

// The outcomes of comparing two values. A relation is the mask of outcomes for which it is true.
enum { IS_LESS = 1, IS_EQUAL = 2, IS_GREATER = 4, IS_UNORDERED = 8 };
enum { IS_UNEQUAL = IS_LESS | IS_GREATER | IS_UNORDERED };

static inline bool is_equality_relation(uint32_t relation) {
    return relation == IS_EQUAL || relation == IS_UNEQUAL;
}

// Returns the equivalent of `relation` for swapped operands.
static inline uint32_t mirror_relation(uint32_t relation) {
    return is_equality_relation(relation) ? relation : relation ^ (IS_LESS | IS_GREATER);
}

// A summary of the right node-set, which avoids comparing every pair of nodes.
typedef struct {
    bool is_computed;
    NameSet members; // for = and !=
    double extremum; // for <, <=, > and >=
} NodeSetSummary;

// Each operand is a node-set or has the comparison `type`.
struct Comparison {
    uint32_t relation;
    ValueType type; // TYPE_NUMBER or TYPE_STRING
    bool left_is_set, right_is_set;
    // True if the right operand is invariant or memoized. If false, it is a node-set only if the
    // left one is too.
    bool is_summary_cached;
    NodeSetSummary summary;
    const AnchorMemo *right_memo;
    uint32_t summarized_version; // the result_version of `right_memo` that `summary` describes
};

bool evaluate_comparison(Comparison *comparison, Value left, Value right);
