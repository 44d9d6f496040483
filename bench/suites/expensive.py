"""Worst-case pages of 1 MB, compared with the peers and run through every public operation."""

from collections.abc import Iterator

from ..calls import FRAME_CALLS, PAGE_CALLS
from ..capped import MEMORY_LIMIT, PEERS, TIMEOUT_SECONDS, Outcome, run_readers
from ..expensive import SHAPES, create_expensive_page
from ..report import format_duration, print_table
from ..timing import import_peer

_SIZE = 1_000_000
_COMPARED_SHAPES = [
    "nested divs",
    "nested tables",
    "stray end tags",
    "misnested formatting",
    "many attributes",
    "colliding tag names",
    "foster-parented text",
    "cloned long attribute",
    "reopened formatting",
    "huge spans",
    "wide padding",
    "nested tables with text",
]


def _format_outcome(outcome: Outcome) -> str:
    return f"{outcome.status}, {format_duration(outcome.seconds)}, {outcome.peak / 1e6:,.0f} MB"


def _generate_peer_rows(readers: list[str]) -> Iterator[list[str]]:
    for shape in _COMPARED_SHAPES:
        markup = create_expensive_page(shape, _SIZE)
        yield [shape, *(_format_outcome(run_readers(markup, reader)[reader]) for reader in readers)]


def _generate_worst_case_rows() -> Iterator[list[str]]:
    calls = [*PAGE_CALLS, *FRAME_CALLS]
    by_shape = {shape: run_readers(create_expensive_page(shape, _SIZE), *calls) for shape in SHAPES}
    for call in calls:
        outcomes = {shape: by_shape[shape][call] for shape in SHAPES}
        slowest = max(outcomes, key=lambda shape: outcomes[shape].seconds)
        largest = max(outcomes, key=lambda shape: outcomes[shape].peak)
        statuses = [outcome.status for outcome in outcomes.values()]
        yield [
            call,
            ", ".join(f"{statuses.count(item)} {item}" for item in sorted(set(statuses))),
            f"{format_duration(outcomes[slowest].seconds)} ({slowest})",
            f"{outcomes[largest].peak / 1e6:,.0f} MB ({largest})",
        ]


def run() -> None:
    peers = [name for name, module in PEERS.items() if import_peer(module)]
    print_table(
        f"The tables of an expensive page of 1 MB, within {MEMORY_LIMIT >> 30} GiB and"
        f" {TIMEOUT_SECONDS} s: the status, the time and the process's peak memory",
        ["Page", "wasmhtml", *peers],
        _generate_peer_rows(["tables", *peers]),
    )
    title = f"Each call, with the parse, on {len(SHAPES)} expensive pages of 1 MB"
    print_table(title, ["Call", "Statuses", "Max time", "Max memory"], _generate_worst_case_rows())
