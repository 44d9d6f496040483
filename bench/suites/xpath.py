"""XPath queries, from a page's bytes to Python values."""

from operator import methodcaller
from typing import Any

from ..comparison import Job, compare_on_real_pages

_EXPRESSIONS = [
    "//a/@href",
    "//table//tr[td]/td[1]",
    '//*[contains(@class, "x")]',
    '//td[normalize-space() = "Total"]/following-sibling::td[1]',
    "//tr/td[2]/text()",
    "//tr[td[3] > 400]",
    "//text()",
]


def _query_each_row(document: Any) -> object:
    return [row.xpath("./td/text()") for row in document.xpath("//tr")]


def run() -> None:
    jobs: dict[str, Job] = {f"`{item}`": methodcaller("xpath", item) for item in _EXPRESSIONS}
    compare_on_real_pages("XPath", {**jobs, "`./td/text()` on each row": _query_each_row})
