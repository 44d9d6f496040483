"""Prefetching reduces the number of export calls in a loop, and does not change its results."""

import contextlib
import sys
from operator import methodcaller

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import wasmhtml
from support.soup import soup
from wasmhtml._runtime.abi_constants import PREFETCH_BLOCK_SIZE
from wasmhtml._runtime.instance import Instance

TABLE = "<table><tr><th>n<th>square<tr><td>{0}<td><a>{1}</a></table>"
TABLES = "".join(TABLE.format(n, n * n) for n in range(300))
OPERATIONS = [
    methodcaller("rows"),
    methodcaller("rows", raw=True),
    methodcaller("rows", drop=":scope b"),
    methodcaller("records"),
    methodcaller("records", header=None),
    methodcaller("records", header="th", raw=True),
    methodcaller("select", "td, b"),
    methodcaller("select", ":scope > * > tr:nth-child(odd) :not(:has(a))", limit=3),
    methodcaller("select_one", "table td"),
    methodcaller("find", "td"),
    methodcaller("find_all", ["th", "a"]),
    methodcaller("find_all", "td", colspan=True),
]


def normalize_result(result):
    if isinstance(result, list):
        return [normalize_result(item) for item in result]
    if isinstance(result, dict):
        return list(result.items())
    return result._id if isinstance(result, wasmhtml.Element) else result


@pytest.mark.parametrize("operation", OPERATIONS, ids=repr)
@settings(max_examples=25)
@given(st.lists(soup(25), min_size=6, max_size=10), st.randoms())
def test_prefetched_results_match_single_calls(operation, parts, random):
    # The tables span a block boundary.
    page = "<br>" * (PREFETCH_BLOCK_SIZE - 44) + "".join(f"<table>{part}</table>" for part in parts)
    tables = wasmhtml.parse(page).select("table")
    indexes = range(len(tables))
    for index in [*indexes, *random.sample(indexes, len(indexes))]:
        expected = operation(wasmhtml.parse(page).select("table")[index])
        assert normalize_result(operation(tables[index])) == normalize_result(expected)


@pytest.mark.parametrize(
    "operation", [item for item in OPERATIONS if "drop" not in repr(item)], ids=repr
)
def test_loop_makes_few_export_calls(operation, call_counts):
    for table in wasmhtml.parse(TABLES).find_all("table"):
        operation(table)
    assert call_counts.total() < 15


def test_repeated_request_for_one_node_prefetches_its_block_once(call_counts):
    table = wasmhtml.parse(TABLES).find("table")
    for _ in range(50):
        rows = table.rows()
        assert rows == [["n", "square"], ["0", "0"]]
        rows[0].clear()  # Must not affect later results.
    assert call_counts["wh_tables_nearby"] == 1


def read_cell_texts(rows):
    return [[cell.text for cell in row.select("td")] for row in rows]


def test_loop_over_cell_texts_makes_few_export_calls(call_counts):
    rows = wasmhtml.parse(TABLES).select("tr")
    assert read_cell_texts(rows)[1::2] == [[str(n), str(n * n)] for n in range(300)]
    assert call_counts.total() < 10


@settings(max_examples=40)
@given(st.lists(soup(25), min_size=4, max_size=10), st.randoms())
def test_prefetched_texts_match_single_calls(parts, random):
    page = "<table>" + "".join(f"<tr><td>{part}<td>&amp;<td>" for part in parts)
    rows = wasmhtml.parse(page).select("tr")
    indexes = range(len(rows))
    for index in [*indexes, *random.sample(indexes, len(indexes))]:
        cells = wasmhtml.parse(page).select("tr")[index].select("td")
        assert read_cell_texts([rows[index]]) == [[cell.xpath("string()") for cell in cells]]


def test_large_rows_and_cells_in_a_loop():
    contents = ["a", "b", "<i>c</i>" * 300, "d", "e" * 2_000_000, "f", "g"]
    rows = wasmhtml.parse("<table>" + "".join(f"<tr><td>{text}<td>x" for text in contents))
    expected = [[text.replace("<i>c</i>", "c"), "x"] for text in contents]
    assert read_cell_texts(rows.select("tr")) == expected


@pytest.mark.parametrize(
    "edit, expected",
    [
        (lambda cell: cell.find("a").decompose(), ""),
        (lambda cell: cell.append("!"), "25!"),
        (lambda cell: wasmhtml.Element("p", children=[cell]) and cell.append("!"), "25!"),
    ],
)
def test_edit_invalidates_the_text_of_a_handle(edit, expected):
    for row in wasmhtml.parse(TABLES).select("tr")[:12]:
        cells = row.select("td")
        texts = [cell.text for cell in cells]
    assert texts == ["5", "25"] and cells[1]._text == "25"
    edit(cells[1])
    assert cells[1].text == expected


def test_prefetched_results_do_not_keep_the_document_alive():
    document = wasmhtml.parse(TABLES)
    state = document._state
    reference_count = sys.getrefcount(state)
    read_cell_texts(document.select("tr")[:10])
    walk_children(document)
    assert sys.getrefcount(state) == reference_count


def walk_children(root):
    nodes, pending = [], [root]
    while pending:
        nodes.append(pending.pop())
        pending += reversed(nodes[-1].children)
    return nodes[1:]


@settings(max_examples=300)
@given(soup(60))
def test_children_by_subtree_sizes_match_descendants(markup):
    document = wasmhtml.parse("<br>" * 20 + markup)
    walk_children(document)
    assert document._state.cache.subtree_sizes
    for root in document, *filter(None, (item.content for item in document.select("template"))):
        expected = [(type(node), node) for node in root.descendants]
        assert [(type(node), node) for node in walk_children(root)] == expected


def test_queued_edit_invalidates_subtree_sizes():
    document = wasmhtml.parse(TABLES)
    walk_children(document)
    row = document.find("tr")
    row.children[0].decompose()
    assert [cell.text for cell in row.children] == ["square"]


@pytest.mark.parametrize("export", ["wh_subtree_sizes", "wh_select_nearby", "wh_read_texts"])
@settings(max_examples=60)
@given(st.integers(0, 4000), st.sampled_from([None, 0, 1, 2, 5, 1 << 30, 1 << 31, (1 << 32) - 1]))
def test_corrupt_reply_text_returns_result_or_raises_sandbox_error(export, index, value):
    request = Instance.request

    def corrupt_reply(self, name, *arguments):
        reply = request(self, name, *arguments)
        if name == export:
            text = bytearray(reply.text)
            offset = 4 * (index % (len(text) // 4))
            text[offset : offset + 4] = b"" if value is None else value.to_bytes(4, "little")
            reply.text = memoryview(text)
        return reply

    with pytest.MonkeyPatch.context() as patch, contextlib.suppress(wasmhtml.SandboxError):
        patch.setattr(Instance, "request", corrupt_reply)
        document = wasmhtml.parse(TABLES[:3000])
        assert len(read_cell_texts(document.select("tr"))) < 200
        assert len(walk_children(document)) < 2 * document._state.node_count


def test_header_iterator_is_consumed_once():
    table = wasmhtml.parse(TABLES).find("table")
    assert table.records(header=iter([0])) == [{"n": "0", "square": "0"}]


def test_edit_invalidates_prefetched_results():
    tables = wasmhtml.parse(TABLES).find_all("table")
    for table in tables[:10]:
        assert len(table.rows()) == len(table.select("td")) == 2
    tables[10].find("td").decompose()
    assert tables[10].rows() == [["n", "square"], ["100", ""]]
    assert len(tables[10].select("td")) == 1


def test_limit_error_does_not_affect_other_nodes_in_block():
    expensive_table = (
        "<table><tr><td colspan=1000 rowspan=0>" + "x" * 4000 + "<tr><td>" * 80 + "</table>"
    )
    first, *tables = wasmhtml.parse(expensive_table + TABLES).find_all("table")
    assert [table.records() for table in tables] == [
        [{"n": str(n), "square": str(n * n)}] for n in range(300)
    ]
    with pytest.raises(wasmhtml.LimitError, match="output"):
        first.records()


def test_selector_error_does_not_affect_other_nodes_in_block():
    page = "<p><input pattern=a value=b>" + "<p><input>" * 200
    first, *paragraphs = wasmhtml.parse(page).select("p")
    assert [len(item.select(":valid")) for item in paragraphs] == [1] * 200
    with pytest.raises(ValueError, match="pattern"):
        first.select(":valid")


def test_radio_groups_in_template_are_independent_of_document():
    radio_button = "<p><input type=radio name=r checked></p>"
    document = wasmhtml.parse(f"<body><template>{radio_button * 20}</template>{radio_button * 200}")
    for root, button_count in (document, 200), (document.find("template").content, 20):
        checked = [len(item.select(":checked")) for item in root.select("p")]
        assert checked == [0] * (button_count - 1) + [1]


def test_invalid_selector_raises_on_every_call():
    for table in wasmhtml.parse(TABLES).find_all("table", limit=10):
        with pytest.raises(ValueError, match="position 3"):
            table.select("td,")


@pytest.mark.parametrize("operation", [OPERATIONS[0], OPERATIONS[3], OPERATIONS[6]], ids=repr)
@settings(max_examples=60)
@given(st.integers(0, 500), st.sampled_from([None, 0, 1, 5, 1 << 31, (1 << 32) - 1]))
def test_corrupt_reply_returns_result_or_raises_sandbox_error(operation, offset, value):
    request = Instance.request

    def corrupt_reply(self, export, *arguments):
        reply = request(self, export, *arguments)
        if export.endswith("_nearby"):
            word_index = ~offset % len(reply.words)
            reply.words[word_index : word_index + 1] = [] if value is None else [value]
        return reply

    with pytest.MonkeyPatch.context() as patch, contextlib.suppress(wasmhtml.SandboxError):
        patch.setattr(Instance, "request", corrupt_reply)
        for table in wasmhtml.parse(TABLES).find_all("table", limit=20):
            assert len(operation(table)) < 2000


def test_documents_do_not_share_cached_values():
    for value in "ab":
        paragraphs = wasmhtml.parse(f"<p id={value}>{value}" * 20).find_all("p")
        for _ in range(2):  # Before and after an edit.
            for paragraph in paragraphs:
                assert (paragraph.text, paragraph.attr("id")) == (value, value)
                assert dict(paragraph.attrs) == {"id": value}
                assert paragraph.select("b") == []
            paragraphs[0].parent.append("edited")
