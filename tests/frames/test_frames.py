"""to_arrow, to_pandas, to_polars, and tables in a notebook."""

import pickle
import subprocess
import sys

import pandas
import polars
import pyarrow
import pytest

import wasmhtml
from support.data import get_data_file_params

PAGE = """<table><tr><th>code<th>count<th>gaps<th>share<th>note<th>none
<tr><td>007<td>1,200<td>5<td>.5<td>NA<td><tr><td>8<td>−3<td><td><td><td></table>"""


def parse_table(markup):
    return wasmhtml.parse(markup).find("table")


def test_arrow_and_polars_types():
    table = parse_table(PAGE)
    text, integer, floating = pyarrow.string(), pyarrow.int64(), pyarrow.float64()
    assert table.to_arrow().schema.types == [text, integer, integer, floating, text, text]
    assert table.to_polars().dtypes[:4] == [polars.Utf8, polars.Int64, polars.Int64, polars.Float64]
    assert table.to_polars().to_dicts() == table.to_arrow().to_pylist() == table.records(typed=True)


def test_pandas_frame_equals_constructed_frame():
    expected = {
        "code": ["007", "8"],
        "count": [1200, -3],
        "gaps": pandas.array([5, None], "Int64"),
        "share": [0.5, None],
        "note": ["NA", None],
        "none": [None, None],
    }
    frame = parse_table(PAGE).to_pandas()
    pandas.testing.assert_frame_equal(frame, pandas.DataFrame(expected), check_index_type=True)
    assert frame["note"][1] is None
    assert (
        parse_table(PAGE).to_pandas(typed=False).to_dict("records") == parse_table(PAGE).records()
    )


def test_frame_is_mutable_and_independent_of_module_memory():
    frame, arrow = parse_table(PAGE).to_pandas(), parse_table(PAGE).to_arrow()
    parse_table("<table>" + "<tr><td>9<td>x" * 100).to_arrow()
    frame.loc[1, ["code", "count", "gaps", "share"]] = ["x", 1, 2, 3.5]
    frame["total"] = frame["count"] + frame["gaps"]
    del frame["note"]
    frame = pickle.loads(pickle.dumps(frame))
    assert frame.iloc[1].tolist() == ["x", 1, 2, 3.5, None, 3]
    assert arrow["count"].to_pylist() == [1200, -3]


@pytest.mark.parametrize("markup, shape", [("<table>", (0, 0)), ("<table><th>a<th>b", (0, 2))])
def test_tables_without_data(markup, shape):
    table = parse_table(markup)
    assert table.to_arrow().shape == table.to_pandas().shape == table.to_polars().shape == shape
    assert table.records(typed=True) == []


def test_arrow_has_no_lone_surrogates():
    arrow = parse_table("<table><tr><th>a\ud800<tr><td>\udfff한").to_arrow()
    assert arrow.to_pydict() == {"a\ufffd": ["\ufffd한"]}


@pytest.mark.parametrize("path", get_data_file_params("pages/*.html"))
def test_records_arrow_and_pandas_have_equal_values(path):
    for table in wasmhtml.parse(path.read_bytes()).find_all("table", limit=20):
        records = table.records(typed=True)
        assert table.to_arrow().to_pylist() == records
        assert table.to_arrow(typed=False).to_pylist() == table.records()
        frame = table.to_pandas().astype(object)
        assert frame.where(frame.notna(), None).to_dict("records") == records


MISSING_LIBRARY_SCRIPT = """
import sys, wasmhtml
table = wasmhtml.parse("<table><tr><th>a<tr><td>1").find("table")
assert table.records(typed=True) == [{"a": 1}] and "numpy" not in sys.modules
sys.modules.update(dict.fromkeys(["pandas", "pyarrow", "polars"]))
for read in table.to_arrow, table.to_polars, table.to_pandas, lambda: wasmhtml.read_html("<p>"):
    try:
        read()
    except ImportError as error:
        print(str(error).split(": ")[1])
del sys.modules["pandas"]
print(table.to_pandas()["a"].tolist())
"""


def test_import_error_names_extra_and_pandas_works_without_pyarrow():
    lines = subprocess.check_output(
        [sys.executable, "-c", MISSING_LIBRARY_SCRIPT], text=True
    ).splitlines()
    extras = ["arrow", "polars", "pandas", "pandas"]
    assert lines == [f"pip install 'wasmhtml[{extra}]'" for extra in extras] + ["[1]"]


def test_html_repr_escapes_page_text():
    text = "&lt;img src=x onerror=f()&gt;"
    document = wasmhtml.parse(
        f"<h1>{text}</h1><table id={text.replace(' ', '/')} onclick=f()><caption>{text}</caption>"
        f"<td>{text}<br>b<script>f()</script>"
    )
    table, table_list = document.find("table"), document.describe_tables()
    rendered = [wasmhtml.parse(value._repr_html_()) for value in (table, table_list)]
    assert rendered[0].tables() == [table.rows()]
    assert rendered[1].find("table").records()[0]["caption"] == "<img src=x onerror=f()>"
    assert not any(page.select("img, script, [onclick]") for page in rendered)
    assert document.find("h1")._repr_html_() is None


def test_html_repr_truncates_large_table():
    rendered = wasmhtml.parse(parse_table("<table>" + "<tr><td colspan=99>x" * 1000)._repr_html_())
    assert rendered.describe_tables()[0].shape == (60, 60)
    assert "1,000 rows × 99 columns" in rendered.text
