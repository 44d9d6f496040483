"""CSS selectors on small pages. Expected matches are listed by their id attributes."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from css.css_samples import generate_page, generate_selector, generate_selector_tokens
from wasmhtml import Element, parse, parse_fragment

PAGE = """<!DOCTYPE html><html id=root><body id=body>
<div id=a class="x  y" title="en-GB"><p id=b class=X>one</p><!-- --><p id=c></p>
<span id=d data-v="a&amp;b" data-v=repeat><p id=e class=x><!--only--></p></span></div>
<ul id=f><li id=g class=x><li id=h><li id=i class=x><li id=j class=x ALIGN=Left></ul>
<svg id=k viewBox="0 1"><foreignObject id=l /><a id=m xlink:href=u /></svg>
<o:p id="1:n" class="é w/2"></o:p><template id=t><p id=hidden></template>"""
TWO_LANGUAGE_PRAGMAS = (
    "<meta http-equiv=content-language content=en>"
    "<meta http-equiv=content-language content=de><p id=a>"
)


def join_ids(elements):
    return " ".join(element.attr("id") for element in elements)


@pytest.mark.parametrize(
    "selector, expected",
    {
        "P": "b c e",
        "#e, #b , #e": "b e",
        "div p": "b c e",
        "div>p": "b c",
        "p + p": "c",
        "#b ~ *": "c d",
        ".x.y": "a",
        ".X": "b",
        "[title|=en]": "a",
        "[title|=e]": "",
        "[title^='en'][title$=GB][title*='n-G']": "a",
        "[title='en-gb'], [title*=''], [class~='x  y'], [class~='']": "",
        "[title='en-gb' I]": "a",
        "[align=left]": "j",
        "[align=left s]": "",
        "[data-v='a&b']": "d",
        "[data-v=repeat]": "",
        "li:nth-child(even)": "h j",
        "li:nth-child( -n + 2 )": "g h",
        "li:nth-last-child(2)": "i",
        "li:nth-child(2 of .x)": "i",
        "li:nth-last-child(odd of .x, #h)": "h j",
        "li:nth-child(99999999999), li:nth-child(-99999999999n-99999999999)": "",
        "div > :first-of-type": "b d",
        "div :only-child": "e",
        "p:empty": "c e",
        "li:not(.x)": "h",
        "p:not(div > p)": "e",
        ":is(ul, span) > .x": "e g i j",
        ":where(#b, !, :nonsense(a, b), ::before, #c)": "b c",
        ":is()": "",
        ":has(> p.x)": "d",
        "div:has(span p)": "a",
        "li:has(+ .x ~ .x)": "h",
        ":root, :scope": "root",
        "foreignObject, [viewBox]": "k l",
        "[href], |a": "",
        "*|a[*|href]:any-link": "m",
        r"o\:p#\31 \:n.\e9.w\/2": "1:n",
        "/* c */ div/**/ >/**/p/**/.X": "b",
        "p:hover, a:visited, p::before, p:after": "",
        "#hidden": "",
    }.items(),
)
def test_select(selector, expected):
    assert join_ids(parse(PAGE).select(selector)) == expected


def test_quirks_mode_ignores_the_case_of_classes_and_ids():
    assert join_ids(parse("<p id=a class=Note>").select(".nOTE#A")) == "a"
    assert parse("<p id=a class=Note>").select("[class=note]") == []


def test_select_closest_and_matches_respect_scope_and_limit():
    document = parse(PAGE)
    div, inner = document.select_one("div"), document.select_one("#e")
    assert join_ids(div.select("body p")) == "b c e"
    assert join_ids(div.select(":scope > p")) == "b c"
    assert div.select(":scope, :scope + ul") == []
    assert join_ids(document.select("li", limit=2)) == "g h"
    assert document.select("li", limit=0) == []
    assert document.select_one("table") is inner.closest("table") is None
    assert inner.closest(".x") == inner
    assert inner.closest(".x:not(:scope)") == inner.closest(":has(> * > :scope)") == div
    assert (inner.matches("div :scope"), inner.matches("div > p")) == (True, False)
    assert join_ids(document.find("template").content.select("p:only-child")) == "hidden"
    assert document.select_one("#b").children[0].select("*") == []


def test_detached_element_is_a_query_root():
    row = parse_fragment("<td id=a><td id=b>", "tr")
    assert join_ids(row.select("tr > :last-child")) == "b"
    assert row.matches(":only-child:nth-last-of-type(odd):nth-child(1 of tr):not(:root)")
    assert Element("p", children=["", ""]).matches(":empty")


def test_selectors_reflect_mutations():
    document = parse(PAGE)
    document.select_one("ul").insert(0, document.select_one("#j"))
    document.select_one("#h").attrs["class"] = "a&b"
    assert join_ids(document.select(r"li:first-child, .a\&b")) == "j h"


@pytest.mark.parametrize(
    "markup, selector, expected",
    [
        ("<p id=a lang=de-Latn-CH><b id=b></b><b id=c lang=''>", ":lang(DE-ch)", "a b"),
        ("<p id=a lang=de-CH><p id=b lang=fr-CH><p id=c lang=de>", ':lang("*-CH")', "a b"),
        ("<p id=a lang=de-x-CH><p id=b lang=en><p id=c lang=eng>", ":lang(de-CH, en)", "b"),
        ("<meta http-equiv=content-language content=fr><p id=a>", "p:lang(fr)", "a"),
        (TWO_LANGUAGE_PRAGMAS, "p:lang(de)", "a"),
        (TWO_LANGUAGE_PRAGMAS, "p:lang(en)", ""),
        ("<meta http-equiv=content-language content='de, en'><p id=a>", "p:lang(de, en)", ""),
        ("<p id=a xml:lang=de><svg id=b xml:lang=de>", ":lang(de)", "b"),
        ("<p id=a dir=auto>1 &#x5d0;<b id=b></b><p id=b dir=auto>é א", ":dir(rtl)", "a b"),
        (
            "<input type=radio name=r id=a checked><input type=radio name=r id=b checked>",
            ":checked",
            "b",
        ),
        ("<select><option id=a disabled><option id=b><option id=c>", ":checked", "b"),
        ("<input id=a type=checkbox><input id=b type=checkbox checked>", ":unchecked", "a"),
        ("<fieldset disabled><legend><input id=a></legend><input id=b>", "input:disabled", "b"),
        ("<form><input id=a type=reset><button id=b></button><button id=c>", ":default", "b"),
        ("<form id=a><input id=b required><input id=c>", ":invalid", "a b"),
        ("<input id=a type=radio required><input id=b pattern=x>", ":invalid", "a"),
        ("<input id=a type=number><input id=b type=number min=1>", ":in-range", "b"),
        ("<input id=a type=date max=2020-01-31 value=2020-02-01>", ":out-of-range", "a"),
        ("<video id=a muted></video><audio id=b></audio>", ":paused:not(:muted)", "b"),
        ("<x-y id=a></x-y><p id=b is=x-p><font-face id=c>", ":not(:defined)", "a b"),
    ],
)
def test_state_pseudo_classes(markup, selector, expected):
    assert join_ids(parse(markup).select(selector)) == expected


def test_validity_of_input_with_pattern_raises():
    with pytest.raises(ValueError, match="position 6: .* pattern"):
        parse("<input pattern=[0-9]+ value=x>").select("input:valid")


@pytest.mark.parametrize(
    "selector, position, message",
    [
        ("", 0, "expected a selector"),
        ("a,", 2, "expected a selector"),
        ("a > > b", 4, "expected a selector"),
        ("> td", 0, ":scope"),
        ("é é)", 3, "expected a combinator"),
        ("[a]b", 3, "expected a combinator"),
        ("a[href", 6, "expected ']'"),
        ("a[x!=y]", 3, "expected ']'"),
        ("td[colspan=2]", 11, "quotes"),
        ("[a='b]", 3, "unterminated string"),
        ("a /* b", 2, "unterminated comment"),
        ("#1", 0, "expected an id"),
        ("p.", 2, "expected a class"),
        ("svg|a", 0, "namespace prefix"),
        ("p:includes(x)", 2, "unknown pseudo-class"),
        ("p:contains(1)", 11, "expected the text to find"),
        ("p::text", 3, "unknown pseudo-element"),
        ("p::before b", 10, "must be the last component"),
        (":not()", 5, "expected a selector"),
        (":not(a", 6, r"expected '\)'"),
        (":is(a", 5, r"expected '\)'"),
        (":has(:has(a))", 6, "nested in :has"),
        (":nth-child(2n+)", 14, "expected a position"),
        (":nth-child(1.5)", 12, r"expected '\)'"),
        (":nth-of-type(1 of a)", 15, r"expected '\)'"),
    ],
)
def test_invalid_selector_reports_position_and_message(selector, position, message):
    element = parse("<p>").find("p")
    for method in (element.select, element.select_one, element.matches, element.closest):
        with pytest.raises(ValueError, match=f"bad selector at position {position}: .*{message}"):
            method(selector)


def test_invalid_arguments_raise():
    with pytest.raises(TypeError, match="selector must be a str"):
        parse("").select(b"p")
    with pytest.raises(ValueError, match="limit"):
        parse("").select("p", limit=-1)


@pytest.mark.parametrize("opening", [":is(", ":not(", ":nth-child(1 of "])
def test_nesting_limit(opening):
    document = parse("<p id=a>")
    assert join_ids(document.select(opening * 64 + "p" + ")" * 64)) == "a"
    with pytest.raises(ValueError, match="nesting depth must be at most 64"):
        document.select(opening * 65 + "p" + ")" * 65)


def test_long_selectors():
    document = parse("<div>" * 3000 + "<p id=a>")
    assert join_ids(document.select("div > " * 3000 + "p")) == "a"
    assert join_ids(document.select("p" + ", x" * 20_000, limit=0)) == ""


@given(st.text() | st.integers().map(generate_selector_tokens))
def test_arbitrary_selector_returns_elements_or_raises_value_error(selector):
    document = parse(PAGE)
    try:
        matches = document.select(selector)
    except ValueError as error:
        assert str(error).startswith("bad selector at position")
    else:
        assert set(matches) <= set(document.find_all())


@given(st.text(min_size=1).filter(lambda text: "\0" not in text))
def test_any_id_can_be_escaped(name):
    element = Element("p", {"id": name})
    escaped = "".join(f"\\{ord(character):x} " for character in name)
    assert element.matches(f"#{escaped}[id='{escaped}']")


@given(st.integers(), st.integers())
def test_memoization_does_not_change_results(page_seed, selector_seed):
    """`matches` uses empty memos for each element, whereas `select` shares them."""
    document = parse(generate_page(page_seed))
    selector = generate_selector(selector_seed).replace(":scope", ":root")
    assert document.select(selector) == [e for e in document.find_all() if e.matches(selector)]
