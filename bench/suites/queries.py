"""Finding elements and writing HTML, compared with turbohtml."""

from ..comparison import Job, compare_on_real_pages

_JOBS: dict[str, Job] = {
    '`select("a[href]")`, `attr`': lambda doc: [a.attr("href") for a in doc.select("a[href]")],
    '`select("a[href]")`, `attrs`': lambda doc: [a.attrs["href"] for a in doc.select("a[href]")],
    '`find_all("a")`, `attr`': lambda doc: [a.attr("href") for a in doc.find_all("a")],
    '`find_all("a", href=True)`, `attrs`': lambda doc: [
        a.attrs["href"] for a in doc.find_all("a", href=True)
    ],
    '`select("td")`, `attr`': lambda doc: [td.attr("class") for td in doc.select("td")],
    '`select(".reference, #content p")`': lambda doc: doc.select(".reference, #content p"),
    '`select("tr:nth-child(odd) > :has(a)")`': lambda doc: doc.select(
        "tr:nth-child(odd) > :has(a)"
    ),
    '`select_one("table")`': lambda doc: doc.select_one("table"),
    '`row.select("td")` and `text` for each row': lambda doc: [
        [cell.text for cell in row.select("td")] for row in doc.select("tr")
    ],
    "`html`": lambda doc: doc.html,
    "`html` of each link": lambda doc: [a.html for a in doc.select("a")],
}


def run() -> None:
    compare_on_real_pages("Queries", _JOBS)
