"""`Element`: names, attributes and selector tests."""

from collections.abc import Iterable, Mapping
from typing import TypeVar, overload

from ..._runtime.abi_constants import (
    NODE_WORDS,
    PAGE_CONTEXT_ENCODES_HTML,
    PAGE_CONTEXT_IS_IN_FORM,
    SELECT_CLOSEST,
    SELECT_SELF,
)
from ..attributes import Attributes
from ..css import match_element
from ..mutation import create_detached_element
from ..node_handle import create_first_element, create_node
from ..node_values import get_namespace, read_attribute, read_name
from .document import Fragment
from .editable import Child, ChildNode, ParentNode
from .table_methods import TableMethods

Default = TypeVar("Default")


class Element(ParentNode, ChildNode, TableMethods):
    """An HTML, SVG or MathML element. The constructor creates one with no parent.

    `element[name]` is `element.attrs[name]`, and `get` is another name for `attr`.

    Args:
        tag: The tag name. Prefix a foreign element with its namespace: `"svg path"`, `"math mi"`.
        attrs: The attribute values by name.
        children: The nodes to move into the element. A `str` becomes a text node.

    Raises:
        TypeError: If a name or value is not a `str`, or a child is neither a node nor a `str`.
        ValueError: If `tag` or an attribute name is invalid, or `extend` rejects `children`.
    """

    __slots__ = ()

    def __init__(
        self, tag: str, attrs: Mapping[str, str] | None = None, children: Iterable[Child] = ()
    ) -> None:
        self._state, self._id = create_detached_element(tag, attrs or {})
        if children:
            self.extend(children)

    def __repr__(self) -> str:
        return f"<Element {self.tag!r}>"

    @property
    def tag(self) -> str:
        """The local name, in lower case except for SVG's mixed-case names such as `clipPath`."""
        state, node_id = self._state, self._id
        try:
            return state.names[state.links[node_id * NODE_WORDS]]
        except KeyError:
            return read_name(state, node_id)

    @property
    def namespace(self) -> str:
        """The namespace: `"html"`, `"svg"` or `"math"`."""
        return get_namespace(self._state, self._id)

    @property
    def attrs(self) -> Attributes:
        """A live, mutable mapping of the attributes, in source order."""
        attributes = Attributes()
        attributes._element = self
        return attributes

    @overload
    def attr(self, name: str) -> str | None:
        ...

    @overload
    def attr(self, name: str, default: Default) -> str | Default:
        ...

    def attr(self, name: str, default: object = None) -> object:
        """Return the value of an attribute.

        Args:
            name: The attribute name, in any ASCII case.
            default: The value to return if the attribute is absent.

        Returns:
            The value, with character references decoded, or `default`.
        """
        state, node_id = self._state, self._id
        if state.is_edited:
            state, node_id = self._get_attribute_location()
        try:
            value = state.cache.attribute_values[name][node_id]
        except KeyError:
            value = read_attribute(state, node_id, name)
        return default if value is None else value

    get = attr

    def __getitem__(self, name: str) -> str:
        if not isinstance(name, str):
            raise TypeError(f"name must be a str; got {name!r}. Use children[index] for a child")
        if (value := self.attr(name)) is None:
            raise KeyError(name)
        return value

    def __setitem__(self, name: str, value: str) -> None:
        self.attrs[name] = value

    def __delitem__(self, name: str) -> None:
        del self.attrs[name]

    __iter__ = None  # Otherwise Python would iterate by calling __getitem__ with indexes.

    @property
    def content(self) -> Fragment | None:
        """The content of a `template` element, or `None` for any other element."""
        state, node_id = self._resolve_location()
        content = create_node(state, node_id + 1) if self._is_html_element("template") else None
        return content if isinstance(content, Fragment) else None

    def set_inner_html(self, markup: str) -> None:
        """Replace the children, or the content of a `template`, with parsed markup.

        Args:
            markup: The HTML to parse, with this element as the context element.

        Raises:
            TypeError: If `markup` is not a `str`.
            ValueError: If this is a text-only element such as `script`, and `markup` would end it.
            LimitError: If the operation exceeds the sandbox's limits.
        """
        if self.content:
            self._set_inner_html(markup, "template", to_content=True)
        else:
            prefix = "" if self.namespace == "html" else f"{self.namespace} "
            self._set_inner_html(
                markup, prefix + self.tag, context_flags=self._get_context_flags(markup)
            )

    def _get_context_flags(self, markup: str) -> int:
        """Return what the fragment parser needs to know of this element, besides its name."""
        flags = 0
        encoding = self.tag == "annotation-xml" and self.attr("encoding")
        if encoding and encoding.lower() in ("text/html", "application/xhtml+xml"):
            flags |= PAGE_CONTEXT_ENCODES_HTML
        if isinstance(markup, str) and "<form" in markup.lower() and self.closest("form"):
            flags |= PAGE_CONTEXT_IS_IN_FORM
        return flags

    def matches(self, selector: str) -> bool:
        """Test this element against a CSS selector.

        Args:
            selector: A CSS selector list.

        Returns:
            Whether this element matches.

        Raises:
            TypeError: If `selector` is not a `str`.
            ValueError: If `selector` is invalid or unsupported.
            LimitError: If the operation exceeds the sandbox's limits.
        """
        state, node_id = self._get_location()
        return bool(match_element(state, node_id, selector, SELECT_SELF))

    def closest(self, selector: str) -> "Element | None":
        """Return this element or its nearest ancestor that matches a CSS selector.

        Args:
            selector: A CSS selector list.

        Returns:
            The matching element, or `None`.

        Raises:
            TypeError: If `selector` is not a `str`.
            ValueError: If `selector` is invalid or unsupported.
            LimitError: If the operation exceeds the sandbox's limits.
        """
        state, node_id = self._get_location()
        match_ids = match_element(state, node_id, selector, SELECT_CLOSEST)
        return create_first_element(state, match_ids)
