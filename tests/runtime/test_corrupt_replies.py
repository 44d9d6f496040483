"""Host validation of faulty modules: WAT stubs, and the real module with corrupted replies."""

import random
import re
import struct

import pytest
import wasmtime

from bench.calls import CALLS
from wasmhtml import LimitError, Limits, Sandbox, SandboxError, WasmHTMLError
from wasmhtml._engine.wasmtime_instance import WasmtimeInstance
from wasmhtml._runtime.abi_constants import ABI_VERSION, NODE_WORDS
from wasmhtml._runtime.instance import Program
from wasmhtml._runtime.instance_pool import InstancePool

LIMITS = Limits(memory=4 << 20, work=20_000_000, output=1 << 20)
FIELDS = ["failure", "status", "pages", "argument", "text", "text_size", "words", "word_count"]
PAGE = """<!DOCTYPE html><h1 class=a>T</h1><template><p></template><x-y a=1>é</x-y><!--c-->
<svg><g/></svg><table id=t><caption>c<tr><th>a<th>b<th>c
<tr><td>1<td rowspan=2>x<td>1.5<tr><td>2</table><table></table>"""
RANGE_ERROR = "invalid wh_parse reply: expected a range within"
SIGNATURE_ERROR = r"wh_parse must have the type \(i32 i32 i32 i32 i32 f64\)"

STUB = """(module {extra}
  (memory (export "memory") 2 65536)
  (func (export "_initialize"))
  (func (export "wh_version") (result i32) i32.const {version})
  (func (export "wh_page_address") (result i32) i32.const 4096)
  (func (export "wh_reply_address") (result i32) i32.const {reply})
  (func (export "wh_constants_address") (param i32) (result i32) i32.const {constants})
  (func (export "wh_constants_size") (param i32) (result i32) i32.const 1024)
  (func (export "wh_skip_constants") (param i32 i32 i32))
  (func (export "wh_disable_isolation"))
  (func (export "wh_provide") (param i32 f64))
  (func (export "wh_names") (param f64) (i32.store (i32.const 92) (i32.const 1)))
  (func $parse (export "{name}") (param {parameters}) {body}))"""
STUB_PARTS = {
    "extra": "",
    "version": ABI_VERSION,
    "reply": 64,
    "name": "wh_parse",
    "parameters": "i32 i32 i32 i32 i32 f64",
    "constants": 1024,
    "body": "",
}


def parse_with_stub(page="<p>", **parts):
    program = Program(bytes(wasmtime.wat2wasm(STUB.format(**STUB_PARTS | parts))))
    sandbox = Sandbox()
    sandbox._pool = InstancePool(LIMITS, True, program)
    return sandbox.parse(page)


def build_reply_stores(**fields):
    store = "(i32.store (i32.const {}) (i32.const {}))".format
    return " ".join(store(64 + 4 * FIELDS.index(name), value) for name, value in fields.items())


@pytest.mark.parametrize(
    "body, message",
    [
        ("unreachable", "trapped: .*unreachable"),
        ("(drop (i32.load (i32.const -1)))", "trapped: .*out of bounds"),
        ("(drop (i32.div_u (i32.const 1) (i32.const 0)))", "trapped: .*divide by zero"),
        ("(call $parse" + " (local.get 0)" * 5 + " (local.get 5))", "trapped: .*stack"),
        (build_reply_stores(text=-1, text_size=1), RANGE_ERROR),
        (build_reply_stores(text=1, text_size=-1), RANGE_ERROR),
        (build_reply_stores(words=-4, word_count=1), RANGE_ERROR),
        (
            build_reply_stores(words=2, word_count=1),
            "invalid wh_parse reply: expected an address aligned",
        ),
        (build_reply_stores(word_count=1 << 30), RANGE_ERROR),
        (build_reply_stores(pages=60_000, text_size=1 << 30), RANGE_ERROR),
        # The engine enforces the memory budget even without the module's own accounting.
        ("(drop (memory.grow (i32.const 1000)))" + build_reply_stores(text=1 << 25), RANGE_ERROR),
        ("", "invalid wh_parse reply: expected 4 words"),
    ],
)
def test_trap_or_invalid_reply_raises_sandbox_error(body, message):
    with pytest.raises(SandboxError, match=message):
        parse_with_stub(body=body)


@pytest.mark.parametrize(
    "parts, message",
    [
        (
            {"version": ABI_VERSION + 1},
            f"must have ABI version {ABI_VERSION}; got {ABI_VERSION + 1}",
        ),
        ({"reply": -8}, "invalid wh_reply_address reply: expected a range within"),
        ({"name": "other"}, "lacks the export wh_parse"),
        ({"parameters": "i32 " * 20}, SIGNATURE_ERROR),
        ({"parameters": "i32 i32 i32 i32 v128 f64"}, SIGNATURE_ERROR),
        ({"extra": '(import "wasi" "fd_write" (func))'}, "does not start"),
        ({"extra": "(func $trap unreachable) (start $trap)"}, "does not start"),
        ({"constants": 1 << 20}, "invalid wh_constants_address reply: expected a range below"),
        ({"extra": "(table 10000000 funcref)"}, "does not start"),
        ({"body": "i32.const 1"}, "does not compile"),
        ({"page": " " * 200_000}, "invalid wh_provide reply: expected a memory of at least"),
    ],
)
def test_incompatible_module_raises_sandbox_error(parts, message):
    with pytest.raises(SandboxError, match=message):
        parse_with_stub(**parts)


class ReplyView:
    """Writable views of a reply in the module's memory."""

    def __init__(self, instance, address):
        self.memory = instance.read_memory(0, instance.get_memory_size())
        self.fields = self.memory[address : address + 32].cast("I")
        text, size, words, count = self.fields[4:]
        self.text = self.memory[text : text + size]
        self.words = self.memory[words : words + 4 * count].cast("I")


@pytest.fixture
def create_corrupting_sandbox(monkeypatch):
    """Return a factory of sandboxes that run `corrupt_reply(export, reply)` after each call."""
    call = WasmtimeInstance.call_export
    address = Sandbox()._pool.create_instance()._reply_address

    def create_corrupting_sandbox(corrupt_reply):
        def corrupting_call(instance, name, work_limit, parameters):
            trap = call(instance, name, work_limit, parameters)
            if len(parameters) > 1 and not trap:
                corrupt_reply(name, ReplyView(instance, address))
            return trap

        monkeypatch.setattr(WasmtimeInstance, "call_export", corrupting_call)
        return Sandbox(LIMITS)

    return create_corrupting_sandbox


def test_invalid_utf8_is_a_sandbox_error(create_corrupting_sandbox):
    def corrupt_reply(export, reply):
        if export != "wh_parse":
            reply.text[0] = 0xFF

    with pytest.raises(SandboxError, match="invalid .* reply: expected UTF-8 text; got byte 255"):
        create_corrupting_sandbox(corrupt_reply).parse(PAGE).tables()


@pytest.mark.parametrize("shape", [(1 << 31, 0), (1 << 31, 1 << 31), (1, 1 << 31)])
def test_oversized_table_shape_raises_sandbox_error(create_corrupting_sandbox, shape):
    def corrupt_reply(export, reply):
        if export == "wh_tables":
            struct.pack_into("<2I", reply.words, 0, *shape)

    with pytest.raises(SandboxError, match="invalid wh_tables reply: expected"):
        create_corrupting_sandbox(corrupt_reply).parse("<table></table>").tables()


@pytest.mark.parametrize("part, size", [("text", 1 << 19), ("words", 1 << 17)])
def test_host_enforces_the_output_budget(create_corrupting_sandbox, part, size):
    def corrupt_reply(export, reply):
        if export == "wh_tables":
            reply.fields[FIELDS.index(part)], reply.fields[FIELDS.index(part) + 1] = 0, size

    with pytest.raises(LimitError, match="output budget"):
        create_corrupting_sandbox(corrupt_reply).parse(PAGE).tables()


def test_argument_address_in_protected_memory_is_a_sandbox_error(create_corrupting_sandbox):
    address, _ = Sandbox()._pool.create_instance().protected_ranges[1]

    def corrupt_reply(export, reply):
        reply.fields[FIELDS.index("argument")] = address

    with pytest.raises(SandboxError, match="expected an argument address in the heap"):
        create_corrupting_sandbox(corrupt_reply).parse(PAGE).select("td")


def test_a_cycle_of_siblings_is_an_error(create_corrupting_sandbox):
    def corrupt_reply(export, reply):
        if export == "wh_parse":
            for node in range(1, reply.words[0]):
                struct.pack_into("<I", reply.text, (node * NODE_WORDS + 2) * 4, node)

    document = create_corrupting_sandbox(corrupt_reply).parse(PAGE)
    with pytest.raises(SandboxError, match="expected an acyclic list of the children"):
        document.children  # noqa: B018
    with pytest.raises(WasmHTMLError):
        list(document.descendants)
    with pytest.raises(LimitError, match="work"):
        document.tables()


def test_cycle_of_children_is_an_error(create_corrupting_sandbox):
    def corrupt_reply(export, reply):
        for node in 1, 2:
            struct.pack_into("<I", reply.text, (node * NODE_WORDS + 4) * 4, cycle_target)

    for cycle_target in 1, 2:  # noqa: B007
        with pytest.raises(SandboxError, match="expected an acyclic list of the children"):
            create_corrupting_sandbox(corrupt_reply).parse("").children[0].children  # noqa: B018


def corrupt_randomly(generator, reply):
    def mutate_word(number):
        nearby_values = [number + 1, number - 1, number * 2, number + 4, generator.randrange(40)]
        return generator.choice([0, 1, 1 << 20, 1 << 31, -1, *nearby_values]) % (1 << 32)

    text_words = reply.text[: len(reply.text) // 4 * 4].cast("I")
    target = generator.choice([reply.fields, reply.words, reply.words, text_words, reply.text])
    for _ in range(generator.choice([1, 1, 3]) if len(target) else 0):
        index = generator.randrange(len(target))
        target[index] = (
            generator.choice(b"\0\0a\x80\xff")
            if target is reply.text
            else mutate_word(target[index])
        )


def traverse_children(document):
    nodes = [document]
    for node in nodes:
        nodes += node.children
        assert len(nodes) < 1000, "the traversal does not terminate"


@pytest.mark.parametrize("name", CALLS)
def test_random_corruption_yields_a_result_or_a_library_error(create_corrupting_sandbox, name):
    generator, error_count = random.Random(name), 0
    call = traverse_children if name == "children" else CALLS[name]
    sandbox = create_corrupting_sandbox(
        lambda export, reply: generator.random() < 0.4 and corrupt_randomly(generator, reply)
    )
    for _ in range(300):
        try:
            call(sandbox.parse(PAGE))
        except WasmHTMLError:
            error_count += 1
        except (TypeError, ValueError, LookupError) as error:
            # The host cannot distinguish these from valid error replies.
            if not re.search(
                "is not a table|unknown encoding|^bad |^header=|^cannot convert", str(error)
            ):
                raise
    assert 0 < error_count < 300
