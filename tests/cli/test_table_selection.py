import gzip
import io
import json
import sys
from pathlib import Path

import pytest

import wasmhtml
from support.archives import SAVED_FORMS, SAVED_RECORDS, create_page, create_warc_record, create_zip
from wasmhtml._export.table_extractor import TableExtractor
from wasmhtml._tables.options import TableOptions
from wasmhtml._tables.selection import TableSelection
from wasmhtml.cli import list_command

PAGE = """<h2>Stock</h2>
<table id=pens class="wide dark"><tr><th>pen<tr><td>red<sup>[1]</sup></table>
<div class=side><table><caption>2023</caption><tr><th>ink<tr><td>blue</table></div>
<table></table>
"""


@pytest.mark.parametrize(
    "options, expected",
    [
        ("-t 0", "pen\nred[1]\n"),
        ("-t pens --drop sup", "pen\nred\n"),
        ("--caption 2023", "ink\nblue\n"),
        ("--match bl.e", "ink\nblue\n"),
        ("--match ^2023$", "ink\nblue\n"),
        ("--select table.wide", "pen\nred[1]\n"),
        ("--select .side", "ink\nblue\n"),
        ("--select table --match ink", "ink\nblue\n"),
        ("-t 1 --header none", "ink\nblue\n"),
        ("-t 1 --header 0,1", "ink / blue\n"),
        ("-t 2", ""),
    ],
)
def test_selection_options(run_cli, options, expected):
    assert run_cli("tables", "-f", "csv", *options.split(), page=PAGE) == (0, expected, "")


@pytest.mark.parametrize(
    "options, status, message",
    [
        ("-f csv", 1, "page.html: there are 2 tables (0, 1): select one with --table"),
        ("-t 7", 1, "page.html: no table 7; the page has 0 ('pens'), 1 ('2023'), 2"),
        ("--match green", 1, "no table matches"),
        ("-t 0 --header 5", 1, "2 rows"),
        ("--limit input=10", 1, "use --limit input=..."),
        ("--match (", 2, "valid regular expression"),
        ("--select a[=", 2, "position"),
        ("--drop a[=", 2, "position"),
        ("--encoding nope", 2, "unknown encoding"),
        ("--decimal ,", 2, "need --typed"),
        ("--limit speed=1", 2, "NAME=SIZE"),
        ("--jobs 0", 2, "1 or more"),
        ("--header first", 2, "expected auto"),
        ("--no-such-option", 2, "unrecognized"),
        ("-o out.ods", 2, "expected --format"),
        ("-f csv -t 0 -o page.html", 2, "is an input"),
        ("-t 0 -o missing/out.csv", 1, "missing/out.csv: No such file"),
        ("--long -f json", 2, "--long requires"),
        ("--schema --long -f csv", 2, "--schema cannot"),
    ],
)
def test_errors_are_one_line(run_cli, options, status, message):
    result = run_cli("tables", *options.split(), page=PAGE)
    assert (result.status, result.out, result.err.count("\n")) == (status, "", 1)
    assert message in result.err


PADDING = f"<!--{'x' * (9 << 20)}-->"  # makes the command stream the page
NUMERIC_ID = "<table><tr><th>a<tr><td>1</table><table id=0><tr><th>b<tr><td>2</table>"
TABLE = "<table><tr><th>a<tr><td>1</table>"
HIDDEN_ROWS = "<table><tr hidden><th>h</table>"


@pytest.mark.parametrize("padding", ["", PADDING], ids=["parsed", "streamed"])
@pytest.mark.parametrize(
    "page, options, status, expected",
    [
        (NUMERIC_ID, "--id 0", 0, "b\n2\n"),
        (NUMERIC_ID, "--table 0", 0, "a\n1\n"),
        (TABLE, "--id 0", 1, "no table '0'; the page has 0"),
        ("<table></table>" + TABLE, "", 0, "a\n1\n"),
        ("<table></table>" + TABLE, "--table 0", 0, ""),
        ("<table></table>" + TABLE * 2, "", 1, "2 tables (1, 2)"),
        ("<table></table>", "", 1, "no tables were found"),
        (HIDDEN_ROWS + TABLE, "", 0, "a\n1\n"),
        (HIDDEN_ROWS + TABLE, "--raw", 1, "2 tables (0, 1)"),
    ],
)
def test_selection_is_independent_of_file_size(run_cli, padding, page, options, status, expected):
    result = run_cli("tables", "-f", "csv", *options.split(), page=page + padding)
    assert result.status == status
    assert expected in result.err if status else result.out == expected


def test_empty_table_longer_than_lookahead_is_ignored(run_cli):
    page = f"<table>{'<tr hidden><td>h' * 40_000}</table>{TABLE}{PADDING}"
    assert run_cli("tables", "-f", "csv", page=page) == (0, "a\n1\n", "")


@pytest.mark.parametrize(
    "table",
    [
        "<table><tr><th>a<tr><td>Net<br>income</table>",
        "<table><caption>Net<br>income</caption><tr><th>a<tr><td>1</table>",
    ],
)
def test_line_break_matches_space_in_command_and_read_html(run_cli, table):
    page = "<table><tr><th>b<tr><td>Netincome</table>" + table
    result = run_cli("tables", "-f", "json", "--match", "Net income", page=page)
    assert [list(record) for record in json.loads(result.out)] == [["a"]]
    assert [list(frame) for frame in wasmhtml.read_html(page, match="Net income")] == [["a"]]


@pytest.mark.parametrize("table_count", [1, 5])
def test_table_emptied_by_drop_is_ignored(run_cli, table_count):
    page = "<table><tr class=ad><td>x</table>" * table_count + TABLE
    assert run_cli("tables", "-f", "csv", "--drop", ".ad", page=page) == (0, "a\n1\n", "")


def test_repeated_tables_keep_argument_order_without_duplicates(run_cli):
    options = "-f csv -t 1 -t pens -t 0 --caption 2023 --long".split()
    lines = run_cli("tables", *options, page=PAGE).out.splitlines()
    assert [line.split(",")[1] for line in lines[1:]] == ["1", "0"]


@pytest.mark.parametrize("select, drop", [("bad[=", "sup"), ("table", "bad[=")])
def test_selector_error_quotes_the_invalid_selector(select, drop):
    extractor = TableExtractor(TableSelection(select=select), TableOptions(drop=drop))
    with pytest.raises(ValueError, match=r"\n  bad\[=\n"):
        extractor.validate()


def test_errors_name_the_input(run_cli):
    assert run_cli("tables", "gone").err == "wasmhtml: gone: No such file or directory\n"
    assert (
        run_cli("list", page="%PDF-1").err == "wasmhtml: page.html: the file is a PDF, not HTML\n"
    )
    assert run_cli("tables", page="<p>") == (1, "", "wasmhtml: page.html: no tables were found\n")
    assert run_cli("tables", page="") == (1, "", "wasmhtml: page.html: the page is empty\n")
    assert (
        "--member to one of 'a.htm', "
        in run_cli("tables", page=create_zip({"a.htm": "", "b.htm": ""})).err
    )


@pytest.mark.parametrize("form", SAVED_FORMS)
def test_saved_file_formats_return_equal_records(run_cli, form):
    assert json.loads(run_cli("tables", "-f", "json", page=SAVED_FORMS[form]).out) == SAVED_RECORDS


def test_raw_finds_a_table_whose_rows_are_all_hidden(run_cli):
    assert run_cli("tables", "--raw", "-f", "csv", page="<table><tr hidden><th>a").out == "a\n"


def test_nested_tables_share_one_budget(run_cli):
    result = run_cli("tables", "--limit=output=0", page="<table><td>some text" * 2000)
    assert (result.status, result.out) == (1, "")
    assert "budget" in result.err


def test_list(run_cli):
    assert run_cli("list", page=PAGE).out.splitlines() == [
        "index  rows  columns  id    classes    caption  heading  kind    names  preview",
        "-----  ----  -------  ----  ---------  -------  -------  ------  -----  -------",
        "0      2     1        pens  wide dark           Stock            pen    red[1]",
        "1      2     1                         2023     Stock            ink    blue",
        "2      0     0                                  Stock    layout",
    ]
    second = json.loads(run_cli("list", "-f", "json", page=PAGE).out)[1]
    assert second.items() >= {"source": "page.html", "rows": 2, "id": None}.items()
    assert (second["is_layout"], second["is_hidden"]) == (False, False)
    assert (second["column_names"], second["preview"]) == (["ink"], [["blue"]])
    assert run_cli("list", "-f", "json", page="<p>")[:2] == (0, "[]\n")


@pytest.mark.parametrize(
    "options, indexes",
    [
        ("--heading STOCK", [0, 1]),
        ("--heading 2023", [1]),
        ("--column pen", [0]),
        ("--column pen --column ink", []),
        ("--match bl.e", [1]),
        ("--select .wide", [0]),
        ("-t 2 -t pens", [2, 0]),
    ],
)
def test_list_and_tables_apply_the_same_filters(run_cli, options, indexes):
    listed = run_cli("list", "-f", "json", *options.split(), page=PAGE)
    assert [table["index"] for table in json.loads(listed.out)] == indexes
    written = run_cli("tables", "--all", "-f", "json", *options.split(), page=PAGE)
    assert [table["table"] for table in json.loads(written.out or "[]")] == indexes
    assert (
        ("no table matches" in listed.err) == ("no table matches" in written.err) == (not indexes)
    )


@pytest.mark.parametrize("options", ["", "-t 0", "--match blue", "--column ink"])
def test_commented_table_is_mentioned_and_can_be_unwrapped(run_cli, options):
    page = "<!--<table><tr><th>ink<tr><td>blue</table>-->"
    for command in "list", "tables":
        assert "--unwrap-comments" in run_cli(command, *options.split(), page=page).err
        assert "blue" in run_cli(command, "--unwrap-comments", *options.split(), page=page).out


def test_list_streams_page_over_size_threshold(run_cli, monkeypatch):
    monkeypatch.setattr(list_command, "_MAX_PARSED_SIZE", 10)
    lines = run_cli("list", page=PAGE).out.splitlines()
    assert [line.split() for line in lines[2:]] == [["0", "pens"], ["1", "2023"], ["2"]]


@pytest.mark.parametrize("arguments", [[], ["-"]])
def test_standard_input(run_cli, monkeypatch, arguments):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(gzip.compress(create_page(1)))))
    assert run_cli("tables", "-f", "csv", *arguments) == (0, "n\n1\n", "")


@pytest.mark.parametrize("jobs", [1, 2])
def test_invalid_page_is_reported_and_other_pages_are_processed(run_cli, jobs):
    Path("in").mkdir()
    Path("in/a.html").write_bytes(create_page(1))
    Path("in/b.xls").write_bytes(b"%PDF-")
    Path("in/c.html").write_bytes(b"<p>no table")
    Path("in/d.warc").write_bytes(create_warc_record("http://a.example/", create_page(2)))
    assert run_cli("tables", "in", "-f", "csv", "--jobs", jobs) == (
        1,
        "_source,_table,n\nin/a.html,0,1\nin/d.warc!http://a.example/,0,2\n",
        "wasmhtml: in/b.xls: the file is a PDF, not HTML\n",
    )
    listed = run_cli("list", "in", "--jobs", jobs)
    assert (listed.status, "in/c.html: no tables" in listed.out) == (1, True)


def test_empty_directory_is_an_error(run_cli):
    assert run_cli("tables", ".") == (
        1,
        "",
        "wasmhtml: .: the directory contains no page or archive\n",
    )
