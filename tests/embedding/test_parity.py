"""Makes the same calls in Node and in Python, and compares the results."""

import dataclasses
import re

import pytest

import wasmhtml
from support.json_values import to_json_value
from support.node import needs_node, run_in_node
from wasmhtml.detect import decode, detect_all

pytestmark = needs_node

BASE_URL = "https://example.org/a/b"
# Each call is a member's Python name, its positional arguments and its options.
DOCUMENT_CALLS = [
    *[(name, [], {}) for name in "encoding html text to_text tables describe_tables".split()],
    ("tables", [], {"raw": True}),
    ("tables", [], {"drop": "sup, a"}),
    ("to_text", [], {"drop": "table"}),
    ("to_markdown", [], {"base_url": BASE_URL}),
    ("get_links", [BASE_URL], {}),
    ("get_table", [], {}),
    ("get_table", [], {"match": "[0-9]{3}"}),
    ("get_table", [], {"heading": " A "}),
    ("get_table", [], {"column_names": ["Code"]}),
    ("select", ["tr > :nth-child(2), p b"], {"limit": 50}),
    ("select_one", ["a[href]"], {}),
    ("select_values", ["th, a::attr(href), p::text"], {}),
    ("select_records", ["tr", {"first": "td", "url": "a::attr(href)"}], {"limit": 99}),
    ("find_all", [["th", "p"]], {"limit": 9}),
    ("find_all", ["a"], {"attrs": {"href": True, "id": False}, "limit": 9}),
    ("xpath", ["//th | //a/@href | //comment() | //title/text()"], {}),
    ("xpath", ["count(//td) div 7"], {}),
    ("xpath", ["boolean(//table)"], {}),
    ("xpath", ["string(//td)"], {}),
]
RECORD_OPTIONS = [
    {},
    {"header": None, "raw": True},
    {"header": [0, 1], "drop": "sup"},
    {"header": "th", "typed": True},
    {"accounting": True},
    {"typed": True, "accounting": True},
    {"typed": True, "decimal": ",", "thousands": ".", "na_values": ["x", 1, 2.5]},
    {"typed": True, "thousands": None},
    {"clean": True},
    {"clean": True, "link_columns": True, "base_url": BASE_URL},
    {"header": None, "link_columns": ["column_0"]},
    {"header": None, "column_types": {"column_1": "float"}},
    {"header": None, "column_types": {"column_0": "date", "column_1": "int"}, "errors": "null"},
]
TABLE_CALLS = [("rows", [], {}), ("rows", [], {"raw": True}), ("cells", [], {})] + [
    (name, [], options) for name in ("records", "get_schema") for options in RECORD_OPTIONS
]
NODE_CALLS = (
    [
        (name, [], {})
        for name in """parent next_sibling previous_sibling next_element_sibling
    previous_element_sibling children ancestors next_siblings previous_siblings text inner_html
    to_text tag namespace attrs content data target name public_id system_id""".split()
    ]
    + [("attr", ["CLASS"], {}), ("matches", ["body *"], {}), ("closest", ["p, tr"], {})]
)
MAX_TABLE_COUNT, MAX_NODE_COUNT = 25, 60

# A node is represented by its class and its index in document order. A record is a list of items.
SCRIPT = """
  const { paths, calls, maxTableCount, maxNodeCount } = argument;
  const toCamelCase = (name) => name.replace(/_(.)/g, (_, letter) => letter.toUpperCase());
  const toSnakeCase = (name) => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
  const renameKeys = (object, rename, convert) =>
    Object.fromEntries(Object.entries(object).map(([key, item]) => [rename(key), convert(item)]));
  // All pages are parsed first, so that each must be loaded again.
  const pages = paths.map((path) => sandbox.parse(readFileSync(path), { unwrapComments: true }));
  return pages.map((page) => {
    const nodes = [page, ...page.descendants];
    const indexes = new Map(nodes.map((node, index) => [node, index]));
    const convert = (value) => {
      if (value instanceof wasmhtml.Node) return [value.constructor.name, indexes.get(value) ?? -1];
      if (value === null || typeof value !== "object") return value;
      if (Array.isArray(value) && value.columns)
        return value.map((record) => value.columns.map((name) => [name, record[name]]));
      if (!Object.getPrototypeOf(value)) return value;
      if (value[Symbol.iterator]) return Array.from(value, convert);
      return renameKeys(value, toSnakeCase, convert);
    };
    const runCalls = (node, list) => list.map(([name, parameters, options]) => {
      if (!(toCamelCase(name) in node)) return "absent";
      const member = node[toCamelCase(name)];
      if (typeof member !== "function") return convert(member);
      const extra = Object.keys(options).length ? [renameKeys(options, toCamelCase, (x) => x)] : [];
      try {
        return convert(member.call(node, ...parameters, ...extra));
      } catch (error) {
        return { error: error.name === "RangeError" ? "ValueError" : error.name };
      }
    });
    const tables = page.select("table, [role=grid]", { limit: maxTableCount });
    return [
      runCalls(page, calls[0]),
      ...tables.map((table) => runCalls(table, calls[1])),
      ...nodes.slice(0, maxNodeCount).map((node) => runCalls(node, calls[2])),
    ];
  });"""


def convert_result(value, indexes):
    if isinstance(value, wasmhtml.Node):
        return [type(value).__name__, indexes.get(value, -1)]
    if dataclasses.is_dataclass(value) or hasattr(value, "_fields"):
        names = getattr(value, "_fields", None) or [f.name for f in dataclasses.fields(value)]
        return {name: convert_result(getattr(value, name), indexes) for name in names}
    if isinstance(value, dict):
        return list(value.items())
    if hasattr(value, "keys"):
        return dict(value)
    if hasattr(value, "__iter__") and not isinstance(value, str):
        return [convert_result(item, indexes) for item in value]
    return value


def run_call(node, indexes, name, parameters, options):
    member = getattr(node, name, "absent")
    try:
        result = member(*parameters, **options) if callable(member) else member
    except (ValueError, wasmhtml.WasmHTMLError) as error:
        return {"error": type(error).__name__}
    return to_json_value(convert_result(result, indexes))


@pytest.mark.parametrize("fixture_name", ["pages", "case_pages"])
def test_results_equal_those_of_python(fixture_name, request):
    paths = request.getfixturevalue(fixture_name)
    argument = {"paths": list(map(str, paths)), "calls": [DOCUMENT_CALLS, TABLE_CALLS, NODE_CALLS]}
    argument |= {"maxTableCount": MAX_TABLE_COUNT, "maxNodeCount": MAX_NODE_COUNT}
    for path, page_results in zip(paths, run_in_node(SCRIPT, argument), strict=True):
        page = wasmhtml.parse(path.read_bytes(), unwrap_comments=True)
        nodes = [page, *page.descendants]
        indexes = {node: index for index, node in enumerate(nodes)}
        tables = page.select("table, [role=grid]", limit=MAX_TABLE_COUNT)
        jobs = [(page, DOCUMENT_CALLS), *((table, TABLE_CALLS) for table in tables)]
        jobs += [(node, NODE_CALLS) for node in nodes[:MAX_NODE_COUNT]]
        for (node, calls), results in zip(jobs, page_results, strict=True):
            for call, result in zip(calls, results, strict=True):
                assert result == run_call(node, indexes, *call), (path.name, node, call)


def test_records_of_every_table_equal_those_of_python(pages):
    body = """return argument.map((path) => sandbox.parse(readFileSync(path))).map((page) =>
      page.tables().map((_, index) =>
        [page.records(index), page.records(index, { clean: true })]))"""
    for path, result in zip(pages, run_in_node(body, list(map(str, pages))), strict=True):
        tables = wasmhtml.parse(path.read_bytes()).find_all("table")
        expected = [[table.records(), table.records(clean=True)] for table in tables]
        assert result == to_json_value(expected), path.name


def test_detection_equals_that_of_python(pages):
    body = """return argument.map((path) => readFileSync(path)).map((data) => [
      sandbox.decode(data), sandbox.decode(data, "latin2"), [sandbox.detect(data)],
      sandbox.detectAll(data, { useDeclaration: false, excluded: "utf8" }),
      sandbox.detectAll(data, { allowed: ["koi8-r", "euc-kr", "sjis"] })])"""
    for path, result in zip(pages, run_in_node(body, list(map(str, pages))), strict=True):
        data = path.read_bytes()
        rankings = [
            detect_all(data)[:1],
            detect_all(data, use_declaration=False, excluded="utf8"),
            detect_all(data, allowed=["koi8-r", "euc-kr", "sjis"]),
        ]
        matches = [[m._asdict() | {"encoding": m.name.lower()} for m in ms] for ms in rankings]
        assert result == [decode(data), decode(data, "latin2"), *matches], path.name


def test_default_limits_equal_those_of_python():
    limits = run_in_node("return wasmhtml.DEFAULT_LIMITS")
    assert {re.sub("PerByte", "_per_byte", name): value for name, value in limits.items()} == {
        name: value
        for name, value in dataclasses.asdict(wasmhtml.Limits()).items()
        if not name.startswith("expansion")  # JavaScript reads no compressed files
    }


def test_tables_with_shared_slots_equal_those_of_python():
    markup = "<table><td>a</table><table>" + "<tr><td colspan=900>x<td>y<td colspan=99>" * 900
    tables = run_in_node("return sandbox.parse(argument).tables()", markup)
    assert tables == wasmhtml.parse(markup).tables()
