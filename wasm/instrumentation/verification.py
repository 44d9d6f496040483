"""Proves, on the finished binary, that every call ends within its work budget.

Without recursion, a call can repeat code only by branching to a loop. Every such branch must be
conditional on a successful charge, and compiled code must have no other write to the work
counter, no bulk instruction, and no means to change the state that the page reset relies on.
"""

import re

from .wat_module import BuildError, Function, disassemble_module, get_branch_depths

_STACK_POINTER_WRITE = "global.set 0"
_CHARGE_LENGTH = 7
_CHARGE_WRITE_OFFSET = 3
_CHARGE = re.compile(
    r"global\.get 1,i64\.const [1-9]\d*,i64\.sub,global\.set 1,global\.get 1,i64\.const 0,i64\.ge_s"
)
# The generated functions begin with $abort, $fail_work, and one for each of fill, copy and grow.
_SUPPORT_FUNCTION_COUNT = 5
_RESTRICTED_OPCODES = (
    *("global.set", "memory.fill", "memory.copy", "memory.grow", "memory.init", "data.drop"),
    *("table.", "elem.drop", "ref.func", "return_call"),
)


def _has_charge_at(instructions: list[str], start: int) -> bool:
    return bool(_CHARGE.fullmatch(",".join(instructions[max(start, 0) : start + _CHARGE_LENGTH])))


def _verify_function(function: Function, index: int) -> None:
    instructions, is_loop_by_depth = function.instructions, [False]
    for position, instruction in enumerate(instructions):
        opcode = instruction.partition(" ")[0]
        if opcode in ("block", "loop", "if"):
            is_loop_by_depth.append(opcode == "loop")
        elif opcode == "end":
            is_loop_by_depth.pop()
        elif any(is_loop_by_depth[depth] for depth in get_branch_depths(instruction)):
            if opcode != "br_if" or not _has_charge_at(instructions, position - _CHARGE_LENGTH):
                raise BuildError(f"function {index} has an unmetered loop: {instruction}")
        elif opcode.startswith(_RESTRICTED_OPCODES):
            is_charge = _has_charge_at(instructions, position - _CHARGE_WRITE_OFFSET)
            if not is_charge and instruction != _STACK_POINTER_WRITE:
                raise BuildError(f"function {index} must not contain {instruction}")


def verify_module(binary: bytes, compiled_function_count: int) -> None:
    """Raise `BuildError` unless `binary` is safe. Functions past the count are generated."""
    module = disassemble_module(binary)
    for keyword in ("import", "start"):
        if keyword in module.fields:
            raise BuildError(f"the module must have no {keyword}; got {module.fields[keyword][0]}")
    module.sort_callees_first()
    callable_count = compiled_function_count + _SUPPORT_FUNCTION_COUNT
    for index, function in enumerate(module.functions):
        if index >= compiled_function_count:
            if any(instruction.startswith("loop") for instruction in function.instructions):
                raise BuildError(f"generated function {index} has an unmetered loop")
            continue
        _verify_function(function, index)
        for instruction in function.instructions:
            if instruction.startswith("call") and any(
                target >= callable_count for target in module.get_call_targets(instruction)
            ):
                raise BuildError(f"function {index} must not call an entry point: {instruction}")
