#include "xpath/compare.h"

#include "xpath/nodes.h"
#include "xpath/numbers.h"

static HOT uint32_t compare_numbers(double a, double b) {
    return a < b ? IS_LESS : a > b ? IS_GREATER : a == b ? IS_EQUAL : IS_UNORDERED;
}

// A returned string is valid until the next call with the same `side`.
enum { LEFT, RIGHT };
static Value get_node_value(Item item, ValueType type, uint32_t side) {
    static CALL_STATE Buffer storage[2];
    Span string = get_string_value(item, &storage[side]);
    return type == TYPE_STRING ? (Value){.string = string}
                               : (Value){.number = read_xpath_number(string)};
}

// Returns a byte string that is identical for equal values.
static Span get_value_key(Value *value, ValueType type) {
    if (type == TYPE_STRING)
        return value->string;
    value->number += 0.0; // normalizes -0 to 0
    const uint8_t *bytes = (const uint8_t *)&value->number;
    return (Span){bytes, bytes + sizeof value->number};
}

static COLD void compute_summary(NodeSetSummary *summary, NodeSet nodes, uint32_t relation,
                                 ValueType type) {
    name_set_clear(&summary->members);
    summary->extremum = NOT_A_NUMBER;
    for (uint32_t i = 0; i < nodes.count; i++) {
        Value value = get_node_value(nodes.items[i], type, RIGHT);
        if (is_equality_relation(relation))
            name_set_add(&summary->members, get_value_key(&value, type));
        else if (__builtin_isnan(summary->extremum) ||
                 compare_numbers(summary->extremum, value.number) & relation)
            summary->extremum = value.number;
    }
    summary->is_computed = true;
}

static COLD bool compare_with_summary(Value left, uint32_t relation, const NodeSetSummary *right,
                                      ValueType type) {
    if (!is_equality_relation(relation))
        return compare_numbers(left.number, right->extremum) & relation;
    bool is_member = !(type == TYPE_NUMBER && __builtin_isnan(left.number)) &&
                     name_set_find(&right->members, get_value_key(&left, type));
    return relation == IS_EQUAL ? is_member : name_set_get_size(&right->members) > is_member;
}

static HOT bool compare_values(Value left, uint32_t relation, Value right, ValueType type) {
    if (type == TYPE_STRING)
        return span_equals(left.string, right.string) == (relation == IS_EQUAL);
    return compare_numbers(left.number, right.number) & relation;
}

bool evaluate_comparison(Comparison *comparison, Value left, Value right) {
    uint32_t relation = comparison->relation;
    ValueType type = comparison->type;
    NodeSetSummary *summary = comparison->right_is_set ? &comparison->summary : NULL;
    if (summary && !comparison->is_summary_cached) {
        if (left.nodes.count < right.nodes.count) {
            SWAP(left, right);
            relation = mirror_relation(relation);
        }
        summary->is_computed = false;
        if (right.nodes.count == 1) {
            right = get_node_value(right.nodes.items[0], type, RIGHT);
            summary = NULL;
        }
    }
    const AnchorMemo *memo = comparison->right_memo;
    if (summary && memo && memo->result_version != comparison->summarized_version) {
        comparison->summarized_version = memo->result_version;
        summary->is_computed = false;
    }
    if (summary && !summary->is_computed)
        compute_summary(summary, right.nodes, relation, type);

    for (uint32_t i = 0; i < (comparison->left_is_set ? left.nodes.count : 1); i++) {
        Value value =
            comparison->left_is_set ? get_node_value(left.nodes.items[i], type, LEFT) : left;
        if (summary ? compare_with_summary(value, relation, summary, type)
                    : compare_values(value, relation, right, type))
            return true;
    }
    return false;
}
