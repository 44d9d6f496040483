"""XPath results, variables and errors."""

import math
import pickle
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

import wasmhtml

PAGE = """<!doctype html><html lang=en-GB><title>T</title>
<div id=top class="a b"><p id=one>One &amp; <b>two</b></p><!--note--><p id=two lang=fr>deux</p></div
><table><tr><th>n<th>v<tr><td>1<td>10<tr><td>2<td> 20.5 <tr><td>3<td>none</table
><svg viewBox="0 1" xmlns=s xml:lang=de><foreignObject/><a xlink:href=#one /></svg
><o:p>word</o:p><template><i>inert</i></template><hr A=first a=second b>"""


@pytest.fixture(scope="module")
def document():
    return wasmhtml.parse(PAGE)


def format_result(value):
    if isinstance(value, list):
        return [f"<{item.tag}>" if isinstance(item, wasmhtml.Element) else item for item in value]
    return value


@pytest.mark.parametrize(
    "expression, expected",
    [
        ("//p", ["<p>", "<p>"]),
        ("//p/@id", ["one", "two"]),
        ("//p/text()", ["One & ", "deux"]),
        ("//b/text() | //b | //p[1]/@id", ["one", "<b>", "two"]),
        ("//nothing", []),
        ("//hr/@*", ["first", ""]),
        ("//hr/@a | //hr/@*", ["first", ""]),
        ("//b/ancestor::*[position() < 3]", ["<div>", "<p>"]),
        ("//b/ancestor::*[1]", ["<p>"]),
        ("(//b/ancestor::*)[1]", ["<html>"]),
        ("//b/preceding::*", ["<head>", "<title>"]),
        ("//p[1]/@id/following::*[1]", ["<b>"]),
        ("//@id[/html]", ["top", "one", "two"]),
        ("//namespace::* | //processing-instruction('x') | //processing-instruction()", []),
        ("//td[2][. > 10]/text()", [" 20.5 "]),
        ("//td[1.5] | //td[0] | //td[-1] | //td[0 div 0] | //td[99999999999]", []),
        ("id('two one  nothing one')/@id", ["one", "two"]),
        ("id(//p/@id)/@id", ["one", "two"]),
        ("//*[lang('EN')][@id]/@id", ["top", "one"]),
        ("//*[lang('de')]", ["<svg>", "<foreignObject>", "<a>"]),
        ("//*[lang('e') or lang('en-US')]", []),
        # Names
        ("//DIV/@CLASS", ["a b"]),
        ("//svg/foreignObject | //svg/@viewBox", ["0 1", "<foreignObject>"]),
        ("//svg/@*", ["0 1", "de"]),
        ("//svg/@xmlns", []),
        ("//o:p/text() | //@xlink:href", ["#one", "word"]),
        ("//O:* | //@xlink:*", ["#one", "<o:p>"]),
        ("concat(name(//svg/@*), ' ', name(//svg/*))", "viewBox foreignObject"),
        ("concat(name(//svg/a/@*), ' ', local-name(//svg/a/@*))", "xlink:href href"),
        ("namespace-uri(//svg/a/@*)", "http://www.w3.org/1999/xlink"),
        ("namespace-uri(//svg)", "http://www.w3.org/2000/svg"),
        ("concat(name(/), name(//comment()), name(//nothing), namespace-uri(//@id))", ""),
        ("//i", []),
        # An operator's name is a name wherever it cannot be an operator.
        ("count(//div) div count(//div | //or | //and/mod)", 1.0),
        ("count(*)*count(*/*)", 2.0),
        ("child :: html / attribute\t::\nlang", ["en-GB"]),
        # Numbers
        ("sum(//td[1])", 6.0),
        ("sum(//td[2])", math.nan),
        ("1 + 2 * 3 - 4 div 8 - - 1", 7.5),
        ("-//td | //td", -1.0),
        ("-5 mod 2", -1.0),
        ("round(2.5) + round(-2.5)", 1.0),
        ("round(0.49999999999999994)", 0.0),
        ("round(-0.2)", -0.0),
        ("floor(-1.5) * ceiling(1.2)", -4.0),
        ("1 div -0", -math.inf),
        ("position() + last()", 2.0),
        ("concat(1 div 0, -1 div 0, 0 div 0, -0, 1 = 1)", "Infinity-InfinityNaN0true"),
        # Comparisons
        ("//td = 20.5", True),
        ("//td = '20.5'", False),
        ("//td != //td", True),
        ("//b != //b", False),
        ("//nothing != 1 or //nothing = //nothing", False),
        ("//nothing = false()", True),
        ("//td[1] < //td[2] and not(//td[1] > //td[2])", True),
        ("'10' > '9'", True),
        ("3 > 2 > 1", False),
        ("2 = true()", True),
        ("2 > true()", True),
        ("//td[number() = //td[2]]/text()", ["10", " 20.5 "]),
        # Strings
        ("string(//p)", "One & two"),
        ("string(//comment())", "note"),
        ("string-length('aé€😀')", 4.0),
        ("substring('aé€😀b', 2, 3)", "é€😀"),
        ("substring('12345', 1.5, 2.6)", "234"),
        ("substring('12345', 0, 3)", "12"),
        ("substring('12345', 0 div 0, 3)", ""),
        ("substring('12345', -42, 1 div 0)", "12345"),
        ("substring('12345', -1 div 0, 1 div 0)", ""),
        ("substring('12345', -1 div 0)", "12345"),
        ("translate('a😀é-b', 'é😀-é', '😀e')", "ae😀b"),
        ("normalize-space(' a \t\r\n b\xa0\f ')", "a b\xa0\f"),
        ("concat('\"', \"'\", '\0')", "\"'\0"),
    ],
)
def test_values(document, expression, expected):
    assert repr(format_result(document.xpath(expression))) == repr(expected)


def test_result_nodes_equal_the_document_nodes(document):
    assert document.xpath("//p") == document.find_all("p")
    assert document.xpath("/") == [document]
    assert document.xpath("/node()") == list(document.children)
    assert document.xpath("//comment()")[0].data == "note"


def test_any_node_is_a_context(document):
    bold = document.find("b")
    assert bold.xpath("..") == [bold.parent]
    assert bold.xpath("count(//p)") == 2
    assert bold.children[0].xpath("preceding::text()[1]") == ["One & "]
    assert pickle.loads(pickle.dumps(bold)).xpath("string()") == "two"


def test_root_is_the_root_of_the_context_node(document):
    content = document.find("template").content
    assert content.find("i").xpath("/") == [content]
    assert content.xpath("//i/text() | //p | id('one')") == ["inert"]
    fragment = wasmhtml.parse_fragment("<td>a<td>b", "tr")
    assert fragment.xpath("/ | ancestor::node() | following-sibling::*") == [fragment]
    assert fragment.xpath("/td[2]/text()") == ["b"]


def test_results_are_in_tree_order_not_source_order():
    document = wasmhtml.parse("<table><tr><td>2</td><p>1</p></table><b><p>3</b>4")
    assert document.xpath("//td/text() | //p//text()") == ["1", "2", "3", "4"]


def test_character_references_and_newlines_are_resolved():
    document = wasmhtml.parse("<p title='a&lt;\r\nb'>a&lt;\r\nb</p><script>&lt;</script>")
    assert document.xpath("//p[@title = .]/@title | //script/text()") == ["a<\nb", "&lt;"]


def test_results_reflect_mutations():
    document = wasmhtml.parse("<p>1</p><p>2</p><p>3</p>")
    first, second, third = document.find_all("p")
    first.insert_before(third)
    second.attrs["id"] = "a&amp;'\""
    second.append(wasmhtml.Element("B", {"title": "t"}))
    assert document.xpath("//p[2]/text() | //p[1]/text() | //@*") == ["3", "1", "a&amp;'\"", "t"]
    second.extract()
    assert second.xpath("/ | //b/.. | following::* | preceding::*") == [second]
    assert document.xpath("string($p)", p=[first, third]) == "3"


def test_variables(document):
    one, two = document.find_all("p")
    assert document.xpath("//p[@id = $id]", id="two") == [two]
    assert document.xpath("//p[$n]", n=2) == document.xpath("//p[$n]", n=Decimal(2)) == [two]
    assert document.xpath("//p[$all]", all=True) == [one, two]
    assert document.xpath("$p/b/text()", p=one) == ["two"]
    assert document.xpath("$p", p=[two, one, two]) == [one, two]
    assert document.xpath("$p[2] | $p[@id = 'one']", p=iter([two, one])) == [one, two]
    assert document.xpath("count($none)", none=[]) == 0
    assert document.xpath("$self + $expression + $é", self=1, expression=2, é=0.5) == 3.5


@given(st.text(st.characters(blacklist_categories=())))
def test_string_variable_is_not_parsed_as_an_expression(document, text):
    assert document.xpath("$text", text=text) == text
    assert document.xpath("string-length($text)", text=text) == len(text)


texts = st.text("ab é😀", max_size=40)


@given(texts, st.text("ab é😀", min_size=1, max_size=3), texts)
def test_string_functions_match_python(document, text, substring, replacements):
    def evaluate(expression):
        return document.xpath(expression, text=text, substring=substring, new=replacements)

    before, separator, after = text.partition(substring)
    assert evaluate("contains($text, $substring)") == bool(separator)
    assert evaluate("starts-with($text, $substring)") == text.startswith(substring)
    assert evaluate("substring-before($text, $substring)") == (before if separator else "")
    assert evaluate("substring-after($text, $substring)") == after
    assert evaluate("normalize-space($text)") == " ".join(text.split())
    table = {ord(c): replacements[substring.index(c) :][:1] for c in substring}
    assert evaluate("translate($text, $substring, $new)") == text.translate(table)


@pytest.mark.parametrize("value", [None, b"", b"a", {"a": 1}, ["a"], object()])
def test_unsupported_variable_types_are_rejected(document, value):
    with pytest.raises(TypeError, match=r"\$v must be a str, bool, number, node or list"):
        document.xpath("$v", v=value)


def test_nodes_of_another_tree_are_rejected(document):
    with pytest.raises(ValueError, match=r"\$v must contain only nodes .* of another document"):
        document.xpath("$v", v=wasmhtml.parse(PAGE))
    with pytest.raises(ValueError, match=r"\$v must contain only nodes of the context node's tree"):
        document.xpath("$v", v=document.find("template").content.children)


def test_expression_must_be_a_str(document):
    with pytest.raises(TypeError, match="got bytes"):
        document.xpath(b"//p")


@pytest.mark.parametrize(
    "before, after, message",
    [
        ("", "", "expected an expression"),
        ("//p[", "]", "expected an expression"),
        ("1 +", "", "expected an expression"),
        ("concat(1, ", ")", "expected an expression"),
        ("//", "", "expected a name, *, node(), text() or comment()"),
        ("//p/", "string()", "expected a name, *, node(), text() or comment()"),
        ("//p/@", "1", "expected a name, *, node(), text() or comment()"),
        ("//text(", "1)", "expected )"),
        ("//p[1", "", "expected ]"),
        ("//p[1", ")", "expected ]"),
        ("(1", ", 2)", "expected )"),
        ("//p", "]", "unexpected ]"),
        (".", "[1]", "unexpected ["),
        ("/ ", "/p", "unexpected /"),
        ("//é ", "p", "expected an operator"),
        ("1", "e3", "expected an operator"),
        ("//p[@a=", "'b]", "unterminated string; expected a closing quote"),
        ("//p[@a=", "“b”]", "invalid character outside a string literal"),
        ("//p", "#id", "invalid character outside a string literal"),
        ("//p", ":", "invalid character outside a string literal"),
        ("//p", "\0", "invalid character outside a string literal"),
        ("//p/", "sibling::p", "unknown axis sibling"),
        ("//p[", "matches(., 'a')]", "XPath 1.0 has no function matches()"),
        ("", "contains(.)", "too few arguments for contains()"),
        ("1 + ", "last(1)", "too many arguments for last()"),
        ("", "count('a')", "count() requires a node-set argument"),
        ("//p ", "| 1", "both operands of | must be node-sets"),
        ("'a'", "/p", "/ must follow a node-set"),
        ("count(*)", "[1]", "[ must follow a node-set"),
        ("false() and ", "$missing", "undefined variable $missing"),
        ("", "$ a", "expected a name after $"),
    ],
)
def test_invalid_expression_reports_position_and_message(document, before, after, message):
    with pytest.raises(ValueError) as caught:
        document.xpath(before + after, unused="é")
    first_line = str(caught.value).splitlines()[0]
    assert first_line == f"bad XPath expression at position {len(before)}: {message}"


@pytest.mark.parametrize("opening, closing", [("(", ")"), ("self::*[", "]"), ("boolean(", ")")])
def test_nesting_is_limited(document, opening, closing):
    element = document.find("b")
    assert element.xpath(opening * 256 + "." + closing * 256)
    with pytest.raises(ValueError, match="nesting depth must be at most 256"):
        element.xpath(opening * 257 + "." + closing * 257)


def test_long_expression_does_not_exceed_the_nesting_limit(document):
    assert document.xpath("+".join(["(1)"] * 20_000)) == 20_000
    assert document.xpath("-" * 20_001 + "1") == -1
    assert document.xpath("count(//b" + "/../b[1]" * 5_000 + ")") == 1
    assert document.xpath(f"concat({','.join(['//b'] * 1_000)})") == "two" * 1_000


EXPRESSION_TOKENS = """/ // . .. @ * [ ] ( ) , | - + = != < 1 .5 'a' " $ $v p td:* o:p and div ::
    child:: ancestor:: text() node( count( id( concat( last() é \0""".split()


@given(st.lists(st.sampled_from([*EXPRESSION_TOKENS, " "]), max_size=12).map("".join))
def test_arbitrary_expression_returns_a_value_or_reports_a_position(document, expression):
    try:
        assert isinstance(document.xpath(expression, v=document), list | float | str | bool)
    except ValueError as error:
        assert str(error).startswith("bad XPath expression at position")
