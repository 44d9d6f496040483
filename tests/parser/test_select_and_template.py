"""Trees that html5lib-tests does not cover. The expected values match Chromium's."""

import pytest

import wasmhtml

BUTTON = "<button><selectedcontent></button>"


@pytest.mark.parametrize(
    "markup, expected_text",
    [
        (f"<select size=3>{BUTTON}<option>a", ""),
        (f"<select size=1>{BUTTON}<option>a", "a"),
        (f"<select size=3>{BUTTON}<option>a<option selected>b", "b"),
        (f"<select>{BUTTON}<optgroup disabled><div><option>a</div></optgroup><option>b", "b"),
    ],
)
def test_selectedcontent_contains_selected_option(markup, expected_text):
    assert wasmhtml.parse(markup).find("selectedcontent").text == expected_text


def test_selectedcontent_is_filled_inside_a_template():
    template = wasmhtml.parse(f"<template><select>{BUTTON}<option>a").find("template")
    assert template.content.find("selectedcontent").text == "a"


def test_fragment_nodes_are_children_of_template_context():
    template = wasmhtml.parse_fragment("<td>a</td>b<!--c-->", "template")
    assert (len(template.children), template.text) == (3, "ab")
