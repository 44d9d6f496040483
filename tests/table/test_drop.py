import pytest

import wasmhtml

PAGE = """<h1>Lakes<sup>x</sup></h1><table><caption>Depths<sup>c</sup></caption>
<tr><th>Lake<th class=x>Key<th>Area<sup>[1]</sup>
<tr><td><sup><a href=#n>n</a></sup><!--c--><a href=/t>Tarn</a><td class=x>k<td>410<sup>2</sup>
<tr class=x><th>Lake<th>Key<th>Area
<tr><td>Mere<table class=x><td>in<sup>y</sup></table><td class=x>k<td>95</table>"""
DROP = "sup, .x"
ROWS = [["Lake", "Area"], ["Tarn", "410"], ["Mere", "95"]]
RECORDS = [{"Lake": "Tarn", "Area": 410}, {"Lake": "Mere", "Area": 95}]


def test_drop_applies_to_every_table_method():
    document = wasmhtml.parse(PAGE)
    table = document.find("table")
    original_rows = table.rows()
    assert table.rows(drop=DROP) == ROWS
    assert [row[1] for row in table.rows(raw=True, drop=DROP)] == ["Area", "410", "95"]
    assert document.tables(drop=DROP) == [ROWS, [["in"]]]
    assert table.records(drop=DROP, header=[0]) == [dict(zip(ROWS[0], row)) for row in ROWS[1:]]
    assert table.records(drop=DROP, typed=True) == RECORDS
    assert table.to_arrow(drop=DROP).to_pylist() == table.to_polars(drop=DROP).to_dicts() == RECORDS
    assert table.to_pandas(drop=DROP).to_dict("records") == RECORDS
    assert [frame.to_dict("records") for frame in wasmhtml.read_html(PAGE, drop=DROP)] == [RECORDS]
    assert wasmhtml.read_html(PAGE, drop=DROP, extract_links="body")[0].iat[0, 0] == ("Tarn", "/t")
    assert [len(row) for row in table.cells(drop=DROP)] == [2, 2, 2]
    info = document.describe_tables(drop=DROP)[0]
    assert (info.heading, info.caption, info.shape) == ("Lakes", "Depths", (3, 2))
    assert table.rows() == original_rows != ROWS


def test_scope_matches_the_receiver_node():
    table = wasmhtml.parse(PAGE).find("table")
    assert len(table.rows(drop=":scope > * > tr:first-child")) == 3
    assert table.rows(drop=":scope > * > tr:first-child")[-1][0] == "Mere\niny"


def test_drop_applies_to_clipped_excel_text():
    page = "<meta name=ProgId content=Excel.Sheet><table><td>K<span hidden>eep</span>"
    assert wasmhtml.parse(page).tables(drop="span") == [[["K"]]]


@pytest.mark.parametrize("method", "tables describe_tables rows cells records to_arrow".split())
def test_invalid_selector_error_reports_position(method):
    table = wasmhtml.parse(PAGE).find("table")
    with pytest.raises(ValueError, match="position 5"):
        getattr(table, method)(drop="sup, !")
    with pytest.raises(TypeError, match="CSS selector"):
        getattr(table, method)(drop=["sup"])


def test_selector_that_cannot_be_evaluated_is_rejected():
    table = wasmhtml.parse("<table><td><input pattern=a value=b>").find("table")
    with pytest.raises(ValueError, match="pattern"):
        table.rows(drop=":invalid")
