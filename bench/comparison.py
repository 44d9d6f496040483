"""Times work on a parsed page, with its parse, against turbohtml."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from statistics import geometric_mean
from typing import Any

import wasmhtml

from .inputs import create_report, read_real_pages
from .report import format_duration, format_ratio, print_table
from .timing import compare_timings, import_peer

# Receives a document of either library.
Job = Callable[[Any], object]
Parser = Callable[[Any], Any]


def get_turbohtml_parser() -> Parser | None:
    turbohtml = import_peer("turbohtml")
    return partial(turbohtml.parse, positions=False) if turbohtml else None


def measure_job(
    job: Job, page: bytes | str, baseline_parser: Parser, seconds: float
) -> tuple[float, float]:
    """Return wasmhtml's time for `job` on `page`, and the baseline's time divided by it."""
    parse = wasmhtml.parse
    times = compare_timings(
        {"wasmhtml": lambda: job(parse(page)), "baseline": lambda: job(baseline_parser(page))},
        seconds,
    )
    return times["wasmhtml"], times["baseline"] / times["wasmhtml"]


def _generate_rows(jobs: Mapping[str, Job], baseline_parser: Parser) -> Iterator[list[str]]:
    for name, job in jobs.items():
        times, ratios = zip(
            *(measure_job(job, page, baseline_parser, 0.05) for page in read_real_pages().values())
        )
        results = [geometric_mean(ratios), min(ratios), max(ratios)]
        results += [
            measure_job(job, create_report(height), baseline_parser, 0.1)[1]
            for height in (10, 1_000)
        ]
        yield [name, format_duration(geometric_mean(times)), *map(format_ratio, results)]


def compare_on_real_pages(subject: str, jobs: Mapping[str, Job]) -> None:
    if baseline_parser := get_turbohtml_parser():
        print_table(
            f"{subject}, with the parse: the time, and how many times longer turbohtml takes",
            ["Work", "Time", "Real pages", "Worst", "Best", "10 rows", "1,000 rows"],
            _generate_rows(jobs, baseline_parser),
        )
