import pickle

import pytest
from hypothesis import given

import wasmhtml
from support.soup import soup
from support.trees import dump_tree
from wasmhtml import Comment, Doctype, Element, Text, parse, parse_fragment


def iterate_descendants(node):
    for child in node.children:
        yield child
        yield from iterate_descendants(child)


@given(soup())
def test_descendants_text_and_pickle_are_consistent_with_children(markup):
    document = parse(markup)
    nodes = list(document.descendants)
    assert nodes == list(iterate_descendants(document))
    assert len(set(nodes)) == len(nodes)
    for node in document, *document.find_all():
        assert node.text == "".join(
            descendant.data
            for descendant in iterate_descendants(node)
            if isinstance(descendant, Text)
        )
    assert dump_tree(pickle.loads(pickle.dumps(document))) == dump_tree(document)


def test_each_node_kind_exposes_its_properties():
    document = parse('<!DOCTYPE html PUBLIC "p" "s"><!--note--><P ID=a id=b>x<svg xlink:HREF=y>')
    doctype, comment, html = document.children
    assert [type(node) for node in document.children] == [Doctype, Comment, Element]
    assert (doctype.name, doctype.public_id, doctype.system_id) == ("html", "p", "s")
    assert (comment.data, document.text, document.encoding) == ("note", "x", None)
    paragraph, svg = html.find("p"), html.find("svg")
    assert (paragraph.attrs, paragraph.attr("ID"), paragraph.attr("no", 5)) == ({"id": "a"}, "a", 5)
    assert (svg.namespace, svg.attrs, svg.content) == ("svg", {"xlink:href": "y"}, None)
    assert paragraph != parse("<p>").find("p")


def test_prefetched_texts_and_attributes_match_the_source():
    link_count = 3000
    page = "".join(
        f"<a href={n}>{n}</a>" if n % 3 else f"<a>{'x' * n}</a>" for n in range(link_count)
    )
    links = parse(page).find_all("a")
    assert [a.attr("href") for a in links] == [str(n) if n % 3 else None for n in range(link_count)]
    assert [dict(a.attrs) for a in links] == [
        {"href": str(n)} if n % 3 else {} for n in range(link_count)
    ]
    assert [a.text for a in links] == [str(n) if n % 3 else "x" * n for n in range(link_count)]


@pytest.mark.parametrize("convert", [bytes, bytearray, memoryview])
def test_document_is_independent_of_the_input_buffer(convert):
    original = bytearray("<p>é".encode())
    document = parse(convert(original))
    original[-2:] = b"no"
    parse("<p>another page")
    assert (document.text, document.encoding) == ("é", "UTF-8")


def test_str_input_preserves_lone_surrogates():
    assert parse("<table><td>a\ud800").tables() == [[["a\ud800"]]]


def test_nesting_depth_is_unlimited():
    assert parse("<div>" * 5000 + "<table><td>deep").tables() == [[["deep"]]]


def test_parse_fragment_uses_context_element():
    row = parse_fragment("<td>a<td>b", "tr")
    assert (row.tag, row.parent, [cell.text for cell in row.children]) == ("tr", None, ["a", "b"])
    assert parse_fragment("<circle/>", "svg g").children[0].namespace == "svg"
    assert parse_fragment("<noscript><p>", scripting=True).text == "<p>"
    with pytest.raises(ValueError, match="context"):
        parse_fragment("", "<td>")


def test_invalid_argument_types_raise_type_error():
    with pytest.raises(TypeError, match="str or bytes"):
        wasmhtml.parse(5)
    with pytest.raises(TypeError, match="not a table"):
        parse("<p>").find("p").rows()


@pytest.mark.parametrize(
    "call, error, message",
    [
        (lambda p: p.select(5), TypeError, "selector must be a str; got int"),
        (lambda p: p.select("b", limit=-1), ValueError, "limit must be None or at least 0; got -1"),
        (lambda p: p.find(href=1), TypeError, "the filter for href must be .*; got 1"),
        (lambda p: p.find(class_=[1]), TypeError, "the filter for class_ must be .*; got 1"),
        (lambda p: p.xpath(b"b"), TypeError, "expression must be a str; got bytes"),
        (
            lambda p: p.append("a\0"),
            ValueError,
            r"text must not contain U\+0000; got one at index 1",
        ),
        (lambda p: p.attrs.update(id=1), TypeError, "attribute value must be a str; got int"),
        (lambda p: p.wrap("b"), TypeError, "wrapper must be an Element; got str"),
        (lambda p: p.set_inner_html(None), TypeError, "markup must be a str; got NoneType"),
        (lambda p: p.records(headers=0), TypeError, r"Element.records\(\) .* 'headers'"),
    ],
)
def test_argument_errors_name_the_parameter_and_the_value(call, error, message):
    with pytest.raises(error, match=message):
        call(parse("<p>").find("p"))
