"""Splits a flat, row-major list of slots into rows. This dominates the time to read a table."""

from collections.abc import Iterable, Iterator
from itertools import islice, starmap
from typing import Any, TypeVar

from .gc_pause import MIN_CONTAINER_COUNT, build_list_with_gc_paused

Slot = TypeVar("Slot")

_MIN_SLICED_COLUMNS = 24  # slicing is faster than `zip` for wide rows


def _iterate_rows(slots: Iterator[Any], column_count: int) -> Iterator[list[Any]]:
    """Yield rows from `slots`. If `column_count` is 0, yield empty rows indefinitely."""
    return map(list, zip(*[slots] * column_count)) if column_count else iter(list, None)


def build_tables(
    slots: Iterable[Slot], row_counts: list[int], column_counts: list[int]
) -> list[list[list[Slot]]]:
    """Split `slots` into consecutive tables with the shapes `zip(row_counts, column_counts)`."""
    slot_iterator = iter(slots)
    row_iterators = {count: _iterate_rows(slot_iterator, count) for count in set(column_counts)}
    tables: Any = map(list, starmap(islice, zip(map(row_iterators.get, column_counts), row_counts)))
    if sum(row_counts) < MIN_CONTAINER_COUNT:
        return list(tables)
    return build_list_with_gc_paused(tables)


def build_rows(slots: list[Slot], row_count: int, column_count: int) -> list[list[Slot]]:
    """Split `slots`, which has `row_count * column_count` items, into the rows of one table."""
    if column_count >= _MIN_SLICED_COLUMNS:
        return [slots[i : i + column_count] for i in range(0, len(slots), column_count)]
    if column_count and row_count < MIN_CONTAINER_COUNT:
        return list(map(list, zip(*[iter(slots)] * column_count)))
    return build_tables(slots, [row_count], [column_count])[0]
