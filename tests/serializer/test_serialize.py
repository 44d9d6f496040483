import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.trees import dump_tree
from wasmhtml import Element, LimitError, Limits, Sandbox, parse, parse_fragment


@pytest.mark.parametrize(
    "markup, expected",
    [
        ("<P ID=a id=b Hidden>x", '<p id="a" hidden="">x</p>'),
        (
            "<a b='\"<&>\xa0&apos;'>\"<&>\xa0©",
            '<a b="&quot;&lt;&amp;&gt;&nbsp;\'">"&lt;&amp;&gt;&nbsp;©</a>',
        ),
        ("&copy;&nvlt;&#13;\r\n", "©&lt;\u20d2\r\n"),
        ("<br/><img src=a><x-y/>", '<br><img src="a"><x-y></x-y>'),
        ("<i a\0=1 a\ufffd=2 b=\0>", '<i a\ufffd="1" b="\ufffd"></i>'),
        ("<pre>\n\nx</pre>", "<pre>\nx</pre>"),
        ("<!--<&\r\n-->", "<!--<&\n-->"),
        ("<script>a<b&amp;\r\n</script>", "<script>a<b&amp;\n</script>"),
        ("<textarea><b>&amp;</textarea>", "<textarea>&lt;b&gt;&amp;</textarea>"),
        ("<template><td>a<template>b", "<template><td>a<template>b</template></td></template>"),
        (
            "<svg viewbox=0><clippath/><link/>",
            '<svg viewBox="0"><clipPath></clipPath><link></link></svg>',
        ),
        ("<svg><style>&lt;b></style>", "<svg><style>&lt;b&gt;</style></svg>"),
        ("<math><script>&lt;b>", "<math><script>&lt;b&gt;</script></math>"),
        ("<svg><desc><style>a>b", "<svg><desc><style>a>b</style></desc></svg>"),
        ("<noscript><xmp></noscript>", "<noscript><xmp></noscript></xmp></noscript>"),
        ("\ud800", "\ud800"),
    ],
)
def test_markup(markup, expected):
    assert parse_fragment(markup).inner_html == expected


def test_duplicate_attribute_is_omitted_among_many_long_names():
    names = [f"a-long-name-{number}-with-the-same-end" for number in range(40)]
    for count in (1, 2, 24, 25, 40):
        attributes = " ".join(f'{name}="1"' for name in names[:count])
        assert (
            parse_fragment(f"<br {attributes} {names[0].upper()}=2>").inner_html
            == f"<br {attributes}>"
        )


def test_every_node_kind_is_serialized():
    document = parse(
        '<!DOCTYPE html PUBLIC "x"><!--c--><script>a<b</script><template>t</template><br>'
    )
    doctype, comment, root = document.children
    assert document.html == document.inner_html == f"<!DOCTYPE html><!--c-->{root.html}"
    assert (doctype.html, comment.html, comment.inner_html) == ("<!DOCTYPE html>", "<!--c-->", "")
    script, template, br = document.select("script, template, br")
    assert (script.inner_html, script.children[0].html) == ("a<b", "a&lt;b")
    assert template.inner_html == template.content.html == "t"
    assert (br.html, br.inner_html) == ("<br>", "")
    assert parse_fragment("<td>x", "template").html == "<template><td>x</td></template>"


def test_noscript_follows_the_scripting_flag():
    markup = "<noscript>a&lt;<b></noscript>"
    assert parse_fragment(markup, scripting=True).inner_html == markup
    assert parse_fragment(markup).inner_html == "<noscript>a&lt;<b></b></noscript>"


def create_nested_elements(tags, text):
    node = text
    for tag in reversed(tags):
        node = Element(tag, children=[node])
    return node


HTML_TAGS = """div p a svg math mi mglyph noscript template select option table td col frameset form
    html body br""".split()
FOREIGN_TAGS = [
    *(f"svg {tag}" for tag in "svg svg svg desc title foreignobject g style textarea font".split()),
    *(f"math {tag}" for tag in "math math math mi mglyph annotation-xml title".split()),
]
INJECTION_PAYLOAD = "</title></textarea></template></noscript><img id=injected><frame id=injected>"


def generate_tree(rng, depth):
    if not depth or rng.random() < 0.2:
        return Element(
            rng.choice(["style", "script", "xmp", "iframe"]), children=[INJECTION_PAYLOAD]
        )
    element = Element(rng.choice(rng.choice([HTML_TAGS, FOREIGN_TAGS])))
    children = [generate_tree(rng, depth - 1) for _ in range(rng.randrange(4))]
    (element.content or element).extend(children)
    return element


@pytest.mark.parametrize("scripting", [False, True])
def test_assigned_text_never_becomes_markup(scripting):
    rng = random.Random(scripting)
    for _ in range(1000):
        markup = generate_tree(rng, 3).html
        assert 'id="injected"' not in dump_tree(parse(markup, scripting=scripting)), markup


@pytest.mark.parametrize(
    "tags",
    [["svg", "style"], ["svg svg", "style"], ["math math", "a", "script"], ["noscript", "style"]],
)
def test_raw_text_in_unsafe_context_is_escaped(tags):
    root = Element(
        "div",
        children=[
            create_nested_elements(tags, "</noscript><img>"),
            create_nested_elements(["style"], "a>b"),
        ],
    )
    assert "&lt;/noscript&gt;&lt;img&gt;" in root.html
    assert root.html.endswith("<style>a>b</style></div>")


def test_element_appended_after_truncated_script_round_trips():
    complete_script = "<script><!--<script></script>--></script>"
    document = parse(f"{complete_script}<script><!--<script>")
    document.find("body").append(Element("style", children=["</script></script><img>"]))
    assert complete_script in document.html
    assert parse(document.html).find("style").text == "</script></script><img>"


def test_raw_text_in_safe_context_is_not_escaped_after_mutation():
    markup = "".join(
        f"<{'><'.join(tags)}>a>b</p></{'></'.join(reversed(tags))}>"
        for tags in (["noscript", "style"], ["svg", "desc", "style"], ["template", "script"])
    )
    root = parse_fragment(markup)
    root.append("x")
    assert root.inner_html == markup + "x"


@given(st.text().filter(lambda text: not {"\0", "\r"} & set(text)))
def test_text_and_attribute_values_round_trip(text):
    reparsed = parse_fragment(Element("p", {"title": text}, [text]).html).find("p")
    assert reparsed.text == reparsed.attr("title") == text


def test_depth_is_unlimited():
    assert parse_fragment("<div>" * 100_000).inner_html == "<div>" * 100_000 + "</div>" * 100_000


def test_output_budget_is_exceeded_before_memory_budget():
    page = f"<p><b title={'x' * 500_000}>" + "<p>x" * 100_000
    with pytest.raises(LimitError) as raised:
        parse(page).html  # noqa: B018
    assert raised.value.budget == "output"
    document = Sandbox(Limits(output=10_000, output_per_byte=0)).parse("x" * 10_000)
    with pytest.raises(LimitError, match="output"):
        document.html  # noqa: B018
