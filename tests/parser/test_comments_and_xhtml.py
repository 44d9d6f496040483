"""`unwrap_comments`, and self-closed text-only elements in XHTML."""

import io

import pytest
from hypothesis import assume, given

import wasmhtml
from support.soup import soup
from support.trees import dump_tree

TABLE = "<table><tr><td>1</td></tr></table>"
XML_DECLARATION = '<?xml version="1.0"?>\n'
XHTML_ROOT = '<html xmlns="http://www.w3.org/1999/xhtml">'


def unwrap_body(markup):
    return wasmhtml.parse(f"<body>{markup}", unwrap_comments=True).find("body").inner_html


def test_comments_are_unwrapped_only_on_request():
    markup = f"<div>a<!--<h2>b</h2>{TABLE}c-->d</div>".encode()
    assert wasmhtml.parse(markup).tables() == []
    document = wasmhtml.parse(markup, unwrap_comments=True)
    assert (document.tables(), document.find("div").text) == ([[["1"]]], "ab1cd")
    parser = wasmhtml.Sandbox().IncrementalParser(unwrap_comments=True)
    parser.feed(markup[:20])
    parser.feed(markup[20:])
    assert parser.close().html == document.html


@pytest.mark.parametrize(
    "text", ["a", "<tr><td>1</td></tr>", "<table border=1>", "</table><table>", "<tables></tables>"]
)
def test_comment_without_complete_table_stays(text):
    assert unwrap_body(f"<!--{text}-->") == f"<!--{text}-->"


@pytest.mark.parametrize(
    "tail", ["<script>x", "<textarea>", "<plaintext>", "<a b='", "<!--", "<?a"]
)
def test_unclosed_markup_ends_with_comment(tail):
    document = wasmhtml.parse(f"<!--<TABLE></TABLE>{tail} -->{TABLE}", unwrap_comments=True)
    assert document.tables() == [[], [["1"]]]


def test_unterminated_comment_is_unwrapped():
    assert wasmhtml.parse(f"<!--{TABLE}", unwrap_comments=True).tables() == [[["1"]]]


@given(soup(20), soup(20), soup(20))
def test_unwrapping_equals_removing_delimiters(before, inside, after):
    for unterminated in "<!--c-->", "<!--", "<script>", "<textarea>":
        before, inside = before.replace(unterminated, ""), inside.replace(unterminated, "")
    before, inside = f"{before} <br>", f"<br>{inside} <br>{TABLE}"
    document = wasmhtml.parse(f"{before}<!--{inside}-->{after}", unwrap_comments=True)
    assume("<table" not in after or "<!--" not in after)
    assert dump_tree(document) == dump_tree(wasmhtml.parse(before + inside + after))


def test_read_html_mentions_and_unwraps_commented_table():
    markup = f"{TABLE}<!--<table id=a><tr><td>2</table>-->"
    with pytest.raises(ValueError, match="No tables found .* in a comment: pass unwrap_comments"):
        wasmhtml.read_html(markup, attrs={"id": "a"})
    with pytest.raises(ValueError, match="No tables found matching regex '3'$"):
        wasmhtml.read_html(markup, match="3")
    for source in markup, io.StringIO(markup):
        (frame,) = wasmhtml.read_html(source, attrs={"id": "a"}, unwrap_comments=True)
        assert frame.values.tolist() == [[2]]
    with pytest.raises(ValueError, match="unwrap_comments must be False"):
        wasmhtml.read_html(wasmhtml.parse(markup), unwrap_comments=True)


def test_sports_page_has_its_commented_tables(data):
    source = (data / "pages/sports-nba-2017-season.html").read_bytes()
    document = wasmhtml.parse(source, unwrap_comments=True)
    assert len(document.tables()) == source.count(b"<table") == 89
    assert document.select_one("#team-stats-per_game").records()[0]["G"] == "82"


@pytest.mark.parametrize("tag", ["title", "script src='a'", "style", "textarea", "iframe "])
def test_self_closed_text_element_is_empty_in_xhtml(tag):
    content = f"<{tag}/>{TABLE}"
    document = wasmhtml.parse(f"{XML_DECLARATION}<!DOCTYPE html>{XHTML_ROOT}{content}")
    assert document.tables() == [[["1"]]]
    assert document.find(tag.split()[0]).children == ()
    for prefix in XML_DECLARATION + "<html>", XHTML_ROOT, "":
        assert wasmhtml.parse(prefix + content).tables() == []


def test_text_element_with_end_tag_keeps_its_text_in_xhtml():
    markup = f"{XML_DECLARATION}{XHTML_ROOT}<title>a<b></title><script src=a/>c</script>"
    assert wasmhtml.parse(markup).text == "a<b>c"


def test_meta_after_self_closed_title_declares_encoding():
    head = f"{XML_DECLARATION}{XHTML_ROOT}<title/>{' ' * 2000}<meta charset='koi8-r'/>"
    assert wasmhtml.parse(head.encode()).encoding == "KOI8-R"
