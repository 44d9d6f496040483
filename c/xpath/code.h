// Generates the code of an expression from that of its subexpressions, with type conversions. The
// parser has already checked the operands that must be node-sets.
#pragma once

#include "xpath/functions.h"

// An instruction list that pushes one value, and the static properties of that value.
typedef struct {
    Instruction *first, *last;
    ValueType type;
    uint32_t context_flags;
    uint32_t max_position; // as a predicate, false above this position; 0 if unknown
    // If set, the later instructions depend on the context only through this one's node-set.
    Instruction *anchor;
} Code;

Instruction *append_instruction(Code *code, Opcode opcode, ValueType type);

static inline bool is_single_instruction(const Code *code, Opcode opcode) {
    return code->first == code->last && code->first->opcode == opcode;
}

Code create_single_instruction_code(Opcode opcode, ValueType type, uint32_t context_flags);
Code create_constant_code(ValueType type, Value value);

void convert_code(Code *code, ValueType type);

// If `code` does not depend on the context, caches the result of its first evaluation. If it has an
// anchor, memoizes its result for each value of the anchor.
void cache_shared_result(Code *code);

// These store the resulting code in their first parameter.
void negate_code(Code *code);
void combine_code(Code *left, Opcode opcode, Code *right);
void compare_code(Code *left, uint32_t relation, Code *right);

Code create_call_code(const Function *function, Code *arguments, uint32_t count);

Program finish_program(Code *code);
