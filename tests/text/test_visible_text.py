"""`Node.to_text`."""

import pytest
from hypothesis import given, settings

import wasmhtml
from support.soup import soup

PAGE = """<!DOCTYPE html><title>Tides</title><style>.ad{display:none}body{opacity:0}</style>
<nav>Home</nav><h1>High  water</h1><script>run()</script><p class=ad>Buy <b>now</b></p>
<p>At <b>06:10</b><br>and later<!-- note --></p><pre><code>a  b
c</code></pre><table><tr><th>Bay<th>m<tr><td>East<td>4</table>
<select><option>one<option selected>two</select><img alt=Map><input value=7>"""


def test_document_text_is_what_a_reader_sees():
    text = "Home\nHigh water\nAt 06:10\nand later\na  b\nc\nBay m\nEast 4\ntwo 7"
    page = wasmhtml.parse(PAGE)
    assert page.to_text() == page.find("body").to_text() == text
    assert page.to_text(drop="nav, table ~ *") == text.removeprefix("Home\n").removesuffix(
        "\ntwo 7"
    )


@pytest.mark.parametrize(
    "selector, text",
    [("title", "Tides"), ("script", ""), ("style", ""), (".ad", "Buy now"), (".ad b", "now")]
    + [("code", "a  b\nc"), ("tr", "Bay m"), ("select", "two"), ("option", "one"), ("br", "")]
    + [("img", "Map"), ("input", "7")],
)
def test_any_element_can_be_read(selector, text):
    assert wasmhtml.parse(PAGE).select_one(selector).to_text() == text


def test_other_kinds_of_node_can_be_read():
    page = wasmhtml.parse(PAGE)
    assert page.children[0].to_text() == page.select("p")[1].children[-1].to_text() == ""
    assert page.find("h1").children[0].to_text() == "High water"
    assert page.find("script").children[0].to_text() == ""
    assert wasmhtml.parse_fragment("a<p>b").to_text() == "a\nb"


def test_rule_that_hides_the_whole_page_is_ignored():
    page = wasmhtml.parse("<style>#app{visibility:hidden}</style><main><p id=app>Ready")
    assert (page.to_text(), page.find("main").to_text()) == ("Ready", "")


def test_invalid_drop_is_rejected():
    with pytest.raises(ValueError, match="selector"):
        wasmhtml.parse("a").to_text(drop="[")
    with pytest.raises(TypeError, match="drop"):
        wasmhtml.parse("a").to_text(drop=1)


def test_loop_over_elements_is_prefetched_and_reflects_edits(measure_work):
    def read_items(count):
        page = wasmhtml.parse(
            "<style>li:nth-child(2n) b{display:none}</style>" + "<li>a<b>b</b>" * count
        )
        items = page.select("li")
        assert [item.to_text() for item in items] == ["ab", "a"] * (count // 2)
        items[-1].text = "c"
        assert items[-1].to_text() == "c"

    assert measure_work(read_items, 4000) < 6 * measure_work(read_items, 1000)


@settings(max_examples=300)
@given(soup())
def test_cell_text_equals_the_visible_text_of_the_cell(markup):
    table = wasmhtml.parse(f"<table><tr><td>first<td>{markup}").find("table")
    for texts, cells in zip(table.rows(), table.cells()):
        assert texts == [cell.to_text() if cell is not None else "" for cell in cells]
