"""The cost of restoring the module before each page."""

from collections.abc import Iterator, Sequence
from functools import partial

from wasmhtml import Sandbox

from ..inputs import create_report, read_real_pages
from ..report import format_duration, print_table
from ..timing import compare_timings


def _read_tables(sandbox: Sandbox, pages: Sequence[bytes]) -> None:
    for page in pages:
        sandbox.parse(page).tables()


def _generate_rows() -> Iterator[list[str]]:
    inputs = {"10 rows": [create_report(10)], "real pages": list(read_real_pages().values())}
    for name, pages in inputs.items():
        times = compare_timings(
            {
                "isolated": partial(_read_tables, Sandbox(), pages),
                "trusted": partial(_read_tables, Sandbox(isolate=False), pages),
            },
            seconds=1,
        )
        durations = [format_duration(times[key] / len(pages)) for key in ("isolated", "trusted")]
        yield [name, *durations, f"{times['isolated'] / times['trusted'] - 1:+.0%}"]


def run() -> None:
    header = ["Input", "Default", "`isolate=False`", "Cost"]
    print_table("`parse(page).tables()`, per page", header, _generate_rows())
