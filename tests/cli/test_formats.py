import csv
import html
import io
import json
import os
import re
from pathlib import Path

import pyarrow.parquet
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

import wasmhtml
from support.archives import create_page, create_report, create_report_records, create_zip
from wasmhtml._export import stacking
from wasmhtml._export.table_extractor import Block
from wasmhtml.cli import display, single_page

TWO_TABLES = (
    "<table><tr><th>a<th>b<tr><td>1<td>2</table><table id=x><tr><th>c<th>a<tr><td>3<td></table>"
)
FILE_FORMATS = ["csv", "tsv", "json", "jsonl", "parquet"]
SPECIAL_CHARACTERS = "a1 ,;\t\n\r\"'\\%s{}|*_`<>&[]()=+-@#~:/.\x1b\x7f\x9b\u2028\u202eé漢"


def read_records(path):
    if path.endswith("parquet"):
        return pyarrow.parquet.read_table(path).to_pylist()
    text = Path(path).read_bytes().decode()
    if path.endswith("sv"):
        delimiter = "," if path.endswith("csv") else "\t"
        return list(csv.DictReader(io.StringIO(text, newline=""), delimiter=delimiter))
    return json.loads(text) if path.endswith("json") else list(map(json.loads, text.splitlines()))


def create_table_markup(rows):
    def format_cell(text):
        return "<td>" + html.escape(text).replace("\r", "&#13;")

    return "<table>" + "".join("<tr>" + "".join(map(format_cell, row)) for row in rows)


GRIDS = st.integers(1, 3).flatmap(
    lambda width: st.lists(
        st.lists(st.text(SPECIAL_CHARACTERS, max_size=6), min_size=width, max_size=width),
        min_size=1,
        max_size=4,
    )
)


@pytest.mark.parametrize("format", FILE_FORMATS)
@settings(max_examples=40)
@given(rows=GRIDS)
def test_values_round_trip(run_cli, format, rows):
    page = create_table_markup(rows)
    options = "--raw", "--header=0", "--keep-formulas", "-o", f"out.{format}"
    assert run_cli("tables", *options, page=page) == (0, "", "")
    expected = wasmhtml.parse(page).find("table").records(raw=True, header=0)
    assert read_records(f"out.{format}") == expected


@settings(max_examples=60)
@given(rows=GRIDS)
def test_markdown_renders_as_the_text(run_cli, rows):
    rows = [[re.sub(r"[^ -~é漢]", "", text) for text in row] for row in rows]
    page = create_table_markup(rows)
    source = run_cli("tables", "-f", "markdown", "--header=0", page=page).out
    rendered = wasmhtml.parse(MarkdownIt().enable(["table", "strikethrough"]).render(source))
    assert rendered.select("td *, th *") == []
    assert rendered.find("table").records() == wasmhtml.parse(page).find("table").records(header=0)


def test_markdown_escapes_links(run_cli):
    page = "<table><caption>[a](b)</caption><tr><th>n<tr><td>http://a.example<br>www.a.example"
    assert run_cli("tables", "-f", "markdown", page=page).out.splitlines() == [
        r"### table 0: \[a\](b)",
        "",
        "| n |",
        "| --- |",
        r"| http\://a.example<br>www\.a.example |",
    ]


@pytest.mark.parametrize("format", ["csv", "tsv"])
def test_formulas_are_escaped(run_cli, format):
    formulas = ["=1+1", "+A1", "-2+3", "@SUM(1)", "-1-1", "＝1", "-cmd|x", "-1e", "- =1"]
    non_formulas = [
        "-5",
        "-1,234.50",
        "-.5",
        "-1 000,5",
        "-2e-3",
        "+3.5%",
        "-$4",
        "-",
        "--",
        "a=b",
        "",
    ]
    result = run_cli(
        "tables", "-o", f"o.{format}", page=create_page(*formulas, *non_formulas, name="=n")
    )
    values = [record["'=n"] for record in read_records(f"o.{format}")]
    assert values == ["'" + formula for formula in formulas] + non_formulas
    assert result.status == 0 and f"{len(formulas) + 1} cells" in result.err


def test_no_control_character_is_printed(run_cli):
    text = "\x1b]0;title\x07\x9b2J\u202e[bold]"
    page = (
        f"<h1>{text}</h1><table id='{text}'><caption>{text}</caption><tr><th>{text}<tr><td>{text}"
    )
    outputs = [
        run_cli("tables", "-f", f, "--all", page=page).out for f in ("table", "markdown", "json")
    ]
    outputs += [run_cli("list", page=page).out, run_cli("tables", "-t", "9", page=page).err]
    outputs += [run_cli("list", "--member=*", page=create_zip({f"{text}.html": page})).out]
    for output in outputs:
        assert "title" in output and output.replace("\n", "").isprintable()
    assert r"\x1b]0;title\x07\x9b2J\u202e[bold]" in outputs[0]


def test_terminal_table_layout(run_cli):
    page = "<table id=t><caption>Tea</caption><tr><th>name<th>n<tr><td>緑茶<td>1<br>2<tr><td>a<td>3"
    assert run_cli("tables", page=page).out == (
        "table 0 #t: Tea\n\nname  n\n----  -\n緑茶  1\n      2\na     3\n"
    )


@given(text=st.text("ab 漢\n", max_size=200), terminal_width=st.integers(20, 100))
def test_wrapping_preserves_text_and_fits_terminal_width(text, terminal_width):
    lines = list(display.format_aligned_block(Block(["n", "text"], ["1", text]), terminal_width))
    assert "".join("".join(lines[2:]).split()) == "1" + "".join(text.split())
    assert max(len(line) - 1 + line.count("漢") for line in lines) <= terminal_width


def test_typed(run_cli):
    page = "<table><tr><th>n<th>x<th>code<th>none<tr><td>1,280<td>.5<td>007<td><tr><td><td>NA<td>1"
    expected = [{"n": 1280, "x": 0.5, "code": "007"}, {"n": None, "x": None, "code": "1"}]
    for format in ("json", "jsonl", "parquet"):
        run_cli("tables", "--typed", "--na=NA", "-o", f"o.{format}", page=page.replace(".5", "0.5"))
        assert read_records(f"o.{format}") == [{**record, "none": None} for record in expected]
    options = "--typed", "--decimal=,", "--thousands=.", "-f", "csv"
    assert run_cli("tables", *options, page=create_page("-1.000,5", "")).out == 'n\n-1000.5\n""\n'


def test_accounting(run_cli):
    page = "<table><tr><td><td colspan=3>FY<tr><td>Sales<td>$<td>1,910<td>"
    page += "<tr><td>Loss<td><td>(45<td>)"
    out = run_cli("tables", "--accounting", "--typed", "-f", "csv", page=page).out
    assert out == "column_0,FY\nSales,1910\nLoss,-45\n"


def test_multiple_tables_in_one_file(run_cli):
    def write_and_read(format, *options):
        assert run_cli("tables", "-o", f"o.{format}", *options, page=TWO_TABLES).status == 0
        return read_records(f"o.{format}")

    first, second = {"a": "1", "b": "2"}, {"c": "3", "a": ""}
    assert write_and_read("jsonl", "--all") == [
        {"source": "page.html", "table": 0, "record": first},
        {"source": "page.html", "table": 1, "record": second},
    ]
    label = {"source": "page.html", "table": 1, "id": "x", "caption": None, "columns": ["c", "a"]}
    assert write_and_read("json", "-t", "x", "-t", "0")[0] == {**label, "records": [second]}
    assert write_and_read("parquet", "--all") == [
        {"_source": "page.html", "_table": 0, **first, "c": None},
        {"_source": "page.html", "_table": 1, **second, "b": None},
    ]
    assert [list(record.values())[1:] for record in write_and_read("csv", "--long")] == [
        ["0", "0", "a", "1"],
        ["0", "0", "b", "2"],
        ["1", "0", "c", "3"],
        ["1", "0", "a", ""],
    ]


def test_generated_column_is_renamed_on_collision(run_cli):
    out = run_cli("tables", "--all", "-f", "csv", page=create_page(1, name="_table")).out
    assert out == "_source,__table,_table\npage.html,0,1\n"


def test_stacking_beyond_the_padding_limit_fails(run_cli, monkeypatch):
    monkeypatch.setattr(stacking, "_BASE_PADDING_LIMIT", 0)
    page = b"".join(create_page(1, name=number) for number in range(50))
    result = run_cli("tables", "--all", "-o", "out.csv", page=page)
    assert (result.status, "--long" in result.err, os.listdir()) == (1, True, ["page.html"])


def test_output_paths_contain_no_page_text(run_cli):
    page = "<table id=../up><caption>/etc/x</caption><tr><th>n<tr><td>1"
    assert run_cli("tables", "-o", "one/", page=page).out == "one/table-0.csv\tpage.html\n"
    archive = create_zip({"../../up.html": page, "b.html": TWO_TABLES})
    assert run_cli("tables", "--member=*", "-o", "all/", "-f", "json", page=archive).status == 0
    names = ["page-00000-table-0.json", "page-00001-table-0.json", "page-00001-table-1.json"]
    assert sorted(os.listdir("all")) == names
    assert read_records(f"all/{names[2]}") == [{"c": "3", "a": ""}]


@pytest.fixture
def streaming(monkeypatch):
    """Stream every page, and make any call to `RereadablePage.parse` fail."""
    monkeypatch.setattr(single_page, "_MAX_PARSED_SIZE", 0)
    monkeypatch.delattr(single_page.RereadablePage, "parse")


@pytest.mark.parametrize("format", FILE_FORMATS)
@pytest.mark.parametrize("selection_arguments", [[], ["-t", "report"]])
def test_a_large_page_is_streamed(run_cli, streaming, format, selection_arguments):
    assert (
        run_cli(
            "tables", *selection_arguments, "-o", f"o.{format}", page=create_report(30_000)
        ).status
        == 0
    )
    assert read_records(f"o.{format}") == create_report_records(30_000)


def test_streamed_page_reports_the_same_errors(run_cli, streaming):
    assert "there are 2 tables" in run_cli("tables", "-f", "csv", page=TWO_TABLES).err
    assert run_cli("tables", "-t0", "-o", "no/o.csv", page=TWO_TABLES).err.startswith(
        "wasmhtml: no/o.csv: "
    )
    assert "no tables were found" in run_cli("tables", "-f", "csv", page="<p>").err


def test_wider_row_in_a_later_batch_is_preserved(run_cli, streaming):
    page = b"<meta charset=utf-8>" + create_report(30_000).replace(
        b"</table>", b"<tr><td>a<td>b<td>c"
    )
    for format in FILE_FORMATS:
        assert run_cli("tables", "-o", f"o.{format}", page=page).status == 0
        assert read_records(f"o.{format}")[-1] == {"n": "a", "text": "b", "column_2": "c"}
    assert run_cli("tables", "-f", "csv", page=page).out.startswith("n,text,column_2\n")
