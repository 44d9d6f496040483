"""Streaming a large report, and reading many pages."""

import gzip
import json
import tempfile
from collections import deque
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from wasmhtml import open_iterable, read_many

from ..inputs import ROOT, create_report, read_real_pages
from ..process import run_python, write_report
from ..report import format_duration, format_ratio, print_table
from ..timing import compare_timings, import_peer

_MB = 1_000_000
_STREAM = """
import json, sys, time, wasmhtml
start = time.perf_counter()
source = wasmhtml.open_iterable(sys.argv[1], dict.fromkeys(sys.argv[2:], True))
source.read()
first = time.perf_counter() - start
count = 1 + sum(1 for _ in source)
print(json.dumps([count, first, time.perf_counter() - start]))
"""


def _generate_streaming_rows(directory: Path) -> Iterator[list[str]]:
    run_python(_STREAM, str(ROOT / "docs/example.html"))  # fills the caches
    for size, name in [(100, "r.html"), (100, "r.html.gz"), (1000, "r.html"), (1000, "r.html.gz")]:
        path = directory / name
        with gzip.open(path, "wb", 6) if name.endswith("gz") else path.open("wb") as file:
            height = write_report(file.write, size * _MB)
        option_lists: list[list[str]] = [[], ["typed"], ["clean"]]
        for options in option_lists[: 3 if (size, name) == (100, "r.html") else 1]:
            run = run_python(_STREAM, str(path), *options)
            count, first, seconds = json.loads(run.output)
            assert count == height
            rate = f"{size / seconds:.0f} MB/s", f"{count / seconds:,.0f}"
            label = ", ".join([f"{size:,} MB", name[2:], *options])
            yield [label, format_duration(first), *rate, f"{run.peak / _MB:.0f} MB"]
        path.unlink()


def _create_row_loops(path: Path) -> dict[str, Callable[[], object]]:
    """Return functions that build a dict per row. The peers' loops ignore spans and hidden text."""
    loops: dict[str, Callable[[], object]] = {"wasmhtml": lambda: deque(open_iterable(path), 0)}

    def read_with_soup(parser: str) -> None:
        rows = bs4.BeautifulSoup(path.read_bytes(), parser).find("table").find_all("tr")
        names = [cell.get_text(strip=True) for cell in rows[0].find_all("th")]
        for row in rows[1:]:
            dict(zip(names, [cell.get_text(strip=True) for cell in row.find_all("td")]))

    def read_with_iterparse() -> None:
        rows = (row for _, row in etree.iterparse(str(path), tag="tr", html=True))
        names = [cell.text for cell in next(rows)]
        for row in rows:
            dict(zip(names, [cell.text for cell in row]))
            row.clear()

    if turbohtml := import_peer("turbohtml"):
        loops["turbohtml, whole page"] = lambda: (
            turbohtml.parse(path.read_bytes(), positions=False).find("table").records()
        )
    if etree := import_peer("lxml.etree"):
        loops["lxml iterparse"] = read_with_iterparse
    if bs4 := import_peer("bs4"):
        loops["BeautifulSoup, html.parser"] = partial(read_with_soup, "html.parser")
        if etree:
            loops["BeautifulSoup, lxml"] = partial(read_with_soup, "lxml")
    return loops


def _generate_peer_rows(directory: Path) -> Iterator[list[str]]:
    with open(path := directory / "ten.html", "wb") as file:
        write_report(file.write, 10 * _MB)
    times = compare_timings(_create_row_loops(path), seconds=1)
    for name, time in times.items():
        yield [name, format_duration(time), format_ratio(time / times["wasmhtml"])]


def _generate_batch_rows(directory: Path) -> Iterator[list[str]]:
    def read(paths: list[Path], jobs: int | None) -> None:
        assert not any(result.error for result in read_many(paths, jobs=jobs))

    real = list(read_real_pages().values())
    sets = {
        "real pages": real * 10,
        "real pages, gzip": list(map(gzip.compress, real)) * 10,
        "1,000 rows": [create_report(1000)] * 300,
        "10 rows": [create_report(10)] * 3000,
    }
    for name, pages in sets.items():
        paths = [directory / f"{number}.html" for number in range(len(pages))]
        for path, page in zip(paths, pages):
            path.write_bytes(page)
        times = compare_timings({str(jobs): partial(read, paths, jobs) for jobs in (1, 2, None)}, 2)
        yield [name, *(f"{len(paths) / time:,.0f}" for time in times.values())]


def run() -> None:
    with tempfile.TemporaryDirectory() as name:
        directory = Path(name)
        header = ["Report", "First record", "Rate", "Records a second", "Peak of the process"]
        print_table("`open_iterable` on large reports", header, _generate_streaming_rows(directory))
        header = ["Reader", "Time", "Ratio"]
        print_table("The records of a 10 MB report", header, _generate_peer_rows(directory))
        header = ["Pages", "One job", "Two jobs", "By default"]
        print_table("`read_many`: pages a second", header, _generate_batch_rows(directory))
