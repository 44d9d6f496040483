import io
from itertools import chain, islice, repeat

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import wasmhtml
from support.soup import soup
from support.streams import assert_stream_equals_records, stream_records
from wasmhtml._api import table_stream
from wasmhtml._runtime.instance_pool import InstancePool, default_pool
from wasmhtml._tables.options import TableOptions
from wasmhtml._tables.selection import TableKey, TableSelection, select_tables
from wasmhtml._tables.streaming import (
    StreamInput,
    TableSelectionError,
    WholePageRequiredError,
    count_records,
    list_streamed_tables,
    stream_batches,
)

ROWS = "".join(f"<tr><td>{number}<td>x" for number in range(3000))


def create_input(page, size):
    chunks = [page[i : i + size].encode() for i in range(0, len(page), size)]
    return StreamInput(default_pool, lambda: chunks, is_text=True)


@settings(max_examples=300)
@given(soup(), st.integers(1, 40))
def test_streams_and_parsed_pages_have_the_same_labels(markup, size):
    page = f"{markup}<table><td>{markup}"
    tables = wasmhtml.parse(page).describe_tables()
    labels = list_streamed_tables(create_input(page, size))
    assert labels == [(table.index, table.id, table.caption) for table in tables]


@settings(max_examples=300)
@given(soup(), st.integers(1, 40), st.booleans())
def test_streams_and_parsed_pages_skip_the_same_empty_tables(markup, size, raw):
    page = f"<table><td>a</table><table><td>b</table><table></table>{markup}<table><tr hidden><td>"
    state, options = wasmhtml.parse(page + markup)._get_location()[0], TableOptions(raw=raw)
    expected = [table.index for table in select_tables(state, TableSelection(), options)]
    with pytest.raises(TableSelectionError) as error:
        next(stream_batches(create_input(page + markup, size), None, options))
    assert [label.index for label in error.value.labels] == expected[:20]
    assert error.value.table_count == len(expected)


@pytest.mark.parametrize("size", [1, 2, 100])
def test_bom_in_text_input_is_removed(size):
    """As text, the BOM would open the body, and the frameset would be ignored."""
    page = "\ufeff<frameset><table><td>a"
    assert wasmhtml.parse(page).tables() == []
    assert list_streamed_tables(create_input(page, size)) == []


def count_long_page_records(start, row, end=b"", key=None, limits=None, **options):
    """Stream 20 MB with a memory budget that is too low for the source and its tree."""
    limits = limits or wasmhtml.Limits(memory=28 << 20, memory_per_byte=0)

    def read_chunks():
        return chain([start], islice(repeat(row * (100_000 // len(row))), 200), [end])

    page = StreamInput(InstancePool(limits, isolate=False), read_chunks, "utf-8")
    return sum(
        map(count_records, stream_batches(page, key or TableKey(0), TableOptions(**options)))
    )


@pytest.mark.parametrize(
    "start, row, options",
    [
        (b"<table>", b"<tr><td><a href=x>1</a><td>2&amp;3\r\n", {"clean": True}),
        (
            b"<table>",
            b"<tbody><tr><td rowspan=2>1<td><table><td>n</table><tr><td>2</tbody><!---->",
            {},
        ),
        (
            b"<table><tr><td rowspan=0><a href=x>first</a>",
            b"<tr><td><font size=1><b>1</td>stray<script></script>",
            {"link_columns": True},
        ),
        (b"<table><tfoot>", b"<tr><td>1<td>2<style>b {display: none}</style>", {"typed": True}),
        (
            b"<table>",
            b"<thead><tr><td>1<td>2<tbody><tr><td>3<td>4",
            {"drop": "sup, tr:nth-child(1000000000), tr:has(+ .x)"},
        ),
    ],
)
def test_long_table_uses_bounded_memory(start, row, options):
    record_count = count_long_page_records(start, row, header=None, **options)
    assert record_count == 200 * (100_000 // len(row)) * row.count(b"<tr>") + start.count(b"<tr>")


def test_content_before_table_uses_bounded_memory():
    row, end = b"<p>text<table><td>other</table>", b"<table id=last><td>found"
    assert count_long_page_records(b"<div>", row, end, TableKey(name="last"), header=None) == 1


def test_dropped_rows_use_bounded_memory():
    start, row = b"<table><tr><td>1", b"<tr class=detail><td>2"
    assert count_long_page_records(start, row, b"<tr><td>3", header=None, drop=".detail") == 2


@pytest.mark.parametrize(
    "start, row", [(b"<!--", b"x"), (b"<table><td>", b"<p>x"), (b"", b"<div>")]
)
def test_unbounded_token_cell_or_depth_raises_limit_error(start, row):
    with pytest.raises(wasmhtml.LimitError):
        count_long_page_records(start, row)


def test_page_is_parsed_whole_if_a_cell_exceeds_the_stream_budgets():
    sandbox = wasmhtml.Sandbox(wasmhtml.Limits(memory=1 << 20, memory_per_byte=4))
    content = b"<table><td>" + b"x" * 9_000_000
    with pytest.raises(wasmhtml.LimitError, match="memory"):
        stream_records(content, 1 << 18, header=None, sandbox=sandbox)
    [record] = wasmhtml.HTMLIterable(io.BytesIO(content), header=None, sandbox=sandbox)
    assert record == {"column_0": "x" * 9_000_000}


@pytest.mark.parametrize("max_retried_size", [0, 64 << 20], ids=["streamed", "parsed"])
@pytest.mark.parametrize("typed", [False, True])
def test_retry_after_some_records_repeats_none(monkeypatch, max_retried_size, typed):
    monkeypatch.setattr(table_stream, "_MAX_RETRIED_SIZE", max_retried_size)
    attempts = []

    def fail_first_attempt(stream, *arguments):
        attempts.append(stream.budget_window)
        batches = stream_batches(stream, *arguments)
        if len(attempts) == 1:
            yield from islice(batches, 2)
            raise wasmhtml.LimitError("injected", "output")
        yield from batches

    monkeypatch.setattr(table_stream, "stream_batches", fail_first_attempt)
    page = f"<table>{ROWS}".encode()
    assert_stream_equals_records(page, 999, may_parse_whole=True, header=None, typed=typed)
    assert attempts == ([4 << 20] if max_retried_size else [4 << 20, 32 << 20])


def test_input_limit_below_default_applies():
    with pytest.raises(wasmhtml.LimitError, match="input"):
        count_long_page_records(b"<table>", b"<tr><td>1", limits=wasmhtml.Limits(input=1 << 20))


def test_wider_row_in_later_batch_adds_a_key_to_every_record():
    page = b"<table><tr><th>a" + b"<tr><td>1" * 200_000 + b"<tr><td>2<td>3"
    records = stream_records(page, 1 << 18)
    assert (records[0], records[-1]) == ({"a": "1", "column_1": ""}, {"a": "2", "column_1": "3"})


def test_late_thead_names_the_columns():
    records = stream_records(f"<table>{ROWS}<thead><tr><th>n<th>s".encode(), 999)
    assert records == [{"n": str(number), "s": "x"} for number in range(3000)]


@pytest.mark.parametrize(
    "page, table, record_count",
    [
        (f"<table>{ROWS}<caption>Late</caption></table><table id=Late><td>1", "Late", 3000),
        (f"<table>{ROWS}<td><table id=Late><td>1</table><caption>Late", "Late", 3000),
        (
            f"<table id=a><td>1</table><table>{ROWS}<caption>La<b>x</b>te</caption></table>"
            "<style>b {display: none}</style>",
            "Late",
            3000,
        ),
    ],
    ids=["before a matching table", "around a matching table", "with a late style sheet"],
)
def test_late_caption_selects_the_table(page, table, record_count):
    assert len(stream_records(page.encode(), 999, table=table, header=None)) == record_count


def test_late_caption_prevents_selection_by_an_index_label():
    with pytest.raises(wasmhtml.TableNotFoundError, match="Late"):
        stream_records(f"<table>{ROWS}<caption>Late".encode(), 999, table="0")


@pytest.mark.parametrize(
    "page, options",
    [
        (f"<table>{ROWS}", {"drop": "tr:nth-last-child(7n)"}),
        (f"<table><tr class=a>{ROWS}", {"drop": ".a ~ tr td + td"}),
        (f"<table>{ROWS}</table><p>", {"drop": "table:has(+ p) td + td"}),
        (f"<style>tr:nth-last-child(2000) {{display: none}}</style><table>{ROWS}", {}),
        (f"<style>.a td + td {{display: none}}</style><table>{ROWS}</table><body class=a>", {}),
        (f"<table>{ROWS}<tr><td>1.234</table><html lang=de>", {"typed": True}),
        (f"<table><td><a href=a>b</a>{ROWS}</table><base href=/c/>", {"link_columns": True}),
        (f'<table><tbody><?start name="r">{ROWS}<?end></table><template for="r"><tr><td>1', {}),
        (f"<b><div><table>{ROWS}</table></b>", {"drop": "div > b td + td"}),
    ],
    ids=range(9),
)
def test_page_that_a_stream_cannot_evaluate_is_parsed_whole(page, options):
    with pytest.raises(WholePageRequiredError):
        stream_records(page.encode(), 999, header=None, **options)
    assert_stream_equals_records(page.encode(), 999, may_parse_whole=True, header=None, **options)


def test_selector_that_needs_a_page_over_the_input_limit_raises_a_clear_error():
    sandbox = wasmhtml.Sandbox(wasmhtml.Limits(input=3 << 20))
    page = io.BytesIO(f"<meta charset=utf-8><table>{ROWS * 100}".encode())
    with pytest.raises(wasmhtml.LimitError, match="a selector depends on other rows.*input"):
        list(wasmhtml.HTMLIterable(page, drop="tr ~ tr", sandbox=sandbox))


@pytest.mark.parametrize("rows", [ROWS[:-5000], ROWS + "<tr><td>1<td>2<td>3"], ids=["less", "more"])
def test_file_that_changes_between_passes_raises(rows):
    pages = iter([ROWS, ROWS, rows])  # for the BOM, the structure and the records
    page = StreamInput(default_pool, lambda: [f"<table>{next(pages)}".encode()], is_text=True)
    with pytest.raises(OSError, match="changed"):
        list(stream_batches(page, TableKey(0), TableOptions()))


def test_excel_meta_element_survives_garbage_collection():
    page = b"<meta name=ProgId content=Excel.Sheet><table>"
    page += b"<tr><td>cli<span style='display:none'>pped</span>" * 30_000
    records = stream_records(page, 1 << 18, header=None)
    assert {record["column_0"] for record in records} == {"clipped"}


PAGE = b"<table id=one><td>a</table><table><caption>Two</caption><td>b</table><table><td>c"


@pytest.mark.parametrize("table, value", [(1, "b"), ("one", "a"), ("Two", "b"), ("2", "c")])
def test_table_is_selected_by_index_or_label(table, value):
    assert stream_records(PAGE, 9, table=table, header=None) == [{"column_0": value}]


@pytest.mark.parametrize("table", [3, -1, "", "three", "0"])
def test_not_found_error_lists_available_tables(table):
    with pytest.raises(wasmhtml.TableNotFoundError, match=r"has 0 \('one'\), 1 \('Two'\), 2$"):
        stream_records(PAGE, 9, table=table)


def test_invalid_options_raise_and_empty_pages_have_no_records():
    assert stream_records(b"", 9) == stream_records(b"<p>none", 9, table=4) == []
    with pytest.raises(ValueError, match="1 rows? and 1 column"):
        stream_records(PAGE, 9, header=5)
    with pytest.raises(ValueError, match="selector"):
        stream_records(PAGE, 9, drop="td[")
    with pytest.raises(LookupError, match="klingon"):
        stream_records(PAGE, 9, encoding="klingon")


@pytest.mark.parametrize("size, first_name", [(200_000, "a"), (300_000, "column_0")])
@pytest.mark.parametrize(
    "header", ["<th>a<th title={}>b</table>", "<th>a<th>b</table><script>{}</script>"]
)
def test_header_only_table_has_the_same_size_limit_in_a_stream(header, size, first_name):
    page = f"<table>{header.format('x' * size)}<table>{'<tr><td>1<td>2' * 3000}".encode()
    assert_stream_equals_records(page, 9999, table_index=1)
    assert next(iter(stream_records(page, 9999, table_index=1, header="auto")[0])) == first_name
