"""What a fragment takes from its context element. The expected values match Chromium's."""

import pytest

import wasmhtml


@pytest.mark.parametrize("context", ["div", "html", "body", "tr", "select", "svg foreignObject"])
def test_html_start_tag_does_not_modify_context(context):
    root = wasmhtml.parse_fragment("<html onclick=x>hi", context)
    assert (dict(root.attrs), root.text) == ({}, "hi")


@pytest.mark.parametrize(
    "attribute, namespace",
    [("encoding=text/HTML", "html"), ("encoding=application/xhtml+xml", "html"), ("", "math")],
)
def test_encoding_attribute_selects_namespace(attribute, namespace):
    element = wasmhtml.parse(f"<math><annotation-xml {attribute}>").find("annotation-xml")
    element.set_inner_html("<a>x</a><p>y</p><a>z</a>")
    assert [child.namespace for child in element.children] == [namespace, "html", namespace]


@pytest.mark.parametrize("parent, expected", [("form", "<input>"), ("p", "<form><input></form>")])
def test_form_start_tag_is_ignored_inside_form(parent, expected):
    element = wasmhtml.parse(f"<{parent}><span>").find("span")
    element.set_inner_html("<FORM><input></form>")
    assert element.inner_html == expected
