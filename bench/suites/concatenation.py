"""Many pages as one typed table, and the Excel writer."""

import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import wasmhtml
from wasmhtml.cli import main

from ..inputs import create_report
from ..report import format_duration, format_ratio, print_table
from ..timing import compare_timings, import_peer


def _create_jobs(directory: Path, paths: list[Path]) -> dict[str, Callable[[], object]]:
    arguments = ["tables", *map(str, paths), "--clean", "-o"]
    jobs: dict[str, Callable[[], object]] = {
        "`concat_tables`": lambda: wasmhtml.concat_tables(paths, clean=True),
        "`--clean -o all.parquet`": lambda: main([*arguments, str(directory / "all.parquet")]),
        "`--clean -o all.xlsx`": lambda: main([*arguments, str(directory / "all.xlsx")]),
    }
    if (pandas := import_peer("pandas")) and import_peer("lxml"):
        jobs["pandas: `read_html` and `concat`"] = lambda: pandas.concat(
            pandas.read_html(path)[0].assign(_source=str(path)) for path in paths
        )
    return jobs


def _generate_rows(directory: Path) -> Iterator[list[str]]:
    for page_count, row_count in (300, 10), (20, 1000):
        paths = [directory / f"{index}.html" for index in range(page_count)]
        for path in paths:
            path.write_bytes(create_report(row_count))
        times = compare_timings(_create_jobs(directory, paths), seconds=1)
        for name, time in times.items():
            ratio = format_ratio(time / times["`concat_tables`"])
            yield [f"{page_count} of {row_count:,} rows", name, format_duration(time), ratio]


def run() -> None:
    with tempfile.TemporaryDirectory() as name:
        header = ["Pages", "Method", "Time", "Ratio"]
        print_table("Many pages as one table", header, _generate_rows(Path(name)))
