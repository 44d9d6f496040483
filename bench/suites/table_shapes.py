"""From bytes to rows and records, on tables of many shapes, compared with turbohtml."""

from collections.abc import Iterator
from operator import methodcaller

from ..comparison import Job, Parser, compare_on_real_pages, get_turbohtml_parser, measure_job
from ..inputs import create_report
from ..report import format_duration, format_ratio, print_table

_METHODS = ("rows", "records")


def _create_table(height: int, width: int, cell: str) -> str:
    """Return a table. `cell` is a format string that receives the cell's index."""
    head = "".join(f"<th>column {column}</th>" for column in range(width))
    rows = (
        "".join(cell.format(row * width + column) for column in range(width))
        for row in range(height)
    )
    return f"<table>\n<tr>{head}</tr>\n" + "".join(f"<tr>{r}</tr>\n" for r in rows) + "</table>\n"


def _create_pages() -> dict[str, bytes]:
    spans = (
        "<tr><td rowspan=2>shed {0}</td><td colspan=3>{0}</td></tr><tr><td>a{0}<td colspan=2>b{0}"
    )
    markup = {
        "CRLF, indented": _create_table(1000, 4, "\r\n    <td>\r\n      item {}\r\n    </td>"),
        "CJK text": _create_table(1000, 4, "<td>東京都千代田区の天気、第{}回</td>"),
        "entities": _create_table(1000, 4, "<td>R&amp;D&nbsp;caf&eacute; &#8212; {}</td>"),
        "links and styles": _create_table(
            1000, 4, '<td class="n" style="text-align:right"><a href="/p/{0}">item {0}</a></td>'
        ),
        "200 columns": _create_table(100, 200, "<td>{}</td>"),
        "many spans": f"<table>{''.join(map(spans.format, range(1000)))}</table>",
        "1,000 small tables": _create_table(3, 3, "<td>cell {}</td>") * 1000,
    }
    pages = {f"{height:,} rows": create_report(height) for height in (10, 1_000, 100_000)}
    return pages | {name: f"<meta charset=utf-8>{text}".encode() for name, text in markup.items()}


def _create_reader(method: str, *, is_single_table: bool) -> Job:
    read = methodcaller(method)
    if is_single_table:
        return lambda document: read(document.find("table"))
    return lambda document: list(map(read, document.find_all("table")))


def _generate_rows(baseline_parser: Parser) -> Iterator[list[str]]:
    for name, page in _create_pages().items():
        line = [name]
        for method in _METHODS:
            job = _create_reader(method, is_single_table=page.count(b"<table") == 1)
            time, factor = measure_job(job, page, baseline_parser, 0.5)
            line += [format_duration(time), format_ratio(factor)]
        yield line


def run() -> None:
    jobs = {f"`{name}()`": _create_reader(name, is_single_table=False) for name in _METHODS}
    compare_on_real_pages("Each table of a page", jobs)
    if baseline_parser := get_turbohtml_parser():
        print_table(
            "Each table's rows and records: the time, and how many times longer turbohtml takes",
            ["Input", "`rows()`", "turbohtml", "`records()`", "turbohtml"],
            _generate_rows(baseline_parser),
        )
