"""`NodeHandle`, a reference to one node of a `DocumentState`, and the factories for handles."""

from collections.abc import Iterator, Mapping
from itertools import repeat, starmap
from typing import Any

from .._runtime.abi_constants import (
    KIND_COMMENT,
    KIND_DOCTYPE,
    KIND_ELEMENT,
    KIND_MASK,
    KIND_PROCESSING_INSTRUCTION,
    KIND_TEXT,
    NODE_WORDS,
)
from .._runtime.atomic import run_atomically, run_locked
from .._runtime.document_state import DocumentState, NodeLocation
from .._runtime.prefetch import QueryBlock
from .._runtime.reply import create_reply_error
from .edit_queue import flush_queue

CHILD_KINDS = bytes(
    [KIND_ELEMENT, KIND_TEXT, KIND_COMMENT, KIND_DOCTYPE, KIND_PROCESSING_INSTRUCTION]
)
# By node kind, an infinite iterator of uninitialized handles: the fastest way to allocate them.
# The iterator is empty for a kind that is not in CHILD_KINDS.
HANDLE_ALLOCATORS: list[Iterator[Any]] = [iter(())] * (KIND_MASK + 1)
_CLASSES_BY_KIND: dict[int, Any] = {}
_allocate: Any = object.__new__


class NodeHandle:
    """A document state and a node ID. Handles that refer to the same node are equal."""

    __slots__ = ("_state", "_id", "_text")
    _state: DocumentState
    _id: int
    # The prefetched text, or None. It is ignored, and may be unset, if `_state` has been edited.
    _text: str | None

    def _resolve_location(self) -> NodeLocation:
        """Return the node's current state and ID, which change when it moves between documents."""
        state, node_id = self._state, self._id
        if node_id in state.moved_nodes:
            state, node_id = state.resolve_location(node_id)
            run_atomically([(setattr, self, "_state", state), (setattr, self, "_id", node_id)])
        return state, node_id

    def _get_location(self) -> NodeLocation:
        """Return the current state and ID for a read, after applying any queued edits."""
        state, node_id = self._state, self._id
        if state.is_edited:
            if state.moved_nodes:
                state, node_id = self._resolve_location()
            if state.queued_edits:
                flush_queue(state)
        return state, node_id

    def _get_attribute_location(self) -> NodeLocation:
        """Like `_get_location`, but applies the queue only if it has edits of this node."""
        state, node_id = self._resolve_location()
        if state.queued_edits and node_id in state.queued_edits:
            flush_queue(state)
        return state, node_id

    def _has_same_location(self, other: "NodeHandle") -> bool:
        return self._resolve_location() == other._resolve_location()

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, NodeHandle):
            return NotImplemented
        if self._state.moved_nodes or other._state.moved_nodes:
            return run_locked(self._has_same_location, other)
        return self._id == other._id and self._state is other._state

    def __hash__(self) -> int:
        return get_node_hash(self._state, self._id)

    def __reduce__(self) -> tuple[Any, ...]:
        return create_node, self._get_location()


def get_node_hash(state: DocumentState, node_id: int) -> int:
    """Return a hash that is the same at every location that the node has had."""
    return state.inherited_hashes.get(node_id) or hash((state.serial_number, node_id))


def register_node_classes(classes_by_kind: Mapping[int, type[NodeHandle]]) -> None:
    """Set the class that the factories instantiate for each node kind."""
    _CLASSES_BY_KIND.update(classes_by_kind)
    for kind in CHILD_KINDS:
        HANDLE_ALLOCATORS[kind] = starmap(_allocate, repeat((classes_by_kind[kind],)))


def create_node(state: DocumentState, node_id: int) -> Any:
    """Return a handle of the class that is registered for the kind of `node_id`."""
    try:
        node = _allocate(_CLASSES_BY_KIND[state.links[node_id * NODE_WORDS] & KIND_MASK])
    except LookupError:
        expected = f"a node of a known kind with an ID below {state.node_count}"
        detail = f"expected {expected}; got node ID {node_id}"
        raise create_reply_error("wh_parse", detail) from None
    if state.assigned_children:
        state.retain_nodes([node_id])
    node._state = state
    node._id = node_id
    node._text = None
    return node


def create_elements(state: DocumentState, node_ids: list[int]) -> list[Any]:
    """Return an `Element` for each of `node_ids`, which the caller has validated."""
    elements = []
    for node_id, element in zip(node_ids, HANDLE_ALLOCATORS[KIND_ELEMENT]):
        element._state = state
        element._id = node_id
        element._text = None
        elements.append(element)
    return elements


def create_block_elements(state: DocumentState, block: QueryBlock, index: int) -> list[Any]:
    """Return an `Element` for each match of the scope whose matches start at `index`."""
    elements = []
    match_ids, texts, allocator = block.match_ids, block.texts, HANDLE_ALLOCATORS[KIND_ELEMENT]
    while node_id := match_ids[index]:
        element = next(allocator)
        element._state = state
        element._id = node_id
        element._text = texts[index]
        elements.append(element)
        index += 1
    return elements


def create_first_element(state: DocumentState, node_ids: list[int]) -> Any | None:
    """Return the `Element` for `node_ids[0]`, or `None` if `node_ids` is empty."""
    if not node_ids:
        return None
    element = _allocate(_CLASSES_BY_KIND[KIND_ELEMENT])
    element._state = state
    element._id = node_ids[0]
    element._text = None
    return element


def create_shared_elements(state: DocumentState, node_ids: list[int]) -> list[Any]:
    """Return `node_ids` with one shared `Element` for each distinct ID, and `None` for ID 0."""
    distinct_ids = list(set(node_ids) - {0})
    elements = dict(zip(distinct_ids, create_elements(state, distinct_ids)))
    return list(map(elements.get, node_ids))
