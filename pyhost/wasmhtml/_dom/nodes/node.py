"""`Node`: navigation, text, serialization and tables, which every kind of node supports."""

import re
from collections.abc import Iterator, Sequence
from itertools import repeat
from typing import TYPE_CHECKING, Any, Self, cast

from ..._runtime.abi_constants import (
    NODE_FIELD_NEXT,
    NODE_FIELD_PARENT,
    NODE_FIELD_PREVIOUS,
    TABLE_RAW,
)
from ..._tables.rows import Rows, read_tables
from ..children import list_children
from ..mutation import copy_node
from ..node_handle import create_elements, create_node
from ..node_values import read_text
from ..serialization import serialize_node
from ..traversal import (
    find_linked_element,
    follow_link,
    iterate_descendants,
    iterate_links,
)
from ..visible_text import read_visible_text
from .queries import QueryMethods

if TYPE_CHECKING:
    from .element import Element
    from .link import Link
    from .table_info import TableInfo


class Node(QueryMethods):
    """The base class of all nodes.

    A `Node` object is a small handle that is created on demand. Handles for the same node are
    equal and have the same hash. They can be pickled and used from any thread, and they stay valid
    when the node is removed or moved to another document. `copy.copy` and `copy.deepcopy` both
    return a deep copy that has no parent.
    """

    __slots__ = ()

    def __repr__(self) -> str:
        return f"<{type(self).__name__}>"

    def __copy__(self) -> Self:
        return cast(Self, create_node(*copy_node(*self._get_location())))

    def __deepcopy__(self, memo: object) -> Self:
        return self.__copy__()

    @property
    def parent(self) -> "Node | None":
        """The parent node, or `None` for a root or a detached node."""
        return follow_link(self, NODE_FIELD_PARENT)

    @property
    def next_sibling(self) -> "Node | None":
        """The next child of the same parent, of any kind, or `None`."""
        return follow_link(self, NODE_FIELD_NEXT)

    @property
    def previous_sibling(self) -> "Node | None":
        """The previous child of the same parent, of any kind, or `None`."""
        return follow_link(self, NODE_FIELD_PREVIOUS)

    @property
    def ancestors(self) -> Iterator["Node"]:
        """An iterator over the parent, its parent and so on, including the `Document`."""
        return iterate_links(self, NODE_FIELD_PARENT)

    @property
    def next_siblings(self) -> Iterator["Node"]:
        """An iterator over the later children of the same parent, of any kind, nearest first."""
        return iterate_links(self, NODE_FIELD_NEXT)

    @property
    def previous_siblings(self) -> Iterator["Node"]:
        """An iterator over the earlier children of the same parent, of any kind, nearest first."""
        return iterate_links(self, NODE_FIELD_PREVIOUS)

    @property
    def next_element_sibling(self) -> "Element | None":
        """The nearest later sibling that is an element, or `None`."""
        return find_linked_element(self, NODE_FIELD_NEXT)

    @property
    def previous_element_sibling(self) -> "Element | None":
        """The nearest earlier sibling that is an element, or `None`."""
        return find_linked_element(self, NODE_FIELD_PREVIOUS)

    if TYPE_CHECKING:

        @property
        def children(self) -> tuple["Node", ...]:
            ...

    else:
        children = property(list_children)  # A delegating method would add a fifth to the cost.

    @property
    def descendants(self) -> Iterator["Node"]:
        """An iterator over all descendants in document order, excluding template content."""
        return iterate_descendants(self)

    @property
    def text(self) -> str:
        """The DOM's textContent. For a document, the text of all its elements.

        Assigning a `str` replaces the children of an element or fragment, or the data of a text or
        comment node. Assigning to a document or doctype raises `AttributeError`.
        """
        state = self._state  # The lookups are inline, because a call would dominate the cost.
        if state.is_edited:
            state, node_id = self._get_location()
        elif (text := self._text) is not None:
            return text
        else:
            node_id = self._id
        text = state.cache.texts.get(node_id)
        return read_text(state, node_id) if text is None else text

    @text.setter
    def text(self, text: str) -> None:
        self._set_text(text)

    def _set_text(self, text: str) -> None:
        raise AttributeError(f"the text of a {type(self).__name__} is read-only")

    @property
    def html(self) -> str:
        """The markup of this node and its descendants, as a browser's outerHTML."""
        state, node_id = self._get_location()
        return serialize_node(state, node_id, False)

    @property
    def inner_html(self) -> str:
        """The markup of this node's descendants, as a browser's innerHTML."""
        state, node_id = self._get_location()
        return serialize_node(state, node_id, True)

    def to_text(self, *, drop: str | None = None) -> str:
        """Return the text that a reader sees, by the same rules as the text of a table cell.

        Unlike `text`, it omits scripts and hidden content, collapses whitespace, and puts each
        block on its own line. The node is read even if it or an ancestor is hidden.

        Args:
            drop: A CSS selector for descendants to treat as hidden, or `None`.

        Returns:
            The trimmed text. It is empty for a comment, a doctype, a script or a style sheet.

        Raises:
            TypeError: If `drop` is not a `str` or `None`.
            ValueError: If `drop` is an invalid selector.
            LimitError: If the operation exceeds the sandbox's limits.
        """
        state, node_id = self._get_location()
        return read_visible_text(state, node_id, drop)

    def to_markdown(self, *, base_url: str | None = None, drop: str | None = None) -> str:
        """Convert what a reader sees to GitHub-flavoured Markdown.

        Data tables become pipe tables, and layout tables become flowing text. Page text is escaped,
        and a link to a URL such as `javascript:` or `data:` becomes plain text.

        Args:
            base_url: The page's URL, against which `<base>` and relative URLs are resolved.
            drop: A CSS selector for descendants to treat as hidden, or `None`.

        Returns:
            The Markdown, which ends with a newline unless it is empty.

        Raises:
            TypeError: If `base_url` or `drop` is not a `str` or `None`.
            ValueError: If `drop` is an invalid selector.
            LimitError: If the operation exceeds the sandbox's limits.
        """
        from ..markdown import convert_to_markdown

        state, node_id = self._get_location()
        return convert_to_markdown(state, node_id, base_url, drop)

    def get_links(self, base_url: str | None = None) -> "list[Link]":
        """Return the links at or below this node, in document order.

        Args:
            base_url: The page's URL, against which `<base>` and relative URLs are resolved.

        Returns:
            A `Link` for each `a` or `area` element that has an `href`, including hidden ones.

        Raises:
            TypeError: If `base_url` is not a `str` or `None`.
            LimitError: If the operation exceeds the sandbox's limits.
        """
        from ..links import read_links
        from .link import Link

        state, node_id = self._get_location()
        urls, texts, link_ids = read_links(state, node_id, base_url)
        fields = zip(urls, texts, create_elements(state, link_ids))
        create_tuple: Any = tuple.__new__  # Like `Link._make`, but with no Python call.
        return list(map(create_tuple, repeat(Link), fields))

    def tables(self, *, raw: bool = False, drop: str | None = None) -> list[Rows]:
        """Return the rows of every table at or below this node.

        Args:
            raw: If true, use each cell's textContent instead of its rendered text, and keep hidden
                and empty rows and cells.
            drop: A CSS selector for elements to treat as hidden, or `None`.

        Returns:
            The result of `Element.rows` for each table, in document order.

        Raises:
            TypeError: If `drop` is not a `str` or `None`.
            ValueError: If `drop` is an invalid selector.
            LimitError: If the operation exceeds the sandbox's limits.
        """
        state, node_id = self._state, self._id
        if state.is_edited:  # Inline, for small pages.
            state, node_id = self._get_location()
        return read_tables(state, node_id, TABLE_RAW if raw else 0, drop)

    def describe_tables(self, *, drop: str | None = None) -> "list[TableInfo]":
        """Return the metadata of every table at or below this node.

        Args:
            drop: A CSS selector for elements to treat as hidden, or `None`.

        Returns:
            A `TableInfo` for each table, in the order of `tables()`.

        Raises:
            TypeError: If `drop` is not a `str` or `None`.
            ValueError: If `drop` is an invalid selector.
            LimitError: If the operation exceeds the sandbox's limits.
        """
        from ..table_metadata import read_table_metadata
        from .table_info import TableInfo, TableList

        state, node_id = self._get_location()
        tables = read_table_metadata(state, node_id, drop)
        elements = create_elements(state, [table.node_id for table in tables])
        return TableList(
            TableInfo(index, *table[:5], element, *table[6:])
            for index, (table, element) in enumerate(zip(tables, elements))
        )

    def get_table(
        self,
        *,
        match: str | re.Pattern[str] | None = None,
        heading: str | re.Pattern[str] | None = None,
        column_names: Sequence[str] | None = None,
    ) -> "Element":
        """Return the largest visible data table at or below this node that passes every filter.

        Layout tables are skipped. Elements with the ARIA role `table`, `grid` or `treegrid` count.

        Args:
            match: A regular expression to search for in the caption and in each cell.
            heading: A case-insensitive substring or a compiled pattern, to search for in the
                caption, the title rows and the last few short lines before the table.
            column_names: Names that the table must all have, each as a whole name or as one level
                of a joined name such as `"Crossings / Summer"`.

        Returns:
            The table's element. Among tables of equal size, it is the first.

        Raises:
            TableNotFoundError: If no table passes. The message lists the candidates.
            TypeError: If a filter has an unsupported type.
            ValueError: If `match` is an invalid regular expression, or a column name is empty.
            LimitError: If the operation exceeds the sandbox's limits.
        """
        from ..._tables.selection import TableSelection
        from ..table_search import find_table_id

        selection = TableSelection(match=match, heading=heading, column_names=column_names)
        state, node_id = self._get_location()
        table: Element = create_elements(state, [find_table_id(state, node_id, selection)])[0]
        return table
