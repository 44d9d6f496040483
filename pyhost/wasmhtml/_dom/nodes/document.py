"""`Document` and `Fragment`: the root nodes."""

from .editable import ParentNode
from .node import Node


class Document(ParentNode):
    """The root node of a parsed page, as returned by `parse`."""

    __slots__ = ()

    _set_text = Node._set_text  # Read-only, unlike the text of other parent nodes.

    @property
    def encoding(self) -> str | None:
        """The WHATWG name of the page's encoding, or `None` if the page was parsed from a `str`.

        For an `encoding=` that only Python can decode, it is the name of the Python codec.
        """
        return self._state.encoding


class Fragment(ParentNode):
    """The content of a `template` element, as returned by `Element.content`.

    Inserting a fragment into another node moves the fragment's children.
    """

    __slots__ = ()

    def set_inner_html(self, markup: str) -> None:
        """Replace the children with the nodes that `markup` produces inside a `template`.

        Args:
            markup: The HTML to parse.

        Raises:
            TypeError: If `markup` is not a `str`.
            LimitError: If the operation exceeds the sandbox's limits.
        """
        self._set_inner_html(markup, "template")
