"""Combines the work counter, the page reset and a wrapper for each export into the final module."""

import re
from collections.abc import Collection
from typing import NamedTuple

from .page_reset import create_reset_fields, read_constant_export, read_layout
from .verification import verify_module
from .wat_module import BuildError, Function, assemble_module, disassemble_module
from .work_meter import (
    compute_weight,
    create_checked_charge,
    create_support_functions,
    meter_functions,
)

_WASM_PAGE_SIZE = 1 << 16
# The heap of a new instance suffices for a page of a few hundred bytes.
_MIN_HEAP_SIZE = 1 << 14


class Abi(NamedTuple):
    """The facts that the pass needs from the C headers."""

    parameter_names: dict[str, list[str]]  # by export
    work_failure: int  # FAILURE_WORK
    heap_padding: int  # HEAP_PADDING


def parse_parameter_names(headers: Collection[str]) -> dict[str, list[str]]:
    """Return the parameter names of each `wh_*` function that `headers` declare."""
    declarations = re.findall(r"(?m)^\w+ (wh_\w+)\(([^)]*)\)", "\n".join(headers))
    return {name: re.findall(r"\w+ (\w+)", parameters) for name, parameters in declarations}


def _create_memory_limit(parameter_index: int, unit: int, base: int) -> str:
    """Return the code that lets the memory grow to `base` bytes plus a parameter in `unit`."""
    return f"""
      local.get {parameter_index} i64.extend_i32_u i64.const {unit} i64.mul
      i64.const {base + _WASM_PAGE_SIZE - 1} i64.add i64.const {_WASM_PAGE_SIZE} i64.div_u
      global.set $max_page_count"""


def _create_page_prologue(name: str, abi: Abi, heap_start: int) -> str:
    """Return the code that limits and resets the memory, if the export `name` takes a page."""
    names = abi.parameter_names[name]
    if "memory_kib" not in names:
        return ""
    if names[:2] not in (["size", "argument_size"], ["size", "image_size"]):
        raise BuildError(f"{name} must begin with size and argument_size; got {names[:2]}")
    first_size = "local.get 0 i64.extend_i32_u"
    if names[1] == "image_size":  # the image is aligned, and wh_load zeroes the gap before it
        first_size += f" i64.const {abi.heap_padding + 15} i64.add i64.const -16 i64.and"
    limit = _create_memory_limit(names.index("memory_kib"), 1024, heap_start)
    return f"{limit} {first_size} local.get 1 i64.extend_i32_u i64.add call $reset_memory"


def _create_wrapper(name: str, function: Function, prologue: str, call: str, length: float) -> str:
    """Return the exported function, which takes a work limit and returns the work that it used."""
    parameter_count = len(function.parameters)
    return f"""
      (func (export "{name}") (param {" ".join(function.parameters)} f64) (result f64)
        (local $limit i64)
        {prologue}
        local.get {parameter_count} i64.trunc_sat_f64_s local.tee $limit global.set $work
        (if (i64.lt_s (local.get $limit) (i64.const 0)) (then call $fail_work))
        {create_checked_charge(f"i64.const {compute_weight(length)}")}
        {" ".join(f"local.get {number}" for number in range(parameter_count))} {call}
        local.get $limit global.get $work i64.sub f64.convert_i64_s)"""


def instrument_module(binary: bytes, abi: Abi) -> bytes:
    """Return the verified final module for the compiler's output `binary`."""
    module = disassemble_module(binary)
    if "import" in module.fields:
        raise BuildError(f"the module must have no import; got {module.fields['import'][0]}")
    if module.functions[module.exports["_initialize"]].instructions not in ([], ["nop"]):
        raise BuildError("the module must have no constructors, because the reset would undo them")
    layout = read_layout(module)
    failure_address = read_constant_export(module, "wh_reply_address")
    lengths = meter_functions(module)
    page_count = -(-(layout.heap_start + _MIN_HEAP_SIZE) // _WASM_PAGE_SIZE)
    fields = [
        *(
            text
            for key in ("type", "table", "elem", "global")
            for text in module.fields.get(key, [])
        ),
        f'(memory (export "memory") {page_count} {(1 << 32) // _WASM_PAGE_SIZE})',
        "(global $work (mut i64) (i64.const 0))",
        "(global $max_page_count (mut i64) (i64.const 0))",
        *(function.to_text() for function in module.functions),
        create_support_functions(failure_address, abi.work_failure, layout.constants),
        create_reset_fields(layout, module.exports["heap_get_dirty_end"]),
    ]
    for name in sorted(abi.parameter_names):
        index = module.exports[name]
        function = module.functions[index]
        if function.result:
            value = read_constant_export(module, name)
            fields.append(f'(func (export "{name}") (result i32) i32.const {value})')
        else:
            prologue = f"i32.const {layout.data_start} global.set 0 "
            prologue += _create_page_prologue(name, abi, layout.heap_start)
            call = f"call {index}"
            if name == "wh_provide":  # the host's own request is not subject to a page's limit
                limit = _create_memory_limit(0, 1, 0)
                prologue += f" global.get $max_page_count {limit}"
                call += " global.set $max_page_count"
            fields.append(_create_wrapper(name, function, prologue, call, lengths[index]))
    result = assemble_module("(module\n" + "\n".join(fields) + ")")
    verify_module(result, len(module.functions))
    return result
