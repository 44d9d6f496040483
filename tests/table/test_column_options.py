"""`get_schema`, `column_types` and `link_columns`, in records and in frames."""

import io
from datetime import UTC, date, datetime

import pandas
import pyarrow
import pyarrow.parquet
import pytest

import wasmhtml
from wasmhtml import ColumnSchema, TableSchema

PAGE = """<base href="../teams/"><table><tr><th>Name<th>Share<th>Born<th>Seen<th>Caps
<tr><td><a href="p/1">Ann</a><td>66.4%<td>4 March 2031<td>2031-03-04 09:30<td>12
<tr><td>Bo<sup><a href="#n1">1</a></sup><td>n.a.<td>TBA<td><td>many
<tr><td colspan=5>Source: club</table>"""


@pytest.fixture
def table():
    return wasmhtml.parse(PAGE).find("table")


def read_forced(type_name, *texts, **options):
    rows = "".join(f"<tr><td>x<td>{text}" for text in texts)
    table = wasmhtml.parse(f"<table><tr><th>k<th>v{rows}").find("table")
    return [record["v"] for record in table.records(column_types={"v": type_name}, **options)]


def test_schema_describes_columns_and_notes(table):
    assert table.get_schema(clean=True) == TableSchema(
        [
            ColumnSchema("Name", "str", None, 0, "Ann"),
            ColumnSchema("Share", "float", "%", 1, None),
            ColumnSchema("Born", "date", None, 1, None),
            ColumnSchema("Seen", "datetime", None, 1, None),
            ColumnSchema("Caps", "str", None, 0, "many"),
        ],
        ["Source: club"],
    )


def test_arrow_has_date_types_and_parquet_keeps_units(table):
    file = io.BytesIO()
    pyarrow.parquet.write_table(table.to_arrow(clean=True), file)
    result = pyarrow.parquet.read_table(file)
    assert result.schema.types[1:4] == [
        pyarrow.float64(),
        pyarrow.date32(),
        pyarrow.timestamp("us"),
    ]
    assert [field.metadata for field in result.schema][:3] == [None, {b"unit": b"%"}, None]
    assert result.to_pylist() == table.records(clean=True) == table.to_polars(clean=True).to_dicts()


@pytest.mark.parametrize(
    "options", [{}, {"index_col": 0}, {"dtype_backend": "numpy_nullable"}, {"na_values": {0: "x"}}]
)
def test_pandas_has_date_types_and_units(table, options):
    for frame in table.to_pandas(clean=True), wasmhtml.read_html(PAGE, clean=True, **options)[0]:
        assert frame.attrs["units"] == {"Share": "%"}
        assert frame["Born"].dtype == frame["Seen"].dtype == "datetime64[ns]"
        assert frame["Born"].tolist() == [datetime(2031, 3, 4), pandas.NaT]
        assert frame["Seen"].tolist() == [datetime(2031, 3, 4, 9, 30), pandas.NaT]


def test_pyarrow_backend_has_date_types():
    (frame,) = wasmhtml.read_html(PAGE, clean=True, dtype_backend="pyarrow")
    assert frame["Born"].tolist() == [date(2031, 3, 4), pandas.NA]
    assert frame["Seen"].tolist() == [datetime(2031, 3, 4, 9, 30), pandas.NA]


def test_pandas_represents_early_dates_and_offsets():
    page = "<table><tr><th>a<th>b<tr><td>14 October 1066<td>2031-03-04T09:30+01:00"
    frame = wasmhtml.parse(page).find("table").to_pandas(clean=True)
    assert frame.iloc[0].tolist() == [
        datetime(1066, 10, 14),
        datetime(2031, 3, 4, 8, 30, 0, 0, UTC),
    ]


@pytest.mark.parametrize(
    "type_name, texts, values",
    [
        ("int", ["0042", "+44", "2.0", "1,250", "", "N/A"], [42, 44, 2, 1250, None, None]),
        ("float", ["3.1", "3.10", "$5"], [3.1, 3.1, 5.0]),
        ("float", ["1", "2", "3,4", "5"], [1.0, 2.0, 3.4, 5.0]),
        ("str", ["1", "N/A"], ["1", "N/A"]),
        ("date", ["4 March 2031", "2031-03-05 00:00"], [date(2031, 3, 4), date(2031, 3, 5)]),
        ("datetime", ["4 March 2031"], [datetime(2031, 3, 4)]),
        ("int", ["", ""], [None, None]),
    ],
)
@pytest.mark.parametrize("typed", [False, True])
def test_forced_type_converts(type_name, texts, values, typed):
    assert repr(read_forced(type_name, *texts, typed=typed)) == repr(values)


@pytest.mark.parametrize(
    "type_name, valid_text, value, invalid_text",
    [
        ("int", "1", 1, "2.5"),
        ("float", "1", 1.0, "ask"),
        ("float", "$800", 800.0, "$1.2 million"),
        ("float", "$5", 5.0, "€7"),
        ("float", "2.5", 2.5, "2,5"),
        ("date", "2031-03-04", date(2031, 3, 4), "03/04/2031"),
        ("date", "2031-03-04", date(2031, 3, 4), "2031-03-04 09:30"),
    ],
)
def test_cell_that_does_not_convert(type_name, valid_text, value, invalid_text):
    with pytest.raises(ValueError) as error:
        read_forced(type_name, valid_text, invalid_text)
    assert f"{invalid_text!r} in row 1 of column 'v' to {type_name}" in str(error.value)
    assert read_forced(type_name, valid_text, invalid_text, errors="null") == [value, None]


@pytest.mark.parametrize("method", ["records", "get_schema", "to_arrow", "to_pandas", "to_polars"])
def test_every_reader_reports_errors(table, method):
    with pytest.raises(ValueError, match="'many' in row 1 of column 'Caps'"):
        getattr(table, method)(column_types={"Caps": "int"})
    with pytest.raises(ValueError, match="column_types must name .*'Cap'.*'Caps'"):
        getattr(table, method)(column_types={"Cap": "int"})
    with pytest.raises(ValueError, match="link_columns must name"):
        getattr(table, method)(link_columns=["name"])


@pytest.mark.parametrize(
    "options, error",
    [
        ({"column_types": {"Caps": "integer"}}, ValueError),
        ({"column_types": ["Caps"]}, TypeError),
        ({"column_types": {0: "int"}}, TypeError),
        ({"errors": "coerce"}, ValueError),
        ({"link_columns": [0]}, TypeError),
        ({"link_columns": True, "base_url": 1}, TypeError),
    ],
)
def test_invalid_option_is_rejected(table, options, error):
    with pytest.raises(error, match=list(options)[-1]):
        table.records(**options)


def test_read_html_applies_names_to_the_tables_that_have_them():
    page = "<table><tr><th>a<tr><td>007</table><table><tr><th>b<tr><td>007</table>"
    first, second = wasmhtml.read_html(page, column_types={"b": "int"})
    assert (first["a"][0], second["b"][0]) == ("007", 7)
    with pytest.raises(ValueError, match="column_types"):
        wasmhtml.read_html(page, column_types={"c": "int"})


@pytest.mark.parametrize("link_columns", [True, "Name", ["Name"]])
@pytest.mark.parametrize("clean", [False, True])
def test_url_column_follows_its_column(table, link_columns, clean):
    options = {"link_columns": link_columns, "base_url": "https://example.org/a/b", "clean": clean}
    records = table.records(**options)
    assert list(records[0]) == ["Name", "Name / url", "Share", "Born", "Seen", "Caps"]
    urls = [record["Name / url"] for record in records]
    assert urls[:2] == ["https://example.org/teams/p/1", None]
    assert table.to_arrow(**options)["Name / url"].to_pylist() == urls
    assert wasmhtml.read_html(PAGE, **options)[0]["Name / url"][0] == urls[0]


def test_url_column_has_a_unique_name():
    page = "<table><tr><th>a<th>a / url<tr><td><a href=/x>1</a><td>y"
    records = wasmhtml.parse(page).find("table").records(link_columns=["a"])
    assert records == [{"a": "1", "a / url.1": "/x", "a / url": "y"}]


def test_url_column_in_a_statement_and_under_several_header_rows():
    page = """<table><tr><th rowspan=2>Item<th colspan=2>Year<tr><th colspan=2>2031
        <tr><td>Sales<td>$<td><a href=/s>10</a><tr><td>Loss<td><td>(4)"""
    (frame,) = wasmhtml.read_html(page, clean=True, link_columns=["Year / 2031"])
    assert frame["Year", "2031"].tolist() == [10, -4]
    assert frame["Year", "2031 / url"][0] == "/s"
    assert frame.attrs["units"] == {("Year", "2031"): "$"}
