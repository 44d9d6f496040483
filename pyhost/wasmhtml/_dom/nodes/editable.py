"""The editing methods, grouped as in the DOM standard's ParentNode and ChildNode interfaces."""

import operator
from collections.abc import Iterable
from typing import TYPE_CHECKING, Self, TypeVar

from ..._runtime.abi_constants import (
    EDIT_INSERT,
    EDIT_INSERT_AFTER,
    EDIT_INSERT_BEFORE,
    EDIT_REMOVE,
    EDIT_REPLACE,
    EDIT_REPLACE_CHILDREN,
    EDIT_UNWRAP,
    EDIT_WRAP,
    KIND_DOCUMENT,
    KIND_ELEMENT,
    KIND_FRAGMENT,
    KIND_TEXT,
)
from ..._runtime.atomic import run_edit
from ..edit_queue import queue_edit
from ..markup_validation import encode_data
from ..mutation import (
    InsertedNode,
    assign_fragment,
    assign_text,
    edit_node,
    insert_nodes,
    parse_inner_html,
    remove_text_node,
)
from ..node_values import get_node_kind
from .node import Node

if TYPE_CHECKING:
    from .element import Element

Child = Node | str
Wrapper = TypeVar("Wrapper", bound="Element")

_MAX_INDEX = (1 << 31) - 1


def _insert_children(
    target: Node, edit_type: int, children: Iterable[Child], index: int = 0
) -> None:
    """Insert `children` relative to `target`. A fragment is replaced by its children."""
    nodes: list[InsertedNode] = []
    for child in children:
        if isinstance(child, str):
            if child:
                nodes.append(encode_data(child, "text"))
            continue
        kind = get_node_kind(child._state, child._id) if isinstance(child, Node) else KIND_DOCUMENT
        if kind == KIND_DOCUMENT:
            raise TypeError(
                f"child must be a str or a node other than a Document; got {type(child).__name__}"
            )
        if kind == KIND_FRAGMENT:
            nodes += [node._get_location() for node in child.children]
        else:
            nodes.append((child._state, child._id))
    insert_nodes(target._state, target._id, edit_type, nodes, index)


class ParentNode(Node):
    """A node that can have children: a `Document`, a `Fragment` or an `Element`."""

    __slots__ = ()

    def append(self, child: Child) -> None:
        """Add a child after the last child.

        Args:
            child: The node to move, from any document. A `str` becomes a text node.

        Raises:
            TypeError: If `child` is a `Document`, or is neither a node nor a `str`.
            ValueError: If the edit would create a cycle, put U+0000 in text, or put markup in a
                text-only element such as `script`.
        """
        _insert_children(self, EDIT_INSERT, [child], _MAX_INDEX)

    def extend(self, children: Iterable[Child]) -> None:
        """Add several children after the last child, in one edit.

        Args:
            children: The nodes to move, from any document. A `str` becomes a text node.

        Raises:
            TypeError: If one of `children` is a `Document`, or is neither a node nor a `str`.
            ValueError: If the edit would create a cycle, put U+0000 in text, or put markup in a
                text-only element such as `script`.
        """
        children = [children] if isinstance(children, str) else children
        _insert_children(self, EDIT_INSERT, children, _MAX_INDEX)

    def insert(self, index: int, child: Child) -> None:
        """Add a child before the child that is currently at `index`.

        Args:
            index: The position, interpreted as by `list.insert`.
            child: The node to move, from any document. A `str` becomes a text node.

        Raises:
            TypeError: If `child` is a `Document`, or is neither a node nor a `str`.
            ValueError: If the edit would create a cycle, put U+0000 in text, or put markup in a
                text-only element such as `script`.
        """
        index = max(-_MAX_INDEX, min(operator.index(index), _MAX_INDEX))
        _insert_children(self, EDIT_INSERT, [child], index & 0xFFFFFFFF)

    def clear(self) -> None:
        """Remove all children."""
        _insert_children(self, EDIT_REPLACE_CHILDREN, [])

    def _set_text(self, text: str) -> None:
        assign_text(self._state, self._id, text)

    def _set_inner_html(
        self, markup: str, context: str, to_content: bool = False, context_flags: int = 0
    ) -> None:
        state, node_id = self._resolve_location()
        fragment = parse_inner_html(state, markup, context, context_flags)
        assign_fragment(state, node_id, fragment, to_content)


class ChildNode(Node):
    """A node that can have a parent: any node but a `Document` or a `Fragment`."""

    __slots__ = ()

    def insert_before(self, *nodes: Child) -> None:
        """Insert nodes immediately before this node.

        Args:
            *nodes: The nodes to move, from any document. A `str` becomes a text node.

        Raises:
            TypeError: If one of `nodes` is a `Document`, or is neither a node nor a `str`.
            ValueError: If this node has no parent, or if the edit would create a cycle, put U+0000
                in text, or put markup in a text-only element such as `script`.
        """
        _insert_children(self, EDIT_INSERT_BEFORE, nodes)

    def insert_after(self, *nodes: Child) -> None:
        """Insert nodes immediately after this node.

        Args:
            *nodes: The nodes to move, from any document. A `str` becomes a text node.

        Raises:
            TypeError: If one of `nodes` is a `Document`, or is neither a node nor a `str`.
            ValueError: If this node has no parent, or if the edit would create a cycle, put U+0000
                in text, or put markup in a text-only element such as `script`.
        """
        _insert_children(self, EDIT_INSERT_AFTER, nodes)

    def replace_with(self, *nodes: Child) -> None:
        """Replace this node with other nodes.

        Args:
            *nodes: The nodes to move, from any document. A `str` becomes a text node.

        Raises:
            TypeError: If one of `nodes` is a `Document`, or is neither a node nor a `str`.
            ValueError: If this node has no parent, or if the edit would create a cycle, put U+0000
                in text, or put markup in a text-only element such as `script`.
        """
        _insert_children(self, EDIT_REPLACE, nodes)

    def wrap(self, wrapper: Wrapper) -> Wrapper:
        """Replace this node with `wrapper`, and append this node to `wrapper`.

        Args:
            wrapper: The element to move, from any document.

        Returns:
            `wrapper`.

        Raises:
            TypeError: If `wrapper` is not an `Element`.
            ValueError: If the edit would create a cycle, or put markup in a text-only element such
                as `script`.
        """
        if not isinstance(wrapper, Node) or get_node_kind(*wrapper._get_location()) != KIND_ELEMENT:
            raise TypeError(f"wrapper must be an Element; got {type(wrapper).__name__}")
        _insert_children(self, EDIT_WRAP, [wrapper])
        return wrapper

    def unwrap(self) -> Self:
        """Replace this node with its children.

        Returns:
            This node, now detached and empty.

        Raises:
            ValueError: If this node has no parent, or the edit would put markup in a text-only
                element such as `script`.
        """
        edit_node(self._state, self._id, EDIT_UNWRAP)
        return self

    def extract(self) -> Self:
        """Remove this node from its parent, if it has one.

        Returns:
            This node, with its descendants.

        Raises:
            ValueError: If the text that remains in a text-only element such as
                `script` would form its end tag.
        """
        self.decompose()
        return self

    def decompose(self) -> None:
        """Remove this node from its parent, like `extract`. Handles for it stay readable.

        Raises:
            ValueError: If the text that remains in a text-only element such as
                `script` would form its end tag.
        """
        state, node_id = self._state, self._id
        if get_node_kind(state, node_id) == KIND_TEXT:
            remove_text_node(state, node_id)
        else:
            run_edit(queue_edit, state, node_id, EDIT_REMOVE, b"")
