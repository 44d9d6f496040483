"""`TableInfo.is_layout`. All expected values are model-labelled."""

import gzip
import json

import pytest

import wasmhtml

LINK = "<td><a href=a>Link</a>"
NESTED = "<td><table><tr><th>a<th>b<tr><td>1<td>2</table>"


def is_layout(content, attributes=""):
    return wasmhtml.parse(f"<table {attributes}>{content}").describe_tables()[0].is_layout


@pytest.mark.parametrize(
    "content",
    [
        "<tr><th>Name<th>Age",
        "<tr><td>a<td>b<tr><td>c<td>d",
        "<tr><th>Name<td>Ann",
        "<tr><th>Name<tr><td>Ann",
        "<tr><td>Ann<tr><td>Bo<tr><td>Cy",
        "<tr><td>Shares<td>12<td>14",
        "<tr><td><td>Flow [m3/s]<tr><td>Fan<td>1.33",
        "<tr><td>Zone<td>Type<td>Area<tr><td>None<td><td>",
        "<tr><td>1.<td>10<tr><td>2.<td>20",
        "<tr><td>Country<td>Capital" + f"<tr>{LINK}{LINK}" * 9,
        "<tr><th>Order<th>Items" + f"<tr><td>1{NESTED}" * 3,
        "<tr><th>Name<td>Ann" * 5 + f"<tr>{NESTED}",
    ],
)
def test_data_table_is_not_layout(content):
    assert not is_layout(content)


@pytest.mark.parametrize(
    "content",
    [
        "",
        "<tr><td>&nbsp;<td><img src=a><tr><td>\u3000<td><script>a</script>",
        "<tr><td>A notice",
        "<tr><td>Annual report<td>3",
        f"<tr>{NESTED}",
        f"<tr><th colspan=2>Title<tr>{NESTED}{NESTED}",
        f"<tr>{LINK}{LINK}" * 3,
        f"<tr>{LINK}{LINK}{LINK}<tr><td>Chapter 1{LINK}<td>Chapter 3",
        "<tr><td>&bull;<td>First<tr><td>(a)<td>Second",
        "<tr><td>Name<td><input><tr><td>Country<td><select><option>Chad</select>",
        "<tr><td>Logo<td>Search<tr><td>Menu<td><h1>News</h1><p>Text",
    ],
)
def test_layout_table_is_recognized(content):
    assert is_layout(content)


def test_role_overrides_content():
    assert is_layout("<tr><th>a<th>b<tr><td>1<td>2", "role=presentation")
    assert is_layout("<tr><td>a<td>b<tr><td>c<td>d", "role=navigation")
    assert not is_layout("<tr><td>a", "role=grid")


@pytest.mark.parametrize(
    "page, data_indexes",
    [
        ("layout-arabic-newspapers-ar", []),
        ("layout-hukumusume-fable-ja", []),
        ("layout-singapore-travel-de", []),
        ("portal-xinhua-zh", []),
        ("news-lwn-weekly-2015", [3, 5, 6, 8, 9, 10]),
        ("office-excel-365-clipboard-table", [0]),
        ("office-excel-saved-page", [0]),
        ("office-word-2013-clipboard-table", [0]),
        ("sec-apple-10q", [5, 7, 9, *range(12, 39)]),
        ("sec-buckle-earnings-release", [2, 3]),
        ("stats-macau-airport-traffic", range(18, 26)),
        ("weather-tenki-forecast-ja", range(4)),
        ("wikipedia-north-island-main-trunk", [0, 81, 82, 83]),
        ("wikipedia-us-states-by-area", [0, 1, 2]),
    ],
)
def test_data_tables_of_real_page(data, page, data_indexes):
    tables = wasmhtml.parse((data / f"pages/{page}.html").read_bytes()).describe_tables()
    assert [table.index for table in tables if not table.is_layout] == list(data_indexes)


@pytest.mark.parametrize("name", ["filings", "wikipedia"])
def test_no_ground_truth_table_is_layout(data, name):
    with gzip.open(data / f"ground-truth/{name}.jsonl.gz") as lines:
        tables = [wasmhtml.parse(json.loads(line)["html"]).describe_tables()[0] for line in lines]
    assert len(tables) > 400
    assert [table.preview for table in tables if table.is_layout] == []
