// Memoizes the code that follows an anchor: steps such as ../.. or ancestor::table, which lead from
// many context nodes to the same few nodes. The result of that code depends only on those nodes.
#pragma once

#include "xpath/value.h"

typedef union {
    Value scalar;
    struct {
        uint32_t start, count; // a range of `items` or `text`
    };
} MemoEntry;

typedef struct {
    ValueType type;
    bool has_run;
    NameSet keys; // the anchor node-sets; an ID is 1 + an index into `entries`
    VECTOR(MemoEntry) entries;
    Items items;
    Buffer text;
    uint32_t current_id;     // of the latest key, or 0 if its result is not stored
    uint32_t result_version; // changes when the result may differ from the previous one
} AnchorMemo;

// `*value` is the anchor's node-set. If its result is known, stores it there and returns true.
bool load_memoized_result(AnchorMemo *memo, Value *value);

// Call after load_memoized_result has returned false.
void store_memoized_result(AnchorMemo *memo, Value value);
