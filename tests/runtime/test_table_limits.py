"""Resource limits for expensive tables, and validation of corrupt table replies."""

import contextlib
import gc
import sys
import threading

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import wasmhtml
from wasmhtml._runtime.instance import Instance


def parse_first_table(page):
    return wasmhtml.parse(page).find("table")


READERS = {
    "tables": lambda page: wasmhtml.parse(page).tables(),
    "describe": lambda page: wasmhtml.parse(page).describe_tables(),
    "records": lambda page: parse_first_table(page).records(),
    "typed": lambda page: parse_first_table(page).records(typed=True),
    "cells": lambda page: parse_first_table(page).cells(),
    "arrow": lambda page: parse_first_table(page).to_arrow().to_pylist(),
    "pandas": lambda page: parse_first_table(page).to_pandas(),
    "read_html": lambda page: wasmhtml.read_html(page),
    "links": lambda page: wasmhtml.read_html(page, extract_links="all"),
}


@pytest.mark.parametrize(
    "reader, build_page",
    [
        ("describe", lambda n: "<table><td>x" * n),
        ("describe", lambda n: "<table><caption>x" * n),
        ("describe", lambda n: "<h1>x<div><table></table>" * n),
        ("describe", lambda n: "<div><b>" * n + "<table>"),
        ("describe", lambda n: f"<h1>{'x' * n}</h1>" + "<table></table>" * n),
        ("tables", lambda n: "<table><td>" * n),
        ("records", lambda n: "<table><tr>" + "<th>a" * n + "<tr><td>1"),
        ("typed", lambda n: "<table><tr><th>a" + "<td>1.250" * n + "<tr><td>2,5"),
        ("read_html", lambda n: "<div id=x>" * n + "<table><td>1.250</table>" * n),
        ("read_html", lambda n: "<table><td>x</table>" + "<table><td><td>" * n),
    ],
)
def test_work_is_linear(reader, build_page, monkeypatch):
    fuel_totals, request = [], Instance.request

    def request_and_count_fuel(self, *arguments):
        reply = request(self, *arguments)
        fuel_totals[-1] += self.get_work_used()
        return reply

    monkeypatch.setattr(Instance, "request", request_and_count_fuel)
    for size in 200, 2000:
        fuel_totals.append(0)
        READERS[reader](build_page(size))
    assert 5 * fuel_totals[0] < fuel_totals[1] < 14 * fuel_totals[0]


@pytest.mark.parametrize("reader", sorted(set(READERS) - {"describe"}))
def test_padding_is_charged_before_anything_is_built(reader):
    with pytest.raises(wasmhtml.LimitError, match="output"):
        READERS[reader]("<table><tr>" + "<td>a" * 10_000 + "<tr><td>b" * 10_000)


PAGE = "<table id=t><tr><th>a<th>b<th>c<th>d<tr><td>x<td>1<td>2<td>.5<tr><td><td>3<td><td>"
corruptions = st.tuples(
    st.sampled_from(["word", "byte", "truncate words", "truncate bytes", "insert word"]),
    st.integers(0, 500),
    st.sampled_from([0, 1, 2, 3, 4, 5, 8, 127, 255, 1 << 31, (1 << 32) - 1]),
)


@pytest.mark.parametrize("reader", READERS)
@settings(max_examples=120)
@given(corruptions)
def test_corrupt_reply_returns_result_or_raises_sandbox_error(reader, corruption):
    operation, position, value = corruption
    request = Instance.request

    def request_and_corrupt_reply(self, export, *arguments):
        reply = request(self, export, *arguments)
        words, text = reply.words, reply.text
        if export in ("wh_tables", "wh_records", "wh_cells", "wh_columns", "wh_describe_tables"):
            text = bytearray(text or b"\0")
            if operation == "word":
                words[position % len(words)] = value
            elif operation == "byte":
                text[position % len(text)] = value & 255
            elif operation == "truncate words":
                del words[position % len(words) :]
            elif operation == "truncate bytes":
                del text[position % len(text) :]
            else:
                words.insert(position % len(words), value)
        reply.text = memoryview(text)
        return reply

    with pytest.MonkeyPatch.context() as patch, contextlib.suppress(wasmhtml.SandboxError):
        patch.setattr(Instance, "request", request_and_corrupt_reply)
        assert READERS[reader](PAGE) is not None


def test_gc_pause_is_not_observable_from_other_threads():
    document = wasmhtml.parse("<table>" + "<tr><td>a<td>b" * 5000)
    observed_states, done = set(), threading.Event()

    def observe_gc_state():
        while not done.is_set():
            observed_states.add(gc.isenabled())

    observer, interval = threading.Thread(target=observe_gc_state), sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    observer.start()
    try:
        for _ in range(20):
            document.tables()
    finally:
        done.set()
        observer.join()
        sys.setswitchinterval(interval)
    assert observed_states == {True}
    gc.disable()
    try:
        assert len(document.tables()[0]) == 5000 and not gc.isenabled()
    finally:
        gc.enable()


def test_cells_is_not_charged_for_the_text_of_spans():
    rows = f"<tr><td>1<td>2<tr><td colspan=100>{'detail ' * 10}" * 2000
    cells = wasmhtml.parse(f"<table>{rows}").find("table").cells()
    assert len(cells) == 4000 and cells[-1][99] == cells[-1][0] and cells[-2][2] is None
