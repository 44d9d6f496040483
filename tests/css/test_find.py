import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from css.css_samples import generate_page
from wasmhtml import Element, parse

PAGE = """<div id=a class="x y"><a id=b href="/one?a&amp;b" class=x>One</a><a id=c href="">T<i id=d
>wo</i></a><A id=e DATA-K=v class="">One </A></div>
<svg id=f><foreignObject id=g xlink:href=u /></svg><template id=t><a id=hidden></a></template>"""


@pytest.mark.parametrize(
    "tag, filters, expected",
    [
        (None, {}, "a b c d e f g t"),
        (True, {"id": "b"}, "b"),
        (False, {}, ""),
        ("", {}, ""),
        ([], {}, ""),
        ("A", {}, "b c e"),
        ("foreignObject", {}, "g"),
        (("i", "div", "nothing"), {}, "a d"),
        (re.compile("Obj|^i$"), {}, "d g"),
        (["SVG", lambda tag: tag == "i"], {}, "d f"),
        ("a", {"href": True}, "b c"),
        ("a", {"href": False}, "e"),
        ("a", {"href": ""}, "c"),
        ("a", {"HREF": "/one?a&b"}, "b"),
        ("a", {"href": "/ONE?a&b"}, ""),
        ("a", {"href": ["", False]}, "c e"),
        ("a", {"href": [re.compile("one"), False]}, "b e"),
        ("a", {"href": lambda value: not value}, "c"),
        ("a", {"href": "\0+"}, ""),
        (None, {"attrs": {"data-k": {"v", "w"}}}, "e"),
        (None, {"attrs": {"xlink:href": "u"}}, "g"),
        (None, {"attrs": {"": True}}, ""),
        (None, {"attrs": {"id\0+": True}}, ""),
        (None, {"attrs": {"class": "x"}}, "a b"),
        (None, {"class_": "x"}, "a b"),
        (None, {"class_": "x y"}, "a"),
        (None, {"class_": "y x"}, ""),
        (None, {"class_": ""}, "e"),
        (None, {"class_": re.compile("^y$")}, "a"),
        ("a", {"class_": False}, "c"),
        (None, {"text": "One"}, "b"),
        (None, {"text": ["Two", "wo"]}, "c d"),
        ("a", {"text": re.compile("One"), "id": re.compile("[c-e]")}, "e"),
        ("a", {"limit": 2}, "b c"),
        ("a", {"limit": 0, "id": str.isalpha}, ""),
        ("a", {"limit": 10**30}, "b c e"),
    ],
)
def test_find_all_returns_elements_that_match_filters(tag, filters, expected):
    result = parse(PAGE).find("body").find_all(tag, **filters)
    assert " ".join(element.attr("id") for element in result) == expected


@pytest.mark.parametrize(
    "filters",
    [
        {"id": None},
        {"id": 1},
        {"id": b"a"},
        {"id": [{}]},
        {"attrs": "x"},
        {"attrs": {1: "a"}},
        {"limit": 1.5},
    ],
)
def test_invalid_filter_types_raise_type_error(filters):
    with pytest.raises(TypeError):
        parse(PAGE).find_all(**filters)


def test_callable_is_called_once_per_value_until_first_match():
    document = parse("".join(f"<p n={number}><br>" for number in range(1000)))
    received_values = []
    result = document.find(n=lambda value: received_values.append(int(value)) or value == "300")
    assert (result.attr("n"), received_values) == ("300", list(range(301)))
    assert document.find(n=str.isalpha) is None


def test_callable_can_run_queries_and_raise():
    document = parse(PAGE)
    assert document.find("a", id=lambda name: document.find(id=name).find("i")).attr("id") == "c"
    with pytest.raises(ZeroDivisionError):
        document.find(id=lambda _: 1 / 0)


def test_text_filter_matches_edited_text():
    root = Element("div", children=[Element("p", children=["a", "", "&amp;"]), Element("p")])
    assert root.find_all(text=["a&amp;", ""]) == list(root.children)


STRINGS = st.sampled_from(["a", "b", "A", "ab", "a b", "", "x", "1", "p", "div", " "])
ALTERNATIVES = STRINGS | st.booleans() | STRINGS.map(re.compile)
FILTERS = st.none() | st.lists(ALTERNATIVES, max_size=3)


def matches_filter(alternatives, *values):
    def matches_alternative(alternative, value):
        if isinstance(alternative, bool):
            return alternative == (value is not None)
        return value is not None and (
            alternative == value if type(alternative) is str else alternative.search(value)
        )

    return alternatives is None or any(
        matches_alternative(item, value) for item in alternatives for value in values
    )


@given(st.integers(), FILTERS, FILTERS, FILTERS, st.none() | st.integers(0, 9))
def test_find_all_matches_reference_model(seed, title, class_, text, limit):
    document = parse(generate_page(seed))
    expected = [
        node
        for node in document.descendants
        if isinstance(node, Element)
        and matches_filter(title, node.attr("title"))
        and matches_filter(class_, node.attr("class"), *node.attr("class", "").split())
        and matches_filter(text, node.text)
    ]
    attrs = None if title is None else {"title": title}
    assert document.find_all(attrs=attrs, class_=class_, text=text, limit=limit) == expected[:limit]
