"""Times each feature from a page's bytes. It runs in CPython and in Pyodide."""

import io
from collections.abc import Callable
from functools import partial

import wasmhtml

from .inputs import create_report
from .timing import compare_timings

REPORT_HEIGHTS = 10, 10_000
_RECORD_FIELDS = {"id": "td", "price": "td:last-child"}
_DOCUMENT_CALLS: dict[str, Callable[[wasmhtml.Document], object]] = {
    "tables()": lambda page: page.tables(),
    "records(typed=True)": lambda page: page.select("table")[0].records(typed=True),
    "records(clean=True)": lambda page: page.select("table")[0].records(clean=True),
    "get_schema(clean=True)": lambda page: page.select("table")[0].get_schema(clean=True),
    "get_table(column_names=…)": lambda page: page.get_table(column_names=["price"]),
    "select_values()": lambda page: page.select_values("td::text"),
    "select_records()": lambda page: page.select_records("tr", _RECORD_FIELDS),
    "to_text()": lambda page: page.to_text(),
    "to_markdown()": lambda page: page.to_markdown(),
}


def _parse_and_call(call: Callable[[wasmhtml.Document], object], markup: bytes) -> object:
    return call(wasmhtml.parse(markup))


def _stream_clean_records(markup: bytes) -> object:
    return list(wasmhtml.open_iterable(io.BytesIO(markup), {"clean": True}))


def measure_features() -> list[dict[str, float]]:
    """Return the seconds that each feature takes, for each of `REPORT_HEIGHTS`."""
    results = []
    for markup in map(create_report, REPORT_HEIGHTS):
        jobs = {
            name: partial(_parse_and_call, call, markup) for name, call in _DOCUMENT_CALLS.items()
        }
        jobs["open_iterable(clean=True)"] = partial(_stream_clean_records, markup)
        results.append(compare_timings(jobs))
    return results
