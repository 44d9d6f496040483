"""Lists the children of a node: by their links, or during a long traversal by subtree sizes.

The interpreter's cost for each node dominates a traversal, and an index into a list of sizes takes
far fewer instructions than unpacking and validating a node's links.
"""

import struct
from contextlib import suppress
from functools import partial
from typing import Any

from .._core.errors import LimitError
from .._runtime.abi_constants import (
    KIND_ELEMENT,
    KIND_MASK,
    KIND_TEXT,
    NODE_FIELD_FIRST_CHILD,
    NODE_WORDS,
    ROOT_NODE,
)
from .._runtime.atomic import run_locked
from .._runtime.document_state import NODE_SIZE, DocumentState
from .._runtime.prefetch import EMPTY_CACHE
from .._runtime.reply import Reply, create_reply_error
from .node_handle import HANDLE_ALLOCATORS, NodeHandle
from .node_values import get_node_kind

_MAX_NODE_COUNT_FOR_SIZES = 1 << 20  # The list takes about 8 bytes for each node.
_NODES_PER_READ = 128  # Fetching this many sizes costs about as much as one read by links.
_MIN_READ_COUNT = 8

_unpack_info_parent_next = struct.Struct("3I").unpack_from


def list_children(node: NodeHandle) -> tuple[Any, ...]:
    """The child nodes in document order, including text and comments, as a snapshot."""
    state, node_id = node._state, node._id
    sizes = state.cache.subtree_sizes
    if sizes is None or state.is_edited:
        return _list_linked_children(node)
    size = sizes[node_id]
    if size < 2:
        return () if size == 1 else _list_linked_children(node)
    child_id = node_id + 1
    try:
        if size == 2 and not sizes[child_id]:  # The most common case: one text node.
            child = next(HANDLE_ALLOCATORS[KIND_TEXT])
            child._state = state
            child._id = child_id
            child._text = None
            return (child,)
        children = []
        end_id = node_id + size
        while child_id < end_id:
            size = sizes[child_id]
            # Separate branches, because CPython specializes an assignment that sees one class.
            if size > 0:
                child = next(HANDLE_ALLOCATORS[KIND_ELEMENT])
                child._state = state
                child._id = child_id
                child._text = None
                child_id += size
            elif size == 0:
                child = next(HANDLE_ALLOCATORS[KIND_TEXT])
                child._state = state
                child._id = child_id
                child._text = None
                child_id += 1
            else:
                child = _create_child(state, child_id, get_node_kind(state, child_id))
                child_id -= size
            children.append(child)
        if child_id == end_id:  # The children partition the range, so they cannot form a cycle.
            return tuple(children)
    except (IndexError, StopIteration):  # The ID is out of range, or the kind is invalid.
        pass
    detail = f"expected children that partition the subtree of node {node_id}; got ID {child_id}"
    raise create_reply_error("wh_subtree_sizes", detail)


def _create_child(state: DocumentState, node_id: int, kind: int) -> Any:
    child = next(HANDLE_ALLOCATORS[kind])
    child._state = state
    child._id = node_id
    child._text = None
    return child


def _decode_sizes(node_count: int, reply: Reply) -> list[int]:
    if len(reply.text) != 4 * node_count:
        detail = f"expected 4 bytes for each of {node_count} nodes; got {len(reply.text)} bytes"
        raise create_reply_error("wh_subtree_sizes", detail)
    return reply.text.cast("i").tolist()


def _fetch_sizes(state: DocumentState) -> None:
    if not state.is_edited and state.node_count <= _MAX_NODE_COUNT_FOR_SIZES:
        decode = partial(_decode_sizes, state.node_count)
        with suppress(LimitError):
            state.cache.subtree_sizes = state.request(decode, "wh_subtree_sizes", b"", ROOT_NODE)


def _list_linked_children(node: NodeHandle) -> tuple[Any, ...]:
    state, node_id = node._state, node._id
    links, cache = state.links, state.cache  # If the state is not edited yet, `links` is constant.
    if state.is_edited:
        node._get_location()
        return run_locked(_list_children_after_edit, node)
    if cache is EMPTY_CACHE:
        cache = state.record_cache_miss()
    cache.children_read_count += 1
    if cache.children_read_count == _MIN_READ_COUNT + state.node_count // _NODES_PER_READ:
        run_locked(_fetch_sizes, state)
    return _follow_child_links(state, links, node_id)


def _follow_child_links(state: DocumentState, links: memoryview, node_id: int) -> tuple[Any, ...]:
    child_id = links[node_id * NODE_WORDS + NODE_FIELD_FIRST_CHILD]
    if not child_id:
        return ()
    children: list[Any] = []
    remaining_count = state.node_count
    try:
        while remaining_count:  # The count and the parent reject cycles.
            info, parent_id, next_id = _unpack_info_parent_next(links, child_id * NODE_SIZE)
            if parent_id != node_id:
                break
            child = next(HANDLE_ALLOCATORS[info & KIND_MASK])  # _create_child, inlined
            child._state = state
            child._id = child_id
            child._text = None
            if not next_id:
                return (*children, child) if children else (child,)
            children.append(child)
            child_id = next_id
            remaining_count -= 1
    except (struct.error, StopIteration):  # The ID is out of range, or the kind is invalid.
        pass
    expected = f"an acyclic list of the children of node {node_id}"
    raise create_reply_error("wh_parse", f"expected {expected}; got a link to node {child_id}")


def _list_children_after_edit(node: NodeHandle) -> tuple[Any, ...]:
    state, node_id = node._resolve_location()
    children = _follow_child_links(state, state.links, node_id)
    if state.assigned_children:
        state.retain_nodes([child._id for child in children])
    return children
