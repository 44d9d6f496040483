"""Editing a document and then reading it, compared with turbohtml."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import wasmhtml

from ..comparison import Job, compare_on_real_pages
from ..report import format_duration, format_ratio, print_table
from ..timing import compare_timings, import_peer

_EDIT_COUNT = 10_000


def _remove_elements(document: Any) -> object:
    for element in document.select("sup, script, img"):
        element.decompose()
    return document.tables()


def _mark_links(document: Any) -> object:
    for link in document.select("a"):
        link.attrs["rel"] = "nofollow"
    return document.html


_JOBS: dict[str, Job] = {
    "`decompose()` each `sup`, `script` and `img`, then `tables()`": _remove_elements,
    "set an attribute on each link, then `html`": _mark_links,
}


def _set_attributes(library: Any) -> None:
    for item in library.parse("<li>item" * _EDIT_COUNT).find_all("li"):
        item.attrs["class"] = "done"


def _append_alternately(library: Any) -> None:
    bodies = [library.parse("<li>item" * _EDIT_COUNT).find("body") for _ in range(2)]
    for number in range(_EDIT_COUNT):
        bodies[number % 2].append(library.Element("li"))


def _generate_edit_rows(turbohtml: Any) -> Iterator[list[str]]:
    jobs = {
        "set an attribute": _set_attributes,
        "append to two documents in turn": _append_alternately,
    }
    for name, job in jobs.items():
        times = compare_timings(
            {"wasmhtml": partial(job, wasmhtml), "baseline": partial(job, turbohtml)}
        )
        yield [
            name,
            format_duration(times["wasmhtml"] / _EDIT_COUNT),
            format_ratio(times["baseline"] / times["wasmhtml"]),
        ]


def run() -> None:
    compare_on_real_pages("Edits", _JOBS)
    if turbohtml := import_peer("turbohtml"):
        title = (
            f"{_EDIT_COUNT:,} edits: the time for one, and how many times longer turbohtml takes"
        )
        print_table(title, ["Edit", "Time", "turbohtml"], _generate_edit_rows(turbohtml))
