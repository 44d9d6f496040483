"""Each feature on a small and a large table: in CPython, in Pyodide and on the command line."""

import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from ..feature_calls import REPORT_HEIGHTS, measure_features
from ..inputs import ROOT, create_report
from ..process import run_command_line
from ..report import format_duration, format_ratio, print_table

_COMMAND_HEIGHTS = 10, 100_000
_COMMANDS = [
    "tables -f csv",
    "tables -f csv --typed",
    "tables -f csv --clean",
    "tables -f csv --column price",
    "tables -f csv --link-column *",
    "tables -f csv --long",
    "tables -f jsonl --clean",
    "tables -f json --clean --schema",
    "tables -f markdown",
    "tables -f xlsx --clean",
    "list -f json",
    "text",
    "markdown",
]


def _generate_pyodide_rows() -> Iterator[list[str]]:
    native_times = measure_features()
    pyodide_times = json.loads(subprocess.check_output(["node", ROOT / "bench/pyodide.mjs"]))
    for name in native_times[0]:
        row = [f"`{name}`"]
        for native, pyodide in zip(native_times, pyodide_times):
            ratio = format_ratio(pyodide[name] / native[name])
            row += [format_duration(native[name]), f"{format_duration(pyodide[name])} ({ratio})"]
        yield row


def _generate_command_rows(directory: Path) -> Iterator[list[str]]:
    pages = [directory / f"{height}.html" for height in _COMMAND_HEIGHTS]
    for page, height in zip(pages, _COMMAND_HEIGHTS):
        page.write_bytes(create_report(height))
    for command in _COMMANDS:
        output = ["-o", str(directory / "out.xlsx")] if "xlsx" in command else []
        runs = [run_command_line(*command.split(), str(page), *output) for page in pages]
        yield [f"`{command}`", *(format_duration(run.seconds) for run in runs)]


def run() -> None:
    if (ROOT / "node_modules/pyodide").is_dir():
        hosts = "CPython", "Pyodide"
        header = [f"{height:,} rows, {host}" for height in REPORT_HEIGHTS for host in hosts]
        print_table("Features, including the parse", ["Call", *header], _generate_pyodide_rows())
    else:
        print("Pyodide is not installed, and is skipped: run `npm ci`", file=sys.stderr)
    header = ["Command", *(f"{height:,} rows" for height in _COMMAND_HEIGHTS)]
    with tempfile.TemporaryDirectory() as directory:
        print_table("Commands: the whole process", header, _generate_command_rows(Path(directory)))
