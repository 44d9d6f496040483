"""The work of selectors, filters and serialization, counted in fuel."""

import re

import pytest

from wasmhtml import LimitError, parse

SHAPES = {
    "deep": lambda size: "<div class=a>" * size + "x",
    "wide": lambda size: "<p class=a>x</p><!---->" * size,
    "distinct siblings": lambda size: "".join(f"<x{n}></x{n}>" for n in range(size)),
    "long parent": lambda size: f"<div{' a' * size}>" + "<br>" * size,
    "controls": lambda size: "<form id=f>"
    + "<fieldset><input type=radio name=r checked required form=f><button></button>" * size
    + "<select required>"
    + "<option>" * size,
}
SELECTORS = """x * * * *, x ~ * ~ * ~ *, x > * * > * *, .b > *, :has(x), :has(* * x), :has(~ * ~ x),
    :has(> x), :has(x) *, :not(:not(x *) *) *, :nth-child(odd), :nth-last-child(5000),
    :nth-of-type(2), :nth-last-of-type(odd), :nth-child(2 of :nth-last-child(n of *)), :lang(en),
    :only-of-type, :dir(rtl), :read-write, :disabled, :checked, :default, :invalid""".split(
    ","
)


@pytest.mark.parametrize("shape", SHAPES)
def test_work_is_linear(shape, measure_request_work):
    operations = {
        selector.strip(): lambda page, selector=selector: page.select(selector)
        for selector in SELECTORS
    }
    operations["html"] = lambda page: page.html
    operations["text"] = lambda page: page.find_all(text="y")
    operations["pattern"] = lambda page: page.find(class_=re.compile("y"))
    small, large = (
        {name: measure_request_work(operation, page) for name, operation in operations.items()}
        for page in (parse(SHAPES[shape](size)) for size in (1000, 10_000))
    )
    assert [name for name in operations if large[name] > 15 * small[name]] == []


def parse_table_with_rows(row_count):
    return parse("<table>" + "<tr><td class=a>1<td>2" * row_count)


@pytest.mark.parametrize(
    "operation",
    [
        lambda page, row: row.select(":scope > td"),
        lambda page, row: row.select("table td:nth-child(even):not(:has(b))"),
        lambda page, row: row.closest("body > table"),
        lambda page, row: row.matches(":first-child, :last-of-type, :nth-child(3)"),
        lambda page, row: row.find_all("td", text="2"),
        lambda page, row: row.html,
        lambda page, row: page.select(":scope > body > *"),
        lambda page, row: page.select_one("tr + tr > .a"),
        lambda page, row: page.find("td", class_="a"),
        lambda page, row: page.find("td", text=re.compile("2")),
    ],
)
def test_local_query_work_is_independent_of_document_size(operation, measure_request_work):
    def measure_table_fuel(row_count):
        page = parse_table_with_rows(row_count)
        row = page.select("tr")[row_count // 2]
        return measure_request_work(operation, page, row)

    assert measure_table_fuel(20_000) < 1.5 * measure_table_fuel(20)


def test_100_000_rows_are_within_the_default_limits():
    assert (
        len(parse_table_with_rows(100_000).select("tr:nth-child(odd) > td:nth-last-of-type(1)"))
        == 50_000
    )


def test_expensive_query_exceeds_the_work_budget():
    page = parse_table_with_rows(20_000)
    with pytest.raises(LimitError) as raised:
        page.select(", ".join(f".c{number}" for number in range(5000)))
    assert raised.value.budget == "work"
    assert page.select_one("td").text == "1"


@pytest.mark.parametrize("is_edited", [False, True])
@pytest.mark.parametrize(
    "method, selector",
    [
        ("matches", ":nth-child(2n)"),
        ("matches", ":scope:nth-last-of-type(odd)"),
        ("matches", ".missing ~ tr"),
        ("matches", ":has(~ .missing)"),
        ("closest", "tr:nth-child(2n of :not(.missing))"),
        ("closest", "table:has(.missing)"),
    ],
)
def test_matching_every_row_is_nearly_linear(method, selector, is_edited, measure_request_work):
    def match_rows(document):
        if is_edited:
            document.find("table")["id"] = "edited"
        for row in document.select("tr"):
            getattr(row, method)(selector)

    small, large = (
        measure_request_work(match_rows, parse("<table>" + "<tr><td>" * size))
        for size in (2000, 20_000)
    )
    assert large < 16 * small


@pytest.mark.parametrize(
    "operation",
    [
        lambda document: document.select(":contains(y)"),
        lambda document: document.select(":contains(z) b"),
        lambda document: document.find_all("span", string="y"),
        lambda document: document.select_values("div::text"),
        lambda document: document.select_records(
            "div",
            {"a": "b", "b": "b::text", "c": "i, u", "d": ":scope > i", "e": ":scope::attr(a)"},
        ),
    ],
)
def test_text_queries_are_linear_in_the_depth(operation, measure_request_work):
    small, large = (
        measure_request_work(operation, parse("<div>x" * size + "<span>" * size + "<b>y"))
        for size in (2000, 20_000)
    )
    assert large < 13 * small
