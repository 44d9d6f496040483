import pickle
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import patch

import pytest

import wasmhtml
from support.trees import dump_tree
from wasmhtml import Comment, Element, Text, parse, parse_fragment
from wasmhtml._runtime.instance import Instance

LIST_MARKUP = "<ul><li>a<li>b<li>c</ul>"


def test_attributes_can_be_set_and_deleted():
    link = parse("<a ID=x href='/?a&amp;b' href=repeat title>").find("a")
    attrs = link.attrs
    attrs["HREF"] = value = "\"'><b>&amp;\r\n"
    attrs["rel"] = ""
    del attrs["id"]
    assert list(link.attrs.items()) == [("href", value), ("title", ""), ("rel", "")]
    assert parse(link.html).find("a").attr("href") == value.replace("\r", "")
    with pytest.raises(KeyError):
        del attrs["id"]
    attrs.clear()
    assert link.html == "<a></a>"


def test_attribute_edit_does_not_affect_clones():
    first, second = parse("<p><b id=1>x<p>y").find_all("b")
    first.attrs["id"] = "2"
    assert (first.attrs, second.attrs) == ({"id": "2"}, {"id": "1"})


@pytest.mark.parametrize("index", [-9, -3, -1, 0, 2, 3, 9, 10**20])
def test_insert_index_matches_list_insert(index):
    items, expected = parse(LIST_MARKUP).find("ul"), list("abc")
    items.insert(index, "x")
    expected.insert(min(index, 9), "x")
    assert [child.text for child in items.children] == expected


def test_tables_and_queries_reflect_edits():
    document = parse("<table><tr><th>a<th>b<tr><td>1<sup>x</sup><td>2</table>")
    table = document.find("table")
    assert [cell.text for cell in table.find_all("td") * 5][-2:] == ["1x", "2"]
    document.find("sup").decompose()
    table.append(Element("tr", children=[Element("td", {"colspan": "2"}, ["wide"])]))
    table.find_all("td")[1].attrs["hidden"] = ""
    for current_table in table, pickle.loads(pickle.dumps(table)):
        assert current_table.rows() == [["a", "b"], ["1", ""], ["wide", "wide"]]
        assert [cell.text for cell in current_table.select("td:not([hidden])")] == ["1", "wide"]
        assert current_table.xpath("count(.//td)") == 3


def test_handles_stay_valid_after_move_between_documents():
    source = parse("<div><my-tag k=v>x<template><td>t</template></my-tag><svg viewbox=1></div>")
    outer, inner = source.find("div"), source.find("my-tag")
    markup, labels = outer.html, {outer: "outer", inner: "inner"}
    for target in parse(LIST_MARKUP), parse("<other-tag>"), source:
        target.find("body").append(outer)
        assert outer.html == markup
        assert labels[target.find("my-tag")] == labels[inner] == "inner"
        assert inner.parent == outer == target.find("div")


def test_set_inner_html_parses_in_context():
    row = parse("<table><tr><td>old").find("tr")
    old = row.children[0]
    row.set_inner_html("<td>1<td>2")
    assert (row.inner_html, old.parent, old.text) == ("<td>1</td><td>2</td>", None, "old")
    for doctype, markup in [("", "<p><table></table></p>"), ("<!doctype html>", "<p></p><table>")]:
        body = parse(doctype).find("body")
        body.set_inner_html("<p><table>")
        assert body.inner_html.startswith(markup)
    template, svg = Element("template"), Element("svg svg")
    template.set_inner_html("<td>x")
    svg.set_inner_html("<clippath/>")
    assert template.content.children[0].tag == "td"
    assert (svg.children[0].namespace, svg.children[0].tag) == ("svg", "clipPath")


@pytest.mark.parametrize("name", ["", "a b", "a>", "a/", "a=", 'a"', "<a", "a\n", "a\0"])
def test_names_with_markup_characters_are_rejected(name):
    with pytest.raises(ValueError):
        Element(name)
    with pytest.raises(ValueError):
        Element("p").attrs[name] = ""


@pytest.mark.parametrize("data", ["--><b>", "--!><b>", "><b>", "-><b>", "</NoScript><b>"])
def test_comment_data_with_terminator_is_rejected(data):
    with pytest.raises(ValueError):
        Comment(data)


@pytest.mark.parametrize("context", ["<div>", "<svg>", "<math>", "<noscript>", "<svg><desc>"])
@pytest.mark.parametrize("tag", "p script style xmp iframe noembed noscript title textarea".split())
def test_inserted_text_is_never_parsed_as_markup(tag, context):
    for text in "<img>", f"</{tag}><img>", "</noscript><img>", "<!--<script>":
        document = parse(f"<body>{context}")
        try:
            list(document.descendants)[-1].append(Element(tag, children=[text]))
        except ValueError:
            assert text != "<img>"
        document.find("body").append(Element("hr"))
        for scripting in False, True:
            reparsed = parse(document.html, scripting=scripting)
            assert reparsed.find("img") is None and reparsed.find("hr") is not None


def test_adjacent_raw_text_nodes_cannot_form_an_end_tag():
    script = Element("script", children=["</scr", " ", "ipt>"])
    for edit in script.children[1].extract, lambda: script.append(Comment("</script>")):
        with pytest.raises(ValueError, match="must contain only text"):
            edit()
    assert script.text == "</scr ipt>"


def test_failed_edit_changes_neither_document():
    first, second = parse(f"{LIST_MARKUP}<template><p></template><style></style>"), parse(
        "<p>x</p>"
    )
    items, template, external_node = first.find("ul"), first.find("template"), second.find("p")
    before = dump_tree(first), dump_tree(second)
    for error, edit in [
        (ValueError, lambda: items.children[0].extend([external_node, "new", items])),
        (ValueError, lambda: items.append(items)),
        (ValueError, lambda: items.children[0].wrap(items)),
        (ValueError, lambda: template.content.children[0].append(template)),
        (ValueError, lambda: first.find("style").append(external_node)),
        (ValueError, lambda: items.extend([external_node, "\0"])),
        (ValueError, lambda: Text("alone").insert_after(external_node)),
        (TypeError, lambda: items.extend([external_node, 1])),
        (TypeError, lambda: items.append(second)),
        (TypeError, lambda: setattr(items, "text", None)),
        (AttributeError, lambda: setattr(first, "text", "")),
    ]:
        with pytest.raises(error):
            edit()
        assert (dump_tree(first), dump_tree(second)) == before


def test_edits_persist_after_limit_error():
    limits = wasmhtml.Limits(output=100_000, output_per_byte=0)
    document = wasmhtml.Sandbox(limits).parse("<p>old<table><td colspan=1000>" + "x" * 999)
    document.find("p").insert(0, "new ")
    with pytest.raises(wasmhtml.LimitError):
        document.tables()
    assert document.find("p").children[0].data == "new "


def test_budgets_grow_with_the_document():
    element = Element("p")
    element.text = "x" * 70_000_000
    assert len(element.text) == 70_000_000


def test_concurrent_edits_are_all_applied():
    items = parse(LIST_MARKUP).find("ul")
    with ThreadPoolExecutor(4) as executor:
        list(executor.map(lambda n: items.append(Element("li", children=[str(n)])), range(400)))
    assert sorted(item.text for item in items.children) == sorted([*"abc", *map(str, range(400))])


def _edit_two_documents_alternately(size):
    lists = [parse("<ul>" + "<li>item" * 5 * size).find("ul") for _ in range(2)]
    for index in range(size):
        lists[index % 2].append(Element("li", {"n": str(index)}, ["new"]))
        lists[index % 2].append(lists[1 - index % 2].find("li"))


def _nest_elements(size):
    inner = Element("b")
    for _ in range(size):
        inner = Element("div", children=[inner])


def _rewrite_paragraphs(size):
    for cell in parse_fragment("<p>text" * size).children:
        cell.text = cell.text.upper()
        cell.attrs["class"] = "done"


@pytest.mark.parametrize(
    "run_edits", [_edit_two_documents_alternately, _nest_elements, _rewrite_paragraphs]
)
def test_work_is_linear_in_edit_count(run_edits):
    def measure_work(size):
        work_per_call = []
        request, load_page = Instance.request, Instance.load_page

        def measure_request(self, *arguments):
            reply = request(self, *arguments)
            work_per_call.append(self.get_work_used() + len(reply.text))
            return reply

        def measure_load(self, budgets, source, image):
            work_per_call.append((len(source) + len(image)) // 16)
            load_page(self, budgets, source, image)

        with patch.multiple(Instance, request=measure_request, load_page=measure_load):
            run_edits(size)
        return sum(work_per_call)

    assert measure_work(5000) < 13 * measure_work(500)
