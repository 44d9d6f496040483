"""Finding a table, and unwrapping commented tables, on the real pages."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from statistics import geometric_mean
from typing import Any

import wasmhtml

from ..comparison import Parser, get_turbohtml_parser
from ..inputs import read_real_pages
from ..report import format_duration, format_ratio, print_table
from ..timing import compare_timings

_COMMENT_DELIMITERS = re.compile(rb"<!--|-->")


def _get_table(page: bytes, **filters: Any) -> None:
    with suppress(wasmhtml.TableNotFoundError):
        wasmhtml.parse(page).get_table(**filters).rows()


def _find_largest_table(parse: Parser, page: bytes) -> object:
    tables: list[list[object]] = parse(page).tables()
    return max(tables, key=len) if tables else None


def _parse_without_delimiters(parse: Parser, page: bytes) -> object:
    return parse(_COMMENT_DELIMITERS.sub(b"", page))


# turbohtml has none of these, so each is compared with the code that its users would write.
_JOBS: dict[str, tuple[Callable[[bytes], object], Callable[[Parser, bytes], object]]] = {
    "`get_table().rows()`": (_get_table, _find_largest_table),
    "`get_table(heading=...).rows()`": (partial(_get_table, heading="e"), _find_largest_table),
    "`describe_tables()`": (
        lambda page: wasmhtml.parse(page).describe_tables(),
        _find_largest_table,
    ),
    "`unwrap_comments=True`": (
        partial(wasmhtml.parse, unwrap_comments=True),
        _parse_without_delimiters,
    ),
}


def _generate_rows(baseline_parser: Parser) -> Iterator[list[str]]:
    for name, (job, baseline_job) in _JOBS.items():
        timings = [
            compare_timings(
                {
                    "wasmhtml": partial(job, page),
                    "baseline": partial(baseline_job, baseline_parser, page),
                },
                0.05,
            )
            for page in read_real_pages().values()
        ]
        time = geometric_mean(timing["wasmhtml"] for timing in timings)
        baseline_time = geometric_mean(timing["baseline"] for timing in timings)
        yield [name, format_duration(time), format_ratio(baseline_time / time)]


def run() -> None:
    if baseline_parser := get_turbohtml_parser():
        print_table(
            "Finding a table, with the parse: the time, and how many times longer turbohtml takes",
            ["Work", "Time", "Real pages"],
            _generate_rows(baseline_parser),
        )
