"""The result of `find` and `find_all` when `string` is the only filter."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from ..._runtime.abi_constants import KIND_DOCTYPE, KIND_ELEMENT
from ..find import Filter, create_string_predicate
from ..node_values import get_node_kind, read_doctype

if TYPE_CHECKING:
    from .node import Node


class StringMatch(str):
    """The data of a text, comment or doctype node, like BeautifulSoup's `NavigableString`.

    Any attribute that `str` lacks, such as `parent` or `replace_with`, is that of `node`.

    Attributes:
        node: The node.
    """

    node: "Node"

    def __getattr__(self, name: str) -> Any:
        if name == "node" or name.startswith("_"):
            raise AttributeError(f"StringMatch has no attribute {name!r}")
        return getattr(self.node, name)

    def __reduce__(self) -> tuple[Any, ...]:
        return str, (str(self),)  # Otherwise a stored result would include the whole document.


def _format_doctype(name: str, public_id: str, system_id: str) -> str:
    if public_id:
        return f'{name} PUBLIC "{public_id}"' + (f' "{system_id}"' if system_id else "")
    return f'{name} SYSTEM "{system_id}"' if system_id else name


def iterate_string_matches(root: "Node", filter_: Filter, recursive: bool) -> Iterator[StringMatch]:
    """Yield the non-empty strings below `root` that match `filter_`, in document order."""
    predicate = create_string_predicate(filter_)
    for node in root.descendants if recursive else root.children:
        kind = get_node_kind(node._state, node._id)
        if kind == KIND_ELEMENT:
            continue
        is_doctype = kind == KIND_DOCTYPE
        data = _format_doctype(*read_doctype(*node._get_location())) if is_doctype else node.text
        if data and predicate(data):
            match = StringMatch(data)
            match.node = node
            yield match
