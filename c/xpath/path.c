#include "xpath/path.h"

#include "xpath/compare.h"

COLD void open_step(Path *path, Axis axis, NodeTest test, bool follows_double_slash) {
    close_step(path);
    path->has_open_step = true;
    path->follows_double_slash = follows_double_slash;
    path->axis = axis;
    path->test = test;
    path->condition.first = path->filters.first = NULL;
    path->limit = NO_LIMIT;
}

void add_name_test(Path *path, FunctionBody *test, Span argument) {
    Code predicate = create_constant_code(TYPE_STRING, (Value){.string = argument});
    predicate.context_flags = USES_NODE;
    Instruction *call = append_instruction(&predicate, OP_CALL, TYPE_BOOLEAN);
    call->body = test;
    call->argument_count = 1;
    add_predicate(path, &predicate);
}

// Appends `predicate` to the node-set code `nodes`. Returns the maximum position that can match.
static uint32_t append_filter(Code *nodes, Code *predicate) {
    if (is_single_instruction(predicate, OP_LAST)) {
        append_instruction(nodes, OP_SELECT_LAST, TYPE_NODES);
        return NO_LIMIT;
    }
    bool is_constant =
        is_single_instruction(predicate, OP_CONSTANT) && predicate->type == TYPE_NUMBER;
    double number = predicate->first->constant.number;
    if (is_constant && number >= 1 && number < NO_LIMIT && number == (uint32_t)number)
        return append_instruction(nodes, OP_SELECT_POSITION, TYPE_NODES)->position =
                   (uint32_t)number;

    if (predicate->type == TYPE_NUMBER) {
        Code position = create_single_instruction_code(OP_POSITION, TYPE_NUMBER, USES_POSITION);
        compare_code(predicate, IS_EQUAL, &position);
    }
    append_instruction(nodes, OP_FILTER, TYPE_NODES)->filter.predicate = predicate->first;
    bool is_limited = predicate->max_position && !(predicate->context_flags & USES_SIZE);
    return is_limited ? predicate->max_position : NO_LIMIT;
}

COLD void add_predicate(Path *path, Code *predicate) {
    bool is_positional =
        predicate->type == TYPE_NUMBER || predicate->context_flags & (USES_POSITION | USES_SIZE);
    if (predicate->type != TYPE_NUMBER)
        convert_code(predicate, TYPE_BOOLEAN);
    cache_shared_result(predicate);

    if (!path->has_open_step) {
        Code filtered = path->code;
        limit_to_first_nodes(&filtered, append_filter(&path->code, predicate));
    } else if (path->filters.first) {
        append_filter(&path->filters, predicate);
    } else if (is_positional) {
        path->limit = append_filter(&path->filters, predicate);
    } else if (path->condition.first) {
        combine_code(&path->condition, OP_AND, predicate);
    } else {
        path->condition = *predicate;
    }
}

static COLD Step *append_step(Code *code, Axis axis, NodeTest test) {
    Step *step = heap_allocate(sizeof *step);
    *step = (Step){.iterator = {.axis = axis, .test = test}, .limit = NO_LIMIT};
    return append_instruction(code, OP_STEP, TYPE_NODES)->step = step;
}

// Returns whether the step leads from many context nodes to the same nodes.
static bool is_converging_step(Axis axis, uint32_t limit) {
    if (axis == AXIS_PARENT || axis == AXIS_ANCESTOR || axis == AXIS_ANCESTOR_OR_SELF)
        return true;
    return limit == 1 && (axis == AXIS_PRECEDING || axis == AXIS_PRECEDING_SIBLING ||
                          axis == AXIS_FOLLOWING || axis == AXIS_FOLLOWING_SIBLING);
}

COLD Code *close_step(Path *path) {
    Code *code = &path->code;
    if (!path->has_open_step)
        return code;
    path->has_open_step = false;
    Axis axis = path->axis;
    bool has_filters = path->filters.first, has_predicates = has_filters || path->condition.first;

    // //a is equivalent to /descendant::a, unless a predicate is positional, as in //a[1].
    if (path->follows_double_slash && axis == AXIS_CHILD && !has_filters)
        axis = AXIS_DESCENDANT;
    else if (path->follows_double_slash)
        append_step(code, AXIS_DESCENDANT_OR_SELF,
                    axis == AXIS_ATTRIBUTE ? KIND_TEST(KIND_ELEMENT) : ANY_NODE_TEST);
    if (axis == AXIS_CHILD && has_filters && path->filters.first->opcode == OP_SELECT_LAST) {
        axis = AXIS_CHILD_FROM_LAST;
        path->limit = 1;
    }

    if (axis == AXIS_ATTRIBUTE && !has_predicates && !span_is_empty(path->test.name) &&
        is_single_instruction(code, OP_CONTEXT)) {
        code->first->opcode = OP_ATTRIBUTE;
        code->first->constant.string = path->test.name;
    } else if (axis != AXIS_SELF || path->test.mask || has_predicates) {
        bool extends_anchor = !code->anchor || code->anchor == code->last;
        Step *step = append_step(code, axis, path->test);
        if (code->context_flags && extends_anchor && is_converging_step(axis, path->limit))
            code->anchor = code->last;
        step->condition = path->condition.first;
        step->filters = path->filters.first;
        step->limit = path->limit;
    }
    return code;
}

void limit_to_first_nodes(Code *nodes, uint32_t count) {
    if (nodes->last->opcode != OP_STEP)
        return;
    Step *step = nodes->last->step;
    if (!step->filters && !is_reverse_axis(step->iterator.axis))
        step->limit = count;
}

void limit_to_any_node(Code *nodes) {
    if (nodes->last->opcode != OP_STEP)
        return;
    Step *step = nodes->last->step;
    step->is_existence_test = true;
    if (!step->filters)
        step->limit = 1;
}
