"""From a page's bytes to the rows of all its tables, compared with every peer."""

import contextlib
import io
from collections.abc import Callable
from functools import partial
from itertools import starmap
from statistics import geometric_mean

import wasmhtml

from ..chart import draw_ratios
from ..inputs import create_report, read_real_pages
from ..report import format_duration, format_ratio, print_table
from ..timing import compare_timings, import_peer

Reader = Callable[[bytes], object]


def _create_readers() -> dict[str, Reader]:
    """lxml and selectolax have no table reader, so they get a loop that ignores spans."""
    readers: dict[str, Reader] = {"wasmhtml": lambda page: wasmhtml.parse(page).tables()}
    if turbohtml := import_peer("turbohtml"):
        readers["turbohtml"] = lambda page: turbohtml.parse(page, positions=False).tables()
    if lexbor := import_peer("selectolax.lexbor"):
        readers["selectolax"] = lambda page: [
            [[cell.text().strip() for cell in row.iter()] for row in table.css("tr")]
            for table in lexbor.LexborHTMLParser(page.decode(errors="replace")).css("table")
        ]
    if lxml := import_peer("lxml.html"):
        readers["lxml"] = lambda page: [
            [
                ["".join(cell.itertext()).strip() for cell in row.iterchildren("td", "th")]
                for row in table.iter("tr")
            ]
            for table in lxml.document_fromstring(page).iter("table")
        ]
    if pandas := import_peer("pandas"):

        def read_html(page: bytes) -> None:
            with contextlib.suppress(ValueError):  # for a page without tables
                pandas.read_html(io.BytesIO(page), flavor="lxml")

        readers["pandas"] = read_html
    return readers


def _format_row(name: str, times: dict[str, float]) -> list[str]:
    wasmhtml_time, *baseline_times = times.values()
    return [
        name,
        format_duration(wasmhtml_time),
        *(format_ratio(time / wasmhtml_time) for time in baseline_times),
    ]


def run() -> None:
    readers = _create_readers()
    pages = read_real_pages() | {
        f"{height:,} rows": create_report(height) for height in (10, 1_000, 100_000)
    }
    times = {
        name: compare_timings(
            {reader: partial(read, page) for reader, read in readers.items()}, 0.3
        )
        for name, page in pages.items()
    }
    means = {
        item: geometric_mean(times[name][item] for name in read_real_pages()) for item in readers
    }
    rows = [*starmap(_format_row, times.items()), _format_row("real pages, geometric mean", means)]
    title = "`parse(page).tables()`: the time, and how many times longer each peer takes"
    print_table(title, ["Input", *readers], rows)
    if "turbohtml" in readers:
        ratios = {name: item["turbohtml"] / item["wasmhtml"] for name, item in times.items()}
        draw_ratios(ratios, "parse(page).tables(): how many times longer turbohtml takes")
