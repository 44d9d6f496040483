"""Computes the address space that an instance may reserve under `ulimit -v`."""

import os
import sys

from .module_file import WASM_PAGE_SIZE

# By default wasmtime reserves 8 GiB per instance, which lets it omit bounds checks.
_MIN_UNCONSTRAINED_LIMIT = 1 << 38


def _get_address_space_limit() -> int | None:
    if sys.platform == "win32":
        return None
    import resource

    limit = resource.getrlimit(resource.RLIMIT_AS)[0]
    return None if limit == resource.RLIM_INFINITY or limit >= _MIN_UNCONSTRAINED_LIMIT else limit


def compute_max_memory_size() -> int | None:
    """Return the maximum memory size of an instance, or None if `ulimit -v` does not cap it."""
    limit = _get_address_space_limit()
    return None if limit is None else min(limit // 4, 1 << 32) // WASM_PAGE_SIZE * WASM_PAGE_SIZE


def has_spare_address_space() -> bool:
    """Return whether another instance fits, with an equal amount left for Python objects."""
    limit, reservation = _get_address_space_limit(), compute_max_memory_size()
    if limit is None or reservation is None:
        return True
    try:
        with open("/proc/self/statm", "rb") as file:
            used_size = int(file.read().split()[0]) * os.sysconf("SC_PAGE_SIZE")
    except OSError:
        return True
    return used_size + 2 * reservation <= limit
