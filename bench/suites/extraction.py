"""`select_values` and `select_records`, compared with the same loops in turbohtml."""

from collections.abc import Callable, Iterator
from typing import Any

import wasmhtml

from ..comparison import Parser, get_turbohtml_parser, measure_job
from ..report import format_duration, format_ratio, print_table

_ITEM = (
    '<li class="item"><h2>Product {0}</h2><p>Sold by <b>shop {0}</b></p>'
    '<span class="price">${0}.50</span><a href="/p/{0}">Details</a></li>\n'
)


def _read_records(document: Any) -> object:
    if isinstance(document, wasmhtml.Document):
        fields = {"name": "h2", "price": ".price", "url": "a::attr(href)"}
        return document.select_records("li.item", fields)
    return [
        {
            "name": match.to_text() if (match := item.select_one("h2")) is not None else None,
            "price": match.to_text() if (match := item.select_one(".price")) is not None else None,
            "url": match.attr("href") if (match := item.select_one("a")) is not None else None,
        }
        for item in document.select("li.item")
    ]


def _read_values(document: Any) -> object:
    if isinstance(document, wasmhtml.Document):
        return document.select_values("a::attr(href)")
    return [link.attr("href") for link in document.select("a[href]")]


def _generate_rows(baseline_parser: Parser) -> Iterator[list[str]]:
    jobs: dict[str, Callable[[Any], object]] = {
        "`select_records`, 3 fields": _read_records,
        "`select_values`": _read_values,
    }
    for name, job in jobs.items():
        for item_count in 100, 10_000:
            page = ("<ul>" + "".join(map(_ITEM.format, range(item_count)))).encode()
            duration, ratio = measure_job(job, page, baseline_parser, 0.3)
            yield [name, f"{item_count:,}", format_duration(duration), format_ratio(ratio)]


def run() -> None:
    if baseline_parser := get_turbohtml_parser():
        print_table(
            "Extraction, with the parse: the time, and how many times longer turbohtml takes",
            ["Work", "Items", "Time", "turbohtml"],
            _generate_rows(baseline_parser),
        )
