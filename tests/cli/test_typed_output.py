"""Dates, units, forced types, links and schemas, in each output format."""

import datetime
import json

import duckdb
import openpyxl
import pyarrow.parquet
import pytest

from support.archives import create_page, create_warc_record
from wasmhtml._export import xlsx_writer

PAGE = """<table id=towns><tr><th>Town<th>Share<th>Founded<th>Seen
<tr><td><a href=/ash>Ash</a><td>66.4%[1]
<td>4 March 2021<td>2021-03-05 12:30
<tr><td>Elm<td>N/A<td>1 May 1850<td>2021-03-06 00:00
<tr><td colspan=4>Source: a survey</table>"""
NAMES = ["Town", "Share", "Founded", "Seen"]
ROWS = [
    ("Ash", 66.4, datetime.date(2021, 3, 4), datetime.datetime(2021, 3, 5, 12, 30)),
    ("Elm", None, datetime.date(1850, 5, 1), datetime.datetime(2021, 3, 6)),
]
JSON_RECORD = dict(zip(NAMES, ["Ash", 66.4, "2021-03-04", "2021-03-05T12:30:00"]))


def query_parquet(path, columns="*"):
    return duckdb.connect().execute(f"select {columns} from '{path}'").fetchall()


def test_clean_text_formats(run_cli):
    def format_page(*options):
        return run_cli("tables", "--clean", "-f", *options, page=PAGE).out

    assert format_page("csv").splitlines() == [
        "Town,Share,Founded,Seen",
        "Ash,66.4,2021-03-04,2021-03-05T12:30:00",
        "Elm,,1850-05-01,2021-03-06T00:00:00",
    ]
    assert json.loads(format_page("json"))[0] == JSON_RECORD
    [table] = json.loads(format_page("json", "--all"))
    assert (table["units"], table["notes"]) == ({"Share": "%"}, ["Source: a survey"])
    line = json.loads(format_page("jsonl", "--all").splitlines()[0])
    assert (line["units"], line["record"]) == ({"Share": "%"}, JSON_RECORD)
    assert "page.html,0,0,Share,66.4,%" in format_page("csv", "--long").splitlines()
    assert "Share (%)" in format_page("markdown")
    assert "Share (%)" in format_page("table") and "note: Source: a survey" in format_page("table")


def test_clean_parquet(run_cli):
    assert run_cli("tables", "--clean", "-o", "o.parquet", page=PAGE) == (0, "", "")
    assert query_parquet("o.parquet") == ROWS
    assert pyarrow.parquet.read_schema("o.parquet").field("Share").metadata == {b"unit": b"%"}
    assert run_cli("tables", "--clean", "--long", "-o", "long.parquet", page=PAGE).status == 0
    assert query_parquet("long.parquet", "value, unit, number, datetime")[:3] == [
        ("Ash", None, None, None),
        ("66.4", "%", 66.4, None),
        ("2021-03-04", None, None, datetime.datetime(2021, 3, 4)),
    ]


@pytest.mark.parametrize("options", [[], ["--all"]])
def test_parquet_names_differ_in_more_than_case(run_cli, options):
    page = "<table><tr><th>Qty<th>QTY<th>qty.1<th>_SOURCE<tr><td>a<td>b<td>c<td>d"
    assert run_cli("tables", "-o", "o.parquet", *options, page=page).status == 0
    assert query_parquet("o.parquet", '"Qty", "QTY.2", "qty.1"') == [("a", "b", "c")]
    assert query_parquet("o.parquet")[0][-1] == "d"


def test_schema(run_cli):
    columns = json.loads(run_cli("tables", "--clean", "--schema", "-f", "json", page=PAGE).out)
    assert [list(column.values()) for column in columns] == [
        ["Town", "str", None, 0, "Ash"],
        ["Share", "float", "%", 1, None],
        ["Founded", "date", None, 0, None],
        ["Seen", "datetime", None, 0, None],
    ]
    lines = run_cli("tables", "--schema", "--all", "-f", "csv", page=create_page(1)).out
    assert lines.splitlines()[1] == "page.html,0,n,int,,0,"


def test_column_type_and_errors(run_cli):
    options = "tables", "-f", "csv", "--column-type", "a=b=float"
    page = create_page(1, "two", name="a=b")
    result = run_cli(*options, page=page)
    assert (result.status, "'two'" in result.err, "'a=b'" in result.err) == (1, True, True)
    assert run_cli(*options, "--errors", "null", page=page).out == 'a=b\n1.0\n""\n'
    assert run_cli(*options, "--all", "--errors=null", page=page + create_page(1)).status == 0
    assert "existing columns; got 'a=b'" in run_cli(*options, page=create_page(1)).err
    assert run_cli("tables", "--column-type", "n=money", page=page).status == 2


@pytest.mark.parametrize("name", ["n", "*"])
def test_link_column(run_cli, name):
    options = "tables", "-f", "csv", "--link-column", name
    page = create_page("<a href=b>x</a>")
    result = run_cli(*options, "--base-url", "http://a.example/a/", page=page)
    assert result.out == "n,n / url\nx,http://a.example/a/b\n"
    archive = create_warc_record("http://a.example/a/", page)
    assert run_cli(*options, "--member", "http://a.example/a/", page=archive) == result


def test_xlsx_has_typed_cells_in_one_sheet_per_table(run_cli):
    page = PAGE + create_page(123456789012345, 5).decode()
    assert run_cli("tables", "--clean", "-o", "o.xlsx", page=page) == (0, "", "")
    towns, numbers = workbook = openpyxl.load_workbook("o.xlsx")
    assert workbook.sheetnames == ["table 0 towns", "table 1"]
    assert list(towns.values) == [
        tuple(NAMES),
        ("Ash", 66.4, datetime.datetime(2021, 3, 4), ROWS[0][3]),
        ("Elm", None, "1850-05-01", ROWS[1][3]),
    ]
    assert towns["B2"].number_format == 'General" %"'
    assert list(numbers.values) == [("n",), (123456789012345,), (5,)]


def test_xlsx_text_is_never_a_formula_link_or_markup(run_cli):
    texts = ["=1+1", "{=A1}", "@SUM(1)", "http://a.example/", "007", "#N/A", "<r><f>1</f>&</r>"]
    cells = (text.replace("&", "&amp;").replace("<", "&lt;") for text in texts)
    page = create_page(*cells, name="=n").replace(b"<table>", b"<table id=\"'a/b:[c]'\">")
    assert run_cli("tables", "-o", "o.xlsx", page=page).status == 0
    [sheet] = openpyxl.load_workbook("o.xlsx")
    assert sheet.title == "table 0 a b c"
    assert [(cell.value, cell.data_type, cell.hyperlink) for [cell] in sheet] == [
        (text, "s", None) for text in ["=n", *texts]
    ]


def test_xlsx_of_more_tables_than_file_descriptors(run_cli):
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (200, limits[1]))
    try:
        result = run_cli("tables", "-o", "o.xlsx", "page.html", page=create_page(1) * 150)
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, limits)
    assert result == (0, "", "")
    assert openpyxl.load_workbook("o.xlsx").sheetnames[-1] == "page 1 table 149 page.html"


def test_xlsx_limit_is_an_error_instead_of_truncation(run_cli, monkeypatch, tmp_path):
    result = run_cli("tables", "-o", "o.xlsx", page=create_page("x" * 32_768))
    assert (result.status, "32,767 characters" in result.err) == (1, True)
    monkeypatch.setattr(xlsx_writer, "_MAX_ROW_COUNT", 3)
    assert "at most 3 rows" in run_cli("tables", "-o", "o.xlsx", page=create_page(1, 2, 3)).err
    assert not (tmp_path / "o.xlsx").exists()
