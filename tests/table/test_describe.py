import dataclasses
import pickle

import pytest

import wasmhtml
from support.data import get_data_file_params


def get_field_values(markup, field):
    return [getattr(table, field) for table in wasmhtml.parse(markup).describe_tables()]


def test_table_info_has_all_fields():
    document = wasmhtml.parse(
        "<h2>Tides <b>2030</b></h2><table id=t&amp;1 class=' wide\nplain\xa0x '>"
        "<caption> High\n water</caption><tr><td colspan=3>a<tr hidden><td>b<tr><td>c</table>"
    )
    (table,) = document.describe_tables()
    assert dataclasses.astuple(table)[:6] == (
        (0, "t&1", ("wide", "plain\xa0x"), "High water", "Tides 2030", (2, 3))
    )
    assert table.element == document.find("table")
    with pytest.raises(dataclasses.FrozenInstanceError):
        table.index = 1
    assert pickle.loads(pickle.dumps(table)).element.rows() == table.element.rows()


def test_absent_fields_are_none():
    (table,) = wasmhtml.parse("<table id=''><caption> </caption></table>").describe_tables()
    assert dataclasses.astuple(table)[:6] == (0, None, (), None, None, (0, 0))
    assert (table.column_names, table.preview) == ((), ())
    assert wasmhtml.parse("<h1>x</h1>").describe_tables() == []


@pytest.mark.parametrize(
    "markup, headings",
    [
        ("<table></table><h1>a</h1><table></table><table></table>", [None, "a", "a"]),
        ("<h1>a</h1><div><h3>b</h3></div><table></table>", ["b"]),
        ("<h1>a</h1><h2> </h2><h2 hidden>b</h2><table></table>", ["a"]),
        ("<h1>never closed<table><td>x</table>more<table></table>", ["never closed"] * 2),
        ("<h1><pre>a<table></table></h1><h2>b  c</h2><table></table>", ["a", "b c"]),
        ("<h1>a</h1><table><td><h2>b</h2><table></table></table>", ["a", "b"]),
        ("<h1><img alt=logo></h1><table></table>", ["logo"]),
        ("<b>a</b><br><br><table><td><b>x</b></table><table></table>", ["a", None]),
        ("<p>see <b>this</b></p><p><b>or</b> this</p><table></table>", [None]),
        ("<div><i><span style='font-weight:700'>a</span></i> </div><table></table>", ["a"]),
        ("<h1>a</h1><p><b>b</b></p><table></table>", ["a"]),
        ("<b>a</b><table><td><b>x</b><table></table></table>", ["a", "a"]),
    ],
)
def test_heading_is_last_one_before_table(markup, headings):
    assert get_field_values(markup, "heading") == headings
    tables = wasmhtml.parse(markup).find_all("table")
    assert [table.describe_tables()[0].heading for table in tables] == headings


def test_caption_excludes_nested_tables():
    markup = "<table><td><table><caption><h3>in</h3>side<table><td>x</table></table></table>"
    assert get_field_values(markup, "caption") == [None, "in\nside", None]


def test_element_scope_restarts_index_and_finds_outer_heading():
    document = wasmhtml.parse("<table></table><p><b>x</b><h1>a</h1></p><div><table></table></div>")
    for scope in document.find("div"), document.find_all("table")[1]:
        assert [(table.index, table.heading) for table in scope.describe_tables()] == [(0, "a")]


def test_table_over_output_budget_is_described():
    markup = "<table>" + "<tr>" + "<td colspan=1000>x" * 20_000 + "<tr><td>" * 1000
    assert get_field_values(markup, "shape") == [(1001, 20_000_000)]


@pytest.mark.parametrize("path", get_data_file_params("pages/*.html"))
def test_shape_matches_rows(path):
    document = wasmhtml.parse(path.read_bytes())
    shapes = [(len(rows), len(rows[0]) if rows else 0) for rows in document.tables()]
    assert [table.shape for table in document.describe_tables()] == shapes
