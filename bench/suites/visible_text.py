"""`to_text()` compared with turbohtml, and the cost of style sheets in `tables()`."""

from collections.abc import Iterator
from functools import partial

import wasmhtml

from ..comparison import compare_on_real_pages
from ..inputs import create_report
from ..report import format_duration, print_table
from ..timing import compare_timings

_RULE = ".panel-{0} .item>a,#block-{0}{{display:block;margin:0 8px;color:#333;border:0}}"


def _read_tables(page: bytes) -> object:
    return wasmhtml.parse(page).tables()


def _generate_rows() -> Iterator[list[str]]:
    table = create_report(1000)
    for rule_count in 0, 100, 10_000:
        sheet = "".join(map(_RULE.format, range(rule_count)))
        page = table + f"<style>{sheet}</style>".encode()
        times = compare_timings({"tables": partial(_read_tables, page)}, 0.3)
        yield [f"{rule_count:,}", f"{len(sheet) // 1000:,} KB", format_duration(times["tables"])]


def run() -> None:
    compare_on_real_pages("Visible text", {"`to_text()`": lambda document: document.to_text()})
    print_table(
        "`tables()` of 1,000 rows with a style sheet, with the parse",
        ["Rules", "Sheet", "Time"],
        _generate_rows(),
    )
