"""Header detection from the content of rows: td headers, preambles, and data that looks marked."""

import io

import pandas
import pytest

import wasmhtml
from support.table_notation import create_table


def format_records(markup, index=0, **options):
    """Return the names and records in the notation of `create_table`; `_` is a generated name."""
    table = wasmhtml.parse(markup).find_all("table")[index]
    records, arrow = table.records(**options), table.to_arrow(typed=False, **options)
    assert arrow.to_pylist() == records
    names = ["_" if name.startswith("column_") else name for name in arrow.column_names]
    return ";".join("|".join(row) for row in [names, *(record.values() for record in records)])


@pytest.mark.parametrize(
    "table, expected",
    [
        ("|A~|B~;|x|y|x|y;r|1|2|3|4", "_|A / x|A / y|B / x|B / y;r|1|2|3|4"),
        ("Item|A~;|x|y;r|1.5|2.5", "Item|A / x|A / y;r|1.5|2.5"),
        ("|Period~;Item|2031|2030;r|7|8", "Item|Period / 2031|Period / 2030;r|7|8"),
        ("|FY|FY;in kg|2031|2030;r|7|8", "in kg|FY / 2031|FY / 2030;r|7|8"),
        ("|FY~;||;|2031|2030;Sales:||;r|7|8", "_|FY / 2031|FY / 2030;Sales:||;r|7|8"),
        ("|FY~;Assets||;|2031|2030;r|7|8", "Assets|FY / 2031|FY / 2030;r|7|8"),
        ("Site|Depth|Area;|m|ha;r|7.5|2", "Site|Depth / m|Area / ha;r|7.5|2"),
        ("!Site|!Depth;|(m);r|7.5", "Site|Depth / (m);r|7.5"),
        ("!|!FY~;|2031|2030;r|7|8", "_|FY / 2031|FY / 2030;r|7|8"),
        ("*Net|*Unit;*weight|*price;5|7.5", "Net / weight|Unit / price;5|7.5"),
        ("|(1)|(2);Term|Wage|Wage;age|0.1|0.2", "Term|(1) / Wage|(2) / Wage;age|0.1|0.2"),
        ("|Wage|Rent;|(1)|(2);age|0.1|0.2", "_|Wage / (1)|Rent / (2);age|0.1|0.2"),
        ("|Home~;|Coach|City;r|Ann|Aln", "_|Home / Coach|Home / City;r|Ann|Aln"),
        ("|A|B;Founded|1990|1985;r|7|8", "_|A|B;Founded|1990|1985;r|7|8"),
        (
            "|FY~;|2031|2030;Term|9 years|8 years;r|4%|5%;s|4%|5%",
            "_|FY / 2031|FY / 2030;Term|9 years|8 years;r|4%|5%;s|4%|5%",
        ),
        ("Team|1|2|3|Total;r|0|4|0|4", "Team|1|2|3|Total;r|0|4|0|4"),
        ("|10|20;r|7|8;s|9|5", "_|10|20;r|7|8;s|9|5"),
        ("*Size|*10|*20;r|7|8", "Size|10|20;r|7|8"),
        ("Fund|1 year|5 years;r|4.5%|6.2%", "Fund|1 year|5 years;r|4.5%|6.2%"),
        ("Site|2031-01-01;r|7", "Site|2031-01-01;r|7"),
        ("!Item|2031|2030;!r|7|8;!s|9|5", "Item|2031|2030;r|7|8;s|9|5"),
    ],
)
def test_rows_of_td_cells_form_the_header(table, expected):
    assert format_records(create_table(table)) == expected


@pytest.mark.parametrize(
    "table",
    [
        "Name|Score;Ann|absent;Bob|3",
        "Firm|A|B;Founded|1990|1985;Staff|12|40",
        "Plan|Basic|Pro;Support|Email|Phone;Price|$5|$9",
        "Name|Score;Juniors|;Ann|absent;Bob|3",
        "Name|City;Ann|Aln;Bob|Bure",
        "Name:|Age:;Ann|7",
        "Year|Mills;2030|4;2031|7",
        "a|b;a|c;a|",
        "Group|Name|Points;|Ann|DNF;A|Bob|5",
        "Town|1990|2000|2010;Aln|1850|1920|2010",
        "Word|-;a|b",
        "No|Name;1|Ann",
        "Item|May 5, 2031|Cost;Due|May 9, 2031|7",
    ],
)
def test_only_the_first_row_is_the_header(table):
    assert format_records(create_table(table)) == table


@pytest.mark.parametrize(
    "table",
    [
        "rope|14;chain|31",
        "rope|n/a|0.75;chain|3|2.10",
        "rope|free|0.75;chain|3|2.10",
        "2031-01-05|tea;2031-01-06|buns",
        "Ann|1990|1995;Bob|1985|1999",
        "rope|2000;chain|1500",
        "rope|5.5;chain|6.5;cleat|about 2;oar|about 3",
        "1|2|3;4|5|6",
        "Ann|March 5, 2031;Bob|May 6, 2030",
        "rope|USD 5;chain|USD 6",
        "rope|5.0;chain|≈5.5;oar|≈6.0",
        "Ann|ann@example.org;Bob|bob@example.org",
        "Ann|https://example.org/a;Bob|https://example.org/b",
        "Ann|yes;Bob|no",
        "Total|1,250",
        "Assets|;Cash|5;Stock|7",
        "Name:|Ann;Town:|Aln",
        "Contact:|Ann;|Aln",
        "Due soon|$|—;Later||7.5",
        "*Name|Ann;*Town|Aln",
        "*Total|*1,250.5;rope|3.5",
        "!rope|!1.5;!chain|!2.5",
        "[rope|1.5;chain|2.5]",
    ],
)
def test_no_row_is_consumed_as_names(table):
    rows = table.translate(dict.fromkeys(map(ord, "*![]")))
    names = "|".join("_" * (table.split(";")[0].count("|") + 1))
    assert format_records(create_table(table)) == f"{names};{rows}"


@pytest.mark.parametrize("header", ["auto", "th"])
@pytest.mark.parametrize(
    "table, expected",
    [
        ("[!a|!b;x|y;z|w]", "a|b;x|y;z|w"),
        ("[a|b;x|1;z|2]", "a|b;x|1;z|2"),
        ("[!a|!b;!x|!1;!z|!2]", "a|b;x|1;z|2"),
        ("[!a|!b;All|12];x|7", "a|b;All|12;x|7"),
        ("[!a|!b;!All|!1,200];x|7", "a|b;All|1,200;x|7"),
        ("[!a|!b|!c;1|2|3];x|7|8", "a / 1|b / 2|c / 3;x|7|8"),
        ("!a|!b~;!|!10|!50;x|7|8", "a|b / 10|b / 50;x|7|8"),
        ("!a|!b;!c|!d;!e|!f;!g|!h;i|j", "a|b;c|d;e|f;g|h;i|j"),
        ("!a ▲|!b;x|1;!a|!b", "a ▲|b;x|1"),
        ("!a|!b;x|1;!a|!b;y|2;a|b", "a|b;x|1;y|2"),
        ("!|!g~;!a|!b|!c;x|1|2;!|!g~;!a|!b|!c", "a|g / b|g / c;x|1|2"),
        ("Account:|7|;From:|May|;||;!a|!b|!c;x|1|2", "a|b|c;x|1|2"),
        ("!Account|Tea~;!a|!b|!c;x|1|2", "a|b|c;x|1|2"),
        ("!T~;!a|!b;x|1;y|2|stray", "a|b|_;x|1|;y|2|stray"),
        ("!|!A|!B;!1|Title|;!2||;!4|Hut|Beds;!5|Col|14", "Hut|Beds;Col|14"),
        ("!|!A|!B;!1|0.5|0.7;!2|0.1|0.2", "_|A|B;1|0.5|0.7;2|0.1|0.2"),
    ],
)
def test_marked_rows_are_checked_against_their_content(table, expected, header):
    assert format_records(create_table(table), header=header) == expected


@pytest.mark.parametrize(
    "table, expected",
    [
        ("Report||;||;a|b|c;x|y|z", "a|b|c;x|y|z"),
        ("|Report||;|||;|a|b|c;|x|1|2", "_|a|b|c;|x|1|2"),
        ("|Account|7|;|Period|May|;|a|b|c;|x|1|2", "_|a|b|c;|x|1|2"),
        ("Report|;Printed in May|;a|b;x|1", "a|b;x|1"),
        ("Account: 7~|Name: Ann~;Trades~~~;a|b|c|d;1|x|2.5|3", "a|b|c|d;1|x|2.5|3"),
        ("!Name:~|!Ann~;!Account:~|!7~;*a|*b|*c|*d;x|y|2|3", "a|b|c|d;x|y|2|3"),
        ("Account|7||;Period|May||;a|b|c|d;x|y|2.5|3", "a|b|c|d;x|y|2.5|3"),
    ],
)
def test_preamble_above_a_td_header_is_skipped(table, expected):
    assert format_records(create_table(table)) == expected


def test_th_rule_ignores_td_rows():
    assert format_records(create_table("!|!FY~;|2031|2030;r|7|8"), header="th") == (
        "_|FY|FY.1;|2031|2030;r|7|8"
    )


def test_published_sheet_has_no_frame():
    markup = create_table("[!|!|!|!];!1|Hut||Beds;!|||;!2|Col||14", "class=waffle")
    assert format_records(markup) == "Hut|Beds;Col|14"


@pytest.mark.parametrize(
    "between, body, expected",
    [
        ("<div></div> <!-- -->", "x|y;z|w", "a|b;x|y;z|w"),
        ("", "!x|1;!z|2", "a|b;x|1;z|2"),
        ("<p>Text", "x|y;z|w", "x|y;z|w"),
        ("", "x|y|v;z|w|u", "x|y|v;z|w|u"),
        ("", "!x|!y;z|w", "x|y;z|w"),
    ],
)
def test_header_only_table_names_the_next_table(between, body, expected):
    assert format_records(create_table("[!a|!b]") + between + create_table(body), 1) == expected


def test_table_with_records_does_not_name_the_next_table():
    assert format_records(create_table("!a|!b;c|d") + create_table("x|1;z|2"), 1) == "_|_;x|1;z|2"


def test_row_of_filter_controls_adds_nothing_to_the_names():
    markup = create_table("[!a <input type=checkbox>|!b;<input value=x>|<select><option>All];1|2")
    assert format_records(markup) == "a|b;1|2"


@pytest.mark.parametrize(
    "columns",
    [
        pandas.Index(["A", "B"]),
        pandas.Index([0.25, 0.5], name="quantile"),
        pandas.MultiIndex.from_tuples([("a", 10), ("b", 20)], names=["group", "size"]),
        pandas.MultiIndex.from_tuples([("a", "x"), ("a", "y")]),
    ],
)
@pytest.mark.parametrize(
    "index",
    [
        pandas.Index([1, 2]),
        pandas.Index(["p", "q"], name="site"),
        pandas.MultiIndex.from_tuples([("p", 1), ("p", 2)], names=["site", "run"]),
    ],
)
def test_pandas_output_keeps_its_rows(columns, index):
    frame = pandas.DataFrame([["u", "v"], ["w", "z"]], index, columns)
    records = wasmhtml.parse(frame.to_html()).find("table").records()
    assert [list(record.values()) for record in records] == (
        frame.reset_index().astype(str).to_numpy().tolist()
    )
    expected_shape = pandas.read_html(io.StringIO(frame.to_html()))[0].shape
    assert wasmhtml.read_html(frame.to_html())[0].shape == expected_shape


def test_styler_frame_is_not_a_spreadsheet():
    markup = "<table><tr><th class='blank level0'><th>A<th>B<tr><th>1<td>x<td>y<tr><th>2<td>z<td>w"
    assert format_records(markup) == "_|A|B;1|x|y;2|z|w"
