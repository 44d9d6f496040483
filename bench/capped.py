"""Runs operations on a page, each in a separate process with a memory limit and a timeout."""

import io
import os
import resource
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from importlib import import_module
from typing import NamedTuple

from .inputs import ROOT

MEMORY_LIMIT = 4 << 30
TIMEOUT_SECONDS = 10
PEERS = {"turbohtml": "turbohtml", "selectolax": "selectolax.lexbor", "pandas": "pandas"}


class Outcome(NamedTuple):
    status: str
    seconds: float
    peak: int


def run_readers(page: bytes, *readers: str) -> dict[str, Outcome]:
    """Run each of `readers`, a key of PEERS, PAGE_CALLS or FRAME_CALLS, on `page`."""
    command = [sys.executable, "-m", __name__, *readers]
    process = subprocess.run(command, input=page, capture_output=True, cwd=ROOT, check=True)
    lines = [line.rsplit(maxsplit=2) for line in process.stdout.decode().splitlines()]
    return {
        reader: Outcome(status, float(seconds), int(peak))
        for reader, (status, seconds, peak) in zip(readers, lines, strict=True)
    }


def _load_reader(reader: str) -> Callable[[bytes], object]:
    if reader not in PEERS:
        from .calls import FRAME_CALLS, PAGE_CALLS

        return (PAGE_CALLS | FRAME_CALLS)[reader]
    import_peer = import_module(PEERS[reader])
    if reader == "turbohtml":
        return lambda page: import_peer.parse(page, positions=False).tables()
    if reader == "selectolax":
        return lambda page: [
            cell.text() for cell in import_peer.LexborHTMLParser(page).css("td, th")
        ]
    return lambda page: import_peer.read_html(io.BytesIO(page), flavor="lxml")


def _run_reader(read: Callable[[bytes], object], page: bytes) -> str:
    try:
        read(page)
    except MemoryError:
        return "out of memory"
    except Exception as error:
        return "LimitError" if type(error).__name__ == "LimitError" else type(error).__name__
    return "result"


def _print_outcome(read: Callable[[bytes], object], page: bytes) -> None:
    read(b"<table><tr><td>x</table>")  # imports and compiles
    start = time.perf_counter()
    if not os.fork():  # so that a crash can be reported too
        signal.alarm(TIMEOUT_SECONDS)
        print(_run_reader(read, page), end=" ", flush=True)
        os._exit(0)
    _, status, usage = os.wait3(0)
    if status:
        print("timed out" if os.WTERMSIG(status) == signal.SIGALRM else "crashed", end=" ")
    print(time.perf_counter() - start, usage.ru_maxrss << 10, flush=True)


def _main() -> None:
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_LIMIT, MEMORY_LIMIT))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    page = sys.stdin.buffer.read()
    for reader in sys.argv[1:]:
        _print_outcome(_load_reader(reader), page)


if __name__ == "__main__":
    _main()
