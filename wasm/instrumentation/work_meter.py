"""Inserts the work counter: a global that every branch back to a loop header decrements.

Charging the branch instead of the header makes the first iteration free of overhead, and most
loops of a parser run once. That iteration is part of the weight of the enclosing loop or export.
A weight is the expected number of instructions from the loop header to the branch, including
callees, if both outcomes of each condition are equally likely.
"""

from dataclasses import dataclass
from typing import NamedTuple

from .wat_module import Function, Module, get_branch_depths

# A bulk instruction costs one unit per 8 bytes, like a loop of loads and stores.
_BULK_COST_SHIFT = 3
# Long alternatives, such as growing a vector, are rare. One that is this many instructions longer
# counts half, which brings the work of real pages close to their exact instruction count.
_HALF_WEIGHT_LENGTH = 80
_MIN_PROBABILITY = 1e-300
_REPLACEMENTS = {f"memory.{name}": f"call ${name}_memory" for name in ("fill", "copy", "grow")}


class _Flow(NamedTuple):
    """The probability of reaching an instruction, and the expected path length if it is reached."""

    probability: float
    length: float


_UNREACHABLE = _Flow(0.0, 0.0)


@dataclass
class _Label:
    is_loop: bool
    entry: _Flow
    exit: _Flow = _UNREACHABLE
    alternative: _Flow = _UNREACHABLE  # of an `if` whose `else` has not begun


def _merge_flows(first: _Flow, second: _Flow) -> _Flow:
    if not first.probability or not second.probability:
        return first if first.probability else second
    shorter, longer = (first, second) if first.length < second.length else (second, first)
    difference = longer.length - shorter.length
    odds = longer.probability / (1 + difference / _HALF_WEIGHT_LENGTH)
    length = shorter.length + difference * odds / (odds + shorter.probability)
    return _Flow(first.probability + second.probability, length)


def _split_flow(probability: float, length: float, branch_count: int) -> _Flow:
    return _Flow(probability and max(probability / branch_count, _MIN_PROBABILITY), length)


def compute_weight(length: float) -> int:
    """Return the charge for a path of the expected `length`."""
    return max(round(length), 1)


def _create_charge(cost: str) -> str:
    """Return code that subtracts the i64 expression `cost`, and leaves whether it was available."""
    return f"global.get $work {cost} i64.sub global.set $work global.get $work i64.const 0 i64.ge_s"


def create_checked_charge(cost: str) -> str:
    """Return code that subtracts the i64 expression `cost`, and traps if it was not available."""
    return f"{_create_charge(cost)} i32.eqz if call $fail_work end"


def _meter_branch(instruction: str, weights: list[int | None]) -> str:
    """Rewrite a branch. `weights` has the charge for each target, or None if it is not a loop."""
    opcode, *operands = instruction.split()
    labels = operands[::2]  # each is followed by a comment

    def create_repeat(index: int, added_depth: int) -> str:
        charge = _create_charge(f"i64.const {weights[index]}")
        # V8 does not unroll a loop with a call. It parses 30% slower if these loops are unrolled.
        return f"{charge} br_if {int(labels[index]) + added_depth} call $fail_work unreachable"

    if opcode == "br":
        return create_repeat(0, 0)
    if opcode == "br_if":
        return f"if {create_repeat(0, 1)} end"
    code = "local.set $case"
    for index, weight in enumerate(weights):
        if weight:
            comparison = "i32.ge_u" if index == len(weights) - 1 else "i32.eq"
            code += (
                f" local.get $case i32.const {index} {comparison} if {create_repeat(index, 1)} end"
            )
            labels[index] = "$exhausted"  # never taken
    return f"{code} local.get $case br_table {' '.join(labels)}"


def _meter_function(module: Module, function: Function, lengths: dict[int, float]) -> float:
    """Rewrite `function`, and return the expected length of a call without loop repetitions."""
    labels = [_Label(False, _UNREACHABLE)]
    probability, length = 1.0, 0.0
    output: list[str] = []
    has_charge = False
    for instruction in function.instructions:
        opcode = instruction.partition(" ")[0]
        if opcode in ("block", "loop"):
            labels.append(_Label(opcode == "loop", _Flow(probability, length)))
        elif opcode == "if":
            probability, length = flow = _split_flow(probability, length + 1, 2)
            labels.append(_Label(False, flow, alternative=flow))
        elif opcode == "else":
            label = labels[-1]
            label.exit = _merge_flows(label.exit, _Flow(probability, length))
            (probability, length), label.alternative = label.alternative, _UNREACHABLE
        elif opcode == "end":
            label = labels.pop()
            flow = _merge_flows(label.exit, label.alternative)
            probability, length = _merge_flows(flow, _Flow(probability, length))
        elif opcode in ("br", "br_if", "br_table"):
            targets = [labels[depth] for depth in get_branch_depths(instruction)]
            flow = _split_flow(probability, length + 1, len(targets) + (opcode == "br_if"))
            for label in targets:
                if not label.is_loop:
                    label.exit = _merge_flows(label.exit, flow)
            probability, length = flow if opcode == "br_if" else _UNREACHABLE
            weights = [
                compute_weight(flow.length - label.entry.length) if label.is_loop else None
                for label in targets
            ]
            if any(weights):
                has_charge, instruction = True, _meter_branch(instruction, weights)
        elif opcode in ("return", "unreachable"):
            if opcode == "return":
                labels[0].exit = _merge_flows(labels[0].exit, _Flow(probability, length))
            probability, length = _UNREACHABLE
        elif opcode.startswith("call"):
            callee_lengths = [lengths[index] for index in module.get_call_targets(instruction)]
            length += 1 + sum(callee_lengths) / max(len(callee_lengths), 1)
        else:
            instruction = _REPLACEMENTS.get(opcode, instruction)
            length += 1
        output.append(instruction)
    if has_charge:  # the inner block becomes the target of branches to the function's label
        function.local_declaration += " (local $case i32)"
        prologue = ["block $exhausted", f"block {function.result}"]
        output = [*prologue, *output, "end return end call $fail_work unreachable"]
    function.instructions = output
    return _merge_flows(labels[0].exit, _Flow(probability, length)).length


def meter_functions(module: Module) -> dict[int, float]:
    """Rewrite every function, and return the expected length of each, by function index."""
    lengths: dict[int, float] = {}
    for index in module.sort_callees_first():
        lengths[index] = _meter_function(module, module.functions[index], lengths)
    return lengths


def create_support_functions(failure_address: int, failure: int, constants: list[range]) -> str:
    """Return the functions that metered code calls.

    A bulk write to `constants` traps here. If the host has write-protected those ranges, the fault
    would otherwise occur in the engine's own code, where it terminates the process.
    """
    size = "local.get $size i64.extend_i32_u"
    guards = " ".join(
        f"""(if (i32.lt_u (local.get $address) (i32.const {addresses.stop})) (then
          local.get $address i64.extend_i32_u {size} i64.add i64.const {addresses.start} i64.gt_u
          local.get $size i32.const 0 i32.ne i32.and
          if call $abort end))"""
        for addresses in constants
    )
    bulk_functions = [
        f"""(func ${operation}_memory (param $address i32) (param $source i32) (param $size i32)
          {create_checked_charge(f"{size} i64.const {_BULK_COST_SHIFT} i64.shr_u")}
          {guards}
          (memory.{operation} (local.get $address) (local.get $source) (local.get $size)))"""
        for operation in ("fill", "copy")
    ]
    # As in platform_abort, an out-of-bounds memory.fill traps without a signal.
    return f"""
        (func $abort (memory.fill (i32.const -1) (i32.const 0) (i32.const 2)) unreachable)
        (func $fail_work (i32.store (i32.const {failure_address}) (i32.const {failure}))
          call $abort unreachable)
        {" ".join(bulk_functions)}
        (func $grow_memory (param $count i32) (result i32)
          (if (i64.gt_u
                (i64.add (i64.extend_i32_u (memory.size)) (i64.extend_i32_u (local.get $count)))
                (global.get $max_page_count))
            (then (return (i32.const -1))))
          (memory.grow (local.get $count)))"""
