"""The JavaScript host validates every reply, here those of a stub and corrupted real ones."""

import pytest
import wasmtime

from support.node import needs_node, run_in_node
from wasmhtml._runtime.abi_constants import ABI_VERSION

pytestmark = needs_node

REPLY_ERROR = "invalid wh_tables reply: expected "


def build_stores(address, *words):
    stores = (
        f"(i32.store (i32.const {address + 4 * i}) (i32.const {w}))" for i, w in enumerate(words)
    )
    return "".join(stores)


def build_stub_module(version=ABI_VERSION, tables=""):
    """Return a module whose reply is at 0. Its table has the string at 64 and the words at 128."""
    names_reply = build_stores(12, 1024, 64, 2, 192, 1)
    parse_reply = build_stores(16, 256, 48, 160, 4) + build_stores(160, 2, 0, -1, 0)
    return list(
        wasmtime.wat2wasm(
            f"""(module (memory (export "memory") 1)
            (data (i32.const 64) "a") (data (i32.const 280) "\\05")
            (func (export "wh_version") (result i32) (i32.const {version}))
            (func (export "wh_reply_address") (result i32) (i32.const 0))
            (func (export "wh_page_address") (result i32) (i32.const 1024))
            (func (export "_initialize"))
            (func (export "wh_names") {names_reply})
            (func (export "wh_parse") {parse_reply})
            (func (export "wh_tables")
              {build_stores(16, 64, 2, 128, 2)} {build_stores(128, 1, 1)} {tables}))"""
        )
    )


@pytest.mark.parametrize(
    "module, result",
    [
        ({}, [[["a"]]]),
        ({"version": 999}, f"the module must have ABI version {ABI_VERSION}; got 999"),
        ({"tables": "unreachable"}, "the module trapped: unreachable"),
        (
            {"tables": build_stores(20, -1)},
            REPLY_ERROR + "a range within 65536 bytes; got 4294967295 bytes at 64",
        ),
        ({"tables": build_stores(24, 129)}, REPLY_ERROR + "an address aligned to 4 bytes; got 129"),
        ({"tables": build_stores(4, 9)}, REPLY_ERROR + "a status that the export defines; got 9"),
        ({"tables": build_stores(64, 0xFF)}, REPLY_ERROR + "UTF-8 text; got other bytes"),
        ({"tables": build_stores(64, 0x6161)}, REPLY_ERROR + "text that ends in NUL; got byte 97"),
        ({"tables": build_stores(128, 2)}, REPLY_ERROR + "2 strings; got 1"),
        ({"tables": build_stores(128, -1, 0)}, REPLY_ERROR + "at most 2 rows; got 4294967295"),
    ],
)
def test_stub_replies_are_validated(module, result):
    body = """return captureError(async () =>
      (await Sandbox.create(Uint8Array.from(argument))).parse("").tables())"""
    expected = f"SandboxError: {result}" if module else result
    assert run_in_node(body, build_stub_module(**module)) == expected


# Replaces one field, word or text word of each reply of one export, in every combination.
CORRUPTION_SCRIPT = """
  const markup = `<!doctype html><?a b?><h1 class=c>Title</h1><table><tr><th>a<th>b<th>c<th>d
    <tr><td><a href=x>t</a><td>1<td>2.5%<td>2024-01-02<tr><td>u<td>2<td><td></table>`;
  const walk = (node) => [node.text, node.attrs, node.tag, node.name, node.previousSibling,
    [...node.ancestors, ...node.nextSiblings, ...node.children]];
  const repeatCall = (node, call) => Array(20).fill(node).map(call);
  const calls = {
    wh_parse: (page) => [...page.descendants].forEach(walk),
    wh_read: (page) => [...page.descendants].forEach(walk),
    wh_tables: (page) => page.find("table").rows(),
    wh_cells: (page) => page.find("table").cells(),
    wh_records: (page) => page.records(),
    wh_columns: (page) => page.records(0, { clean: true }),
    wh_describe_tables: (page) => page.describeTables(),
    wh_select_tables: (page) => page.getTable({ match: "t", heading: "title" }),
    wh_select: (page) => page.select("td"),
    wh_match_block: (page) => repeatCall(page.find("td"), (cell) => cell.closest("tr")),
    wh_visible_texts_nearby: (page) => repeatCall(page.find("td"), (cell) => cell.toText()),
    wh_find: (page) => page.findAll(["th", /d/]),
    wh_xpath: (page) => page.xpath("//td | //@href"),
    wh_links: (page) => page.getLinks(),
    wh_select_records: (page) => page.selectRecords("tr", { a: "a" }),
    wh_detect: (page, tested) => tested.detectAll(Buffer.from(markup)),
  };
  const { Instance } = WebAssembly;
  let corruption;
  WebAssembly.Instance = function (...parameters) {
    const { exports } = new Instance(...parameters);
    const wrap = (name) => (...values) => {
      exports[name](...values);
      if (corruption?.name !== name) return;
      const memory = new DataView(exports.memory.buffer), reply = exports.wh_reply_address();
      const getField = (index) => memory.getUint32(reply + 4 * index, true);
      const ranges = [[reply, 8], [getField(6), getField(7)], [getField(4), getField(5) >> 2]];
      const [start, count] = ranges[corruption.range];
      const address = start + 4 * corruption.index;
      if (corruption.index >= count) return;
      memory.setUint32(address, corruption.change(memory.getUint32(address, true)), true);
    };
    const wrappers = Object.keys(calls).map((name) => [name, wrap(name)]);
    return { exports: { ...exports, ...Object.fromEntries(wrappers) } };
  };
  const tested = await Sandbox.create({ isolate: false });
  const changes = [() => 0, () => 2, () => -1, (word) => word + 1, (word) => word - 1];
  const errors = {};
  for (const [name, call] of Object.entries(calls))
    for (const [range, count] of [8, 24, name === "wh_parse" ? 90 : 12].entries())
      for (let index = 0; index < count; index++)
        for (const change of changes) {
          corruption = { name, range, index, change };
          try {
            call(tested.parse(markup), tested);
          } catch (error) {
            // A valid reply can report an encoding, header row or conversion error.
            const isReported = /^(unknown encoding|header must|cannot convert)/.test(error.message);
            if (!(error instanceof wasmhtml.WasmHTMLError || isReported)) throw error;
            errors[name] = (errors[name] ?? 0) + (error instanceof wasmhtml.SandboxError);
          }
        }
  return Object.keys(calls).map((name) => errors[name] ?? 0);"""


def test_corrupted_reply_returns_a_result_or_raises_a_library_error():
    assert min(run_in_node(CORRUPTION_SCRIPT)) >= 10
