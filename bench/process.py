"""Runs Python code in a subprocess and measures its wall time and peak memory."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from itertools import islice
from typing import NamedTuple

from .inputs import generate_report_lines

# getrusage would count the memory of the parent too, which a child has until its exec.
_REPORT_PEAK = """
import atexit, sys
atexit.register(lambda: print(open("/proc/self/status").read().split("VmHWM:")[1], file=sys.stderr))
"""
# An installed package has its bytecode, so cache the checkout's bytecode too.
_BYTECODE = tempfile.TemporaryDirectory()
_ENVIRONMENT = {**os.environ, "PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": _BYTECODE.name}


class Run(NamedTuple):
    seconds: float
    peak: int
    output: bytes


def run_python(code: str, *arguments: str) -> Run:
    start = time.perf_counter()
    command = [sys.executable, "-c", _REPORT_PEAK + code, *arguments]
    process = subprocess.run(command, capture_output=True, env=_ENVIRONMENT)
    if process.returncode:
        raise SystemExit(process.stderr.decode())
    return Run(time.perf_counter() - start, int(process.stderr.split()[0]) << 10, process.stdout)


def run_fastest(code: str, *arguments: str) -> Run:
    runs = [run_python(code, *arguments) for _ in range(2)]  # the first may fill caches
    while len(runs) < 10 and sum(run.seconds for run in runs) < 3:
        runs.append(run_python(code, *arguments))
    return min(runs)


def run_command_line(*arguments: str) -> Run:
    return run_fastest("from wasmhtml.cli import main; sys.exit(main())", *arguments)


def write_report(write: Callable[[bytes], object], size: int) -> int:
    """Write a report of at least `size` bytes, and return its record count."""
    lines, height = generate_report_lines(size), 0
    write("".join(islice(lines, 2)).encode())
    while size > 0:
        write(rows := "".join(islice(lines, 1000)).encode())
        size, height = size - len(rows), height + 1000
    write(b"</table></body></html>\n")
    return height
