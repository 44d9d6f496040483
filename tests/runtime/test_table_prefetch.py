"""`wh_tables_nearby` returns the tables that lie within its limits, and only those."""

import pytest

import wasmhtml
from wasmhtml._runtime.abi_constants import HEADER_AUTO, TABLE_AS_RECORDS

SMALL_TABLE = "<table><tr><th>a<th>b<tr><td>1<td>2</table>"
MEDIUM_TABLE = "<table>" + "<tr><td>1<td>2" * 200 + "</table>"
FILLERS = {"nodes": "<br>" * 9000, "text": "x" * 200_000}


def list_prefetched_indexes(markup, first_index):
    tables = wasmhtml.parse(markup).find_all("table")
    state, first_id = tables[first_index]._get_location()
    node_ids = state.request(
        lambda reply: reply.words[::3], "wh_tables_nearby", b"", first_id, 0, HEADER_AUTO
    )
    return [index for index, table in enumerate(tables) if table._id in node_ids]


def test_tables_of_several_blocks_are_prefetched_together():
    assert list_prefetched_indexes(MEDIUM_TABLE * 12, 1) == list(range(1, 9))


@pytest.mark.parametrize("filler", FILLERS)
@pytest.mark.parametrize("first_index, expected", [(0, [1, 3]), (1, [1, 3]), (2, [3]), (4, [4])])
def test_table_that_extends_beyond_the_limits_is_omitted(filler, first_index, expected):
    opening = f"<table><td>{SMALL_TABLE}"
    markup = opening * 2 + FILLERS[filler] + SMALL_TABLE + "</table></table>"
    assert list_prefetched_indexes(markup, first_index) == expected


def test_prefetch_stops_before_it_exceeds_its_output_budget():
    table = "<table><tr><td colspan=100 rowspan=60>abcdefgh" + "<tr><td>x" * 60 + "</table>"
    indexes = list_prefetched_indexes(table * 30, 0)
    assert 1 < len(indexes) < 30 and indexes == list(range(len(indexes)))


@pytest.mark.parametrize("method", ["rows", "records"])
def test_results_equal_those_of_single_calls(method):
    nested = f"<table><td>{MEDIUM_TABLE * 10}<td>{SMALL_TABLE}</table><table></table>"
    tables = wasmhtml.parse((SMALL_TABLE * 3 + nested) * 2).find_all("table")
    # A `drop` selector prevents prefetching.
    expected = [getattr(table, method)(drop="absent") for table in tables]
    assert [getattr(table, method)() for table in tables] == expected


def test_prefetched_table_without_records_has_no_column_names():
    document = wasmhtml.parse("<table><tr><th>x<th>y</table>" + SMALL_TABLE)
    state, first_id = document.find("table")._get_location()
    words, text = state.request(
        lambda reply: (reply.words, bytes(reply.text)),
        "wh_tables_nearby",
        b"",
        first_id,
        TABLE_AS_RECORDS,
        HEADER_AUTO,
    )
    assert (words[1::3], words[2::3], text) == ([0, 1], [0, 2], b"1\x002\0a\0b\0")


def test_edited_document_is_prefetched_in_document_order():
    document = wasmhtml.parse(SMALL_TABLE * 4)
    first, removed, *others = document.find_all("table")
    removed.extract()
    state, first_id = first._get_location()
    node_ids = state.request(
        lambda reply: reply.words[::3], "wh_tables_nearby", b"", first_id, 0, HEADER_AUTO
    )
    assert node_ids == [table._id for table in (first, *others)]


@pytest.mark.parametrize("method", ["rows", "records"])
def test_loop_over_tables_makes_one_export_call(method, call_counts):
    tables = wasmhtml.parse(SMALL_TABLE * 50).find_all("table")
    call_counts.clear()
    for table in tables:
        getattr(table, method)()
    assert call_counts == {"wh_tables_nearby": 1}


@pytest.mark.parametrize("method", ["rows", "records"])
def test_single_table_is_not_prefetched(method, call_counts):
    getattr(wasmhtml.parse(SMALL_TABLE * 50).find("table"), method)()
    assert call_counts["wh_tables_nearby"] == 0
