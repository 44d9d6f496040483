// An operator-precedence parser, with explicit stacks instead of recursion.
#include "xpath/parser.h"

#include "xpath/compare.h"
#include "xpath/numbers.h"
#include "xpath/step_syntax.h"

#define STRINGIFY(macro) STRINGIFY_TOKENS(macro)
#define STRINGIFY_TOKENS(text) #text

typedef struct {
    uint8_t kind; // the lexeme kind
    uint8_t precedence;
    uint8_t opcode;
    uint8_t relation;
} Operator;

static const Operator binary_operators[] = {
    {LEXEME_OR, 1, OP_OR, 0},
    {LEXEME_AND, 2, OP_AND, 0},
    {'=', 3, OP_COMPARE, IS_EQUAL},
    {LEXEME_NOT_EQUAL, 3, OP_COMPARE, IS_UNEQUAL},
    {'<', 4, OP_COMPARE, IS_LESS},
    {'>', 4, OP_COMPARE, IS_GREATER},
    {LEXEME_LESS_EQUAL, 4, OP_COMPARE, IS_LESS | IS_EQUAL},
    {LEXEME_GREATER_EQUAL, 4, OP_COMPARE, IS_GREATER | IS_EQUAL},
    {'+', 5, OP_ADD, 0},
    {'-', 5, OP_SUBTRACT, 0},
    {'*', 6, OP_MULTIPLY, 0},
    {LEXEME_DIV, 6, OP_DIVIDE, 0},
    {LEXEME_MOD, 6, OP_MOD, 0},
    {'|', 8, OP_UNION, 0},
};
static const Operator negation = {'-', 7, OP_NEGATE, 0};

// An operator whose last operand is not yet parsed, or an open bracket, parenthesis or call.
typedef struct {
    Lexeme lexeme;
    const Operator *operation; // NULL for a bracket, parenthesis or call
    uint32_t operand_base;
} PendingOperator;

static CALL_STATE VECTOR(Path) operands;
static CALL_STATE VECTOR(PendingOperator) pending;
static CALL_STATE uint32_t depth;

// Determines which lexemes are valid next.
typedef enum {
    EXPECT_OPERAND,
    AFTER_OPERAND,
    AFTER_ABBREVIATED_STEP,
    AFTER_ROOT,
    PARSE_COMPLETE
} ParserState;

static COLD void push_operand(Code code) {
    Path *operand = PUSH(operands);
    operand->code = code;
    operand->has_open_step = false;
}

static void push_context(void) {
    push_operand(create_single_instruction_code(OP_CONTEXT, TYPE_NODES, USES_NODE));
}

// The result is valid until the next push_operand.
static Code *pop_operand(void) {
    return close_step(&operands.items[--operands.count]);
}

static COLD void push_pending(const Operator *operation) {
    if (!operation && ++depth > MAX_XPATH_DEPTH)
        report_xpath_error(&xpath_lexeme,
                           "nesting depth must be at most " STRINGIFY(MAX_XPATH_DEPTH));
    *PUSH(pending) = (PendingOperator){xpath_lexeme, operation, operands.count};
    advance_lexeme(false);
}

static ParserState read_step(bool follows_double_slash) {
    return read_location_step(&LAST(operands), follows_double_slash) ? AFTER_OPERAND
                                                                     : AFTER_ABBREVIATED_STEP;
}

static void push_variable(const XPathVariables *variables) {
    for (uint32_t i = 0; i < variables->count; i++) {
        const XPathVariable *variable = &variables->items[i];
        if (span_equals(variable->name, xpath_lexeme.text)) {
            if (variable->has_external_node)
                report_xpath_error(&xpath_lexeme,
                                   "$% must contain only nodes of the context node's tree");
            push_operand(create_constant_code(variable->type, variable->value));
            return;
        }
    }
    report_xpath_error(&xpath_lexeme, "undefined variable $%");
}

// Replaces the arguments on the operand stack with the code of `call`.
static void end_function_call(const PendingOperator *call) {
    const Function *function = find_xpath_function(call->lexeme.text);
    if (operands.count == call->operand_base && !function->min_argument_count &&
        function->max_argument_count)
        push_context();
    uint32_t count = operands.count - call->operand_base;
    if (count < function->min_argument_count) {
        report_xpath_error(&call->lexeme, "too few arguments for %()");
        return;
    }
    if (count > function->max_argument_count && function->max_argument_count != VARIADIC) {
        report_xpath_error(&call->lexeme, "too many arguments for %()");
        return;
    }
    Code *arguments = heap_allocate((uint64_t)count * sizeof(Code));
    for (uint32_t i = count; i-- > 0;)
        arguments[i] = *pop_operand();
    if (count && function->first_type == TYPE_NODES && arguments->type != TYPE_NODES)
        report_xpath_error(&call->lexeme, "%() requires a node-set argument");
    else
        push_operand(create_call_code(function, arguments, count));
}

// Applies the pending operators of at least `precedence`.
static COLD void apply_operators(uint32_t precedence) {
    for (; pending.count && !xpath_error.message; pending.count--) {
        const Operator *operation = LAST(pending).operation;
        if (!operation || operation->precedence < precedence)
            return;
        Code *right = operation == &negation ? NULL : pop_operand();
        Code *left = close_step(&LAST(operands));
        if (!right)
            negate_code(left);
        else if (operation->opcode == OP_COMPARE)
            compare_code(left, operation->relation, right);
        else if (operation->opcode != OP_UNION ||
                 (left->type == TYPE_NODES && right->type == TYPE_NODES))
            combine_code(left, operation->opcode, right);
        else
            report_xpath_error(&LAST(pending).lexeme, "both operands of | must be node-sets");
    }
}

// The current lexeme is a comma, a closing bracket or parenthesis, or LEXEME_END.
static COLD ParserState end_expression(void) {
    apply_operators(0);
    if (xpath_error.message || (!pending.count && xpath_lexeme.kind == LEXEME_END))
        return PARSE_COMPLETE;
    if (!pending.count) {
        report_xpath_error(&xpath_lexeme, "unexpected %");
        return PARSE_COMPLETE;
    }
    const PendingOperator *opening = &LAST(pending);
    uint32_t kind = opening->lexeme.kind;
    if (kind == LEXEME_CALL && xpath_lexeme.kind == ',') {
        advance_lexeme(false);
        return EXPECT_OPERAND;
    }
    if (xpath_lexeme.kind != (kind == '[' ? ']' : ')')) {
        report_xpath_error(&xpath_lexeme, kind == '[' ? "expected ]" : "expected )");
    } else if (kind == '[') {
        Code *predicate = pop_operand();
        add_predicate(&LAST(operands), predicate);
    } else if (kind == '(') {
        close_step(&LAST(operands));
    } else {
        end_function_call(opening);
    }
    pending.count--;
    depth--;
    advance_lexeme(true);
    return AFTER_OPERAND;
}

static ParserState read_operand(const XPathVariables *variables) {
    if (is_step_start()) {
        push_context();
        return read_step(false);
    }
    uint32_t kind = xpath_lexeme.kind;
    switch (kind) {
    case '/':
    case LEXEME_DOUBLE_SLASH:
        push_operand(create_single_instruction_code(OP_ROOT, TYPE_NODES, 0));
        advance_lexeme(false);
        return kind != '/' || is_step_start() ? read_step(kind != '/') : AFTER_ROOT;
    case '-':
    case '(':
        push_pending(kind == '-' ? &negation : NULL);
        return EXPECT_OPERAND;
    case LEXEME_CALL:
        if (!find_xpath_function(xpath_lexeme.text))
            report_xpath_error(&xpath_lexeme, "XPath 1.0 has no function %()");
        push_pending(NULL);
        return xpath_lexeme.kind == ')' ? end_expression() : EXPECT_OPERAND;
    case LEXEME_NUMBER:
        push_operand(create_constant_code(TYPE_NUMBER,
                                          (Value){.number = read_xpath_number(xpath_lexeme.text)}));
        break;
    case LEXEME_LITERAL:
        push_operand(create_constant_code(TYPE_STRING, (Value){.string = xpath_lexeme.text}));
        break;
    case LEXEME_VARIABLE:
        push_variable(variables);
        break;
    default:
        report_xpath_error(&xpath_lexeme, "expected an expression");
    }
    advance_lexeme(true);
    return AFTER_OPERAND;
}

static ParserState read_after_operand(ParserState state) {
    uint32_t kind = xpath_lexeme.kind;
    if (kind == '[' || kind == '/' || kind == LEXEME_DOUBLE_SLASH) {
        if (state == AFTER_ROOT || (state == AFTER_ABBREVIATED_STEP && kind == '['))
            report_xpath_error(&xpath_lexeme, "unexpected %");
        if (LAST(operands).code.type != TYPE_NODES)
            report_xpath_error(&xpath_lexeme, "% must follow a node-set");
        if (kind == '[') {
            push_pending(NULL);
            return EXPECT_OPERAND;
        }
        advance_lexeme(false);
        return read_step(kind != '/');
    }
    if (kind == LEXEME_END || kind == ']' || kind == ')' || kind == ',')
        return end_expression();
    for (uint32_t i = 0; i < COUNT_OF(binary_operators); i++) {
        if (binary_operators[i].kind == kind) {
            apply_operators(binary_operators[i].precedence);
            push_pending(&binary_operators[i]);
            return EXPECT_OPERAND;
        }
    }
    report_xpath_error(&xpath_lexeme, "expected an operator");
    return PARSE_COMPLETE;
}

COLD Program compile_xpath(Span expression, const XPathVariables *variables) {
    begin_lexing(expression);
    advance_lexeme(false);
    for (ParserState state = EXPECT_OPERAND; state != PARSE_COMPLETE && !xpath_error.message;)
        state = state == EXPECT_OPERAND ? read_operand(variables) : read_after_operand(state);
    return xpath_error.message ? (Program){0} : finish_program(pop_operand());
}
