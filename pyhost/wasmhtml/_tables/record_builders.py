"""Builds records (dicts by column name) with a comprehension generated for each column count.

`records()` is about 1.4 times slower with `dict(zip(names, row))`. The generated source depends
on the column count only: page text is passed as arguments and is never evaluated.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import Any, TypeVar

Slot = TypeVar("Slot")

_MAX_DICT_DISPLAY_COLUMNS = 15  # above this, CPython compiles a dict display to one insert per key
_MAX_TEMPLATE_COLUMNS = 256  # also bounds the cached code, to about 4 MB
_MIN_TEMPLATE_ROWS = 64  # fewer rows, over all tables of one width, do not amortize the compilation

_wide_row_counts = [0] * (_MAX_TEMPLATE_COLUMNS + 1)  # the rows built so far, by column count


def _format_sequence(pattern: str, count: int) -> str:
    return "".join(pattern.format(index) + ", " for index in range(count))


@cache
def _compile_display_builder(column_count: int) -> Any:
    """Compile `lambda rows, names`, which builds each record with a dict display."""
    keys, values, pairs = (
        _format_sequence(pattern, column_count) for pattern in ("k{}", "v{}", "k{0}: v{0}")
    )
    return eval(f"lambda rows, names: [{{{pairs}}} for {keys} in [names] for {values} in rows]")


@cache
def _compile_template_builder(column_count: int) -> Any:
    """Compile `lambda rows, copy, names`, which fills a copy of a template dict for each row."""
    keys = _format_sequence("k{}", column_count)
    targets = _format_sequence("record[k{}]", column_count)
    loops = f"for row in rows for record in [copy()] for {targets} in [row]"
    return eval(f"lambda rows, copy, names: [record for {keys} in [names] {loops}]")


def build_records(
    names: Sequence[str], rows: Iterator[tuple[Slot, ...]], row_count: int
) -> list[dict[str, Slot]]:
    """Return one dict with the keys `names` for each of the `row_count` items of `rows`."""
    build: Callable[..., list[dict[str, Slot]]]
    column_count = len(names)
    if 0 < column_count <= _MAX_DICT_DISPLAY_COLUMNS:
        build = _compile_display_builder(column_count)
        return build(rows, names)
    if 0 < column_count <= _MAX_TEMPLATE_COLUMNS:
        _wide_row_counts[column_count] += row_count
        if _wide_row_counts[column_count] >= _MIN_TEMPLATE_ROWS:
            build = _compile_template_builder(column_count)
            return build(rows, dict.fromkeys(names).copy, names)
    return [dict(zip(names, row)) for row in rows]


def build_records_from_slots(names: list[str], slots: list[Slot]) -> list[dict[str, Slot]]:
    """Return the records of `slots`, a flat list in row-major order."""
    column_count = len(names)
    rows = zip(*[iter(slots)] * column_count)
    return build_records(names, rows, column_count and len(slots) // column_count)
