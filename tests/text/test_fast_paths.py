"""The table index, the attribute cache and the plain-content loops must not change any result."""

import itertools
import random
import re

import pytest

import wasmhtml

TEXTS = [
    *["", " ", "\n  \t", "a", "12", "3 ", " 4\n", "x  y", "a\nb", "\r\n", "\f", "\x01", "[1]"],
    *["&nbsp;", "5&#160;", "&amp;", "&#32;", "\xa0", "\xad", "\u200b", "\u3000", "\u2003z", "é—°"],
    *["sixteen bytes xy", "fifteen bytes x ", "a text that is longer than two blocks\nof input"],
]
ATTRIBUTES = [
    *["", "", "", ' class="a"', ' class="a" title=">"', ' class="a b"', " class=b", " class='c'"],
    *[' class="a" hidden', ' class="a" style="display:block"', ' lang="x" class="b"', " colspan=2"],
    *[' rowspan="2" class="c"', ' style="padding:0 8px"', ' style="white-space:pre"', " href=#n"],
    *[' style="display:inline;margin-left:9px"', ' style="vertical-align:super"', " class=sortkey"],
]
TAGS = ["span", "span", "a", "b", "div", "p", "li", "sup", "code", "pre", "x-y"]
RULES = [
    *[".a{display:none}", ".b{display:block}", "span{padding-left:9px}", ".c .a{display:inline}"],
    *[".b>*{display:none}", "tr.c td{white-space:pre}", "td+.b{visibility:hidden}", "p{margin:0}"],
    *["[lang]{display:none}", "td:nth-child(2) a{display:block}", ".c span{padding:0!important}"],
]
TABLE_TOKENS = [
    *["<table>", "<table>", "</table>", "<tr>", "<td>", "<caption>", "x", "<b>", "</b>", "<p>"],
    *["<template>", "</template>", "<svg>", "<desc>", "<select>", "<option>", "</select>"],
    *["<button><selectedcontent></button>", "<?marker name=m>", "<template for=m>", "<frameset>"],
]


def create_content(rng, depth):
    parts = []
    for _ in range(rng.choice([0, 1, 1, 1, 2, 4])):
        tag, choice = rng.choice(TAGS), rng.random()
        if choice < 0.55 or depth > 3:
            parts.append(rng.choice(TEXTS))
        elif choice < 0.62:
            parts.append(
                rng.choice(["<br>", "<img alt=i>", '<img ALT="">', "<img src=x>", "<!---->"])
            )
        elif choice < 0.65:
            parts.append(create_table(rng, depth + 2))
        else:
            parts.append(f"<{tag}{rng.choice(ATTRIBUTES)}>{create_content(rng, depth + 1)}</{tag}>")
    return "".join(parts)


def create_table(rng, depth=0):
    parts = ["<table>"]
    for _ in range(rng.randrange(1, 3 if depth else 8)):
        parts.append(rng.choice(["<tr>", "<tr>", "<tr>\n", '<tr class="c">']))
        for tag in rng.choices(["td", "td", "td", "th"], k=rng.randrange(5)):
            parts.append(f"<{tag}{rng.choice(ATTRIBUTES)}>{create_content(rng, depth)}</{tag}>")
            parts.append(rng.choice(["", " "]))
    return "".join(parts) + "</table>"


def add_unique_ids(markup):
    numbers = itertools.count()
    return re.sub(r"<[a-z-]+", lambda match: f"{match[0]} id=n{next(numbers)}", markup)


def read_results(markup, **options):
    page = wasmhtml.parse(markup)
    records = [table.records(clean=True, **options) for table in page.select("table")]
    return page.tables(**options), records, page.to_text(**options)


@pytest.mark.parametrize("seed", range(4))
def test_fast_paths_equal_the_general_path(seed):
    rng = random.Random(seed)
    for _ in range(150):
        sheet = "".join(rng.sample(RULES, rng.choice([0, 1, 3])))
        markup = f"<style>{sheet}</style>{create_table(rng)}"
        # Unique attributes are never cached, and a drop selector disables the plain-content loops.
        assert read_results(markup) == read_results(add_unique_ids(markup), drop="none"), markup


def test_table_index_equals_a_traversal():
    rng = random.Random(0)
    for _ in range(1500):
        markup = add_unique_ids("".join(rng.choices(TABLE_TOKENS, k=14)))
        page = wasmhtml.parse(markup)
        expected = [element for element in page.select("*") if element.tag == "table"]
        assert page.select("table") == page.find_all("table") == expected, markup
        assert page.tables() == [table.rows() for table in expected], markup


def test_more_tables_than_the_index_stores():
    page = wasmhtml.parse("".join(f"<table><td>{number}</table>" for number in range(600)))
    assert page.tables() == [[[str(number)]] for number in range(600)]
    assert [table.text for table in page.select("table")] == [str(number) for number in range(600)]
