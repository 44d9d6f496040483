"""The npm package in Node.js, compared with cheerio. Every time includes parsing."""

import json
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from ..inputs import DATA, ROOT, create_report, read_real_pages
from ..report import format_duration, format_ratio, print_table

_REPORT_HEIGHTS = 5, 10_000


def _format_times(times: list[float]) -> list[str]:
    """Format wasmhtml's time, and cheerio's time and the ratio if `times` has both."""
    if len(times) == 1:
        return [format_duration(times[0]), "", ""]
    return [*map(format_duration, times), format_ratio(times[1] / times[0])]


def run() -> None:
    if not (ROOT / "node_modules/cheerio").is_dir():
        print("cheerio is not installed, so Node.js is skipped: run `npm ci`", file=sys.stderr)
        return
    page_names = list(read_real_pages())
    with tempfile.TemporaryDirectory() as directory:
        reports = [Path(directory, f"{height}.html") for height in _REPORT_HEIGHTS]
        for path, height in zip(reports, _REPORT_HEIGHTS):
            path.write_bytes(create_report(height))
        paths = {"pages": [DATA / f"pages/{name}.html" for name in page_names], "reports": reports}
        command = ["node", str(ROOT / "bench/javascript.mjs")]
        stdin = json.dumps(paths, default=str)
        results = json.loads(subprocess.check_output(command, input=stdin, text=True))
    page_times = results["pageTimes"]
    rows = [[name, *_format_times(times)] for name, times in zip(page_names, page_times)]
    columns = list(zip(*page_times))
    rows.append(["Total", *_format_times([sum(times) for times in columns])])
    rows.append(["Geometric mean", *_format_times(list(map(statistics.geometric_mean, columns)))])
    print_table("Tables of real pages in Node.js", ["Page", "wasmhtml", "cheerio", "Ratio"], rows)
    for index, height in enumerate(_REPORT_HEIGHTS):
        rows = [[name, *_format_times(times[index])] for name, times in results["featureTimes"]]
        header = ["Parse, then", "wasmhtml", "cheerio", "Ratio"]
        print_table(f"A table of {height:,} rows in Node.js", header, rows)
