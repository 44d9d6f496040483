"""Tests wasm/demo.html in headless Chromium, served from the loopback interface."""

import csv
import functools
import http.server
import io
import itertools
import json
import threading

import pytest

import wasmhtml
from support.browser import needs_chromium
from support.data import ROOT
from support.devtools import open_tab
from support.node import needs_node, run_in_node
from wasmhtml._export.formulas import escape_formulas

pytestmark = needs_chromium

READ_DISPLAY_SCRIPT = """(async () => {
  const status = document.querySelector("[role=status]");
  while (!status.textContent.startsWith(%s))
    await new Promise((resolve) => setTimeout(resolve, 10));
  const getTexts = (section, selector) =>
    Array.from(section.querySelectorAll(selector), (cell) => cell.firstChild?.data ?? "");
  const tables = Array.from(document.querySelectorAll("section"), (section) => ({
    names: getTexts(section, "th"),
    types: getTexts(section, "th small"),
    rows: Array.from(section.querySelectorAll("tbody tr"), (row) => getTexts(row, "td")),
  }));
  return JSON.stringify([status.textContent, tables]);
})()"""
# Intercepts the download link, and returns its file name and the bytes of its content.
DOWNLOAD_SCRIPT = """new Promise((resolve) => {
  const { createObjectURL } = URL;
  let blob;
  URL.createObjectURL = (object) => createObjectURL((blob = object));
  HTMLAnchorElement.prototype.click = async function () {
    resolve([this.download, Array.from(new Uint8Array(await blob.arrayBuffer()))]);
  };
  document.querySelector("section button").click();
})"""


class QuietHandler(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    handler = functools.partial(QuietHandler, directory=ROOT / "wasm")
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        with open_tab(tmp_path_factory.mktemp("profile")) as tab:
            yield tab, f"http://127.0.0.1:{server.server_port}/demo.html"
        server.shutdown()


@pytest.fixture()
def tab(browser):
    tab, url = browser
    tab.visit(url)
    read_display(tab, "Sample page")
    return tab


def read_display(tab, name):
    return json.loads(tab.evaluate(READ_DISPLAY_SCRIPT % json.dumps(name)))


def click_element(tab, selector):
    tab.evaluate(f"document.querySelector({json.dumps(selector)}).click()")


def drop_file(tab, path, content=None):
    if content is not None:
        path.write_text(content, "utf-8-sig")
    tab.drop(path)
    return read_display(tab, path.name)


def download_csv(tab):
    name, content = tab.evaluate(DOWNLOAD_SCRIPT)
    return name, list(csv.reader(io.StringIO(bytes(content).decode("utf-8-sig"), newline="")))


def test_sample_page_and_clean_switch(tab):
    status, (routes, statement) = read_display(tab, "Sample page")
    assert status == "Sample page: 2 tables."
    assert routes["types"] == ["str", "date", "float, km", "int", "int", "float, %"]
    assert routes["rows"][0] == ["North Quay", "1987-05-04", "3.2", "412800", "398150", "97.5"]
    assert statement["rows"][2] == ["Net income (loss)", "815", "-120"]
    click_element(tab, "#clean")
    routes = read_display(tab, "Sample page")[1][0]
    assert set(routes["types"]) == {"str"} and routes["rows"][1][1:3] == ["17 June 2004", "11 km"]


def test_dropped_files_show_the_records_that_python_reads(tab, pages):
    click_element(tab, "#clean")
    for path in pages:
        document = wasmhtml.parse(path.read_bytes())
        status, tables = drop_file(tab, path)
        assert status.endswith(f", {document.encoding}."), path.name
        for table, element in zip(tables, document.find_all("table"), strict=True):
            records = [dict(zip(table["names"], row)) for row in table["rows"]]
            assert records == element.records()[:200], path.name


def test_file_input_selects_a_file(tab, tmp_path):
    path = tmp_path / "selected.html"
    path.write_text("<meta charset=utf-8><table><th>h<tr><td>a")
    field = tab.send("Runtime.evaluate", expression="document.querySelector('#file')")["result"]
    tab.send("DOM.setFileInputFiles", files=[str(path)], objectId=field["objectId"])
    table = {"names": ["h"], "types": ["str"], "rows": [["a"]]}
    assert read_display(tab, path.name) == ["selected.html: 1 table, UTF-8.", [table]]


def test_paste_box_reads_markup_and_copied_tables(tab):
    tab.evaluate("document.querySelector('#markup').focus()")
    tab.send("Input.insertText", text="<table><th>a<tr><td>5%")
    table = {"names": ["a"], "types": ["int, %"], "rows": [["5"]]}
    assert read_display(tab, "Pasted HTML") == ["Pasted HTML: 1 table.", [table]]
    tab.evaluate(
        """const clipboardData = new DataTransfer();
        clipboardData.setData("text/plain", "b");
        clipboardData.setData("text/html", "<table><th>h<tr><td>b");
        const event = new ClipboardEvent("paste", { clipboardData });
        document.querySelector("#markup").dispatchEvent(event)"""
    )
    assert read_display(tab, "Pasted HTML")[1][0]["rows"] == [["b"]]
    click_element(tab, "#sample")
    assert len(read_display(tab, "Sample page")[1]) == 2


def test_markup_in_a_cell_or_a_file_name_stays_text(tab, tmp_path):
    text = "&lt;b&gt;x&lt;script&gt;window.ran = 1"
    page = f"<script>window.ran = 1</script><table><caption>{text}<tr><th>{text}<tr><td>{text}"
    (table,) = drop_file(tab, tmp_path / "<b>.html", page)[1]
    assert [table["names"]] == table["rows"] == [["<b>x<script>window.ran = 1"]]
    assert tab.evaluate("[window.ran ?? 0, document.querySelectorAll('b').length]") == [0, 0]


def test_limit_error_is_displayed_and_the_next_page_is_read(tab, tmp_path):
    page = "<table><td colspan=1000 rowspan=0>" + "a" * 1000 + "<tr><td>" * 500
    status, tables = drop_file(tab, tmp_path / "huge.html", page)
    assert status.startswith("huge.html could not be read: the page is over its output budget")
    assert tables == []
    assert drop_file(tab, tmp_path / "next.html", "<table><th>h<tr><td>a")[1][0]["rows"] == [["a"]]


def test_long_result_is_truncated_with_a_notice(tab, tmp_path):
    page = "<table><th>h" + "<tr><td>a" * 300 + "</table>" + "<table></table>" * 1100
    status, tables = drop_file(tab, tmp_path / "long.html", page)
    assert status.endswith("The display stops before table 1000.")
    assert len(tables[0]["rows"]) == 200
    assert "stops after 200 records" in tab.evaluate("document.querySelector('section').innerText")
    assert len(download_csv(tab)[1]) == 301


def test_csv_has_the_column_order_and_no_formula(tab, tmp_path):
    page = '<table><tr><th>=é<th>2023<th>2022<tr><td>@a, "b"<br>c<td>-1.5<td><tr><td>-A1<td>2<td>3'
    drop_file(tab, tmp_path / "page.html", page)
    rows = [["'=é", "2023", "2022"], ['\'@a, "b"\nc', "-1.5", ""], ["'-A1", "2", "3"]]
    assert download_csv(tab) == ("table-0.csv", rows)


@needs_node
def test_csv_escapes_every_cell_that_python_escapes():
    parts = [*"-+=@＝ \t\x1c\xa01.$%(eRA", "km", ""]
    cells = sorted(set(map("".join, itertools.product(parts, repeat=4))))
    body = """const { formatCsv } = await import("./wasm/demo/csv.mjs");
      return argument.filter((cell) => !/^"?'/.test(formatCsv([[cell]])))"""
    unescaped_cells = run_in_node(body, cells)
    assert {"-1", "-1.1", "+1%", "-$1", "-1 km", "--", "A-1"} <= set(unescaped_cells)
    assert [cell for cell in unescaped_cells if escape_formulas(cell)[1]] == []
