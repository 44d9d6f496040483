"""The output budget charges what a table costs, and the replies that make this possible."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import wasmhtml
from wasmhtml._tables.shared_slots import expand_runs, split_budgeted_text

DETAIL = "Delivered to the side door, and signed for by the caretaker."
DETAIL_PAGE = "<table><tr><th>id<th>item" + "".join(
    f"<tr><td>{i}<td>box<tr><td colspan=100>{DETAIL}" for i in range(2000)
)


def test_records_are_not_charged_for_dropped_columns():
    table = wasmhtml.parse(DETAIL_PAGE).find("table")
    records = table.records()
    assert len(records) == 4000
    assert records[-2:] == [{"id": "1999", "item": "box"}, {"id": DETAIL, "item": DETAIL}]
    assert table.to_arrow(typed=False).to_pylist() == records


def test_repeated_text_is_one_string():
    rows = wasmhtml.parse(DETAIL_PAGE).find("table").rows()
    assert rows[-2:] == [["1999", "box"] + [""] * 98, [DETAIL] * 100]
    assert rows[-1][0] is rows[-1][99]


def test_padding_is_charged_as_references():
    page = "<table>" + "<tr><td>1<td>2" * 70_000 + "<tr><td colspan=100>note"
    (rows,) = wasmhtml.parse(page).tables()
    assert rows == [["1", "2"] + [""] * 98] * 70_000 + [["note"] * 100]


@pytest.mark.parametrize("post", ["word " * 200, "слово " * 30 + "\U0001f600"])
def test_unclosed_tables_are_charged_for_their_actual_strings(post):
    tables = wasmhtml.parse(f"<table><tr><td>user<td>{post}" * 300).tables()
    assert [table[0][1].count(post.strip()) for table in tables] == list(range(300, 0, -1))


@pytest.mark.parametrize("post", ["word " * 50, "слово " * 15 + "\U0001f600"], ids=len)
def test_read_html_accepts_unclosed_tables(post):
    frames = wasmhtml.read_html((f"<table><tr><td>user<td>{post}" * 300).encode())
    assert [frame[1][0].count(post.strip()) for frame in frames] == list(range(300, 0, -1))


def test_marks_of_colspans_are_not_charged_with_their_references():
    (rows,) = wasmhtml.parse(DETAIL_PAGE.replace("colspan=100", "colspan=999")).tables()
    assert rows[-2:] == [["1999", "box"] + [""] * 997, [DETAIL] * 999]


# Its repeats exceed MAX_UNSHARED_COST, so the tables after it are written with runs.
WIDE_TABLE = "<table>" + "<tr><td colspan=1000>x" * 80 + "</table>"
cells = st.tuples(
    st.sampled_from([1, 1, 2, 30]), st.integers(0, 3), st.sampled_from(["", "a", "é"])
)


@settings(max_examples=60)
@given(st.lists(st.lists(st.lists(cells, max_size=3), max_size=4), min_size=1, max_size=3))
def test_shared_slots_equal_plain_slots(shapes):
    page = ""
    for shape in shapes:
        rows = ("".join("<td colspan={} rowspan={}>{}".format(*c) for c in row) for row in shape)
        page += "<table>" + "".join(f"<tr>{row}" for row in rows) + "</table>"
    assert wasmhtml.parse(WIDE_TABLE + page).tables()[1:] == wasmhtml.parse(page).tables()


@pytest.mark.parametrize(
    "words",
    [[1, 2, 0], [1, 2, 1], [1, 2, 0, 2, 9], [1, 2, 2, 2, 1], [1, 4, 1, 2, 1, 2, 2], [0, 2, 1]],
)
def test_invalid_runs_are_rejected(words):
    with pytest.raises(wasmhtml.SandboxError, match="invalid wh_tables reply"):
        expand_runs(words, ["a", "b"], 1000)


def test_host_enforces_the_budget_on_the_bytes_before_the_strings():
    with pytest.raises(wasmhtml.LimitError, match="output"):
        split_budgeted_text(memoryview(bytes(200)), 1000, start=200)


def test_host_enforces_the_budget_on_runs():
    with pytest.raises(wasmhtml.LimitError, match="output"):
        expand_runs([1, 1 << 30, 0, 1 << 30, 1], ["a"], 1 << 26)


@pytest.mark.parametrize("text", [b"ab\0" * 1_000_000, b"x" * 3_000_000 + b"\0"], ids=len)
def test_host_enforces_the_budget_on_strings(text):
    with pytest.raises(wasmhtml.LimitError, match="output"):
        split_budgeted_text(memoryview(text), 16_000_000)
