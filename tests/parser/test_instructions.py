import copy
import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

import wasmhtml
from wasmhtml import ProcessingInstruction


def parse_instruction(markup):
    return wasmhtml.parse_fragment(markup).children[0]


def test_instruction_has_target_and_data():
    root = wasmhtml.parse_fragment("<?Php \r\n echo &amp;\r\n\0; ?>a")
    node = root.children[0]
    assert isinstance(node, ProcessingInstruction) and node == next(root.descendants)
    assert (node.target, node.data, node.text) == ("Php", *["echo &amp;\n\ufffd; "] * 2)
    assert (node.children, root.text) == ((), "a")
    assert node.html == "<?Php echo &amp;\n\ufffd; ?>"
    assert repr(parse_instruction("<?a b>")) == "<ProcessingInstruction 'a' 'b'>"
    assert pickle.loads(pickle.dumps(node)).target == "Php"


def test_instruction_is_not_cell_text():
    assert wasmhtml.parse("<table><?a b><tr><td><?c d><td>1<?e f>2").tables() == [[["", "12"]]]


@pytest.mark.parametrize("markup, data", [("<?a>", ""), ("<?a?b>", "?b"), ("<?a \n b ?>", "b ")])
def test_instruction_can_be_moved_and_copied(markup, data):
    node, parent = parse_instruction(markup), wasmhtml.Element("p")
    parent.append(node)
    parent.append(copy.copy(node))
    assert [(child.target, child.data) for child in parent.children] == [("a", data)] * 2
    node.decompose()
    assert parent.inner_html == f"<?a {data}?>"


@given(st.from_regex(r"[a-w_][A-Z0-9_-]{0,3}", fullmatch=True), st.text("a ?<&\"'é\n", max_size=6))
def test_assigned_data_round_trips(target, data):
    node = ProcessingInstruction(target)
    node.data = data
    assert (node.target, node.data) == (target, data)
    reparsed = parse_instruction(ProcessingInstruction(target, data).html)
    assert (reparsed.target, reparsed.data) == (target, data.lstrip())


@pytest.mark.parametrize(
    "target, data",
    [("", ""), ("1", ""), ("a b", ""), ("XML", ""), ("a\n", ""), ("a", ">"), ("a", "</noscript ")],
)
def test_markup_in_instruction_is_rejected(target, data):
    with pytest.raises(ValueError, match="(target|data) must"):
        ProcessingInstruction(target, data)


def test_xpath_selects_instructions():
    document = wasmhtml.parse("<p><?a 1><?A 2><!--3--><?a 4?></p>")
    assert [node.data for node in document.xpath("//processing-instruction()")] == ["1", "2", "4"]
    assert document.xpath("string(//processing-instruction('a')[2])") == "4"
    assert document.xpath("name(//p/node()[. = 2])") == "A"
    assert document.xpath("count(//comment()) + string-length(//p)") == 1
