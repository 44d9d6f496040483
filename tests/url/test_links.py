"""`get_links`, and the URL resolution that it shares with Markdown and link columns."""

from html import escape
from urllib.parse import urljoin

import pytest
from hypothesis import given
from hypothesis import strategies as st

import wasmhtml
from support.data import get_data_file_params

BASE_URL = "https://example.org/a/b/page.html?q=1#top"


def resolve(reference, base_url=BASE_URL, head=""):
    [link] = wasmhtml.parse(f'{head}<a href="{escape(reference)}">x</a>').get_links(base_url)
    return link.url


def test_links_have_url_visible_text_and_element():
    page = wasmhtml.parse(
        "<a name=top>no href</a><a href=one> First\n <span hidden>x</span>page</a>"
        "<a href=/two><img alt=Logo></a><map><area href=three alt=Region></map>"
        "<template><a href=inert>x</a></template><link href=style.css>"
    )
    links = page.get_links(base_url="https://example.org/docs/")
    assert [(link.url, link.text) for link in links] == [
        ("https://example.org/docs/one", "First page"),
        ("https://example.org/two", "Logo"),
        ("https://example.org/docs/three", "Region"),
    ]
    assert [link.element for link in links] == page.select("a[href], area")


def test_links_are_those_at_or_below_the_node_and_use_the_documents_base():
    page = wasmhtml.parse("<base href=/x/><p><a href=1>a</a><p><a href=2>b</a>")
    assert [link.url for link in page.select("p")[1].get_links()] == ["/x/2"]
    assert [link.url for link in page.find("a").get_links()] == ["/x/1"]


@pytest.mark.parametrize(
    "reference, expected",
    [
        ("", "https://example.org/a/b/page.html?q=1"),
        ("#end", "https://example.org/a/b/page.html?q=1#end"),
        ("?p=2", "https://example.org/a/b/page.html?p=2"),
        ("..", "https://example.org/a/"),
        ("../../../../c", "https://example.org/c"),
        ("./c/./d/../e?x=/../y", "https://example.org/a/b/c/e?x=/../y"),
        ("c//d", "https://example.org/a/b/c//d"),
        ("//other.example", "https://other.example"),
        ("mailto:a@example.org", "mailto:a@example.org"),
        ("HTTP://Other.example/é", "HTTP://Other.example/é"),
        ("  c\n.ht\tml ", "https://example.org/a/b/c.html"),
        ("..\\c\\d?e\\f", "https://example.org/a/c/d?e\\f"),
        ("a&b", "https://example.org/a/b/a&b"),
    ],
)
def test_reference_is_resolved(reference, expected):
    assert resolve(reference) == expected


@pytest.mark.parametrize(
    "head, base_url, expected",
    [
        ("", None, "../c"),
        ("", "https://example.org", "https://example.org/c"),
        ("<base href=https://cdn.example/x/y/>", BASE_URL, "https://cdn.example/x/c"),
        ("<base href=x/y/z>", BASE_URL, "https://example.org/a/b/x/c"),
        ("<base target=_top><base href=/1/2/><base href=/3/4/>", None, "/1/c"),
        ("<base href=../x>", None, "../../c"),
        ("<base href='javascript:/1/'>", BASE_URL, "https://example.org/a/c"),
        ("<base href=about:blank>", None, "../c"),
        ("<template><base href=/1/2/></template>", None, "../c"),
    ],
)
def test_base_element_is_resolved_against_base_url(head, base_url, expected):
    assert resolve("../c", base_url, head) == expected


PATHS = st.lists(st.sampled_from(["a", "b.html", ".", "..", "..c", "é"]), max_size=5).map("/".join)
SUFFIXES = st.sampled_from(["", "?q", "?q=/../#f", "#f"])


@given(PATHS, st.sampled_from(["", "/"]), PATHS, SUFFIXES)
def test_resolution_equals_urljoin(base_path, prefix, path, suffix):
    base_url, reference = urljoin("http://example.org/", base_path) + "?b", prefix + path + suffix
    assert resolve(reference, base_url) == urljoin(base_url, reference)


def test_base_url_must_be_a_string():
    with pytest.raises(TypeError, match="base_url"):
        wasmhtml.parse("").get_links(b"https://example.org/")


@pytest.mark.parametrize("path", get_data_file_params("pages/*.html"))
def test_real_pages_have_one_link_for_each_link_element(path):
    page = wasmhtml.parse(path.read_bytes())
    assert [link.element for link in page.get_links()] == page.select("a[href], area[href]")
