import datetime
import io
import tempfile

import duckdb
import pyarrow.parquet
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import wasmhtml
from support.archives import create_page, create_warc_record
from wasmhtml import FileFormatError, LimitError, Limits, Sandbox, TableNotFoundError, concat_tables
from wasmhtml.cli import main


def create_column_page(cells):
    rows = "".join(f"<tr><td>key<td>{cell}" for cell in cells)
    return io.BytesIO(f"<table><thead><tr><th>k<th>v</thead>{rows}</table>".encode())


def concat_column(*pages, **options):
    table = concat_tables(map(create_column_page, pages), **options)
    field = table.schema.field("v")
    unit = (field.metadata or {}).get(b"unit", b"").decode()
    return str(field.type), unit, table["v"].to_pylist()


LARGE_INTEGER = f"{2**53 + 1:,}"
MIDNIGHT, NOON = datetime.datetime(2021, 3, 4), datetime.datetime(2021, 3, 5, 12, 30)


@pytest.mark.parametrize(
    "pages, expected",
    [
        ([["1,280"], ["2.5"]], ("double", "", [1280.0, 2.5])),
        ([[""], ["7"], []], ("int64", "", [None, 7])),
        ([["N/A", "—"], ["7"]], ("int64", "", [None, None, 7])),
        ([["TBA"], ["4 March 2021"]], ("date32[day]", "", [None, MIDNIGHT.date()])),
        ([["2021-03-04"], ["2021-03-05 12:30"]], ("timestamp[us]", "", [MIDNIGHT, NOON])),
        (
            [["2021-03-05T14:30+02:00"], [""]],
            ("timestamp[us, tz=UTC]", "UTC", [NOON.replace(tzinfo=datetime.UTC), None]),
        ),
        (
            [["2021-03-05T12:30Z"], ["2021-03-05"]],
            ("string", "", ["2021-03-05T12:30Z", "2021-03-05"]),
        ),
        ([["1,280", "N/A"], ["many"]], ("string", "", ["1,280", "N/A", "many"])),
        ([["1.50"], ["007"]], ("string", "", ["1.50", "007"])),
        ([["4 March 2021"], ["5"]], ("string", "", ["4 March 2021", "5"])),
        ([["999999999999999"], ["0.5"]], ("double", "", [10**15 - 1, 0.5])),
        ([[LARGE_INTEGER], ["0.5"]], ("string", "", [LARGE_INTEGER, "0.5"])),
        ([["5%"], ["6.5%"], ["7"]], ("double", "%", [5.0, 6.5, 7.0])),
        ([["5 km"], ["3 mi"]], ("string", "", ["5 km", "3 mi"])),
        ([["5 km"], ["3"]], ("string", "", ["5 km", "3"])),
        ([["$5"], ["€3"]], ("string", "", ["$5", "€3"])),
    ],
)
def test_types_are_unified_without_loss(pages, expected):
    assert concat_column(*pages, clean=True) == expected


def test_forced_type_applies_to_every_page():
    options = {"clean": True, "column_types": {"v": "float"}}
    assert concat_column(["$5"], ["€3"], **options) == ("double", "mixed", [5.0, 3.0])
    assert concat_column(["5"], ["x"], errors="null", **options) == ("double", "", [5.0, None])
    with pytest.raises(ValueError, match="existing columns; got 'w'.*'k', 'v'"):
        concat_column(["5"], column_types={"w": "float"})


CELLS = {"": None, "1,280": 1280, "-3": -3, "2.50": 2.5, "0042": "0042", "a b": "a b"}


@settings(max_examples=60)
@given(pages=st.lists(st.lists(st.sampled_from(list(CELLS)), max_size=3), min_size=1, max_size=4))
def test_column_has_all_the_values_or_all_the_texts(pages):
    cells = [cell for page in pages for cell in page]
    values = [CELLS[cell] for cell in cells]
    has_text = any(isinstance(value, str) for value in values)
    expected = [cell or None for cell in cells] if has_text else values
    assert concat_column(*pages, typed=True)[2] == expected
    assert concat_column(*pages, typed=False)[2] == cells


@pytest.fixture
def pages(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (directory := tmp_path / "in").mkdir()
    (directory / "a.html").write_text(
        "<h2>Menu</h2><table><tr><th>Link<tr><td>Home</table><h2>Stock</h2>"
        "<table><tr><th>Item<th>Qty<th>Share<th>Day<tr><td>pen<td>1,280<td>5%<td>4 March 2021"
    )
    (directory / "b.html").write_text(
        "<h2>Stock</h2><table><tr><th>Share<th>Item<th>QTY<tr><td>6.5%<td>ink<td>3"
    )
    (directory / "c.html").write_text("<p>No table")
    return directory


def test_command_writes_the_same_table_and_duckdb_reads_it(pages):
    table = concat_tables("in", heading="stock", clean=True)
    assert table.column_names == ["_source", "_table", "Item", "Qty", "Share", "Day", "QTY.1"]
    assert main(["tables", "in", "--heading", "stock", "--clean", "-o", "all.parquet"]) == 0
    assert pyarrow.parquet.read_table("all.parquet").equals(table, check_metadata=True)
    assert table.schema.field("Share").metadata == {b"unit": b"%"}
    assert duckdb.connect().execute("select * from 'all.parquet'").fetchall() == [
        ("in/a.html", 1, "pen", 1280, 5.0, MIDNIGHT.date(), None),
        ("in/b.html", 0, "ink", None, 6.5, None, 3),
    ]
    assert concat_tables("in", column_names=["Item", "Day"])["Item"].to_pylist() == ["pen"]


def test_bad_page_is_named_or_collected(pages):
    (pages / "bad.html").write_bytes(b"%PDF-")
    with pytest.raises(FileFormatError, match="^in/bad.html: the file is a PDF"):
        concat_tables("in")
    with pytest.raises(FileNotFoundError, match="missing.html"):
        concat_tables(["in/a.html", "missing.html"])
    with pytest.raises(TableNotFoundError, match="^in/b.html: no table 1"):
        concat_tables("in", tables=1)
    failures = []
    assert concat_tables("in", match="ink|pen", tables=0, failures=failures).num_rows == 2
    assert [failure.name for failure in failures] == ["in/bad.html"]
    assert concat_tables("in/bad.html", failures=failures).shape == (0, 2)


def test_no_selected_table_raises(pages):
    with pytest.raises(TableNotFoundError, match="3 pages"):
        concat_tables("in", match="absent")


def test_sandbox_method_applies_its_limits(pages):
    with pytest.raises(LimitError, match="^in/a.html: ") as error_info:
        Sandbox(Limits(input=20)).concat_tables("in")
    assert error_info.value.budget == "input"


def test_no_temporary_file_is_needed(monkeypatch):
    monkeypatch.delattr(tempfile, "TemporaryFile")
    page = create_page(*["x" * 1000] * 9000)
    assert concat_tables(io.BytesIO(page)).num_rows == 9000


def test_links_are_resolved_against_the_url_of_each_page():
    page = create_page("<a href=p>x</a>")
    archive = b"".join(create_warc_record(f"http://a.example/{name}/", page) for name in "ab")
    for base_url, expected in (None, "ab"), ("http://a.example/c/", "cc"):
        table = concat_tables(io.BytesIO(archive), member="*", link_columns="n", base_url=base_url)
        assert table["n / url"].to_pylist() == [f"http://a.example/{name}/p" for name in expected]


def test_unwrap_comments():
    page = b"<!--" + create_page(1) + b"-->"
    assert concat_tables(io.BytesIO(page), unwrap_comments=True)["n"].to_pylist() == [1]
    [result] = wasmhtml.read_many(io.BytesIO(page), unwrap_comments=True)
    assert result.tables == [[["n"], ["1"]]]
