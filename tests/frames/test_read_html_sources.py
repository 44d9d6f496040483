"""read_html on parsed nodes, on unusual file objects, and on the output of pandas."""

import numpy
import pandas
import pytest
from pandas.testing import assert_frame_equal

import wasmhtml

PAGE = """<table id=a><tr><th>a<tr><td>1</table>
<div><table id=b class="x y"><tr><th>b<tr><td>2</table><table><tr><th>c<tr><td>3</table></div>"""
FRAME = pandas.DataFrame(
    {
        "rain": [1.5, numpy.nan, -2.25],
        "tiny": [6.118e-41, 2e-4, numpy.inf],
        "none": [numpy.nan] * 3,
        "count": [1, 20, -3],
        "country": ["NA", "None", "x"],
    }
)


def list_names(source, **options):
    return [frame.columns[0] for frame in wasmhtml.read_html(source, **options)]


def test_node_is_a_source():
    page = wasmhtml.parse(PAGE)
    assert list_names(page) == ["a", "b", "c"]
    assert list_names(page.find("div")) == ["b", "c"]
    assert list_names(page.find("div"), match="[13]") == ["c"]
    table = page.select_one("#b")
    assert list_names(table) == list_names(table, attrs={"class": "y"}, match="2") == ["b"]
    with pytest.raises(ValueError, match="No tables found"):
        wasmhtml.read_html(table, attrs={"id": "a"})


def test_file_whose_read_ignores_its_size():
    class WholeFile:
        text = PAGE + " " * 1_000_000

        def read(self, size=None):
            text, self.text = self.text, ""
            return text

    assert list_names(WholeFile()) == ["a", "b", "c"]


def test_raw_reads_text_content():
    page = "<table><tr><th>a<tr><td>1<span hidden>2</span>"
    assert wasmhtml.read_html(page, raw=True)[0]["a"].tolist() == [12]


@pytest.mark.parametrize("header", [True, False])
def test_bool_header_is_rejected(header):
    with pytest.raises(TypeError, match="header"):
        wasmhtml.read_html(PAGE, header=header)


def test_padding_is_nan_with_extract_links():
    page = "<table><tr><th>a<th>b<tr><td><a href=/x>1</a><td></td><tr><td>2</table>"
    (frame,) = wasmhtml.read_html(page, extract_links="body")
    assert frame.iloc[0].tolist() == [("1", "/x"), ("", None)]
    assert frame.iloc[1].isna().tolist() == [False, True]


def test_to_html_reads_back():
    assert_frame_equal(wasmhtml.read_html(FRAME.to_html(), index_col=0)[0], FRAME, check_exact=True)


@pytest.mark.parametrize("index_names", [[None, None], ["site", "day"]])
def test_to_html_with_levels_reads_back(index_names):
    frame = FRAME.copy()
    frame.columns = pandas.MultiIndex.from_product([["all"], FRAME.columns])
    frame.index = pandas.MultiIndex.from_tuples([("p", 1), ("p", 2), ("q", 1)], names=index_names)
    (result,) = wasmhtml.read_html(frame.to_html(), header=[0, 1], index_col=[0, 1])
    assert_frame_equal(result, frame)
    (result,) = wasmhtml.read_html(frame.to_html(), index_col=[0, 1])
    assert result.index.names == [None, None]


def test_markers_are_text_without_keep_default_na():
    page = "<table><tr><th>a<tr><td>1<tr><td>N/A"
    assert wasmhtml.read_html(page, keep_default_na=False)[0]["a"].tolist() == ["1", "N/A"]
