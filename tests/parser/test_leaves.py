"""The fast path for elements that contain only text must not change the tree."""

import re

from hypothesis import given, settings
from hypothesis import strategies as st

import wasmhtml
from support.soup import soup
from support.trees import dump_tree

TAGS = st.sampled_from("td TH b B a nobr font span optgroup progress blockquote h1 p x-y".split())
TEXTS = st.sampled_from(["", " ", "x", "&amp", "\r\n", "\0", "1<2", "</>"])
CONTEXTS = st.sampled_from(["div", "tr", "table", "template", "select", "svg foreignObject"])
PREFIXES = st.sampled_from(["<table>", "<b><b><b>", "<p><b></p>", "<frameset>", "<svg><desc>"])
LEAVES = st.builds("<{0}>{1}</{0}>".format, TAGS, TEXTS) | st.builds(
    "<{}>{}</{}>".format, TAGS, TEXTS, TAGS
)


@settings(max_examples=500)
@given(st.lists(LEAVES | PREFIXES | soup(3), min_size=3, max_size=20).map("".join), CONTEXTS)
def test_whitespace_in_end_tags_does_not_change_tree(markup, context):
    spaced_markup = re.sub(r"(</[\w-]+)>", r"\1 >", markup)
    for parse in wasmhtml.parse, lambda text: wasmhtml.parse_fragment(text, context):
        # Raw text and comments preserve the space.
        assert dump_tree(parse(markup)).replace(" >", ">") == dump_tree(
            parse(spaced_markup)
        ).replace(" >", ">")


def test_noahs_ark_clause_applies_when_fourth_element_is_leaf():
    body = wasmhtml.parse("x<p><b><b><b><b>y</b></p>z").find("body")
    assert body.inner_html.endswith("</p><b><b>z</b></b>")


def test_leaf_with_non_whitespace_text_disallows_frameset():
    assert wasmhtml.parse("<span>x</span><frameset>").find("frameset") is None
    assert wasmhtml.parse("<span> </span><frameset>").find("frameset") is not None
