"""Times competing implementations in one process."""

import gc
import importlib
import sys
import time
from collections.abc import Callable, Mapping
from typing import Any

_MIN_SAMPLE_SECONDS = 0.002


def import_peer(name: str) -> Any:
    """Return the module `name`, or None if it is not installed."""
    try:
        return importlib.import_module(name)
    except ImportError:
        print(f"{name} is not installed, and is skipped", file=sys.stderr)
        return None


def _measure_sample(job: Callable[[], object], calls: int) -> float:
    start = time.perf_counter()
    for _ in range(calls):
        job()
    return (time.perf_counter() - start) / calls


def compare_timings(
    jobs: Mapping[str, Callable[[], object]], seconds: float = 0.15
) -> dict[str, float]:
    """Return the minimum time of each job, including the deallocation of its result.

    The jobs are interleaved, so that noise affects them equally, until each has run for `seconds`
    and has three samples. The garbage collector stays enabled, which is Python's default.
    """
    gc.collect()
    best = {name: _measure_sample(job, 1) for name, job in jobs.items()}
    elapsed = dict(best)
    for round_index in range(1000):
        for name, job in jobs.items():
            if elapsed[name] < seconds or (round_index < 3 and elapsed[name] < 3):
                calls = int(_MIN_SAMPLE_SECONDS / best[name]) + 1
                sample = _measure_sample(job, calls)
                best[name] = min(best[name], sample)
                elapsed[name] += sample * calls
    return best
