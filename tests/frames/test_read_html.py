"""read_html, compared with pandas.read_html."""

import gzip
import io
import re
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace
from urllib.request import ProxyHandler, build_opener

import pandas
import pytest
from pandas.testing import assert_frame_equal

import wasmhtml
from support.data import get_data_file_params

PLAIN = """<table id=a class="wide"><caption>Sales</caption>
<thead><tr><th>day</th><th>hour</th><th><a href=/i>item<br>name</a></th><th>qty</th>
<th>price</th></tr></thead><tbody>
<tr><td>2023-01-05</td><td>10:30</td><td><a href=/p>pen</a></td><td>1,200</td><td>1.5</td></tr>
<tr><td>2023-01-06</td><td>11:00</td><td>ink</td><td>-9</td><td>2</td></tr>
<tr style="display:none"><td>2023-01-07</td><td>9:00</td><td>old</td><td>1</td><td>3</td></tr>
</tbody><tfoot>
<tr><td>2023-01-08</td><td>12:15</td><td><a href=/a>all</a></td><td>7</td><td>4.25</td></tr></tfoot>
</table>"""
MULTILEVEL = """<table id=b><tr><th rowspan=2>town</th><th colspan=2>rain</th></tr>
<tr><th>May</th><th>June</th></tr><tr><td>Elm</td><td>3</td><td></td></tr>
<tr><td>Ash</td><td>4</td><td>5</td></tr></table>"""
HEADERLESS = """<table><tr><td>a</td><td>a</td></tr><tr><td>x</td><td>1</td></tr>
<tr><td>y</td><td>2</td></tr></table>"""
HIDDEN_AND_EMPTY = """<table style="display:none"><tr><td>hidden</td></tr></table><table></table>
<table><tr><td></td></tr></table>"""
PAGE = PLAIN + HIDDEN_AND_EMPTY + MULTILEVEL + HEADERLESS
NO_SEPARATOR = PLAIN.replace("1,200", "12")

SAME_AS_PANDAS = [
    (PAGE, {}),
    (PAGE, {"match": "Sales"}),
    (PAGE, {"match": re.compile("^(Elm|y)$")}),
    (PAGE, {"attrs": {"id": "b"}}),
    (PAGE, {"attrs": {"class": "wide"}, "match": "pen"}),
    (PAGE, {"displayed_only": False}),
    (PAGE, {"displayed_only": False, "match": "old"}),
    (PAGE, {"index_col": 0}),
    (PLAIN, {"index_col": [2, 0]}),
    (PLAIN, {"index_col": "qty"}),
    (NO_SEPARATOR, {"index_col": 2, "extract_links": "body"}),
    (PLAIN, {"index_col": "day", "parse_dates": True}),
    (PLAIN, {"parse_dates": ["day", 2]}),
    (PLAIN, {"parse_dates": [["day", "hour"]]}),
    (PLAIN, {"parse_dates": {"when": [0, 1]}, "index_col": "when"}),
    (NO_SEPARATOR, {"converters": {"qty": str, 4: lambda text: float(text) * 2, "absent": str}}),
    (MULTILEVEL, {"converters": {("rain", "June"): str}}),
    (PLAIN, {"na_values": [-9, "ink"]}),
    (PLAIN, {"na_values": {"qty": [-9], "price": "2", "hour": ["ink"]}}),
    (MULTILEVEL, {"keep_default_na": False}),
    (NO_SEPARATOR, {"thousands": None}),
    (HEADERLESS.replace(">1<", ">1.000,5<"), {"header": 0, "thousands": ".", "decimal": ","}),
    (PAGE, {"dtype_backend": "numpy_nullable"}),
    (PAGE, {"dtype_backend": "pyarrow"}),
    (HEADERLESS, {"header": 0}),
    (HEADERLESS, {"header": [0]}),
    (HEADERLESS, {"header": 1}),
    (HEADERLESS, {"header": [0, 1]}),
    (HEADERLESS, {"skiprows": 1}),
    (HEADERLESS, {"skiprows": [2, 0, 70]}),
    (HEADERLESS, {"skiprows": range(2)}),
    (HEADERLESS, {"skiprows": slice(0, 3, 2)}),
    (HEADERLESS, {"skiprows": 1, "header": 0}),
    (NO_SEPARATOR, {"skiprows": 1}),
    (NO_SEPARATOR, {"skiprows": [1]}),
    *(
        (NO_SEPARATOR, {"extract_links": section})
        for section in ("all", "body", "header", "footer")
    ),
    (NO_SEPARATOR, {"extract_links": "body", "skiprows": [1]}),
]


@pytest.mark.filterwarnings("ignore:Could not infer format")
@pytest.mark.parametrize("page, options", SAME_AS_PANDAS, ids=lambda value: repr(value)[:60])
def test_same_as_pandas(page, options):
    expected_frames = pandas.read_html(page, flavor="lxml", **options)
    for frame, expected in zip(wasmhtml.read_html(page, **options), expected_frames, strict=True):
        assert_frame_equal(frame, expected)


def test_values_that_pandas_converts_lossily_stay_text():
    page = "<table><tr><th>a<th>b<th>c<th>d<tr><td>2,5<td>0042<td>NA<td>True"
    assert wasmhtml.read_html(page)[0].values.tolist() == [["2,5", "0042", "NA", "True"]]


def test_multilevel_labels_are_unique():
    page = (
        "<table><tr><th><th>a<th colspan=2>b<th colspan=2>c<tr><th><th><th>x<th>x<th><th><tr><td>1"
    )
    assert wasmhtml.read_html(page)[0].columns.tolist() == [
        ("", "column_0"),
        ("a", ""),
        ("b", "x"),
        ("b", "x.1"),
        ("c", ""),
        ("c", "column_5"),
    ]


def test_title_row_is_skipped_and_auto_header_is_opt_in():
    page = "<table><tr><th colspan=2>Title<tr><td>a<td>b<tr><td>1<td>2"
    assert wasmhtml.read_html(page)[0].values.tolist() == [["a", "b"], ["1", "2"]]
    assert wasmhtml.read_html(page, header="auto")[0].to_dict("list") == {"a": [1], "b": [2]}


def test_generated_column_name_is_not_used_as_index_name():
    (frame,) = wasmhtml.read_html("<table><tr><th><th>a<tr><td>x<td>1", index_col=0)
    assert frame.index.name is None and frame.to_dict() == {"a": {"x": 1}}


def test_blank_tables_produce_frames_as_in_pandas():
    page = "<table><tr><td>&nbsp;<td></table><table><tr><td> </table>"
    page += "<table><tr><td><script>advert()</script></table>" + HEADERLESS
    assert len(pandas.read_html(page, flavor="lxml")) == 3
    assert [frame.shape for frame in wasmhtml.read_html(page, header=1)] == [(0, 2), (0, 1), (1, 2)]


def test_match_uses_visible_text_and_attrs_uses_class_tokens():
    page = "<table class='a b'><td><b>Total</b><br>area</table><table><td>x<script>Total area"
    by_text = [{"match": "Total area"}, {"match": re.compile("^tot", re.I)}]
    for options in [*by_text, {"attrs": {"class": "b"}}]:
        assert [frame.iat[0, 0] for frame in wasmhtml.read_html(page, **options)] == ["Total\narea"]


@pytest.mark.parametrize(
    "options, message",
    [
        ({"match": "absent"}, "No tables found matching regex 'absent'"),
        ({"attrs": {"id": "z"}}, "No tables found with attrs"),
        ({"header": 3}, "3 rows and 2 columns"),
        ({"index_col": "z"}, "index_col must name a column.*got 'z'"),
        ({"parse_dates": [7]}, "parse_dates must name a column.*got 7"),
        ({"skiprows": -1}, "skiprows must not be negative; got -1"),
        ({"extract_links": "cells"}, "extract_links must be one of"),
        ({"dtype_backend": "numpy"}, "dtype_backend must be one of"),
    ],
)
def test_invalid_options_raise_value_error(options, message):
    with pytest.raises(ValueError, match=message):
        wasmhtml.read_html(HEADERLESS, **options)


def test_str_and_bytes_are_not_treated_as_paths(tmp_path):
    path = tmp_path / "page.html"
    path.write_text(HEADERLESS)
    for source in str(path), bytes(path), path.as_uri():
        with pytest.raises(ValueError, match="contains no '<'"):
            wasmhtml.read_html(source)


def test_source_types_return_equal_values(tmp_path):
    page = "<table><td>Привет</table>"
    data = page.encode("koi8-r")
    (tmp_path / "a.html").write_bytes(data)
    (tmp_path / "a.html.gz").write_bytes(gzip.compress(data))
    files = [tmp_path / "a.html", tmp_path / "a.html.gz", io.BytesIO(data), io.StringIO(page)]
    for source in [page, data, bytearray(data), *files]:
        assert wasmhtml.read_html(source, encoding="koi8-r")[0].iat[0, 0] == "Привет"


def test_response_charset_overrides_meta_charset():
    body = "<meta charset=windows-1252><table><td>Привет</table>".encode("koi8-r")
    content_type = "text/html; charset=KOI8-R"

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Type", content_type)
            self.end_headers()
            self.wfile.write(body)

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/"
        with build_opener(ProxyHandler({})).open(url, timeout=30) as response:
            assert wasmhtml.read_html(response)[0].iat[0, 0] == "Привет"
    requests_response = SimpleNamespace(content=body, headers={"Content-Type": content_type})
    assert wasmhtml.read_html(requests_response)[0].iat[0, 0] == "Привет"


def test_sandbox_limits_apply():
    sandbox = wasmhtml.Sandbox(wasmhtml.Limits(output=100_000, output_per_byte=0))
    assert len(sandbox.read_html(HEADERLESS)) == 1
    with pytest.raises(wasmhtml.LimitError, match="output"):
        sandbox.read_html(HEADERLESS * 100)
    with pytest.raises(wasmhtml.LimitError, match="output"):
        sandbox.read_html("<table><thead>" + "<tr><td>level" * 100, header=range(100))


@pytest.mark.parametrize("path", get_data_file_params("pages/[rsw]*.html"))
def test_real_pages_match_pandas_frame_count_and_numbers(path):
    """In frames of equal shape, each numeric pandas column has the same values in wasmhtml."""
    expected_frames, frames = pandas.read_html(path, flavor="lxml"), wasmhtml.read_html(path)
    for expected, frame in zip(expected_frames, frames, strict=True):
        expected = expected.dropna(how="all")
        if expected.shape == frame.shape:
            for i, dtype in enumerate(expected.dtypes):
                numbers = expected.iloc[:, i].dropna().tolist()
                if dtype != object and numbers:
                    assert frame.iloc[:, i].dropna().tolist() == pytest.approx(numbers, rel=1e-15)


@pytest.mark.parametrize("option", ["clean", "accounting"])
def test_year_row_of_a_statement_is_the_header(option):
    page = "<table><tr><td><td>2031<tr><td>Sales<td>$5<tr><td>Loss<td>(6)"
    (frame,) = wasmhtml.read_html(page, **{option: True})
    assert frame["2031"].tolist() == [5, -6]
