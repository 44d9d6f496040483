"""From a page's bytes to data frames, compared with pandas.read_html."""

import contextlib
import io
from collections.abc import Callable, Iterator
from functools import partial
from statistics import geometric_mean
from typing import Any

import wasmhtml

from ..inputs import create_report, read_real_pages
from ..report import format_duration, format_ratio, print_table
from ..timing import compare_timings, import_peer

Reader = Callable[[bytes], object]


def _read_ignoring_no_tables(read_html: Reader, page: bytes) -> None:
    with contextlib.suppress(ValueError):  # for a page without tables
        read_html(page)


def _generate_read_html_rows(read_with_pandas: Reader) -> Iterator[list[str]]:
    def measure_job(page: bytes) -> tuple[float, float]:
        times = compare_timings(
            {
                "wasmhtml": partial(_read_ignoring_no_tables, wasmhtml.read_html, page),
                "baseline": partial(_read_ignoring_no_tables, read_with_pandas, page),
            }
        )
        return times["wasmhtml"], times["baseline"] / times["wasmhtml"]

    results = {name: measure_job(page) for name, page in read_real_pages().items()}
    time, speedup = map(geometric_mean, zip(*results.values()))
    for name, (page_time, page_speedup) in (results | {"**real pages**": (time, speedup)}).items():
        yield [name, format_duration(page_time), format_ratio(page_speedup)]
    for height in (10, 10_000):
        time, speedup = measure_job(create_report(height))
        yield [f"**{height:,} rows**", format_duration(time), format_ratio(speedup)]


def _generate_method_rows(read_with_pandas: Reader) -> Iterator[list[str]]:
    page = create_report(10_000)

    def call(method: str, **options: object) -> object:
        return getattr(wasmhtml.parse(page).find("table"), method)(**options)

    jobs: dict[str, Callable[[], object]] = {
        "records(typed=True)": partial(call, "records", typed=True),
        "to_pandas()": partial(call, "to_pandas"),
    }
    if import_peer("pyarrow"):
        jobs["to_arrow()"] = partial(call, "to_arrow")
        if import_peer("polars"):
            jobs["to_polars()"] = partial(call, "to_polars")
    times = compare_timings({"pandas": partial(read_with_pandas, page), **jobs})
    for name in jobs:
        yield [
            f"`{name}`",
            format_duration(times[name]),
            format_ratio(times["pandas"] / times[name]),
        ]


def run() -> None:
    pandas: Any = import_peer("pandas")
    if not pandas:
        return

    def read_with_pandas(page: bytes) -> object:
        return pandas.read_html(io.BytesIO(page), flavor="lxml")

    header = ["Input", "wasmhtml", "pandas"]
    speedup = "the time, and how many times longer pandas.read_html takes"
    print_table(f"`read_html`: {speedup}", header, _generate_read_html_rows(read_with_pandas))
    print_table(
        f"10,000 rows from bytes: {speedup}",
        ["Call", *header[1:]],
        _generate_method_rows(read_with_pandas),
    )
