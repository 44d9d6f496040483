"""The columns, sections, notes and names of clean=True, and the periods of statements."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import wasmhtml
from support.table_notation import create_table

SAMPLE_ROW_COUNT = 1000


def parse_table(text):
    return wasmhtml.parse(create_table(text)).find("table")


def read_columns(text, **options):
    return parse_table(text).to_arrow(**{"clean": True} | options).to_pydict()


@pytest.mark.parametrize(
    "table, expected",
    [
        ("!|!a|!|!b;|x||1", {"a": ["x"], "b": [1]}),
        ("!a|!b;x|", {"a": ["x"], "b": [None]}),
        ("!a|!b~~;x||1|", {"a": ["x"], "b": [1]}),
        ("!a|!b~;x|1~;y|2|3", {"a": ["x", "y"], "b": [1, 2], "b.1": [1, 3]}),
        ("!a|!b|!c;x|y~", {"a": ["x"], "b": ["y"], "c": ["y"]}),
        ("!a|!|!b;x|v|1", {"a": ["x"], "column_1": ["v"], "b": [1]}),
    ],
)
def test_only_columns_without_information_are_removed(table, expected):
    assert read_columns(table) == expected


@pytest.mark.parametrize(
    "name, expected",
    [("Price ▲▼", "Price"), ("Net<br>mass†", "Net mass"), ("Qty *", "Qty"), ("↑", "↑")],
)
def test_names_have_one_line_and_no_marks(name, expected):
    assert list(read_columns(f"!{name}|!b;1|2")) == [expected, "b"]


def test_sections_and_notes():
    table = "!section|!b|!c;w|0|0;A~~;A1~~;x|1|1;||;y|2|2;B~;z|3|3;Total|6|6;Note 1~~;Note 2~~~~"
    assert read_columns(table) == {
        "section.1": [None, "A / A1", "A / A1", "B", "B"],
        "section": ["w", "x", "y", "z", "Total"],
        "b": [0, 1, 2, 3, 6],
        "c": [0, 1, 2, 3, 6],
    }
    assert list(parse_table(table).get_schema(clean=True).notes) == ["Note 1", "Note 2"]


def test_detail_row_is_not_the_section_of_the_next_record():
    assert read_columns("!a|!b;x|1;on x~;y|2;on y~;z|3;on z~") == {
        "a": ["x", "on x", "y", "on y", "z", "on z"],
        "b": [1, None, 2, None, 3, None],
    }


@pytest.mark.parametrize(
    "table, expected",
    [
        ("|FY~;x|$|5;y||(7)", [5, -7]),
        ("|FY~;x|5|;y|(7|)", [5, -7]),
        ("|FY;x|$5;y|(7)", [5, -7]),
        ("|FY;x|5;y|(£7)", [5, -7]),
        ("|FY;x|5%;y|(7)%", [5, -7]),
        ("|FY~~;x||5|;y|($|7|)", [5, -7]),
        ("|FY~;x|$|-0-;y||7", [0, 7]),
        ("|FY~;x|$|Nil;y|$|7", [None, 7]),
        ("|FY~;x|$|5;y||=====", [5, None]),
        ("|FY;x|5;y|<p>$</p>(7)", [5, -7]),
        ("|FY;x|5;y|(7)", ["5", "(7)"]),
        ("|FY~~;x|$|5|<sup>1</sup>;y||7|", [5, 7]),
    ],
)
def test_accounting_needs_evidence(table, expected):
    assert read_columns(table) == {"column_0": ["x", "y"], "FY": expected}


def test_unlabelled_total_that_resembles_a_year_is_a_record():
    assert read_columns("|2031;x|$1000;y|(50);|1950")["2031"] == [1000, -50, 1950]


def test_header_of_a_further_period_is_not_a_record_of_amounts():
    table = "|2031~~~;|Cost~|Value~;x|$|5|$|6;|2030~~~;|Cost~|Value~;x|$|7|$|8"
    assert read_columns(table) == {
        "section": [None, "2030"],
        "column_0": ["x", "x"],
        "2031 / Cost": [5, 7],
        "2031 / Value": [6, 8],
    }
    assert read_columns("|2031|2030;x|5|6;|2029|2028;x|7|8", clean=False, accounting=True) == {
        "column_0": ["x", "2029 / 2028", "x"],
        "2031": [5, None, 7],
        "2030": [6, None, 8],
    }


@pytest.mark.parametrize(
    "first_row, last_row, expected",
    [
        ("x|$|5", "y|3|4", ["y", "3", 4]),
        ("x||5", "y|3|4", ["y", 3, 4]),
        ("x|$|5", "y|$|4|late", ["y", 4, "late"]),
    ],
)
def test_row_that_contradicts_the_sample_loses_nothing(first_row, last_row, expected):
    table = ";".join(["!a|!b~", *[first_row] * (SAMPLE_ROW_COUNT + 10), last_row])
    assert list(parse_table(table).records(clean=True)[-1].values()) == expected


cells = st.tuples(st.sampled_from(["", "", "#", "#", "$", "7"]), st.sampled_from([0, 0, 0, 1, 4]))


@settings(max_examples=200)
@given(st.lists(st.lists(cells, min_size=1, max_size=4), min_size=1, max_size=6))
def test_every_text_below_the_header_is_in_a_record_or_a_note(shape):
    rows = [
        [
            text.replace("#", f"q{'abcdef'[y]}{'abcd'[x]}") + "~" * n
            for x, (text, n) in enumerate(row)
        ]
        for y, row in enumerate(shape)
    ]
    table = parse_table(";".join(["!a|!b", *map("|".join, rows)]))
    options = {"clean": True, "header": 0}
    result = repr([table.records(**options), table.get_schema(**options).notes])
    assert all(cell.rstrip("~") in result for row in rows for cell in row if cell.startswith("q"))


@pytest.mark.parametrize(
    "table, expected",
    [
        ("!a|!b;x|$5.20;|(0.35);y|$4.10;|(0.22)", ["$5.20", "(0.35)", "$4.10", "(0.22)"]),
        ("!a|!b;x|1,200;y|(800);z|400", [1200, -800, 400]),
        ("!a|!b;x|1,200;y|(800);z|410", ["1,200", "(800)", "410"]),
        ("!a|!b;x|$5;y|(7);|(2);|(2)", [5, -7, -2, -2]),
        ("!a|!n~|!b;x|9|%|(3);y|8|%|(4);z|7|%|(5)", ["(3)", "(4)", "(5)"]),
        ("!a|!n~|!b;x|9|%|(3);y|8|%|(4);z|7|%|5", [-3, -4, 5]),
        ("!a|!n~|!b;x|$|9|(3);y||8|(4);z||7|(5)", [-3, -4, -5]),
    ],
)
def test_statistics_in_parentheses_are_not_negative(table, expected):
    assert read_columns(table)["b"] == expected


def test_spanning_label_blocks_only_its_first_column():
    assert read_columns("!a|!b|!c|!d;x|1|2|3;y|Did not play~~;Total~~|9") == {
        "a": ["x", "y", "Total"],
        "b": ["1", "Did not play", "Total"],
        "c": [2, None, None],
        "d": [3, None, 9],
    }
    assert read_columns("!a|!b|!c;x|1|2;y|DNF|DNF")["c"] == ["2", "DNF"]
    assert read_columns("!a|!b|!c;x|1|2;Total E5~|2")["b"] == [1, None]
    assert read_columns("!a|!b|!c;x|1|2;y|about 5~")["c"] == ["2", "about 5"]
