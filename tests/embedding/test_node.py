"""The behaviour that is particular to the JavaScript API."""

import pytest

from support.node import needs_node, run_in_node

pytestmark = needs_node

TABLE = "<table><tr><th>Country<th>2023<th>__proto__<th>900<tr><td>a<td>1<td>2<td>3</table>"


def test_every_input_type_from_any_realm():
    body = r"""
      const { runInNewContext } = await import("node:vm");
      const source = 'Uint8Array.from("xx<table><td>\xe1", (c) => c.charCodeAt())';
      const shared = new Uint8Array(new SharedArrayBuffer(14));
      shared.set(runInNewContext(source));
      const arrays = [eval(source), runInNewContext(source), Buffer.from(shared), shared];
      const pages = arrays
        .flatMap((bytes) =>
          [bytes, bytes.subarray(2), new DataView(bytes.buffer, bytes.byteOffset, 14)])
        .concat([arrays[0].buffer, arrays[1].buffer, shared.buffer, "<table><td>á"])
        .map((markup) => sandbox.parse(markup, runInNewContext("({ encoding: 'latin2' })")));
      arrays.forEach((bytes) => bytes.fill(0));
      return pages.map((page) => [page.encoding, page.tables()]);"""
    assert run_in_node(body) == [["ISO-8859-2", [[["á"]]]]] * 15 + [[None, [[["á"]]]]]


def test_every_way_to_create_a_sandbox():
    body = """
      const url = (await import("node:url")).pathToFileURL("wasm/wasmhtml.wasm");
      const [module, options] = [new WebAssembly.Module(wasm), { input: 99, isolate: false }];
      const sandboxes = await Promise.all([
        ...[wasm, url, module, undefined].map((source) => Sandbox.create(source, options)),
        Sandbox.create(options), new Sandbox(module, options), Sandbox.create(wasm)]);
      return sandboxes.map((item) => [item.limits.input, item.isolate, item.parse("a").text]);"""
    assert run_in_node(body) == [[99, False, "a"]] * 6 + [[512 << 20, True, "a"]]


def test_package_runs_in_a_worker_thread():
    body = """
      const { Worker } = await import("node:worker_threads");
      const url = (await import("node:url")).pathToFileURL("wasm/wasmhtml.mjs");
      const source = `import { parentPort } from "node:worker_threads";
        import { Sandbox } from "${url}";
        parentPort.postMessage((await Sandbox.create()).parse("<table><td>a").tables());`;
      const script = new URL(`data:text/javascript,${encodeURIComponent(source)}`);
      const worker = new Worker(script, { execArgv: [] });
      return (await (await import("node:events")).once(worker, "message"))[0];"""
    assert run_in_node(body) == [[["a"]]]


def test_records_have_own_keys_and_a_column_order():
    body = """
      const page = sandbox.parse(argument);
      Object.freeze(Object.prototype);
      const fields = new Map([["toString", "td"], ["__proto__", "b"], ["1", "td + td"]]);
      const results = [page.records(), page.records(0, { typed: true }),
        page.selectRecords("tr + tr", fields)];
      for (const records of results) {
        assert.equal(Object.getPrototypeOf(records[0]), Object.prototype);
        assert.deepEqual(records, [records[0]]);
      }
      return results.map((records) => [records.columns, records[0]]);"""
    names = ["Country", "2023", "__proto__", "900"]
    assert run_in_node(body, TABLE) == [
        [names, dict(zip(names, ["a", "1", "2", "3"]))],
        [names, dict(zip(names, ["a", 1, 2, 3]))],
        [["toString", "__proto__", "1"], {"toString": "a", "__proto__": None, "1": "1"}],
    ]


@pytest.mark.parametrize("name", ["900", "2023", "4294967294"])
def test_integer_column_name_does_not_enlarge_records(name):
    body = """
      const page = sandbox.parse(`<table><th>${argument}` + "<tr><td>a".repeat(50000));
      const initialSize = process.memoryUsage().heapUsed;
      const records = page.records();
      return [(process.memoryUsage().heapUsed - initialSize) / records.length, records[9]];"""
    record_size, record = run_in_node(body, name)
    assert record_size < 1000 and record == {name: "a"}


def test_nodes_fragments_and_filters():
    run_in_node(
        """
      const page = sandbox.parse(
        "<h1>It’s (x)</h1><p class='a  b' id=x>1<p class=b>22<p>3" + argument);
      const getTexts = (nodes) => nodes.map((node) => node.text);
      const paragraphs = page.select("p");
      assert.equal(paragraphs[0].nextSibling, paragraphs[1]);
      assert.equal(paragraphs[0].attrs.constructor, undefined);
      assert.equal(paragraphs[0].attr("title", 5), 5);
      assert.deepEqual(getTexts(page.findAll(/^p$/g, { class: /^b$/g })), ["1", "22"]);
      assert.deepEqual(getTexts(page.findAll("p", { class: ["zz", (x) => x === "a b"] })), ["1"]);
      assert.deepEqual(getTexts(page.findAll("p", { text: ["1", /^2/] })), ["1", "22"]);
      assert.deepEqual(getTexts(page.findAll("p", { attrs: { id: false }, limit: 1 })), ["22"]);
      assert.equal(page.findAll(null, { recursive: false }).length, 1);
      assert.equal(page.find((tag) => tag === "td" && sandbox.parse("reentrant")).text, "a");
      const variables = { nodes: paragraphs, node: paragraphs[1], n: 2, s: "é", b: true };
      assert.equal(page.xpath("concat(count($nodes), $node, $n, $s, $b)", variables), "3222étrue");
      for (const filters of [{ heading: "it's  (X)" }, { heading: /^It/g }, { match: /COUNTRY/gi }])
        assert.equal(page.getTable(filters), page.find("table"));
      assert.equal(sandbox.parseFragment("<td>a", "tr").html, "<tr><td>a</td></tr>");
      const [svgLink] = sandbox.parseFragment(Buffer.from("<a/>"), "svg g").children;
      assert.equal(svgLink.namespace, "svg");
      assert.equal(sandbox.parse("<noscript><p>", { scripting: true }).find("p"), null);
      const documents = Array.from({ length: 40 }, (_, index) => sandbox.parse(`<p>${index}`));
      for (let round = 0; round < 20; round++)
        documents.forEach((item, index) => assert.equal(item.text, String(index)));""",
        TABLE,
    )


METHODS_WITH_OPTIONS = [
    "Sandbox.create(%s)",
    "Sandbox.create(wasm, %s)",
    *(f"sandbox.{name}(wasm, %s)" for name in ["parse", "detect", "detectAll"]),
    "sandbox.parseFragment('', 'p', %s)",
    *(f"page.{name}(%s)" for name in "tables describeTables getTable toText toMarkdown".split()),
    *(f"page.{name}('p', %s)" for name in "select selectValues find findAll".split()),
    "page.selectRecords('p', { a: 'a' }, %s)",
    *(f"page.{name}(0, %s)" for name in ["records", "getSchema"]),
    *(f"table.{name}(%s)" for name in "rows cells records getSchema".split()),
]
ERRORS = {
    **{
        call % "{ tpyed: true }": 'TypeError: unknown option "tpyed"'
        for call in METHODS_WITH_OPTIONS
    },
    "sandbox.parse(5)": "TypeError: markup must be a string",
    "sandbox.detect('a')": "TypeError: data must be an ArrayBuffer",
    "sandbox.parse(wasm, { encoding: 'klingon' })": 'RangeError: unknown encoding: "klingon"',
    "sandbox.detect(wasm, { allowed: [] })": "RangeError: no encoding is both allowed",
    "sandbox.parseFragment('', '<p>')": "TypeError: context must be a tag name",
    "new Sandbox()": "TypeError: module must be a WebAssembly.Module",
    "new wasmhtml.Element()": "TypeError: nodes are created only by parsing",
    "Sandbox.create({ work: -1 })": "TypeError: work must be an integer >= 0; got -1",
    "page.records(1)": "RangeError: index must be a non-negative integer below the table count, 1",
    "page.records({ typed: true })": "RangeError: index must be",
    "page.records(0, { header: 3 })": "RangeError: header must refer to existing rows",
    "page.records(0, { header: 'x' })": "TypeError: header must be",
    "table.records({ header: true })": "TypeError: header must be",
    "table.records({ header: [] })": "TypeError: header must be",
    "table.records({ typed: 'no' })": 'TypeError: typed must be a boolean; got "no"',
    "table.records({ decimal: ',' })": "TypeError: decimal, thousands and naValues need typed",
    "table.records({ columnTypes: { a: 'text' } })": 'TypeError: columnTypes["a"] must be one of',
    "table.records({ linkColumns: 'b' })": "RangeError: linkColumns must name existing columns",
    "table.records({ columnTypes: { Country: 'int' } })": 'RangeError: cannot convert "a" in row 0',
    "table.parent.rows()": "TypeError: the element must be a table",
    "page.select('é >')": "SyntaxError: bad selector at position 3",
    "page.selectRecords('p', { a: 'b[' })": "SyntaxError: bad selector at position 2",
    "table.records({ drop: '[', typed: true })": "SyntaxError: bad selector at position 1",
    "page.xpath('$a +', { a: 1 })": "SyntaxError: bad XPath expression at position 4",
    "page.xpath('$a', { a: sandbox.parse('') })": "TypeError: $a must be",
    "page.getTable({ match: 'zz' })": 'TableNotFoundError: no visible data table has match "zz".'
    ' The candidates:\n  table 0: 2 rows, columnNames ["Country", "2023"',
    "sandbox.parse(`<!--${argument}-->`).getTable()": "TableNotFoundError: no visible data table;"
    " the requested table is in a comment",
}


def test_invalid_arguments_raise_descriptive_errors():
    calls = ", ".join(f"await captureError(() => {call})" for call in ERRORS)
    body = f"const page = sandbox.parse(argument), table = page.find('table'); return [{calls}]"
    for (call, prefix), error in zip(ERRORS.items(), run_in_node(body, TABLE), strict=True):
        assert str(error).startswith(prefix), call


REOPENED_FORMATTING = "<p>" + "".join(f"<b a={index}>" for index in range(400))


@pytest.mark.parametrize(
    "budget, limits, markup",
    [
        ("input", {"input": 99}, "é" * 50),
        ("memory", {"work": 10**10}, REOPENED_FORMATTING + "<p>x" * 100_000),
        ("nodes", {"work": 10**10}, REOPENED_FORMATTING + "<p>x" * 2000),
        ("work", {"work": 100_000, "workPerByte": 0}, "<p>x" * 10_000),
        ("output", {}, "<table><td colspan=1000 rowspan=0>a" + "<tr><td>" * 20_000),
    ],
    ids=lambda value: str(value)[:6],
)
def test_earlier_and_later_pages_work_after_a_limit_error(budget, limits, markup):
    body = """
      const limited = await Sandbox.create(argument.limits);
      const earlier = limited.parse("<table><td>a");
      const read = () => limited.parse(argument.markup).tables();
      assert.throws(read, wasmhtml.LimitError);
      assert.throws(read, { budget: argument.budget, message: /is over its \\w+ budget/ });
      return [earlier.tables(), limited.parse("<table><td>b").tables()];"""
    argument = {"budget": budget, "limits": limits, "markup": markup}
    assert run_in_node(body, argument) == [[[["a"]]], [[["b"]]]]


def test_default_work_budget_stops_an_expensive_query():
    body = """
      const page = sandbox.parse("<p>x".repeat(5000));
      const expression = "//p[count(following::p[concat(., position()) = 'y']) > 0]";
      assert.throws(() => page.xpath(expression), { budget: "work" });
      return page.select("p").length;"""
    assert run_in_node(body) == 5000


def test_pages_are_isolated_by_default():
    body = """
      const { Instance } = WebAssembly, memories = [];
      WebAssembly.Instance = function (...parameters) {
        const instance = new Instance(...parameters);
        memories.push(instance.exports);
        return instance;
      };
      const results = [];
      for (const options of [undefined, { isolate: false }]) {
        const tested = await Sandbox.create(options);
        tested.parse("<p>first");
        const exports = memories.at(-1), memory = Buffer.from(exports.memory.buffer);
        const addresses = [16, exports.wh_constants_address(0) + 64, memory.length - 64];
        addresses.forEach((address) => memory.write("PLANTED", address));
        assert.equal(tested.parse("second").text, "second");
        assert.equal(memories.at(-1), exports);
        results.push(memory.includes("PLANTED"));
      }
      return results;"""
    assert run_in_node(body) == [False, True]


def test_loop_over_rows_has_correct_results_and_linear_work():
    body = """
      const { Instance } = WebAssembly;
      let work = 0;
      WebAssembly.Instance = function (...parameters) {
        const exports = { ...new Instance(...parameters).exports };
        for (const [name, call] of Object.entries(exports))
          if (/^wh_(select|match|visible|links)/.test(name))
            exports[name] = (...values) => void (work += call(...values));
        return { exports };
      };
      const tested = await Sandbox.create();
      return [2000, 8000].map((rowCount) => {
        const style = "<style>tr:nth-child(2n) b { display: none }</style>";
        const page = tested.parse(`${style}<table>` + "<tr><td>a<b>b</b>".repeat(rowCount));
        work = 0;
        page.select("tr").forEach((row, index) => {
          assert.equal(row.matches(":nth-child(2n)"), index % 2 === 1);
          assert.equal(row.closest(":has(th), :nth-child(3n)"), index % 3 === 2 ? row : null);
          assert.equal(row.toText(), index % 2 ? "a" : "ab");
          assert.deepEqual(row.getLinks(), []);
        });
        return work;
      });"""
    small_work, large_work = run_in_node(body)
    assert small_work < large_work < 6 * small_work


def test_page_that_was_read_and_then_replaced_returns_the_same_results(pages):
    body = """
      const readPage = (page) => [page.tables({ drop: "x-y" }), page.toMarkdown(), page.html];
      for (const path of argument) {
        const data = readFileSync(path), page = sandbox.parse(data);
        const expected = readPage(page);
        assert.ok(page.children.length); // copies the image from the instance
        sandbox.parse(Buffer.alloc(data.length, "a"));
        assert.deepEqual(readPage(page), expected);
      }"""
    run_in_node(body, list(map(str, pages)))
