"""Header detection and column naming."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import wasmhtml


def parse_table(markup):
    return wasmhtml.parse(f"<table>{markup}</table>").find("table")


def format_records(markup, **options):
    """Return the column names and each record's values, with | between rows."""
    table = parse_table(markup)
    arrow = table.to_arrow(typed=False, **options)
    records = table.records(**options)
    assert arrow.to_pylist() == records
    return "|".join(",".join(row) for row in [arrow.column_names, *(r.values() for r in records)])


@pytest.mark.parametrize(
    "markup, expected",
    [
        ("<thead><td>a<td>b<tbody><th>c<th>d", "a,b|c,d"),
        ("<thead><tr><td>a<td>b<tr><td>c<td>b<tbody><td>1<td>2", "a / c,b|1,2"),
        ("<tr><th>a<th>b<tr><td><th>kg<tr><td>1<td>2", "a,b / kg|1,2"),
        ("<tr><th>a<th>b<tr><th>c<th>d", "a,b|c,d"),
        ("<tr><th>a<th>b", "a,b"),
        ("<tr><td>a<td>b<tr><td>1<td>2", "a,b|1,2"),
        ("<tr><th>a<tr><td><tr><td>1", "a||1"),
        ("<tr><th>a<th>b<tr><td><td><tr><td>1<td>2<tr><td>&nbsp;", "a,b|1,2"),
        ("<tr><td><td><tr><th colspan=2>T<tr><td colspan=9>U<tr><th>a<th>b<tr><td>1", "a,b|1,"),
        ("<thead><th colspan=2>T<tbody><th>a<th>b<tr><td>1<td>2", "a,b|1,2"),
        ("<tr><td>Title<tr><th>a<th>b<tr><td>1<td>2", "a,b|1,2"),
        ("<tr><td>x<tr><td>1<td>2", "x,column_1|1,2"),
        ("<tr><th colspan=2>T<tr><th>a<td><tr><th>b<td>2", "column_0,column_1|a,|b,2"),
        ("<tr><th><th>1995<tr><th>May<td><tr><th>June<td>7", "column_0,1995|May,|June,7"),
        ("<tr><th>a<th>b<tr><th>May<td><tr><th>June<td>", "a,b|May,|June,"),
        ("<tr><th rowspan=2>a<th colspan=2>b<tr><th>c<td><tr><td>1<td>2<td>3", "a,b / c,b|1,2,3"),
        ("<tr><th>a<th>a<th>a.1<th>a<tr><td>1<td>2<td>3<td>4", "a,a.2,a.1,a.3|1,2,3,4"),
        ("<tr><th><th>column_0<tr><td>1<td>2", "column_0.1,column_0|1,2"),
        ("<tr><th>a<tr><td>1<td>2<td colspan=3>3", "a,column_1,column_2|1,2,3"),
        ("", ""),
    ],
)
def test_header_is_detected(markup, expected):
    assert format_records(markup) == expected


@pytest.mark.parametrize(
    "header, expected",
    [
        ("th", "column_0,column_1|a,b|c,d|1,2"),
        (None, "column_0,column_1|T,T|a,b|c,d|1,2"),
        (0, "T,T.1|a,b|c,d|1,2"),
        (2, "c,d|1,2"),
        (3, "1,2"),
        ([1, 2], "a / c,b / d|1,2"),
        (range(1, 3), "a / c,b / d|1,2"),
    ],
)
def test_explicit_header_option(header, expected):
    markup = "<tr><td colspan=2>T<tr><td>a<td>b<tr><td>c<td>d<tr><td>1<td>2"
    assert format_records(markup, header=header) == expected


@pytest.mark.parametrize("typed", [False, True])
@pytest.mark.parametrize("header", [2, -1, [0, 2], 1 << 40])
def test_out_of_range_header_error_reports_shape(header, typed):
    with pytest.raises(ValueError, match="2 rows and 3 columns"):
        parse_table("<tr><td>a<td>b<td>c<tr><td>d").records(header=header, typed=typed)


@pytest.mark.parametrize("header", ["first", True, [], 1.0, [True], ["0"]])
def test_invalid_header_is_rejected(header):
    with pytest.raises(ValueError, match="header must be"):
        parse_table("<td>a").records(header=header)


@pytest.mark.parametrize("width", [1, 15, 16, 512, 513])
@pytest.mark.parametrize("height", [2, 70])
def test_records_of_any_size(width, height):
    grid = [[f"r{y}'{x}" for x in range(width)] for y in range(height + 1)]
    table = parse_table("".join("<tr><td>" + "<td>".join(row) for row in grid))
    assert table.rows() == grid
    assert [list(r.items()) for r in table.records()] == [list(zip(grid[0], r)) for r in grid[1:]]


spans = st.sampled_from([""] * 5 + [" colspan=2", " colspan=4", " rowspan=2"])
cells = st.tuples(st.sampled_from(["td", "th"]), spans, st.sampled_from(["", "a", "a.1", "#", "#"]))
tables = st.lists(st.lists(cells, min_size=1, max_size=4), max_size=6)


@settings(max_examples=250)
@given(tables, st.integers(0, 2), st.sampled_from(["auto", "th", None]))
def test_no_text_is_lost_below_the_titles(shape, head_rows, header):
    markup = "<thead>"
    for y, row in enumerate(shape):
        markup += "<tbody><tr>" if y == head_rows else "<tr>"
        for x, (tag, span, text) in enumerate(row):
            markup += f"<{tag}{span}>{text.replace('#', f'[{y}:{x}]')}"
    table = parse_table(markup)
    rows, records = table.rows(), table.records(header=header)
    while header and rows and len(set(rows[0]) - {""}) <= 1:
        del rows[0]
    names = table.to_arrow(header=header).column_names
    assert len(set(names)) == len(names) and all(list(record) == names for record in records)
    output_text = " ".join(names + [value for record in records for value in record.values()])
    assert all(text in output_text for row in rows for text in row)


@pytest.mark.parametrize(
    "header_cells, options, expected",
    [
        ("<th><th>b<th>c", {"index_col": 0}, None),
        ("<th>column_0<th>b<th>c", {"index_col": 0}, "column_0"),
        ("<th><th>column_0<th>c", {"index_col": 0}, None),
        ("<th>a<th>b<th>", {"index_col": 1, "parse_dates": {"date": [0, 1]}}, None),
        ("<th><th>b<th>c", {"index_col": 0, "parse_dates": {"date": [0, 1]}}, "date"),
    ],
)
def test_index_is_unnamed_only_for_a_generated_column_name(header_cells, options, expected):
    page = f"<table><tr>{header_cells}<tr><td>2020-01-02<td>10:00<td>x"
    assert wasmhtml.read_html(page, **options)[0].index.name == expected
