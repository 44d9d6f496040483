"""A streamed table equals `records()` with the same options, however the page is divided."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import wasmhtml
from support.data import get_data_file_params, get_table_case_params
from support.soup import soup
from support.streams import assert_stream_equals_records

OPTION_SETS = [
    {},
    {"header": "th"},
    {"header": None, "raw": True},
    {"header": [0, 1]},
    {"typed": True},
    {"typed": True, "decimal": ",", "na_values": ["x"]},
    {"typed": True, "accounting": True},
    {"accounting": True},
    {"clean": True},
    {"clean": True, "drop": "sup, tr.note"},
    {"drop": "td:nth-child(2), .wrap b"},
    {"drop": "tr:first-child, tr:nth-last-child(-n+3), tr:nth-of-type(1200), .note + tr"},
    {"drop": "tr:nth-child(3n+1), tr:has(+ .note), tr:last-of-type"},
    {"link_columns": True, "base_url": "https://example.org/a/"},
    {"header": None, "column_types": {"column_1": "float"}, "errors": "null"},
    {"header": None, "column_types": {"column_1": "int"}},
]
VALUE_FORMATS = [
    "{n}",
    "{n}.5",
    "{n},089",
    "1,{n:03}",
    "3.{n}",
    "-{n}%",
    "${n}",
    "({n})",
    "{n} km",
    "2020-01-{day:02}",
    "{day}/11/2020",
    "name {n}",
    "<a href='p{n}'>link</a>",
    "{n}<sup>[1]</sup>",
    "<span class=key>9</span>{n}",
    "<b>{n}</b> &amp; é\r\n",
    "<table><td>{n}<td>m</table>",
    "",
]
RARE_CELLS = [
    *(f"<td>{text}" for text in ("N/A", "x", "—", "3.10", "25/11/2020", "+4", "1e400", "9" * 20)),
    "<td rowspan=700><a href=span>long</a>",
    "<td rowspan=0 colspan=2>rest",
    "<td colspan=3>wide",
    "<td hidden>hidden",
    "<th>th",
    "<td>$<td>5<td>)",
    "<td>1<style>.key {display: none}</style>",
]
RARE_ROWS = [
    "<tr><td colspan=9>Section",
    "<tr class=note><td>note",
    "<tr><td><td>",
    "<tr>",
    "</tr><script></script>",
    "<tr hidden><td>hidden",
    "<tr>" + "<td>w" * 8,
    "<tbody>",
    "<thead><tr><th>late<th>head<tbody>",
    "<tfoot><tr><td>total<td>7<tbody>",
    "<tfoot>",
    "<thead>",
    "<caption>Late</caption>",
    "</tr>stray<b>text",
    "<!-- <table><td>c</table> -->",
    "<style>tr.note, .wrap .key {display: none}</style>",
]
HEADERS = [
    "",
    "<tr><th>a<th>b<th>c",
    "<tr><td>Name<td>2023<td>2022",
    "<tr><td colspan=3>Title<tr><th rowspan=2>a<th colspan=2>g<tr><th>x<th>y",
    "<thead><tr><th>a<th>b<tfoot><tr><td>sum<td>1<tbody>",
]
PREFIXES = [
    "",
    "<!DOCTYPE html><html lang=de><base href='/b/'>",
    "<meta http-equiv=content-language content=fr><div class=wrap>",
    "<style>.key {display: none}</style><style>.key {display: inline}</style>",
    "<style>tr {display: none}</style>",
    "<table><tr><th>p<th>q<th>r</table>",
    "<table><tr><th>p<th>q<th>r</table>text",
    "<table><tr><td>menu<td class=wrap>",
    "<style>tr:nth-child(even) td + td, tr:last-child {display: none}</style>",
    "<font><p>",
]
SUFFIXES = ["", "</table>", "</table><style>.key {display: none}</style><table><td>other"]


def generate_page(rng):
    """Return a page and the index of its long table, which has rare rows at any position."""
    formats = rng.choices(VALUE_FORMATS, k=rng.randint(1, 4))
    header = rng.choice(HEADERS)
    rows = [
        ["<tr>", *("<td>" + text.format(n=n % 997, day=n % 12 + 1) for text in formats)]
        for n in range(rng.choice([3, 990, 1010, 1500, 2600]))
    ]
    for _ in range(rng.randint(0, 3)):
        row = rng.choice(rows)
        row[rng.randrange(1, len(row))] = rng.choice(RARE_CELLS)
    for _ in range(rng.randint(0, 4)):
        index = rng.choice([rng.randrange(len(rows)), len(rows), min(len(rows), 999)])
        rows.insert(index, [rng.choice([*RARE_ROWS, header])])
    prefix, body = rng.choice(PREFIXES), "".join(map("".join, rows))
    page = f"{prefix}<table>{header}{body}{rng.choice(SUFFIXES)}"
    return page.encode(), prefix.count("<table>")


@pytest.mark.parametrize("seed", range(60))
def test_generated_tables(seed):
    rng = random.Random(seed)
    for _ in range(5):
        content, table_index = generate_page(rng)
        for options in rng.sample(OPTION_SETS, 2):
            read_size = rng.choice([300, 2000, 20_000])
            assert_stream_equals_records(content, read_size, table_index, **options)


@settings(max_examples=300)
@given(soup(), st.integers(1, 40), st.sampled_from(OPTION_SETS), st.booleans())
def test_malformed_markup(markup, read_size, options, unwrap_comments):
    content = f"{markup}<table><td>{markup}".encode()
    page = wasmhtml.parse(content, unwrap_comments=unwrap_comments)
    for table in page.describe_tables():
        assert_stream_equals_records(
            content,
            read_size,
            table.index,
            may_parse_whole=True,
            unwrap_comments=unwrap_comments,
            **options,
        )


@pytest.mark.parametrize("path", get_data_file_params("pages/*.html"))
def test_real_pages(path):
    content = path.read_bytes()
    tables = wasmhtml.parse(content).describe_tables()
    for table in tables[:: len(tables) // 6 + 1]:
        for options in {}, {"clean": True, "link_columns": True}:
            assert_stream_equals_records(
                content, 5000, table.index, may_parse_whole=True, **options
            )


@pytest.mark.parametrize(
    "case", get_table_case_params("clean", "encoding", "grid", "header", "text", "types")
)
def test_cases(case):
    markup = case["markup"]
    content = markup.encode("utf-8-sig") if isinstance(markup, str) else markup
    for options in {}, {"typed": True, **case.get("options", {})}, {"clean": True}:
        assert_stream_equals_records(content, 7, case["table"], may_parse_whole=True, **options)
