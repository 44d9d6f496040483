"""Slot assignment: spans, row groups, hidden and empty rows."""

from dataclasses import dataclass

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import wasmhtml


def parse_table(markup):
    return wasmhtml.parse(f"<!doctype html><table>{markup}</table>").find("table")


def format_grid(rows):
    return "/".join("".join(slot or "." for slot in row) for row in rows)


@pytest.mark.parametrize(
    "value, width",
    [("2", 2), (" 2 ", 2), ("+2", 2), ("02", 2), ("2px", 2), ("2.9", 2), ("&#50;", 2), ("\n3", 3)]
    + [("0", 1), ("-0", 1), ("-2", 1), ("", 1), ("x2", 1), ("+ 2", 1), ("٢", 1), ("\xa02", 1)]
    + [("1000", 1000), ("1001", 1000), ("9" * 30, 1000)],
)
def test_colspan_values(value, width):
    assert parse_table(f'<td colspan="{value}">a').rows() == [["a"] * width]


@pytest.mark.parametrize(
    "markup, grid",
    [
        ("<td COLSPAN=2 colspan=3>a", "aa"),
        ("<tr><td>a<tr><td>b<td>c", "a./bc"),
        ("<tr><td rowspan=-2>a<td>b<tr><td>c", "ab/c."),
        ("<tr><td rowspan=0>a<td>b<tr><td>c<tr><td>d<tbody><td>e", "ab/ac/ad/e."),
        ("<thead><td rowspan=3>a<td>b<tbody><td>c", "ab/c."),
        ("<tr><td>a<td>b<td rowspan=2>c<tr><td>d", "abc/d.c"),
        ("<tr><td rowspan=2 colspan=2>a<td>b<tr><td>c", "aab/aac"),
        ("<tr><td>a<td rowspan=3>b<tr><td colspan=3>c<tr><td>d<td>e", "ab./ccc/dbe"),
        ("<tfoot><td>f<tbody><td>b<thead><td>h<tbody><td>c", "h/b/c/f"),
        ("<tr><td rowspan=3>a<td>b<tr></tr><tr><td>c<tr><td>d", "ab/ac/d."),
        ("<tr><td rowspan=2>a<td>b<tr hidden><td>x<tr><td>c", "ab/ac"),
        ("<tr><td hidden rowspan=2 colspan=2>x<td>a<tr><td>b", "a/b"),
        ("<tbody style='display:none'><td>x<tbody><td>a", "a"),
        ("<tr><td style='visibility:hidden'>x<td>a<tr style='visibility:hidden'><td>x", ".a/.."),
        ("<caption>x</caption><colgroup><col span=5></colgroup><td>a", "a"),
        ("<tr><template><td>x</template><td>a<script>x</script><!--x--><td>b", "ab"),
        ("<tr><td hidden>x", ""),
        ("", ""),
    ],
)
def test_cells_are_assigned_to_slots(markup, grid):
    assert format_grid(parse_table(markup).rows()) == grid


def test_rowspan_is_clamped_to_maximum():
    rows = parse_table("<tr><td rowspan=70000>a<td>b" + "<tr><td>b" * 65_535).rows()
    assert rows[65_533:] == [["a", "b"], ["b", ""], ["b", ""]]


def test_hidden_empty_and_nested_tables_keep_their_index():
    document = wasmhtml.parse(
        "<table></table><div hidden><table hidden><td>a<span hidden><table><td>b</table></table>"
        "</div><template><table><td>x</table></template><table><td>c</table>"
    )
    assert document.tables() == [[], [["a"]], [["b"]], [["c"]]]
    assert document.find("div").tables() == [[["a"]], [["b"]]]
    assert document.find_all("table")[1].tables() == [[["a"]], [["b"]]]


def test_raw_keeps_hidden_and_empty_rows():
    table = parse_table("<tr><td rowspan=2>a<td hidden>b<tr></tr><tr></tr><tr hidden><td>c")
    assert format_grid(table.rows(raw=True)) == "ab/a./../c."


@pytest.mark.parametrize("method", "rows records cells to_arrow to_pandas to_polars".split())
def test_table_methods_reject_other_elements(method):
    with pytest.raises(TypeError, match="not a table"):
        getattr(parse_table("<td>a").find("td"), method)()


def test_cells_returns_elements():
    cells = parse_table("<tr><td colspan=2><a href=/x>a</a><tr><th>b").cells()
    assert [[cell and cell.tag for cell in row] for row in cells] == [["td", "td"], ["th", None]]
    assert cells[0][0] == cells[0][1] and cells[0][1].find("a").attr("href") == "/x"


def test_rows_are_separate_lists():
    for height in (3, 50, 1000):
        rows = (
            parse_table("<tr></tr>" * height).rows(raw=True)
            + parse_table("<tr><td>" * height).rows()
        )
        assert len(set(map(id, rows))) == 2 * height


@dataclass
class Cell:
    tag: str
    colspan: int
    rowspan: int
    display: str
    text: str = ""


DISPLAY_ATTRIBUTES = {
    "": "",
    "hidden": " hidden",
    "dropped": " class=x",
    "invisible": " style=visibility:hidden",
}
displays = st.sampled_from([""] * 9 + list(DISPLAY_ATTRIBUTES))
cells = st.builds(
    Cell,
    st.sampled_from(["td", "td", "td", "th"]),
    st.sampled_from([1] * 6 + [2, 3]),
    st.sampled_from([1] * 8 + [0, 2, 3, 9]),
    displays,
)
rows = st.tuples(displays, st.lists(cells, max_size=5))
groups = st.tuples(
    st.sampled_from(["thead", "tbody", "tfoot"]), displays, st.lists(rows, max_size=6)
)


def build_markup(table):
    parts = []
    for tag, group_display, group in table:
        parts.append(f"<{tag}{DISPLAY_ATTRIBUTES[group_display]}>")
        for row_display, row in group:
            parts.append(f"<tr{DISPLAY_ATTRIBUTES[row_display]}>\n")
            for cell in row:
                cell.text = f"c{len(parts)}"
                spans = [("colspan", cell.colspan), ("rowspan", cell.rowspan)]
                attributes = "".join(f" {name}={n}" for name, n in spans if n != 1)
                attributes += DISPLAY_ATTRIBUTES[cell.display]
                parts.append(f"<{cell.tag}{attributes}>{cell.text}</{cell.tag}> ")
    return "".join(parts)


def compute_expected_grid(table, omitted_displays, raw):
    """Return (source text, visible text) for each slot, computed with a map of positions."""
    result = []
    for _, group_display, group in sorted(table, key=lambda g: "thead tbody tfoot".index(g[0])):
        group = [row for row in group if not {group_display, row[0]} & omitted_displays]
        slots, rowspan_ends = {}, {}
        for y, (row_display, row) in enumerate(group):
            x, row = 0, [cell for cell in row if cell.display not in omitted_displays]
            for cell in row:
                while (y, x) in slots:
                    x += 1
                is_visible = raw or "invisible" not in (group_display, row_display, cell.display)
                end = y + (cell.rowspan or 1 << 30)
                for column in range(x, x + cell.colspan):
                    for covered_row in range(y, min(end, len(group))):
                        # Where cells overlap, the one that ends last occupies the later rows.
                        if covered_row == y or end >= rowspan_ends.get(column, 0):
                            slots[covered_row, column] = cell.text, cell.text if is_visible else ""
                    rowspan_ends[column] = max(end, rowspan_ends.get(column, 0))
                x += cell.colspan
            if row or raw:
                result.append(
                    {column: slot for (slot_row, column), slot in slots.items() if slot_row == y}
                )
    width = max((column + 1 for row in result for column in row), default=0)
    return [[row.get(column, (None, "")) for column in range(width)] for row in result]


@settings(max_examples=250)
@given(st.lists(groups, max_size=4), st.booleans(), st.sampled_from([None, ".x"]))
def test_grid_matches_reference_model(shape, raw, drop):
    table = parse_table(build_markup(shape))
    omitted_displays = (set() if raw else {"hidden"}) | ({"dropped"} if drop else set())
    expected = compute_expected_grid(shape, omitted_displays, raw)
    assert table.rows(raw=raw, drop=drop) == [[slot[1] for slot in row] for row in expected]
    cell_texts = [[cell and cell.text for cell in row] for row in table.cells(raw=raw, drop=drop)]
    assert cell_texts == [[slot[0] for slot in row] for row in expected]
    if not raw:
        size = len(expected), len(expected[0]) if expected else 0
        assert table.describe_tables(drop=drop)[0].shape == size
