// The stack machine that evaluates a compiled expression.
#include "xpath/compare.h"
#include "xpath/nodes.h"
#include "xpath/numbers.h"
#include "xpath/order.h"
#include "xpath/steps.h"

static HOT void set_single_item(Slot *slot, Item item, bool exists) {
    slot->items.count = 0;
    *PUSH(slot->items) = item;
    slot->value.nodes = (NodeSet){slot->items.items, exists};
}

static void select_position(NodeSet *nodes, uint32_t position) {
    if (position && position <= nodes->count)
        *nodes = (NodeSet){nodes->items + position - 1, 1};
    else
        nodes->count = 0;
}

// The input may alias the slot's storage, because the write index never exceeds the read index.
static void begin_filter(Filter *filter, Slot *top) {
    filter->input = top->value.nodes;
    filter->position = top->items.count = 0;
}

static Instruction *continue_filter(Filter *filter, Machine *machine) {
    if (filter->position && (machine->top--)->value.boolean) {
        Item item = filter->input.items[filter->position - 1];
        *PUSH(machine->top->items) = item;
    }
    if (filter->position == filter->input.count) {
        machine->top->value.nodes = as_node_set(&machine->top->items);
        return NULL;
    }
    const Item *item = &filter->input.items[filter->position++];
    machine->context = (Context){item, filter->position, filter->input.count};
    return filter->predicate;
}

// Transfers ownership of the slot's storage to the cached constant.
static void cache_result(Instruction *instruction, Slot *top) {
    Instruction *cache_start = instruction->target;
    cache_start->opcode = OP_CONSTANT;
    cache_start->constant = top->value;
    cache_start->next = instruction->next;
    if (instruction->type == TYPE_NODES)
        top->items = (Items){0};
    else if (instruction->type == TYPE_STRING)
        top->text = (Buffer){0};
}

static double evaluate_arithmetic(Opcode opcode, double a, double b) {
    switch (opcode) {
    case OP_ADD:
        return a + b;
    case OP_SUBTRACT:
        return a - b;
    case OP_MULTIPLY:
        return a * b;
    case OP_DIVIDE:
        return a / b;
    default:
        return xpath_mod(a, b);
    }
}

// Runs to the end of the list and returns NULL, or begins a step or filter and returns its
// instruction.
static HOT Instruction *run_instructions(Instruction *instruction, Machine *machine) {
    const Context *context = &machine->context;
    Slot *top = machine->top;
    for (; instruction; instruction = instruction->next) {
        switch (instruction->opcode) {
        case OP_CONSTANT:
            (++top)->value = instruction->constant;
            break;
        case OP_ROOT:
            set_single_item(++top, (Item){get_tree_root(), 0}, true);
            break;
        case OP_CONTEXT:
            (++top)->value.nodes = (NodeSet){context->item, 1};
            break;
        case OP_ATTRIBUTE: {
            Item item = *context->item;
            item.attribute =
                item.attribute ? 0 : find_attribute_item(item.node, instruction->constant.string);
            set_single_item(++top, item, item.attribute);
            break;
        }
        case OP_POSITION:
            (++top)->value.number = context->position;
            break;
        case OP_LAST:
            (++top)->value.number = context->size;
            break;
        case OP_CONVERT:
            convert_slot(top, instruction->from, instruction->type);
            break;
        case OP_NEGATE:
            top->value.number = -top->value.number;
            break;
        case OP_STEP:
            begin_step(instruction->step, machine->top = top);
            return instruction;
        case OP_FILTER:
            begin_filter(&instruction->filter, machine->top = top);
            return instruction;
        case OP_SELECT_POSITION:
            select_position(&top->value.nodes, instruction->position);
            break;
        case OP_SELECT_LAST:
            select_position(&top->value.nodes, top->value.nodes.count);
            break;
        case OP_CALL:
            top = top + 1 - instruction->argument_count;
            instruction->body(top, instruction->argument_count, context);
            break;
        case OP_UNION:
            top--;
            compute_node_set_union(top, top[1].value.nodes);
            break;
        case OP_COMPARE:
            top--;
            top->value.boolean =
                evaluate_comparison(instruction->comparison, top->value, top[1].value);
            break;
        case OP_ADD:
        case OP_SUBTRACT:
        case OP_MULTIPLY:
        case OP_DIVIDE:
        case OP_MOD:
            top--;
            top->value.number =
                evaluate_arithmetic(instruction->opcode, top->value.number, top[1].value.number);
            break;
        case OP_AND:
        case OP_OR:
            if (top->value.boolean == (instruction->opcode == OP_OR))
                instruction = instruction->target;
            else
                top--;
            break;
        case OP_BEGIN_CACHE:
            break;
        case OP_END_CACHE:
            cache_result(instruction, top);
            break;
        case OP_BEGIN_MEMO:
            if (load_memoized_result(instruction->target->memo, &top->value))
                instruction = instruction->target;
            break;
        case OP_END_MEMO:
            store_memoized_result(instruction->memo, top->value);
            break;
        }
    }
    machine->top = top;
    return NULL;
}

COLD Value run_xpath(Program program, NodeId context_node) {
    static CALL_STATE Item start;
    start = (Item){context_node, 0};
    Machine machine = {program.stack, {&start, 1, 1}};
    Instruction *loop = NULL;
    for (Instruction *list = program.first;;) {
        Instruction *started_loop = run_instructions(list, &machine);
        if (started_loop) {
            started_loop->outer_loop = loop;
            started_loop->outer_context = machine.context;
            loop = started_loop;
        } else if (!loop) {
            return machine.top->value;
        }
        list = loop->opcode == OP_STEP ? continue_step(loop->step, &machine)
                                       : continue_filter(&loop->filter, &machine);
        if (!list) {
            machine.context = loop->outer_context;
            list = loop->next;
            loop = loop->outer_loop;
        }
    }
}
