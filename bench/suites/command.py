"""The command line's whole process, compared with the equivalent pandas one-liner."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from ..inputs import ROOT, read_real_pages
from ..process import run_command_line, run_fastest, write_report
from ..report import format_duration, format_ratio, print_table
from ..timing import import_peer

_MB = 1_000_000
_PANDAS = "import pandas; pandas.read_html(sys.argv[1])[0].{}"
_PANDAS_WRITERS = {
    "csv": "to_csv(sys.argv[2], index=False)",
    "jsonl": "to_json(sys.argv[2], orient='records', lines=True)",
    "parquet": "to_parquet(sys.argv[2])",
}


def _generate_rows(directory: Path) -> Iterator[list[str]]:
    (real := directory / "real.html").write_bytes(read_real_pages()["wikipedia-airports-in-france"])
    for size in (10, 100):
        with open(directory / f"{size}.html", "wb") as file:
            write_report(file.write, size * _MB)
    jobs = [("docs/example.html", ROOT / "docs/example.html", "csv"), ("Wikipedia", real, "csv")]
    for size in (10, 100):
        jobs += [(f"{size} MB", directory / f"{size}.html", format) for format in _PANDAS_WRITERS]
    has_pandas = import_peer("pandas") and import_peer("lxml")
    for name, page, format in jobs:
        output = str(directory / f"out.{format}")
        wasmhtml_run = run_command_line("tables", str(page), "--table", "0", "--output", output)
        row = [
            name,
            format,
            format_duration(wasmhtml_run.seconds),
            f"{wasmhtml_run.peak / _MB:.0f} MB",
        ]
        if has_pandas and page.stat().st_size < 50 * _MB:  # larger pages need gigabytes
            baseline_run = run_fastest(_PANDAS.format(_PANDAS_WRITERS[format]), str(page), output)
            row += [format_duration(baseline_run.seconds), f"{baseline_run.peak / _MB:.0f} MB"]
            yield [*row, format_ratio(baseline_run.seconds / wasmhtml_run.seconds)]
        else:
            yield [*row, "", "", ""]


def run() -> None:
    header = [
        "Page",
        "Format",
        "wasmhtml time",
        "wasmhtml peak",
        "pandas time",
        "pandas peak",
        "Ratio",
    ]
    with tempfile.TemporaryDirectory() as directory:
        print_table("`wasmhtml tables`: the whole process", header, _generate_rows(Path(directory)))
