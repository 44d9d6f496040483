"""A query of the whole document scans the node array, whose order can differ from the tree's."""

from hypothesis import example, given, settings
from hypothesis import strategies as st

from support.soup import soup
from wasmhtml import Element, parse


@settings(max_examples=400)
@given(soup(50), st.sets(st.sampled_from("a b i p td tr div table title".split()), min_size=1))
@example("<table><tr><td><a>1</a></td><a>2</a></table>", {"a"})
@example("<b>1<p>2</b>3<b>4", {"b", "p"})
@example("<a></a><template><a></a></template><a></a>", {"a"})
@example("<b></b><frameset>", {"b"})
def test_matches_are_the_descendants_in_document_order(markup, tags):
    document = parse(markup)
    expected = [
        node for node in document.descendants if isinstance(node, Element) and node.tag in tags
    ]
    assert document.select(", ".join(tags)) == document.find_all(tags) == expected
