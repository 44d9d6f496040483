"""The complexity of XPath evaluation, measured in fuel, which is deterministic."""

from functools import cache

import pytest

import wasmhtml
from wasmhtml import LimitError, Limits, Sandbox

SHAPES = {
    "rows": lambda n: "<table><tr><th>h" + "<tr><td id=a>1<td><a href=b>2</a>" * n + "</table>",
    "nested_rows": lambda n: "<table>" + "<tr><td><table><tr><td>1</table>" * n,
    "cells": lambda n: "<table><tr><th>h" + "<td>1" * n,
    "nested": lambda n: "<h2>h</h2><section lang=en>" + "<div>" * n + "<a>x</a></section><table>",
    "nested_text": lambda n: "<div>x" * n + "<p>y</p></div>" * n,
    "sections": lambda n: "<h2>h</h2><table></table>" * n,
    "headings": lambda n: "<h2>h</h2>" * n + "<table class=last></table>",
    "links": lambda n: "".join(f"<a id={i} href={2 * i}></a>" for i in range(n)),
    "attributes": lambda n: "<p " + " ".join(f"a{i}=1" for i in range(n)) + ">",
}
ROW_COUNT, NESTING_DEPTH = 100_000, 200_000

# Each case is a shape, an expression and the expected node count for size n.
LINEAR_CASES = [
    ("rows", "//tr/td[2]", "n"),
    ("rows", "//tr[last()]", 1),
    ("rows", "//table//tr[td]/td[1]", "n"),
    ("rows", "//td/following-sibling::td[1]", "n"),
    ("rows", "//td/ancestor::table", 1),
    ("rows", "//td/preceding::th[1]", 1),
    ("rows", "//tr/preceding-sibling::tr[th][1]", 1),
    ("rows", "//tr[count(preceding-sibling::tr[th]) = 1]", "n"),
    ("rows", "//tr[following-sibling::tr]", "n"),
    ("rows", "//tr[../tr[1]/th]/td[1]", "n"),
    ("rows", "//tr[td = ../tr[last()]/td]", "n"),
    ("rows", "//tr[position() > count(//th)]", "n"),
    ("rows", "//td[. > //td]", "n"),
    ("rows", "//tr/td[count(../../tr/th[.='h']/preceding-sibling::th) + 1]", "n"),
    ("rows", "//tr/td[position() = 1 + count(ancestor::table[1]//th/preceding-sibling::*)]", "n"),
    ("rows", "//tr[count(../tr) > 1]/td[1]", "n"),
    ("rows", "//tr[td[2] > sum(../tr/td) div count(../tr/td)]", "n"),
    ("rows", "//tr[not(td[2] < ../tr/td)]/td[1]", "n"),
    ("rows", "//tr[../tr/td[2] = string(td[2])]", "n"),
    ("rows", "//td[@id][not(contains(ancestor::table, 'x'))]", "n"),
    ("rows", "//td[@id][../preceding-sibling::tr[th][1]/../tr[last()]/td]", "n"),
    ("nested_rows", "//tr[count(../tr) > 1]", "n"),
    ("rows", "//td[1] | //tr/td[@id]", "n"),
    ("cells", "//td/following-sibling::td[1] | //td[1]", "n"),
    ("cells", "//*/following-sibling::td", "n"),
    ("cells", "//td/preceding-sibling::*", "n"),
    ("cells", "//td/preceding-sibling::*[position() <= 2]", "n"),
    ("cells", "//*/following::td", "n"),
    ("cells", "//td/preceding::text()", "n"),
    ("nested", "//div//a", 1),
    ("nested", "//div/div | //section/div", "n"),
    ("nested", "//div[.//a]", "n"),
    ("nested", "//div[ancestor::section]", "n"),
    ("nested", "//*/ancestor::div", "n"),
    ("nested", "//div/descendant::a[1]", 1),
    ("nested", "//div/following::table[1]", 1),
    ("nested", "//div/preceding::h2[1]", 1),
    ("nested", "//div[. = 'x']", "n"),
    ("nested", "//div[lang('en')]", "n"),
    ("nested", "//div[/html]", "n"),
    ("nested_text", "//div/p", "n"),
    ("nested_text", "//div[starts-with(., 'x')]", "n"),
    ("nested_text", "//p/preceding-sibling::node()[last()]", "n"),
    ("sections", "//h2/following::table[1]", "n"),
    ("sections", "(//table)[3]", 1),
    ("headings", "//h2/following::table[1]", 1),
    ("headings", "//h2/following-sibling::*[@class = 'last'][1]", 1),
    ("headings", "//h2[not(following::p)]", "n"),
    ("links", "//*[@id = //a/@href or @id mod 2]", "n"),
    ("links", "//a[id(@id)]", "n"),
    ("attributes", "//@*[starts-with(name(), 'a')]", "n"),
]


@pytest.fixture(scope="module")
def get_document():
    return cache(lambda shape, size: wasmhtml.parse(SHAPES[shape](size)))


def evaluate_with_fuel(node, expression, **variables):
    node._state.cache.xpath_entries.clear()  # Prevents a prefetch for other context nodes.
    value = node.xpath(expression, **variables)
    tree, _ = node._get_location()
    return value, tree.idle[tree.token].get_work_used()


@pytest.mark.parametrize("shape, expression, count", LINEAR_CASES)
def test_ordinary_queries_are_linear(get_document, shape, expression, count):
    fuel = []
    for size in (1_000, 10_000):
        match_count, fuel_consumed = evaluate_with_fuel(
            get_document(shape, size), f"count({expression})"
        )
        assert match_count == (size if count == "n" else count)
        fuel.append(fuel_consumed)
    assert fuel[1] < 14 * fuel[0]  # a name lookup is logarithmic: n log n grows by 13.3 or more


@pytest.mark.parametrize("shape", SHAPES)
def test_large_pages_are_within_the_default_limits(shape):
    size = NESTING_DEPTH if shape in ("nested", "nested_text") else ROW_COUNT
    document = wasmhtml.parse(SHAPES[shape](size))
    for _, expression, count in (case for case in LINEAR_CASES if case[0] == shape):
        assert document.xpath(f"count({expression})") == (size if count == "n" else count)


@pytest.mark.parametrize(
    "expression",
    [
        "./td",
        "td[2]/a/@href",
        ".//a | td | .",
        "string()",
        "following-sibling::tr[1]/td | preceding-sibling::tr[1]/td",
        "following::a[1] | preceding::a[1]",
        "ancestor::table/tbody/tr[1]/th | td",
        "boolean(following-sibling::tr)",
        "td/following-sibling::td/ancestor::*",
        "../tr[last()]",
        "(//th)[1]",
        "id('a')",
        "$first | .",
    ],
)
def test_local_query_work_is_independent_of_document_size(get_document, expression):
    fuel = []
    for size in (1_000, 10_000):
        rows = get_document("rows", size).find_all("tr")
        value, fuel_consumed = evaluate_with_fuel(rows[size // 2], expression, first=rows[0])
        assert value
        fuel.append(fuel_consumed)
    assert fuel[1] < 1.1 * fuel[0]


def test_expensive_query_exceeds_the_work_budget():
    document = wasmhtml.parse("<p>" * 1_000)
    with pytest.raises(LimitError) as caught:
        document.xpath("//p[count(following::p[count(preceding::p) > 0]) > 0]")
    assert caught.value.budget == "work"
    assert document.xpath("count(//p)") == 1_000


@pytest.mark.parametrize(
    "expression, count",
    [
        ("//p[count(../p | ../p/text()) = 1000]", 500),
        ("//p[string-length(concat(.., translate(., 'x', 'y'), ..)) > 1]", 500),
        ("//p[. = ../p[position() < 50]/text()][../p = ../p]", 500),
        ("//p/following::p[position() > 1]", 498),
    ],
)
def test_memory_does_not_grow_with_work(expression, count):
    sandbox = Sandbox(Limits(memory=500_000, memory_per_byte=0, work=10**10))
    assert len(sandbox.parse("<p>xxxxxxxxxx" * 500).xpath(expression)) == count


def test_large_result_exceeds_the_output_budget():
    document = Sandbox(Limits(output=50_000, output_per_byte=0)).parse("<p>x" * 5_000)
    for expression in ("//p", "//text()", "concat(/, /)"):
        with pytest.raises(LimitError) as caught:
            document.xpath(expression)
        assert caught.value.budget == "output"
