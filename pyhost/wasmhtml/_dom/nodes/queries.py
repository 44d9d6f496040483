"""The methods of `Node` that search its descendants."""

from collections.abc import Iterable, Mapping
from itertools import islice
from typing import TYPE_CHECKING, Any, cast

from ..css import select_elements
from ..extraction import select_records, select_values
from ..find import Filter, compile_filters, find_elements, validate_limit
from ..node_handle import NodeHandle, create_block_elements
from ..xpath import evaluate_xpath
from .string_match import iterate_string_matches

if TYPE_CHECKING:
    from .element import Element
    from .node import Node


class QueryMethods(NodeHandle):
    """The base class of `Node` that has its filter, selector and XPath methods."""

    __slots__ = ()

    def find(
        self,
        tag: Filter | None = None,
        attrs_or_class: Mapping[str, Filter] | Filter | None = None,
        /,
        *,
        attrs: Mapping[str, Filter] | None = None,
        class_: Filter | None = None,
        text: Filter | None = None,
        string: Filter | None = None,
        recursive: bool = True,
        **attributes: Filter,
    ) -> "Element | Any | None":
        """Return the first descendant element that matches every filter.

        `find_all` describes the types of filter.

        Args:
            tag: A filter for the tag name. A `str` matches in any ASCII case.
            attrs_or_class: A value for `attrs` if it is a mapping, and otherwise for `class_`.
            attrs: Filters by attribute name, for names that are not valid keywords.
            class_: A filter that is applied to the whole `class` value and to each name in it.
            text: A filter for the element's whole, untrimmed `text`.
            string: A filter for BeautifulSoup's `string`: the data of the element's only child, or
                of that child's only child, and so on. If it is the only filter, the search is for
                strings instead of elements, and each result is a `StringMatch`.
            recursive: If false, search only the children.
            **attributes: Filters by attribute name.

        Returns:
            The first match in document order, or `None`.

        Raises:
            TypeError: If a filter has an unsupported type.
            LimitError: If the operation exceeds the sandbox's limits.
        """
        if string and not (tag or attrs_or_class or attrs or attributes) and class_ is text is None:
            return next(iterate_string_matches(cast("Node", self), string, recursive), None)
        filters, predicates = compile_filters(
            tag, attrs_or_class, attrs, class_, text, string, recursive, attributes
        )
        state, node_id = self._get_location()
        elements = find_elements(state, node_id, filters, predicates, 1)
        return elements[0] if elements else None

    def find_all(
        self,
        tag: Filter | None = None,
        attrs_or_class: Mapping[str, Filter] | Filter | None = None,
        /,
        *,
        attrs: Mapping[str, Filter] | None = None,
        class_: Filter | None = None,
        text: Filter | None = None,
        string: Filter | None = None,
        recursive: bool = True,
        limit: int | None = None,
        **attributes: Filter,
    ) -> "list[Element | Any]":
        """Return the descendant elements that match every filter.

        A filter is a `str` (matches an equal value), a compiled pattern (matches with `search`), a
        callable (matches if it returns true), `True` or `False` (matches a present or an absent
        attribute), or a list, tuple or set of filters (matches if any of them does).

        Args:
            tag: A filter for the tag name. A `str` matches in any ASCII case.
            attrs_or_class: A value for `attrs` if it is a mapping, and otherwise for `class_`.
            attrs: Filters by attribute name, for names that are not valid keywords.
            class_: A filter that is applied to the whole `class` value and to each name in it.
            text: A filter for the element's whole, untrimmed `text`.
            string: A filter for BeautifulSoup's `string`: the data of the element's only child, or
                of that child's only child, and so on. If it is the only filter, the search is for
                strings instead of elements, and each result is a `StringMatch`.
            recursive: If false, search only the children.
            limit: The maximum number of results, or `None` for all.
            **attributes: Filters by attribute name.

        Returns:
            The matches in document order.

        Raises:
            TypeError: If a filter or `limit` has an unsupported type.
            ValueError: If `limit` is negative.
            LimitError: If the operation exceeds the sandbox's limits.
        """
        if string and not (tag or attrs_or_class or attrs or attributes) and class_ is text is None:
            matches = iterate_string_matches(cast("Node", self), string, recursive)
            return list(islice(matches, validate_limit(limit)))
        filters, predicates = compile_filters(
            tag, attrs_or_class, attrs, class_, text, string, recursive, attributes
        )
        state, node_id = self._get_location()
        return find_elements(state, node_id, filters, predicates, validate_limit(limit))

    def select(self, selector: str, *, limit: int | None = None) -> list["Element"]:
        """Return the descendant elements that match a CSS selector.

        As in a browser, the selector is matched against the whole tree, and `:scope` is this node.

        Args:
            selector: A CSS selector list.
            limit: The maximum number of results, or `None` for all.

        Returns:
            The matches in document order.

        Raises:
            TypeError: If `selector` is not a `str`, or `limit` is not an integer.
            ValueError: If `selector` is invalid or unsupported, or `limit` is negative.
            LimitError: If the operation exceeds the sandbox's limits.
        """
        state, node_id = self._state, self._id
        if state.is_edited:  # This and the cache lookup are inline, for loops over rows.
            state, node_id = self._get_location()
        block = limit is None and type(selector) is str and state.cache.query_blocks.get(selector)
        if block and (index := block.start_indexes.pop(node_id, None)) is not None:
            return create_block_elements(state, block, index)
        return select_elements(state, node_id, selector, limit)

    def select_one(self, selector: str) -> "Element | None":
        """Return the first descendant element that matches a CSS selector.

        Args:
            selector: A CSS selector list.

        Returns:
            The first match in document order, or `None`.

        Raises:
            TypeError: If `selector` is not a `str`.
            ValueError: If `selector` is invalid or unsupported.
            LimitError: If the operation exceeds the sandbox's limits.
        """
        state, node_id = self._get_location()
        elements: list[Element] = select_elements(state, node_id, selector, 1)
        return elements[0] if elements else None

    def select_values(self, selector: str, *, limit: int | None = None) -> list[str]:
        """Return a string for each match of a CSS selector, in one call into the sandbox.

        Args:
            selector: A CSS selector list. As in parsel, `a::attr(href)` selects an attribute where
                it is present, `a::text` each child text node, and `a ::text` each descendant text
                node. Without these, the value of a match is its visible text.
            limit: The maximum number of results, or `None` for all.

        Returns:
            The values in document order.

        Raises:
            TypeError: If `selector` is not a `str`, or `limit` is not an integer.
            ValueError: If `selector` is invalid or unsupported, or `limit` is negative.
            LimitError: If the operation exceeds the sandbox's limits.
        """
        state, node_id = self._get_location()
        return select_values(state, node_id, selector, validate_limit(limit))

    def select_records(
        self, selector: str, fields: Mapping[str, str], *, limit: int | None = None
    ) -> list[dict[str, str | None]]:
        """Return a dict for each match of a CSS selector, in one call into the sandbox.

        Args:
            selector: A CSS selector list for the elements that become records.
            fields: For each key of a record, a selector as in `select_values`, which is applied to
                the record's element. `:scope` is that element, as in `:scope::attr(id)`.
            limit: The maximum number of records, or `None` for all.

        Returns:
            The records in document order. A field is the first value of its selector, or `None`.

        Raises:
            TypeError: If a selector is not a `str`, `fields` is not a mapping, or `limit` is not an
                integer.
            ValueError: If a selector is invalid or unsupported, `fields` is empty, or `limit` is
                negative.
            LimitError: If the operation exceeds the sandbox's limits.
        """
        state, node_id = self._get_location()
        return select_records(state, node_id, selector, fields, validate_limit(limit))

    def xpath(
        self, expression: str, /, **variables: "str | bool | float | Node | Iterable[Node]"
    ) -> Any:
        """Evaluate an XPath 1.0 expression with this node as the context node.

        Args:
            expression: The XPath expression.
            **variables: The value of each `$name` in `expression`: a `str`, `bool`, number, node
                or iterable of nodes.

        Returns:
            A `float`, `str` or `bool`, or for a node-set a list in document order, in which
            attributes and text nodes are plain strings.

        Raises:
            TypeError: If `expression` is not a `str`, or a variable has an unsupported type.
            ValueError: If `expression` is invalid, or a variable has a node of another document.
            LimitError: If the operation exceeds the sandbox's limits.
        """
        state, node_id = self._state, self._id
        if state.is_edited:  # Inline, for loops over rows.
            state, node_id = self._get_location()
        return evaluate_xpath(state, node_id, expression, variables)
