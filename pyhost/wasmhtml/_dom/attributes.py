"""The attributes of an element as a mapping."""

from collections.abc import ItemsView, Iterator, MutableMapping, ValuesView
from typing import Any

from .._runtime.abi_constants import EDIT_DELETE_ATTRIBUTE, EDIT_SET_ATTRIBUTE
from .._runtime.atomic import run_edit
from .edit_queue import queue_edit
from .markup_validation import encode_attribute, encode_data
from .node_handle import NodeHandle
from .node_values import read_attribute, read_attribute_map


class Attributes(MutableMapping[str, str]):
    """A live, mutable mapping of an element's attributes, in source order.

    `Element.attrs` returns it. Lookups ignore ASCII case. `attrs[name] = value` and
    `del attrs[name]` edit the document. An assignment raises `TypeError` unless `name` and `value`
    are `str`, and `ValueError` if `name` is not a valid attribute name or `value` contains U+0000.
    """

    __slots__ = ("_element",)
    _element: NodeHandle

    def _get_attribute_map(self) -> dict[str, str]:
        """Return the cached dict, which an edit replaces and never modifies."""
        return read_attribute_map(*self._element._get_attribute_location())

    def get(self, name: str, default: Any = None) -> Any:
        """Return the value of an attribute.

        Args:
            name: The attribute name, in any ASCII case.
            default: The value to return if the attribute is absent.

        Returns:
            The value, with character references decoded, or `default`.
        """
        if not isinstance(name, str):
            return default
        state, node_id = self._element._get_attribute_location()
        try:
            value = state.cache.attribute_values[name][node_id]
        except KeyError:
            value = read_attribute(state, node_id, name)
        return default if value is None else value

    def __getitem__(self, name: str) -> str:
        element = self._element
        state, node_id = element._state, element._id
        try:
            value = None if state.is_edited else state.cache.attribute_values[name][node_id]
        except KeyError:
            value = state.cache.attribute_maps.get(node_id, {}).get(name)
        if value is None and (value := self.get(name)) is None:
            raise KeyError(name)
        return value

    def __contains__(self, name: Any) -> bool:
        return self.get(name) is not None

    def __iter__(self) -> Iterator[str]:
        return iter(self._get_attribute_map())

    def __len__(self) -> int:
        return len(self._get_attribute_map())

    def items(self) -> ItemsView[str, str]:
        """Return the attributes as `(name, value)` pairs.

        Returns:
            A snapshot in source order, which later edits do not change.
        """
        return self._get_attribute_map().items()

    def values(self) -> ValuesView[str]:
        """Return the attribute values.

        Returns:
            A snapshot in source order, which later edits do not change.
        """
        return self._get_attribute_map().values()

    def __setitem__(self, name: str, value: str) -> None:
        element, argument = self._element, encode_attribute(name, value)
        run_edit(queue_edit, element._state, element._id, EDIT_SET_ATTRIBUTE, argument)

    def __delitem__(self, name: str) -> None:
        if name not in self:
            raise KeyError(name)
        element, argument = self._element, encode_data(name, "name")
        run_edit(queue_edit, element._state, element._id, EDIT_DELETE_ATTRIBUTE, argument)

    def __copy__(self) -> dict[str, str]:
        return dict(self._get_attribute_map())

    def __deepcopy__(self, memo: object) -> dict[str, str]:
        return self.__copy__()

    def __repr__(self) -> str:
        return repr(self._get_attribute_map())
