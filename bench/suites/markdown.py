"""Markdown and links, compared with turbohtml."""

from typing import Any
from urllib.parse import urljoin

import wasmhtml

from ..comparison import Job, compare_on_real_pages

_BASE_URL = "https://example.org/section/page.html"


def _read_links(document: Any) -> object:
    if isinstance(document, wasmhtml.Document):
        return document.get_links(_BASE_URL)
    links = document.select("a[href], area[href]")
    return [(urljoin(_BASE_URL, link.attr("href")), link.text, link) for link in links]


_JOBS: dict[str, Job] = {
    "`to_markdown()`": lambda document: document.to_markdown(),
    "`get_links(base_url)`, against a loop with `urljoin`": _read_links,
}


def run() -> None:
    compare_on_real_pages("Markdown and links", _JOBS)
