"""The build pass of wasm/instrumentation, applied to small modules in the text format."""

import shutil

import pytest
from instrumentation import rewriter
from instrumentation.verification import verify_module
from instrumentation.wat_module import BuildError, assemble_module

from wasmhtml._engine import create_engine
from wasmhtml._runtime.abi_constants import FAILURE_NONE, FAILURE_WORK, HEAP_PADDING

pytestmark = pytest.mark.skipif(not shutil.which("wat2wasm"), reason="wabt is not installed")

REPLY_ADDRESS, CONSTANT_ADDRESS, HEAP_ADDRESS = 1024, 100_000, 200_000
MODULE = f"""(module {{extra}}
  (memory (export "memory") 4)
  (global (mut i32) (i32.const 1024))
  (data (i32.const {HEAP_ADDRESS - 100}) "end of the constants")
  (func (export "_initialize"))
  (func (export "wh_reply_address") (result i32) i32.const {REPLY_ADDRESS})
  (func (export "wh_page_address") (export "heap_get_dirty_end") (result i32)
    i32.const {HEAP_ADDRESS})
  (func (export "platform_get_page_state_end") (export "platform_get_call_state_end")
    (export "platform_get_page_state_start") (export "platform_get_call_state_start") (result i32)
    i32.const 2048)
  (func $run (export "wh_run") (param $count i32) {{body}}))"""
FUNCTION_COUNT = 5
ABI = rewriter.Abi({"wh_run": ["count"]}, FAILURE_WORK, HEAP_PADDING)
DECREMENT = "(local.tee $count (i32.sub (local.get $count) (i32.const 1)))"
# Each runs `count` iterations.
LOOPS = {
    "br_if": f"(loop (br_if 0 {DECREMENT}))",
    "br": f"(block (loop (br_if 1 (i32.eqz {DECREMENT})) (br 0)))",
    "return": f"(loop (br_if 1 (i32.eqz {DECREMENT})) (br 0))",
    "nested": f"(loop (loop (br_if 1 {DECREMENT})))",
    "br_table default": f"(block (loop (br_table 1 0 {DECREMENT})))",
    "br_table case": f"(block (loop (br_table 0 1 (i32.eqz {DECREMENT}))))",
}


def compile_text(body, extra=""):
    return assemble_module(MODULE.format(body=body, extra=extra))


def create_instance(body, abi=ABI):
    binary = rewriter.instrument_module(compile_text(body), abi)
    instance = create_engine().compile_module(binary).create_instance()
    instance.get_memory_size()
    return instance


def get_failure(instance, work_limit, count):
    """Return the failure code of a call that must trap."""
    assert instance.call_export("wh_run", work_limit, (count,))
    return instance.create_word_reader(REPLY_ADDRESS, 1)()[0]


@pytest.mark.parametrize("name", LOOPS)
def test_work_approximates_instructions_and_the_limit_is_exact(name):
    instance = create_instance(LOOPS[name])
    assert instance.call_export("wh_run", 10**6, (1000,)) is None
    work = instance.get_work_used()
    assert 4000 <= work <= 8000  # an iteration has 5 to 7 instructions
    assert instance.call_export("wh_run", work, (1000,)) is None
    assert get_failure(instance, work - 1, 1000) == FAILURE_WORK


def test_infinite_loop_that_overwrites_memory_exceeds_the_work_limit():
    fill = "(memory.fill (i32.const 0) (i32.const 127) (i32.const 1024))"
    assert get_failure(create_instance(f"(loop {fill} (br 0))"), 10**6, 0) == FAILURE_WORK


@pytest.mark.parametrize("operation", ["fill", "copy"])
def test_bulk_instruction_is_charged_by_length(operation):
    operands = f"(i32.const {HEAP_ADDRESS}) (i32.const 0) (local.get $count)"
    instance = create_instance(f"(memory.{operation} {operands})")
    assert instance.call_export("wh_run", 1100, (8000,)) is None
    assert get_failure(instance, 1100, 16000) == FAILURE_WORK


@pytest.mark.parametrize(
    "write",
    [
        f"(memory.fill (i32.const {CONSTANT_ADDRESS}) (i32.const 1) (i32.const 1))",
        f"(memory.copy (i32.const 1000) (i32.const 0) (i32.const {CONSTANT_ADDRESS}))",
        f"(i32.store (i32.const {CONSTANT_ADDRESS}) (i32.const 1))",
    ],
    ids=["fill", "copy", "store"],
)
def test_write_to_protected_constants_traps(write):
    instance = create_instance(write)
    address = instance.call_setup_export("wh_constants_address", 1)
    size = instance.call_setup_export("wh_constants_size", 1)
    address, size = instance.protect_memory(address, size)
    assert address <= CONSTANT_ADDRESS < address + size
    assert get_failure(instance, 10**6, 0) == FAILURE_NONE
    assert instance.create_word_reader(CONSTANT_ADDRESS, 1)() == [0]


def test_memory_growth_is_limited_to_the_budget_of_the_page():
    abi = ABI._replace(parameter_names={"wh_run": ["size", "argument_size", "memory_kib"]})
    grow = "(loop (br_if 0 (i32.ne (memory.grow (i32.const 1)) (i32.const -1))))"
    instance = create_instance(f"(param i32 i32) {grow}", abi)
    assert instance.call_export("wh_run", 10**6, (0, 0, 1024)) is None
    assert 0 <= instance.get_memory_size() - HEAP_ADDRESS - (1 << 20) < 1 << 16


def test_stack_pointer_is_restored_before_each_call():
    record = f"(i32.store (i32.const {HEAP_ADDRESS}) (global.get 0))"
    instance = create_instance(f"{record} (global.set 0 (local.get $count))")
    for _ in range(2):
        assert instance.call_export("wh_run", 100, (16,)) is None
        assert instance.create_word_reader(HEAP_ADDRESS, 1)() == [1024]


TABLE = "(type $unary (func (param i32))) (table 1 1 funcref) (elem (i32.const 0) $run)"


@pytest.mark.parametrize(
    "body, extra, message",
    [
        ("(call $run (i32.const 0))", "", "no function may recurse"),
        ("(call $other)", "(func $other (call $run (i32.const 0)))", "no function may recurse"),
        ("(call_indirect (type $unary) (i32.const 0) (i32.const 0))", TABLE, "may recurse"),
        ("", '(import "wasi" "fd_write" (func))', "must have no import"),
        ("(data.drop 0)", "", "must not contain data.drop"),
        ("(table.set 0 (i32.const 0) (ref.null func))", TABLE, "must not contain table.set"),
    ],
)
def test_unsafe_module_fails_the_build(body, extra, message):
    with pytest.raises(BuildError, match=message):
        rewriter.instrument_module(compile_text(body, extra), ABI)


@pytest.mark.parametrize("name", LOOPS)
def test_verification_rejects_an_unmetered_loop(name):
    with pytest.raises(BuildError, match="unmetered loop"):
        verify_module(compile_text(LOOPS[name]), FUNCTION_COUNT)


def test_verification_rejects_a_charge_of_zero(monkeypatch):
    charge = "global.get 1 i64.const 0 i64.sub global.set 1 global.get 1 i64.const 0 i64.ge_s"
    monkeypatch.setattr("instrumentation.work_meter._create_charge", lambda cost: charge)
    with pytest.raises(BuildError, match="must not contain global.set 1"):
        rewriter.instrument_module(compile_text(LOOPS["br_if"]), ABI)


def test_verification_rejects_an_unmetered_bulk_instruction():
    body = "(memory.fill (i32.const 0) (i32.const 0) (local.get $count))"
    with pytest.raises(BuildError, match="must not contain memory.fill"):
        verify_module(compile_text(body), FUNCTION_COUNT)
