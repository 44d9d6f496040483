"""BeautifulSoup's and parsel's idioms, compared with those libraries, and extraction."""

import html
import pickle
import random
import re

import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st
from parsel import Selector

import wasmhtml
from css.css_samples import generate_page, generate_selector
from wasmhtml import Element, parse

WORDS = ["x", "y", "x y", " x  y ", "xy", "a&amp;b"]


def generate_markup(seed):
    """Return well-formed markup, from which every parser builds the same tree."""
    rng, numbers = random.Random(seed), iter(range(10**6))

    def generate_node(depth):
        if depth == 0 or rng.random() < 0.3:
            return rng.choice([*WORDS, "<!--x-->"])
        tag = rng.choice(["div", "span", "section"])
        names = rng.sample(["class", "title"], rng.randrange(3))
        attributes = "".join(f' {name}="{rng.choice(WORDS)}"' for name in names)
        children = "".join(generate_node(depth - 1) for _ in range(rng.choice([0, 1, 1, 1, 3, 4])))
        return f'<{tag} id="n{next(numbers)}"{attributes}>{children}</{tag}>'

    children = "".join(generate_node(4) for _ in range(5))
    return f'<!DOCTYPE html><html><head></head><body><main id="m">{children}</main></body></html>'


def identify(results):
    return [
        (str(item), item.parent.get("id")) if isinstance(item, str) else item["id"]
        for item in results
    ]


FILTERS = st.sampled_from(
    ["x", "x y", "a&b", ["y", "xy"], True, re.compile("^y$|x y"), lambda value: value == "y"]
)


@given(
    st.integers(),
    st.sampled_from([None, "div", True, ["div", "span"]]),
    st.fixed_dictionaries(
        {},
        optional={
            "attrs": st.dictionaries(st.sampled_from(["class", "title"]), FILTERS),
            "string": FILTERS | st.sampled_from(["", lambda text: not text or "y" in text]),
            "recursive": st.booleans(),
            "limit": st.integers(1, 4),
        },
    ),
)
def test_find_all_equals_beautifulsoup(seed, tag, filters):
    if filters.get("string") == "" and tag is None:
        tag = True
    markup = generate_markup(seed)
    root, expected_root = parse(markup).find("main"), BeautifulSoup(markup, "html.parser").main
    expected = identify(expected_root.find_all(tag, **filters))
    assert identify(root.find_all(tag, **filters)) == expected
    filters.pop("limit", None)
    assert identify(filter(None, [root.find(tag, **filters)])) == expected[:1]


def test_positional_attributes_and_word_lists_equal_beautifulsoup():
    markup = "<a id=a class='x y' rel='noopener nofollow'></a><a id=b class=y rel=me></a>"
    for arguments in ("a", "x"), ("a", {"class": "y"}), ("a", {"rel": "nofollow"}):
        expected = identify(BeautifulSoup(markup, "html.parser").find_all(*arguments))
        assert identify(parse(markup).find_all(*arguments)) == expected != []


def test_string_match_is_a_string_and_delegates_to_its_node():
    document = parse('<!DOCTYPE html PUBLIC "a" "b"><dl><dt>Price</dt> <dd>3</dd></dl>')
    match = document.find(string="Price")
    assert (match, match.lower(), match.parent.next_element_sibling.text) == ("Price", "price", "3")
    assert type(pickle.loads(pickle.dumps(match))) is str
    match.replace_with("Cost")
    assert document.find_all(string=True) == ['html PUBLIC "a" "b"', "Cost", " ", "3"]


@pytest.mark.parametrize(
    "selector",
    [
        'div:-soup-contains("x y")',
        ':-soup-contains("yx", "&")',
        'div:-soup-contains-own("y")',
        "section:-soup-contains(xy) > :not(:-soup-contains(y)) ~ span",
        ':-soup-contains("")',
    ],
)
@given(seed=st.integers())
def test_contains_equals_beautifulsoup(selector, seed):
    markup = generate_markup(seed).replace(">xy<", f">{'z' * 300}xy<")
    expected = identify(BeautifulSoup(markup, "html.parser").main.select(selector))
    root = parse(markup).find("main")
    assert identify(root.select(selector)) == expected
    assert identify(root.select(selector.replace("-soup-contains(", "contains("))) == expected


@pytest.mark.parametrize(
    "selector",
    """::text | *::text | div::text | div ::text | div *::text | div > ::text | div > span::text
    | ::attr(id) | span::attr(title) | div ::attr(class) | .x::text, span::attr(id), span::text
    | [title="x y"]::attr("class") | div:contains("y")::attr(id) | div::attr(id), .x::attr(id)
    """.split(
        "|"
    ),
)
@given(seed=st.integers())
def test_select_values_equals_parsel(selector, seed):
    markup = generate_markup(seed)
    expected = Selector(markup).css("main")[0].css(selector.strip()).getall()
    root = parse(markup).find("main")
    assert root.select_values(selector) == expected
    assert root.select_values(selector, limit=2) == expected[:2]


PRODUCTS = """<ul><li class=item id=p1><h2>Blue<br>pen <script>x</script></h2><a name=top></a>
<a href="/pen?a&amp;b">buy</a><li class=item id=p2><h2></h2><li>other</ul>"""


def test_select_records_returns_first_values_or_none():
    fields = {"name": "h2", "url": "a::attr(href)", "id": ":scope::attr(id)", "li": "li::attr(id)"}
    document = parse(PRODUCTS)
    assert document.select_records("li.item", fields) == [
        {"name": "Blue\npen", "url": "/pen?a&b", "id": "p1", "li": None},
        {"name": "", "url": None, "id": "p2", "li": None},
    ]
    assert document.select_records("li", {"id": "::attr(id)"}, limit=1) == [{"id": "p1"}]
    assert document.select_values("li:last-child, h2") == ["Blue\npen", "", "other"]
    assert document.select_records("nav", fields) == []


@given(st.integers(), st.integers())
def test_select_records_equals_a_loop(page_seed, selector_seed):
    document, selector = parse(generate_page(page_seed)), generate_selector(selector_seed)
    expected = []
    for element in document.select("div, p"):
        matches = element.select(selector)
        values = (match.attr("id") for match in matches if "id" in match.attrs)
        expected.append({"id": next(values, None)})
    field = f":is({selector}):not(:scope)::attr(id)"
    assert document.select_records("div, p", {"id": field}) == expected


@given(
    st.integers(),
    st.sampled_from(
        ["b", "::text", "::attr(id), u", "b::text", "b::attr(id), i::text", "div > b ::text"]
    ),
)
def test_nested_records_equal_separate_searches(seed, field):
    rng = random.Random(seed)
    parts = (
        ["<div>"] * 9 + ["</div>"] * 6 + ["<br>" * 130, "<b>{0}</b>", "<b id={0}><u>{0}</u></b>"]
    )
    document = parse("".join(rng.choice(parts).format(number) for number in range(80)))
    values = [element.select_values(field, limit=1) for element in document.select("div, b")]
    expected = [{"value": first[0] if first else None} for first in values]
    assert document.select_records("div, b", {"value": field}) == expected


@pytest.mark.parametrize(
    "selector, position, message",
    [
        ("a::attr()", 8, "expected an attribute name"),
        ("a::attr(href", 12, "expected '\\)'"),
        ("a::text b", 8, "must be the last component"),
        ("b, a:nope::text", 5, "unknown pseudo-class"),
        ("a::text,", 8, "expected a selector"),
        (":is(p):not(a::text)", 14, "use select_values"),
    ],
)
def test_error_shows_the_position_in_the_invalid_selector(selector, position, message):
    pattern = f"position {position}: .*{message}.*\n  {re.escape(selector)}\n"
    with pytest.raises(ValueError, match=pattern):
        parse(PRODUCTS).select_values(selector)
    with pytest.raises(ValueError, match=pattern):
        parse(PRODUCTS).select_records("li", {"a": "h2", "b": selector, "c": "a"})


@pytest.mark.parametrize(
    "fields, error", [({}, ValueError), (["a"], TypeError), ({"a": 1}, TypeError)]
)
def test_invalid_fields_are_rejected(fields, error):
    with pytest.raises(error, match="fields"):
        parse(PRODUCTS).select_records("li", fields)


def test_select_records_is_within_the_output_budget():
    sandbox = wasmhtml.Sandbox(wasmhtml.Limits(output=100_000, output_per_byte=0))
    with pytest.raises(wasmhtml.LimitError, match="output"):
        sandbox.parse("<p>" * 1000).select_records("p", {"a": "b"})


def test_element_accessors():
    document = parse("<p><i>1</i>2<a HREF=/x>3</a><!--4--><b>5</b>")
    link = document.find("a")
    assert (link["href"], link.get("href"), link.get("id"), link.get("id", 0)) == (
        "/x",
        "/x",
        None,
        0,
    )
    assert [node.text for node in link.next_siblings] == ["4", "5"]
    assert [node.text for node in link.previous_siblings] == ["2", "1"]
    assert list(link.ancestors) == [*map(document.find, ["p", "body", "html"]), document]
    assert (link.previous_element_sibling.tag, link.next_element_sibling.tag) == ("i", "b")
    assert (
        link.next_element_sibling.next_element_sibling
        is Element("p").previous_element_sibling
        is None
    )
    for error, operation in (
        (KeyError, lambda: link["id"]),
        (TypeError, lambda: link[0]),
        (TypeError, lambda: list(link)),
    ):
        with pytest.raises(error):
            operation()
    link["id"] = "new"
    del link["href"]
    for node in link.next_siblings:
        node.decompose()
    assert link.parent.inner_html == '<i>1</i>2<a id="new">3</a>'


@given(st.integers(), st.integers())
def test_prefetched_matches_equal_separate_calls(page_seed, selector_seed):
    markup, selector = generate_page(page_seed) + "<br>" * 200, generate_selector(selector_seed)

    def match_all(is_prefetched):
        document = parse(markup)
        document._state.cache.is_enabled = is_prefetched
        contents = [
            template.content for template in document.select("template") if template.content
        ]
        elements = [item for root in [document, *contents] for item in root.select(":not(br)")]
        return [
            (element.matches(selector), getattr(element.closest(selector), "_id", None))
            for element in elements * 2
        ]

    assert match_all(True) == match_all(False)


def test_contains_is_invalid_in_a_style_sheet():
    document = parse("<style>b:contains(x), i { display: none }</style><p><b>x</b> <i>y</i>")
    assert document.select_values("p") == ["x y"]


CLASS_PARTS = st.sampled_from([" ", "\r", "a", "A", "&#97;", "&amp;", "\x01", "-" * 15, "@", "é"])


@given(
    st.lists(CLASS_PARTS).map("".join), st.lists(CLASS_PARTS, min_size=1, max_size=2), st.booleans()
)
def test_class_selector_equals_a_word_comparison(value, name_parts, is_quirks):
    doctype = "" if is_quirks else "<!doctype html>"
    element = parse(f"{doctype}<p class='{value}' class=a>").find("p")
    name = html.unescape("".join(name_parts))
    normalize = str.lower if is_quirks else str
    expected = normalize(name) in re.findall("[^ \n]+", normalize(element["class"]))
    assert (
        element.matches("." + "".join(f"\\{ord(character):x} " for character in name)) == expected
    )
