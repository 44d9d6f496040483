"""Renders `to_markdown` with markdown-it-py, and compares its text and tables with the page's."""

from html import escape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

import wasmhtml
from support.data import get_data_file_params

RENDERER = MarkdownIt("gfm-like")
RENDERER.linkify.set({"fuzzy_link": False})  # GFM does not link a bare domain name
RENDERER.options["maxNesting"] = 100
RENDERER.validateLink = lambda url: True  # the Markdown must be safe without this check
GENERATED_TAGS = {
    *"html head body p h1 h2 h3 h4 h5 h6 ul ol li blockquote pre code hr br".split(),
    *"a img em strong s table thead tbody tr th td".split(),
}
TEXTS = [
    *"a b 7 é 語 😀 € “ 。 * ** _ ` `` ``` ~ ~~ ~~~ [ ] ( ) ! # - + = : | \\ < > & $ @".split(),
    *". 1. 2) ---".split(),
    *"&amp; <b> <script> http://example.org www.example.org a@example.org [a]: ![a](b) :-:".split(),
    *[" ", " ", "\n", "\t", "    ", "\u3000", "\u2003", "\x0b", "\x85"],
]
TAGS = "b i s code a p div h2 ul ol li blockquote pre span sup".split()
PIECES = [
    *(f"<{slash}{tag}>" for tag in TAGS for slash in ("", "/")),
    *["<a href=u>", "<a href='a b)(\\`|<'>", "<a href=javascript:f()>", "<ol start=7>", "&#13;"],
    *["<a href='javascript&amp;colon;f()'>", "<span style=white-space:pre>", "<br>", "<hr>"],
    "<img src=i alt='*]'>",
]
INLINE_PIECES = [f"<{slash}{tag}>" for tag in "b i s code".split() for slash in ("", "/")]
ESCAPED_TEXTS = st.sampled_from(TEXTS).map(escape)


def create_markup_strategy(pieces, max_size=30):
    return st.lists(ESCAPED_TEXTS | st.sampled_from(pieces), max_size=max_size).map("".join)


def render(node):
    return wasmhtml.parse(RENDERER.render(node.to_markdown()))


def remove_whitespace(text):
    return "".join(text.split())


def remove_images(page):
    for image in page.select("img"):
        image.decompose()
    return page


def check_text_and_elements(markup):
    page = wasmhtml.parse(f"<p>.</p>{markup}")
    rendered = render(page)
    actual, expected = remove_whitespace(rendered.text), remove_whitespace(page.to_text())
    if page.select_one("sup img"):  # the image divides the raised text, which can move a caret
        actual, expected = actual.replace("^", ""), expected.replace("^", "")
    assert actual == expected
    assert {element.tag for element in rendered.find_all()} <= GENERATED_TAGS
    urls = {link.url for link in rendered.get_links()}
    assert urls <= {"u", "a%20b)(%5C%60%7C%3C", "javascript&colon;f()"}


@settings(max_examples=600)
@given(create_markup_strategy(PIECES))
def test_page_text_never_becomes_markup(markup):
    check_text_and_elements(markup)


@settings(max_examples=600)
@given(create_markup_strategy([*INLINE_PIECES, "<a href=u>", "</a>", "<br>", "a", "a", " "]))
def test_emphasis_never_leaves_literal_delimiters(markup):
    check_text_and_elements(markup)


@settings(max_examples=200)
@given(st.lists(st.tuples(*[create_markup_strategy(PIECES, 6)] * 2), min_size=2, max_size=4))
def test_pipe_table_has_the_records_of_the_table(rows):
    body = "".join(f"<tr><td>x {first}<td>{second}" for first, second in rows)
    table = wasmhtml.parse(f"<table><thead><tr><th>A<th>B<tbody>{body}</table>").find("table")
    check_table(table)


def check_table(table):
    [rendered] = render(table).find_all("table")
    actual, expected = remove_images(rendered).rows()[1:], table.records()
    assert len(actual) == len(expected)
    for actual_row, record in zip(actual, expected):
        for actual_text, expected_text in zip(actual_row, record.values(), strict=True):
            # A cell that has only an image has its alt text in the records.
            assert remove_whitespace(actual_text) == remove_whitespace(expected_text) or (
                not actual_text and table.find("img")
            )


@pytest.mark.parametrize("path", get_data_file_params("pages/*.html"))
def test_real_page_has_the_same_text_and_tables(path):
    page = wasmhtml.parse(path.read_bytes())
    for info in reversed(page.describe_tables()):
        if not info.is_layout:
            if not info.is_hidden and 1 < info.shape[0] < 200 and info.element.records():
                check_table(info.element)
            info.element.decompose()
    assert remove_whitespace(render(page).text) == remove_whitespace(page.to_text())
