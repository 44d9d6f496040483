"""Follows the links between nodes, and iterates over the descendants of a node."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from .._runtime.abi_constants import (
    KIND_ELEMENT,
    NODE_FIELD_NEXT,
    NODE_FIELD_PREVIOUS,
    NODE_WORDS,
)
from .._runtime.atomic import run_locked
from .._runtime.document_state import DocumentState
from .._runtime.reply import Reply, create_reply_error
from .node_handle import CHILD_KINDS, HANDLE_ALLOCATORS, NodeHandle, create_node
from .node_values import get_node_kind


def follow_link(node: NodeHandle, field: int, is_locked: bool = False) -> Any | None:
    """Return the parent or sibling that `field` of `node` refers to, or `None`."""
    state, node_id = node._state, node._id
    links = state.links
    if state.is_edited and not is_locked:
        node._get_location()
        return run_locked(_follow_link_after_edit, node, field)
    target_id = links[node_id * NODE_WORDS + field]
    if not target_id:
        return None
    target = create_node(state, target_id)
    # The first child links back to the last child, which is the one with no next sibling.
    if field == NODE_FIELD_PREVIOUS and not links[target_id * NODE_WORDS + NODE_FIELD_NEXT]:
        return None
    return target


def _follow_link_after_edit(node: NodeHandle, field: int) -> Any | None:
    node._resolve_location()
    return follow_link(node, field, True)


def iterate_links(node: NodeHandle, field: int) -> Iterator[Any]:
    """Yield the nodes that `field` leads to. The caller may remove each yielded node."""
    target, step_count = follow_link(node, field), 0
    while target is not None:
        step_count += 1
        if step_count > target._state.node_count:
            detail = f"expected acyclic links; got a cycle at node {target._id}"
            raise create_reply_error("wh_parse", detail)
        current, target = target, follow_link(target, field)
        yield current


def find_linked_element(node: NodeHandle, field: int) -> Any | None:
    """Return the first element that `field` leads to, or `None`."""
    for target in iterate_links(node, field):
        if get_node_kind(target._state, target._id) == KIND_ELEMENT:
            return target
    return None


def _decode_id_ranges(state: DocumentState, reply: Reply) -> tuple[list[int], bytes]:
    """Return the start and end of each range of node IDs, and the kind of each node."""
    bounds, kinds = reply.words, reply.text.tobytes()
    node_count = sum(bounds[1::2]) - sum(bounds[::2])
    if node_count != len(kinds):
        detail = f"expected {node_count} node kinds; got {len(kinds)}"
        raise create_reply_error("wh_descendants", detail)
    if invalid_kinds := kinds.translate(None, CHILD_KINDS):
        detail = f"expected the kind of a child node; got {invalid_kinds[0]}"
        raise create_reply_error("wh_descendants", detail)
    if state.assigned_children:
        for start, end in zip(bounds[::2], bounds[1::2]):
            state.retain_nodes(range(start, min(end, state.node_count)))
    return bounds, kinds


def iterate_descendants(root: NodeHandle) -> Iterator[Any]:
    """Yield a handle for each descendant of `root`, in document order."""
    state, root_id = root._get_location()
    bounds, kinds = state.request(partial(_decode_id_ranges, state), "wh_descendants", b"", root_id)
    allocators, element_allocator, offset = HANDLE_ALLOCATORS, HANDLE_ALLOCATORS[KIND_ELEMENT], 0
    for start, end in zip(bounds[::2], bounds[1::2]):
        if not start < end <= state.node_count:
            expected = f"a non-empty range of node IDs below {state.node_count}"
            detail = f"expected {expected}; got range({start}, {end})"
            raise create_reply_error("wh_descendants", detail)
        for node_id, kind in enumerate(kinds[offset : offset + end - start], start):
            # Two branches, because CPython specializes an assignment that sees only one class.
            if kind == KIND_ELEMENT:
                node = next(element_allocator)
                node._state = state
                node._id = node_id
                node._text = None
            else:
                node = next(allocators[kind])
                node._state = state
                node._id = node_id
                node._text = None
            yield node
        offset += end - start
