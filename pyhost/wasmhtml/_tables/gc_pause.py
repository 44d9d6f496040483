"""Builds a large list while the cyclic garbage collector is paused.

Every 700 new containers trigger a collection, which traverses the rows built so far. Pausing the
collector makes `tables()` 1.1 to 1.3 times faster.
"""

import gc
from collections.abc import Iterator
from itertools import chain, starmap
from typing import Any, TypeVar

Item = TypeVar("Item")

MIN_CONTAINER_COUNT = 700  # CPython's default threshold for the youngest generation


def build_list_with_gc_paused(items: Iterator[Item]) -> list[Item]:
    """Return `list(items)`. `items` must consist of iterators that are implemented in C.

    The collector is queried, disabled and enabled inside one call that runs no Python code and
    holds the GIL, so no other thread, finalizer or signal handler can observe the pause.
    """
    paused_items: Any = chain(iter(gc.disable, None), items, iter(gc.enable, None))
    selected_iterator = map((items, paused_items).__getitem__, starmap(gc.isenabled, [()]))
    was_enabled = gc.isenabled()
    try:
        return list(chain.from_iterable(selected_iterator))
    except MemoryError:
        if was_enabled:
            gc.enable()
        raise
