"""Random edits of two documents, compared with a reference model in plain Python."""

import pickle

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import wasmhtml
from support.trees import dump_tree, get_checked_children
from wasmhtml import Element, Text

TEXTS = st.text("ab <&\"'\r語", min_size=1, max_size=5) | st.just("long " * 200)
TAGS = st.sampled_from(["div", "b", "td", "my-tag", "other-tag"])


class NodeModel:
    def __init__(self, node, models):
        self.node, self.parent, self.children = node, None, []
        self.is_element, self.hash = isinstance(node, Element), hash(node)
        self.value = dict(node.attrs) if self.is_element else node.text
        models.append(self)
        self.insert_children([NodeModel(child, models) for child in node.children], None)

    def contains_node(self, other):
        return other is self or (other.parent is not None and self.contains_node(other.parent))

    def detach(self):
        if self.parent:
            self.parent.children.remove(self)
        self.parent = None

    def get_next_sibling(self):
        return (self.parent.children + [None])[self.parent.children.index(self) + 1]

    def insert_children(self, items, next_sibling):
        for item in items:
            next_sibling = item.get_next_sibling() if item is next_sibling else next_sibling
            item.detach()
            item.parent = self
            self.children.insert((self.children + [None]).index(next_sibling), item)

    def get_text(self):
        return (
            "".join(child.get_text() for child in self.children) if self.is_element else self.value
        )

    def assert_matches_node(self):
        assert get_checked_children(self.node) == tuple(child.node for child in self.children)
        assert self.node.parent == (self.parent and self.parent.node)
        assert (self.node.text, hash(self.node)) == (self.get_text(), self.hash)
        assert not self.is_element or list(self.node.attrs.items()) == list(self.value.items())


def apply_random_move(draw, target, items):
    parent_methods = ["extend"] * target.is_element
    name = draw(st.sampled_from([*parent_methods, "insert_before", "insert_after", "replace_with"]))
    parent, nodes = target if name == "extend" else target.parent, [item.node for item in items]
    arguments = [nodes] if name == "extend" else nodes
    if parent is None or any(item.contains_node(parent) for item in items):
        with pytest.raises(ValueError):
            getattr(target.node, name)(*arguments)
        return
    getattr(target.node, name)(*arguments)
    next_sibling = (
        None
        if name == "extend"
        else target
        if name == "insert_before"
        else target.get_next_sibling()
    )
    if name == "replace_with":
        target.detach()
    parent.insert_children(items, next_sibling)


def apply_random_edit(draw, models):
    any_model = st.sampled_from(models)
    target, other = draw(any_model), draw(any_model)
    kind = draw(st.sampled_from("move move move new text set delete wrap unwrap extract".split()))
    if kind == "move":
        apply_random_move(draw, target, draw(st.lists(any_model, max_size=3)))
    elif kind == "new":
        NodeModel(draw(st.builds(Text, TEXTS) | st.builds(Element, TAGS)), models)
    elif kind == "text":
        target.node.text = text = draw(TEXTS)
        if target.is_element:
            for child in target.children[:]:
                child.detach()
            target.insert_children([NodeModel(target.node.children[0], models)], None)
            assert target.get_text() == text
        else:
            target.value = text
    elif kind == "set" and target.is_element:
        name = draw(TAGS)
        target.node.attrs[name] = target.value[name] = draw(TEXTS)
    elif kind == "delete" and target.is_element and target.value:
        name = draw(st.sampled_from(list(target.value)))
        assert target.node.attrs.pop(name) == target.value.pop(name)
    elif kind == "wrap" and other.is_element and not other.contains_node(target):
        target.node.wrap(other.node)
        target.parent.insert_children([other], target) if target.parent else other.detach()
        other.insert_children([target], None)
    elif kind == "unwrap" and target.parent:
        target.node.unwrap()
        target.parent.insert_children(target.children[:], target)
        target.detach()
    elif kind == "extract":
        target.node.extract()
        target.detach()


@settings(max_examples=150)
@given(st.data())
def test_random_edits_match_reference_model(data):
    models = []
    first = wasmhtml.parse("<p id=1 class='a b'>x&amp;<b b=2>y<p>z</b><x-y>").find("html").extract()
    for root in first, wasmhtml.parse_fragment("<ul><li>1<li div>2</ul>3"):
        NodeModel(root, models)
    for _ in range(data.draw(st.integers(10, 40))):
        apply_random_edit(data.draw, models)
        data.draw(st.sampled_from(models)).assert_matches_node()
    for model in models:
        model.assert_matches_node()
    assert dump_tree(pickle.loads(pickle.dumps(first))) == dump_tree(first)
