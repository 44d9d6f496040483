"""Start-up time to the first table, and throughput with one and two threads."""

import os
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import wasmhtml

from ..inputs import read_real_pages
from ..process import run_python
from ..report import format_duration, format_ratio, print_table
from ..timing import compare_timings, import_peer

_SET_CACHE = "import os; os.environ['XDG_CACHE_HOME'] = sys.argv[1]\n"
_FIRST_TABLE = "import wasmhtml; wasmhtml.parse(b'<table><td>a').tables()"
_ROUND_COUNT = 5


def _measure_startup(code: str, is_cold: bool = False) -> float:
    times = []
    with tempfile.TemporaryDirectory() as directory:
        for round_index in range(5 if is_cold else 15):
            cache = os.path.join(directory, str(round_index if is_cold else 0))
            times.append(run_python(_SET_CACHE + code, cache).seconds)
    return min(times)


def _generate_startup_rows() -> Iterator[list[str]]:
    yield ["Python alone", format_duration(_measure_startup("pass"))]
    yield ["`import wasmhtml`", format_duration(_measure_startup("import wasmhtml"))]
    yield [
        "first table, with the compiled module cached",
        format_duration(_measure_startup(_FIRST_TABLE)),
    ]
    yield [
        "first table, with no cache",
        format_duration(_measure_startup(_FIRST_TABLE, is_cold=True)),
    ]


def _measure_scaling(name: str, read: Callable[[bytes], object]) -> list[str]:
    pages = list(read_real_pages().values()) * _ROUND_COUNT

    def read_pages(thread_pages: list[bytes]) -> None:
        for page in thread_pages:
            read(page)

    with ThreadPoolExecutor(2) as threads:

        def run_on_threads(count: int) -> None:
            list(threads.map(read_pages, [pages[::-1], pages][:count]))

        times = compare_timings(
            {str(count): partial(run_on_threads, count) for count in (1, 2)}, seconds=2
        )
    one, two = len(pages) / times["1"], 2 * len(pages) / times["2"]
    return [name, f"{one:,.0f}", f"{two:,.0f}", format_ratio(two / one)]


def _generate_scaling_rows() -> Iterator[list[str]]:
    yield _measure_scaling("`parse(page)`", wasmhtml.parse)
    yield _measure_scaling("`parse(page).tables()`", lambda page: wasmhtml.parse(page).tables())
    if turbohtml := import_peer("turbohtml"):
        yield _measure_scaling(
            "the same with turbohtml", lambda page: turbohtml.parse(page, positions=False).tables()
        )


def run() -> None:
    print_table("A new process, from start to exit", ["Work", "Time"], _generate_startup_rows())
    header = ["Work", "One thread", "Two threads", "Speedup"]
    print_table("Real pages per second", header, _generate_scaling_rows())
