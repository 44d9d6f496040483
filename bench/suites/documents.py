"""Parsing, reading and walking a document, compared with turbohtml."""

from collections.abc import Iterator
from operator import methodcaller
from statistics import geometric_mean
from typing import Any

from ..calls import walk_children
from ..comparison import Job, Parser, compare_on_real_pages, get_turbohtml_parser, measure_job
from ..inputs import read_real_pages
from ..report import format_ratio, print_table


def _walk_descendants(document: Any) -> None:
    for _ in document.descendants:
        pass


_JOBS: dict[str, Job] = {
    "the parse alone": lambda document: document,
    "`text`": lambda document: document.text,
    "`descendants`": _walk_descendants,
    "`descendants` and each `tag`": lambda document: [
        node.tag for node in document.descendants if type(node).__name__ == "Element"
    ],
    "`children` of every node": walk_children,
    "`text` of each cell": lambda document: [cell.text for cell in document.find_all("td")],
}


def _generate_form_rows(baseline_parser: Parser) -> Iterator[list[str]]:
    texts = [page.decode(errors="replace") for page in read_real_pages().values()]
    forms: dict[str, list[Any]] = {
        "`str`": texts,
        "CRLF": [text.replace("\n", "\r\n").encode("utf-8-sig") for text in texts],
        "UTF-16": [text.encode("utf-16") for text in texts],
        "gb18030": [f"<meta charset=gb18030>{text}".encode("gb18030") for text in texts],
        "windows-1251": [
            f"<meta charset=cp1251>{text}".encode("cp1251", "xmlcharrefreplace") for text in texts
        ],
    }
    for name, pages in forms.items():
        ratios = [
            measure_job(methodcaller("tables"), page, baseline_parser, 0.03)[1] for page in pages
        ]
        yield [name, *map(format_ratio, (geometric_mean(ratios), min(ratios), max(ratios)))]


def run() -> None:
    compare_on_real_pages("Reading a document", _JOBS)
    if baseline_parser := get_turbohtml_parser():
        title = "`tables()` of the real pages in other forms: how many times longer turbohtml takes"
        print_table(
            title, ["Form", "Real pages", "Worst", "Best"], _generate_form_rows(baseline_parser)
        )
