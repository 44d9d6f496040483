"""The time of `clean=True` relative to `typed=True`, and to pandas.read_html without clean-up."""

import datetime
import io
import random
from collections.abc import Iterator
from functools import partial
from statistics import geometric_mean
from typing import Any

import wasmhtml

from ..inputs import create_report, read_real_pages
from ..report import format_duration, format_ratio, print_table
from ..timing import compare_timings, import_peer


def create_decorated_report(row_count: int) -> bytes:
    """Return a table in which every column but the first converts only with `clean=True`."""
    rng = random.Random(row_count)
    rows = ["<table><tr><th>name<th>date<th>price<th>share<th>distance"]
    for index in range(row_count):
        date = datetime.date(1990, 1, 1) + datetime.timedelta(rng.randrange(12_000))
        rows.append(
            f"<tr><td>item {index}<td>{date.day} {date:%B %Y}<td>${rng.uniform(1, 9000):,.2f}"
            f"<td>{rng.uniform(0, 100):.1f}%<td>{rng.randrange(900)} km"
        )
    return "".join(rows).encode()


def _read_tables(method: str, page: bytes, **options: bool) -> object:
    return [getattr(table, method)(**options) for table in wasmhtml.parse(page).find_all("table")]


def _measure_page(method: str, page: bytes) -> tuple[float, float]:
    jobs = {
        name: partial(_read_tables, method, page, **{name: True}) for name in ("typed", "clean")
    }
    times = compare_timings(jobs)
    return times["clean"], times["clean"] / times["typed"]


def _generate_rows() -> Iterator[list[str]]:
    inputs = {
        "real pages": [page for page in read_real_pages().values() if b"<table" in page],
        "10,000 plain rows": [create_report(10_000)],
        "10,000 rows of dates and units": [create_decorated_report(10_000)],
    }
    for method in ["records", *(["to_pandas"] if import_peer("pandas") else [])]:
        for name, pages in inputs.items():
            time, ratio = map(geometric_mean, zip(*(_measure_page(method, page) for page in pages)))
            yield [f"`{method}`", name, format_duration(time), f"{ratio:.2f}"]


def run() -> None:
    print_table(
        "`clean=True` from bytes: the time, and its ratio to that of `typed=True`",
        ["Call", "Input", "Time", "Ratio"],
        _generate_rows(),
    )
    pandas: Any = import_peer("pandas")
    if not pandas:
        return
    page = create_decorated_report(10_000)
    times = compare_timings(
        {
            "wasmhtml": partial(wasmhtml.read_html, page, clean=True),
            "pandas": lambda: pandas.read_html(io.BytesIO(page), flavor="lxml"),
        }
    )
    ratio = format_ratio(times["pandas"] / times["wasmhtml"])
    print_table(
        "`read_html(clean=True)`: the time, and how many times longer pandas.read_html takes",
        ["Input", "wasmhtml", "pandas"],
        [["10,000 rows of dates and units", format_duration(times["wasmhtml"]), ratio]],
    )
