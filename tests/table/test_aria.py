"""Elements with an ARIA table role."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import wasmhtml

GRID = """<div id=g role=grid><h3>Toolbar</h3>
<div><div role=rowgroup><div role=row>
  <div><span role=columnheader>Bay</span></div><span role=columnheader>Boats <input value=3></span>
</div></div></div>
<div role=rowgroup><div role=presentation>
  <div role=row><span role=rowheader>East</span><span role=gridcell>1,200</span></div>
  <div role=row hidden><span role=cell>Old</span><span role=cell>9</span></div>
  <div role=row><span role=cell>West</span><span role=cell class=x>5</span></div>
</div></div></div>"""


def parse_grid(markup):
    return wasmhtml.parse(markup).select_one("[role]")


def create_row(*cells, attributes=""):
    content = "".join(f"<span role=cell {extra}>{text}</span>" for extra, text in cells)
    return f"<div role=row {attributes}>{content}</div>"


@pytest.mark.parametrize("role", ["table", "grid", "TreeGrid", "' grid table'"])
def test_table_methods_read_a_role(role):
    grid = parse_grid(GRID.replace("role=grid>", f"role={role}>"))
    assert grid.rows() == [["Bay", "Boats 3"], ["East", "1,200"], ["West", "5"]]
    assert grid.records()[1] == {"Bay": "West", "Boats": "5"}
    assert grid.to_arrow().to_pydict() == {"Bay": ["East", "West"], "Boats": [1200, 5]}
    assert grid.to_pandas()["Boats"].sum() == 1205
    assert grid.cells()[2][1].attr("class") == "x"
    assert grid.rows(drop=".x")[2] == ["West", ""]
    assert grid.rows(raw=True)[2] == ["Old", "9"]


@pytest.mark.parametrize("role", ["list", "gridcell", "'none grid'", "''"])
def test_other_roles_are_rejected(role):
    with pytest.raises(TypeError, match="role table, grid or treegrid"):
        parse_grid(f"<div role={role}>").rows()


def test_indexes_of_tables_exclude_roles():
    assert wasmhtml.parse(GRID + "<table><td>a").tables() == [[["a"]]]


def test_many_grids_are_read_in_a_loop():
    page = "".join(f"<div role=table>{create_row(('', i))}</div><div></div>" for i in range(200))
    grids = wasmhtml.parse(page).select("[role=table]")
    assert [grid.rows() for grid in grids] == [[[str(i)]] for i in range(200)]


def test_nested_grid_is_cell_text():
    inner = f"<div role=table>{create_row(('', 'x'))}</div>"
    assert parse_grid(f"<div role=table>{create_row(('', inner), ('', 'y'))}").rows() == [
        ["x", "y"]
    ]


def test_html_tables_inside_a_grid_supply_its_rows():
    markup = "<div role=grid><table><tr><th>a<th>b</table><table><tr><td>1<td>2</table></div>"
    assert parse_grid(markup).records() == [{"a": "1", "b": "2"}]


def test_indexes_order_and_join_rows_and_align_cells():
    parts = [
        (8, [(1, "b")]),
        (7, [(1, "a")]),
        (7, [(9, "a9"), (4, "a4")]),
        (8, [(9, "b9")]),
    ]
    markup = "".join(
        create_row(*[(f"aria-colindex={x}", t) for x, t in cells], attributes=f"aria-rowindex={y}")
        for y, cells in parts
    )
    assert parse_grid(f"<div role=grid>{markup}").rows() == [["a", "a4", "a9"], ["b", "", "b9"]]


def test_rows_that_are_numbered_separately_keep_their_order():
    markup = "".join(
        create_row(("", text), attributes=f"aria-rowindex={y}") for y, text in zip("112", "abc")
    )
    assert parse_grid(f"<div role=grid>{markup}").rows() == [["a"], ["b"], ["c"]]


cells = st.tuples(st.booleans(), st.integers(1, 3), st.integers(0, 3), st.sampled_from("ab1"))
groups = st.lists(st.lists(st.lists(cells, min_size=1, max_size=3), max_size=3), max_size=3)


@settings(max_examples=100)
@given(groups)
def test_grid_equals_the_same_html_table(shape):
    html, aria = "<table>", "<div role=table>"
    for group in shape:
        html, aria = html + "<tbody>", aria + "<div role=rowgroup>"
        for row in group:
            html, aria = html + "<tr>", aria + "<div role=row>"
            for is_header, colspan, rowspan, text in row:
                tag, role = ("th", "columnheader") if is_header else ("td", "cell")
                html += f"<{tag} colspan={colspan} rowspan={rowspan}>{text}"
                aria += f"<p role={role} aria-colspan={colspan} aria-rowspan={rowspan}>{text}</p>"
            aria += "</div>"
        aria += "</div>"
    assert parse_grid(aria).rows() == wasmhtml.parse(html).tables()[0]
