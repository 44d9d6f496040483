// A compiled expression is a linked list of instructions for a stack machine. XPath has no
// recursion, so an instruction is never re-entered and can store its own loop state.
#pragma once

#include "xpath/memo.h"

typedef struct {
    const Item *item;
    uint32_t position;
    uint32_t size;
} Context;

typedef struct {
    Slot *top;
    Context context;
} Machine;

typedef enum {
    // These push a value.
    OP_CONSTANT,
    OP_ROOT,
    OP_CONTEXT,
    OP_ATTRIBUTE, // the context node's attribute whose name is `constant`
    OP_POSITION,
    OP_LAST,
    // These replace the top value.
    OP_CONVERT,
    OP_NEGATE,
    OP_STEP,
    OP_FILTER,
    OP_SELECT_POSITION,
    OP_SELECT_LAST,
    // These replace their operands with one value.
    OP_CALL,
    OP_UNION,
    OP_COMPARE,
    OP_ADD,
    OP_SUBTRACT,
    OP_MULTIPLY,
    OP_DIVIDE,
    OP_MOD,
    // These jump past `target` if the top value determines the result, and otherwise pop it.
    OP_AND,
    OP_OR,
    // These enclose context-independent code. OP_END_CACHE rewrites its `target`, the
    // OP_BEGIN_CACHE, to a constant.
    OP_BEGIN_CACHE,
    OP_END_CACHE,
    // These enclose code that depends only on the node-set at the top of the stack. If the result
    // is
    // known, OP_BEGIN_MEMO jumps past its `target`, the OP_END_MEMO.
    OP_BEGIN_MEMO,
    OP_END_MEMO,
} Opcode;

typedef struct Instruction Instruction;
typedef struct Step Step;
typedef struct Comparison Comparison;

// Stores the result in arguments[0], which exists even if `count` is 0.
typedef void FunctionBody(Slot *arguments, uint32_t count, const Context *context);

#define XPATH_FUNCTION(name)                                                                       \
    void name(Slot *arguments, __attribute__((unused)) uint32_t count,                             \
              __attribute__((unused)) const Context *context)

// The loop state of OP_FILTER, which retains the nodes of `input` that satisfy `predicate`.
typedef struct {
    Instruction *predicate;
    NodeSet input;
    uint32_t position;
} Filter;

struct Instruction {
    Opcode opcode;
    ValueType type; // the result type
    Instruction *next;
    union {
        Value constant;
        ValueType from;
        uint32_t position; // for OP_SELECT_POSITION
        Instruction *target;
        Step *step;
        Filter filter;
        Comparison *comparison;
        AnchorMemo *memo; // for OP_END_MEMO
        struct {
            FunctionBody *body;
            uint32_t argument_count;
        };
    };
    // The state to restore when this step or filter has finished running its nested lists.
    Instruction *outer_loop;
    Context outer_context;
};

typedef struct {
    Instruction *first;
    ValueType type;
    Slot *stack; // slot 0 is a sentinel: it is the top of the empty stack
} Program;

// The result is valid until the next run of `program`.
Value run_xpath(Program program, NodeId context_node);
