"""Generates the code that restores the module's memory before each page.

It is generated rather than compiled from C so that it uses no stack and, with isolation enabled,
reads nothing from the memory: its inputs are the host's parameters, globals that no C code can
write, `memory.size` and an immutable passive data segment.
"""

import re
from typing import NamedTuple

from .wat_module import BuildError, Module

_ESCAPED_BYTES = [f"\\{byte:02x}" for byte in range(256)]
_STATE_BOUND_EXPORTS = [
    f"platform_get_{section}_state_{bound}"
    for section in ("page", "call")
    for bound in ("start", "end")
]


class Layout(NamedTuple):
    """The memory consists of the stack, the static data and the heap, in that order."""

    data_start: int
    constants: list[range]  # the strings before the mutable state, and the tables after it
    heap_start: int
    data: bytes  # the initial content from `data_start` to `heap_start`


def read_constant_export(module: Module, name: str) -> int:
    """Return the result of the export `name`, which must consist of one constant."""
    body = " ".join(module.functions[module.exports[name]].instructions)
    if not (match := re.fullmatch(r"i32\.const (\d+)", body)):
        raise BuildError(f"the export {name} must return a constant; got {body[:80]}")
    return int(match[1])


def read_layout(module: Module) -> Layout:
    (stack_pointer,) = module.fields["global"]
    data_start = int(stack_pointer.rpartition(" ")[2].rstrip(")"))
    heap_start = read_constant_export(module, "wh_page_address")
    memory, data_end = bytearray(heap_start), data_start
    for segment in module.fields.get("data", []):
        prefix, _, literal = segment[:-2].partition(' "')
        content = literal.replace("\\", "\\x").encode().decode("unicode_escape").encode("latin-1")
        address = int(prefix.rpartition(" ")[2].rstrip(")"))
        memory[address : address + len(content)] = content
        data_end = max(data_end, address + len(content))
    state_bounds = [read_constant_export(module, name) for name in _STATE_BOUND_EXPORTS]
    constants = [range(data_start, min(state_bounds)), range(max(state_bounds), data_end)]
    return Layout(data_start, constants, heap_start, bytes(memory[data_start:]))


def create_reset_fields(layout: Layout, get_dirty_end_index: int) -> str:
    """Return the data segment, the globals and the functions of the reset (c/abi/setup.h)."""
    data_start, (strings, tables), heap_start, data = layout
    return f"""
      (data $static_data "{"".join(map(_ESCAPED_BYTES.__getitem__, data))}")
      (global $is_isolated (mut i32) (i32.const 1))
      (global $skip_start_0 (mut i32) (i32.const {strings.start}))
      (global $skip_end_0 (mut i32) (i32.const {strings.start}))
      (global $skip_start_1 (mut i32) (i32.const {tables.start}))
      (global $skip_end_1 (mut i32) (i32.const {tables.start}))
      (func $restore_data (param $start i32) (param $end i32)
        (br_if 0 (i32.eq (local.get $start) (local.get $end)))
        (memory.init $static_data (local.get $start)
          (i32.sub (local.get $start) (i32.const {data_start}))
          (i32.sub (local.get $end) (local.get $start))))
      (func (export "_initialize")
        (call $restore_data (i32.const {data_start}) (i32.const {heap_start})))
      (func (export "wh_constants_address") (param $index i32) (result i32)
        (select (i32.const {tables.start}) (i32.const {strings.start}) (local.get $index)))
      (func (export "wh_constants_size") (param $index i32) (result i32)
        (select (i32.const {len(tables)}) (i32.const {len(strings)}) (local.get $index)))
      (func $skip (export "wh_skip_constants") (param $index i32) (param $start i32) (param i32)
        (local $end i32)
        (local.set $end (i32.add (local.get $start) (local.get 2)))
        (if (local.get $index)
          (then (global.set $skip_start_1 (local.get $start))
                (global.set $skip_end_1 (local.get $end)))
          (else (global.set $skip_start_0 (local.get $start))
                (global.set $skip_end_0 (local.get $end)))))
      (func (export "wh_disable_isolation")
        (global.set $is_isolated (i32.const 0))
        (call $skip (i32.const 0) (i32.const {strings.start}) (i32.const {len(strings)}))
        (call $skip (i32.const 1) (i32.const {tables.start}) (i32.const {len(tables)})))
      (func $reset_memory (param $input_size i64) (local $start i64) (local $end i64)
        (local.set $start (i64.add (i64.const {heap_start}) (local.get $input_size)))
        (local.set $end (if (result i64) (global.get $is_isolated)
          (then (i64.shl (i64.extend_i32_u (memory.size)) (i64.const 16)))
          (else (i64.extend_i32_u (call {get_dirty_end_index})))))
        (if (i64.lt_u (local.get $start) (local.get $end)) (then
          (memory.fill (i32.wrap_i64 (local.get $start)) (i32.const 0)
            (i32.wrap_i64 (i64.sub (local.get $end) (local.get $start))))))
        (memory.fill (i32.const 0) (i32.const 0) (i32.const {data_start}))
        (call $restore_data (i32.const {data_start}) (global.get $skip_start_0))
        (call $restore_data (global.get $skip_end_0) (global.get $skip_start_1))
        (call $restore_data (global.get $skip_end_1) (i32.const {heap_start})))"""
