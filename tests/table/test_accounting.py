"""Column merging and amount parsing with accounting=True."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import wasmhtml


def read_columns(markup, **options):
    table = wasmhtml.parse(f"<table>{markup}").find("table")
    return table.to_arrow(accounting=True, **options).to_pydict()


def test_split_amount_columns_are_merged():
    markup = """<tr><td colspan=2><td colspan=2>FY30<td><td><td colspan=3>FY29
    <tr><td colspan=9>Sales:
    <tr><td colspan=2>Goods<td>$<td>1,910<td><td>&nbsp;<td>$<td>—<td>
    <tr><td><td>Loss<td colspan=2>(45<td>)<td><td><td>(7.5<td>)"""
    assert read_columns(markup) == {
        "column_0": ["Sales:", "Goods", "Loss"],
        "FY30": [None, 1910, -45],
        "FY29": [None, None, -7.5],
    }
    assert read_columns(markup, typed=False)["FY30"] == ["", "$1,910", "(45)"]
    page = f"<table>{markup}"
    records = wasmhtml.parse(page).find("table").records(accounting=True)
    assert records[1] == {"column_0": "Goods", "FY30": "$1,910", "FY29": "$—"}
    assert wasmhtml.read_html(page, header=0, accounting=True)[0]["FY29"][2] == -7.5


@pytest.mark.parametrize(
    "header_markup, expected_names",
    [
        ("<tr><th>debit<th>credit<th>notes", ["debit", "credit", "notes"]),
        ("", ["column_0", "column_1"]),
    ],
)
def test_non_conflicting_columns_are_not_merged_without_evidence(header_markup, expected_names):
    assert (
        list(read_columns(f"{header_markup}<tr><td>1<td><td><tr><td><td>2<td>", header="th"))
        == expected_names
    )


def test_adjacent_values_under_one_header_are_not_merged():
    assert read_columns("<tr><th>x<th colspan=2>a<tr><td>y<td>1<td>1") == {
        "x": ["y"],
        "a": [1],
        "a.1": [1],
    }


@pytest.mark.parametrize(
    "text, value",
    [("$ 5", 5), ("€1,000.5", 1000.5), ("$(5)", -5), ("( £5 )", -5), ("-¥5", -5), ("$−5", -5)]
    + [("-", None), ("$ –", None)],
)
def test_amount_is_parsed(text, value):
    assert read_columns(f"<tr><th>a<tr><td>1<tr><td>{text}") == {"a": [1, value]}


@pytest.mark.parametrize("text", "(5 5) (-5) --5 $$5 $ () 5% (007) $2,5 €5".split())
def test_invalid_amount_leaves_column_as_text(text):
    assert read_columns(f"<tr><th>a<tr><td>$1<tr><td>{text}<tr><td>—") == {"a": ["$1", text, "—"]}


def test_ambiguous_amount_stays_text():
    assert read_columns("<tr><th>a<th>b<tr><td>€1.250<td>€2,50")["a"] == ["€1.250"]


def test_accounting_with_extract_links_is_rejected():
    with pytest.raises(ValueError, match="extract_links"):
        wasmhtml.read_html("<table><td>1", accounting=True, extract_links="all")


cells = st.tuples(st.sampled_from([1, 1, 2, 3]), st.sampled_from(["", "", "$", ")", "#"]))


@settings(max_examples=150)
@given(st.lists(st.lists(cells, min_size=1, max_size=6), min_size=1, max_size=4))
def test_merging_preserves_each_cell_once_and_never_joins_two_values(shape):
    markup = "".join(
        "<tr>" + "".join(f"<td colspan={span}>{text}" for span, text in row) for row in shape
    )
    rows = list(zip(*read_columns(markup, header=None, typed=False).values()))
    source_rows = ["".join(text for _, text in row) for row in shape]
    assert list(filter(None, map("".join, rows))) == list(filter(None, source_rows))
    assert all(slot.count("#") <= 1 for row in rows for slot in row)
