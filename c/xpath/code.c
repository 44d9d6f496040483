#include "xpath/code.h"

#include "xpath/compare.h"
#include "xpath/path.h"

static CALL_STATE uint32_t instruction_count;

static COLD Instruction *create_instruction(Opcode opcode) {
    Instruction *instruction = heap_allocate(sizeof *instruction);
    *instruction = (Instruction){.opcode = opcode};
    instruction_count++;
    return instruction;
}

COLD Instruction *append_instruction(Code *code, Opcode opcode, ValueType type) {
    Instruction *instruction = create_instruction(opcode);
    *(code->first ? &code->last->next : &code->first) = instruction;
    code->type = instruction->type = type;
    code->max_position = 0;
    return code->last = instruction;
}

static void append_code(Code *code, const Code *suffix) {
    *(code->first ? &code->last->next : &code->first) = suffix->first;
    code->last = suffix->last;
    code->context_flags |= suffix->context_flags;
}

Code create_single_instruction_code(Opcode opcode, ValueType type, uint32_t context_flags) {
    Code code = {.context_flags = context_flags};
    append_instruction(&code, opcode, type);
    return code;
}

COLD Code create_constant_code(ValueType type, Value value) {
    Code code = create_single_instruction_code(OP_CONSTANT, type, 0);
    code.first->constant = value;
    return code;
}

COLD void convert_code(Code *code, ValueType type) {
    ValueType from = code->type;
    if (from == type)
        return;
    if (from == TYPE_NODES && type == TYPE_BOOLEAN)
        limit_to_any_node(code);
    else if (from == TYPE_NODES)
        limit_to_first_nodes(code, 1);
    append_instruction(code, OP_CONVERT, type)->from = from;
}

static void memoize_after_anchor(Code *code) {
    Instruction *anchor = code->anchor;
    code->anchor = NULL;
    bool is_existence_test = anchor->next == code->last && code->last->opcode == OP_CONVERT &&
                             code->type == TYPE_BOOLEAN;
    if (anchor == code->last || is_existence_test)
        return;
    Instruction *memo_start = create_instruction(OP_BEGIN_MEMO);
    memo_start->next = anchor->next;
    anchor->next = memo_start;
    AnchorMemo *memo = heap_allocate_zeroed(sizeof *memo);
    memo->type = code->type;
    memo_start->target = append_instruction(code, OP_END_MEMO, code->type);
    memo_start->target->memo = memo;
}

COLD void cache_shared_result(Code *code) {
    if (code->anchor)
        memoize_after_anchor(code);
    if (code->context_flags || code->first == code->last)
        return;
    Instruction *cache_start = create_instruction(OP_BEGIN_CACHE);
    cache_start->next = code->first;
    code->first = cache_start;
    append_instruction(code, OP_END_CACHE, code->type)->target = cache_start;
}

// If one operand depends on the context and the other does not, the latter is evaluated only once.
// The anchor of `left` remains the anchor of the result if `right` is invariant.
static void cache_invariant_operands(Code *left, Code *right) {
    if (right->context_flags)
        cache_shared_result(left);
    if (left->context_flags || right->context_flags)
        cache_shared_result(right);
}

void negate_code(Code *code) {
    convert_code(code, TYPE_NUMBER);
    append_instruction(code, OP_NEGATE, TYPE_NUMBER);
}

COLD void combine_code(Code *left, Opcode opcode, Code *right) {
    bool is_logical = opcode == OP_AND || opcode == OP_OR;
    ValueType type = is_logical ? TYPE_BOOLEAN : opcode == OP_UNION ? TYPE_NODES : TYPE_NUMBER;
    convert_code(left, type);
    convert_code(right, type);
    cache_invariant_operands(left, right);
    if (is_logical) {
        uint32_t max_position = left->max_position ? left->max_position : right->max_position;
        append_instruction(left, opcode, type)->target = right->last;
        append_code(left, right);
        left->max_position = opcode == OP_AND ? max_position : 0;
    } else {
        append_code(left, right);
        append_instruction(left, opcode, type);
    }
}

// Converts the operands that are not node-sets, and returns the comparison type.
static ValueType convert_comparison_operands(Code *left, uint32_t relation, Code *right) {
    uint32_t types = 1 << left->type | 1 << right->type;
    bool as_booleans =
        types & 1 << TYPE_BOOLEAN && (is_equality_relation(relation) || types & 1 << TYPE_NODES);
    bool as_strings =
        is_equality_relation(relation) && !(types & (1 << TYPE_BOOLEAN | 1 << TYPE_NUMBER));
    ValueType type = as_strings ? TYPE_STRING : TYPE_NUMBER;
    for (Code *operand = left; operand; operand = operand == left ? right : NULL) {
        if (as_booleans)
            convert_code(operand, TYPE_BOOLEAN);
        if (operand->type != TYPE_NODES)
            convert_code(operand, type);
    }
    return type;
}

// The operand with the higher priority becomes the right operand. An invariant node-set that is
// compared with many values belongs on the right, where it is summarized once. Any other node-set
// belongs on the left, where the first matching node ends the comparison. A node-set that is
// computed from an anchor is treated as invariant, because consecutive contexts share it.
static int32_t get_right_operand_priority(const Code *operand, const Code *other) {
    if (operand->type == TYPE_NODES && !operand->context_flags && other->context_flags)
        return 2;
    if (operand->type == TYPE_NODES)
        return operand->anchor && operand->anchor != operand->last && other->context_flags ? 1 : -2;
    return is_single_instruction(operand, OP_POSITION) ? -1 : 0;
}

static uint32_t get_max_matching_position(const Code *left, uint32_t relation, const Code *right) {
    if (!is_single_instruction(left, OP_POSITION) || relation & IS_GREATER ||
        !is_single_instruction(right, OP_CONSTANT) || right->type != TYPE_NUMBER)
        return 0;
    double bound = right->first->constant.number;
    return bound >= 1 && bound < UINT32_MAX ? (uint32_t)bound : 0;
}

COLD void compare_code(Code *left, uint32_t relation, Code *right) {
    ValueType type = convert_comparison_operands(left, relation, right);
    if (get_right_operand_priority(left, right) > get_right_operand_priority(right, left)) {
        SWAP(*left, *right);
        relation = mirror_relation(relation);
    }
    Comparison *comparison = heap_allocate(sizeof *comparison);
    *comparison = (Comparison){.relation = relation,
                               .type = type,
                               .left_is_set = left->type == TYPE_NODES,
                               .right_is_set = right->type == TYPE_NODES,
                               .is_summary_cached = left->context_flags && !right->context_flags};
    uint32_t max_position = get_max_matching_position(left, relation, right);
    cache_invariant_operands(left, right);
    if (comparison->right_is_set && right->last->opcode == OP_END_MEMO) {
        comparison->right_memo = right->last->memo;
        comparison->is_summary_cached = true;
    }
    append_code(left, right);
    append_instruction(left, OP_COMPARE, TYPE_BOOLEAN)->comparison = comparison;
    left->max_position = max_position;
}

COLD Code create_call_code(const Function *function, Code *arguments, uint32_t count) {
    if (!count && !function->body)
        return create_single_instruction_code(function->context_flags == USES_SIZE ? OP_LAST
                                                                                   : OP_POSITION,
                                              TYPE_NUMBER, function->context_flags);
    FunctionBody *body = function->body;
    uint32_t later_context_flags = function->context_flags; // of all but the first argument
    Code call = {.context_flags = function->context_flags};
    for (uint32_t i = 0; i < count; i++) {
        if (body == xpath_id_of_string && arguments[i].type == TYPE_NODES)
            body = xpath_id_of_nodes;
        else
            convert_code(&arguments[i], i ? function->rest_type : function->first_type);
        call.context_flags |= arguments[i].context_flags;
        later_context_flags |= i ? arguments[i].context_flags : 0;
    }
    if (!body)
        return *arguments;
    call.anchor = count && !later_context_flags ? arguments->anchor : NULL;
    for (uint32_t i = 0; i < count; i++) {
        if (call.context_flags && (i || !call.anchor))
            cache_shared_result(&arguments[i]);
        append_code(&call, &arguments[i]);
    }
    Instruction *instruction = append_instruction(&call, OP_CALL, function->type);
    instruction->body = body;
    instruction->argument_count = count;
    return call;
}

Program finish_program(Code *code) {
    cache_shared_result(code); // the program may run for several context nodes
    // A step needs two additional slots, which is the maximum for any instruction.
    uint64_t slot_count = 2 * (uint64_t)instruction_count + 1;
    return (Program){code->first, code->type, heap_allocate_zeroed(slot_count * sizeof(Slot))};
}
