"""The functions beyond XPath 1.0, and the results that context nodes share."""

import random
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wasmhtml import parse
from wasmhtml._runtime.prefetch import PrefetchCache
from xpath.xpath_samples import ExpressionGenerator, generate_page

DOCUMENT = parse("<p id=a class='x\fxy z'>one.PDF<p id=b class='yx xy'>two.pdf<p id=c>")


@pytest.mark.parametrize(
    "predicate, expected",
    [
        ("has-class('x')", "a"),
        ("has-class('xy')", "ab"),
        ("has-class('z', 'xy')", "a"),
        ("has-class('y') or has-class('') or has-class('X')", ""),
        ("text()[has-class('x')] or @class[has-class('x')]", ""),
        ("ends-with(., '.pdf')", "b"),
        ("ends-with(lower-case(.), '.pdf')", "ab"),
        ("ends-with(., '')", "abc"),
        ("ends-with(@id, 'aa')", ""),
    ],
)
def test_extension_functions(predicate, expected):
    assert "".join(DOCUMENT.xpath(f"//p[{predicate}]/@id")) == expected


def test_lower_case_equals_python():
    characters = " ".join(map(chr, range(1, min(sys.maxunicode, 0x1F000))))
    for text in characters, "ΟΔΥΣΣΕΥΣ, Σ ΣΑΣ", "İSTANBUL", "":
        assert DOCUMENT.xpath("lower-case($text)", text=text) == text.lower()


def test_column_is_found_by_its_header_in_a_long_table():
    rows = "".join(f"<tr><td>a{number}<td>b<td>c{number}<td>d" for number in range(5000))
    document = parse(f"<table><tr><th>a<th>b<th>c<th>d{rows}")
    cells = document.xpath('//tr/td[count(../../tr/th[.="c"]/preceding-sibling::th)+1]/text()')
    assert cells == [f"c{number}" for number in range(5000)]


def test_prefetched_results_depend_on_the_variables():
    rows = parse("<table>" + "<tr><td>a<td>b" * 100).select("tr")
    for suffix in "x", "\0":
        results = [
            row.xpath("concat(td[$column], $suffix)", column=column, suffix=suffix)
            for row in rows
            for column in (1, 2)
        ]
        assert results == [f"a{suffix}", f"b{suffix}"] * 100


ANCHORS = ["..", "../..", "ancestor::*", "ancestor::div[1]", "preceding::*[@n][1]"]
TEMPLATES = [
    "{path}",
    "string({path})",
    "count({path}) + 1",
    "concat({path}, 'x', .)",
    "{path} = .",
    "@n < {path}",
    "string(@n) != {path}",
    "{path} = ../*",
    "{path} and true()",
    "({path})[last()] | .",
    "{other}",
]


@given(st.integers(), st.sampled_from(ANCHORS), st.sampled_from(TEMPLATES))
def test_shared_and_prefetched_results_equal_those_of_separate_calls(seed, anchor, template):
    rng = random.Random(seed)
    document, generator = parse(generate_page(rng, 80)), ExpressionGenerator(rng)
    document._state.cache = PrefetchCache(is_enabled=True)  # As in a large document.
    path, other = f"{anchor}/{generator.generate_step(1)}", generator.generate_expression(1)
    expression, elements = template.format(path=path, other=other), document.select("*")
    # A changing variable prevents prefetching, and a memo stores nothing in its first run.
    expected = [element.xpath(expression, unused=element) for element in elements]
    for element, value in zip(elements, expected):
        result = element.xpath(expression)
        assert result == value or result != result and value != value
    true_elements = [item for item, value in zip(elements, expected) if value and value == value]
    assert document.xpath(f"//*[self::*[boolean({expression})]]") == true_elements
