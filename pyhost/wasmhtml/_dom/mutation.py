"""Creates and edits nodes, and moves them within and between documents.

Nodes are transferred in the serialized format of c/dom/subtree_transfer.h.
"""

import struct
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import count, repeat
from operator import setitem

from .._runtime.abi_constants import (
    EDIT_ASSIGN_CHILDREN,
    EDIT_CREATE,
    EDIT_EXTRACT,
    EDIT_INSERT_AFTER,
    EDIT_INSERT_BEFORE,
    EDIT_REPLACE,
    EDIT_UNWRAP,
    KIND_DOCUMENT,
    KIND_ELEMENT,
    KIND_FRAGMENT,
    KIND_TEXT,
    NAME_SHIFT,
    PAGE_IS_FRAGMENT,
    PAGE_IS_TEXT,
    ROOT_NODE,
)
from .._runtime.atomic import Operation, run_atomically, run_edit
from .._runtime.document_state import DocumentState, NodeLocation, create_document_state
from .._runtime.instance_pool import default_pool
from .._runtime.reply import Reply, create_reply_error, encode_text, encode_word_list
from .edit_queue import apply_queued_edits
from .image_patch import ImagePatch, prepare_patch
from .markup_validation import encode_attributes, encode_data, parse_tag
from .node_handle import get_node_hash
from .node_values import NAMESPACES, get_node_kind, get_parent_id

# An existing node, or the UTF-8 data of a new text node.
InsertedNode = NodeLocation | bytes

_NODE_HEADER = struct.Struct("<4I")
_FRAGMENT_FLAGS = PAGE_IS_TEXT | PAGE_IS_FRAGMENT
_EDITS_THAT_REQUIRE_PARENT = (EDIT_INSERT_BEFORE, EDIT_INSERT_AFTER, EDIT_REPLACE, EDIT_UNWRAP)


def _serialize_new_node(kind: int, data: bytes, name: bytes = b"", namespace: int = 0) -> bytes:
    header = _NODE_HEADER.pack(kind | namespace << NAME_SHIFT, 0, len(name), len(data))
    is_template = kind == KIND_ELEMENT and name == b"template" and not namespace
    content = _serialize_new_node(KIND_FRAGMENT, b"") if is_template else b""
    return header + name + data + content


def _add_detached_nodes(state: DocumentState, serialized_nodes: bytes) -> None:
    """Create nodes in a new `state`, which no other thread can access."""
    run_atomically(prepare_patch(state, ROOT_NODE, EDIT_CREATE, serialized_nodes).operations)


@cache
def _get_empty_state() -> DocumentState:
    """Return an empty fragment that has been edited once, so that its image has spare capacity."""
    state = create_document_state(default_pool, b"", b"div", _FRAGMENT_FLAGS)
    _add_detached_nodes(state, _serialize_new_node(KIND_TEXT, b""))
    return state


def create_detached_node(
    kind: int, data: bytes, name: bytes = b"", namespace: int = 0
) -> NodeLocation:
    """Create a node with no parent in a new `DocumentState`."""
    empty = _get_empty_state()
    state = DocumentState(empty.pool, empty.budgets, b"", empty.image, empty.node_count, None, 0)
    _add_detached_nodes(state, _serialize_new_node(kind, data, name, namespace))
    return state, empty.node_count


def create_detached_element(tag: str, attributes: Mapping[str, str]) -> NodeLocation:
    namespace, name = parse_tag(tag)
    data = encode_attributes(attributes)
    return create_detached_node(KIND_ELEMENT, data, name, NAMESPACES.index(namespace))


def _decode_serialized_nodes(reply: Reply) -> tuple[bytes, int]:
    if len(reply.words) != 1 or reply.words[0] > len(reply.text) // _NODE_HEADER.size:
        detail = f"expected the node count of {len(reply.text)} bytes; got {reply.words[:2]}"
        raise create_reply_error("wh_export_nodes", detail)
    return reply.text.tobytes(), reply.words[0]


def copy_node(state: DocumentState, node_id: int) -> NodeLocation:
    """Copy a node and its descendants to a new `DocumentState` with the same settings."""
    kind = get_node_kind(state, node_id)
    if kind == KIND_DOCUMENT:
        create_state, arguments = state.__reduce__()
        return create_state(*arguments), node_id
    is_content = kind == KIND_FRAGMENT  # Content exists only as the node after its template.
    serialized_nodes, _ = state.request(
        _decode_serialized_nodes, "wh_export_nodes", b"", node_id - is_content, False
    )
    copy = create_document_state(state.pool, b"", b"div", state.flags | _FRAGMENT_FLAGS)
    copy.budgets, copy.token = state.budgets, object()
    first_id = copy.node_count
    _add_detached_nodes(copy, serialized_nodes)
    return copy, first_id + is_content


def _resolve_for_edit(state: DocumentState, node_id: int) -> NodeLocation:
    """Return the current location of a node, and apply the edits that are queued there."""
    state, node_id = state.resolve_location(node_id)
    apply_queued_edits(state)
    return state, node_id


def _assign_children(
    state: DocumentState, node_id: int, serialized_nodes: bytes, node_count: int, to_content: bool
) -> None:
    state, node_id = _resolve_for_edit(state, node_id)
    parent_id = node_id + to_content
    old_ids = state.assigned_children.get(parent_id, range(0))
    argument = struct.pack("<3I", old_ids.start, len(old_ids), node_count) + serialized_nodes
    patch = prepare_patch(state, node_id, EDIT_ASSIGN_CHILDREN, argument, to_content)
    operations = patch.operations
    if node_count > len(old_ids):
        _check_node_count(patch, state.node_count + node_count)
        new_ids = range(state.node_count, patch.node_count)
        operations += [(state.assigned_parents.pop, old_id, None) for old_id in old_ids]
        operations += (
            (state.assigned_parents.update, dict.fromkeys(new_ids, parent_id)),
            (setitem, state.assigned_children, parent_id, new_ids),
        )
    run_atomically(operations)


def assign_text(state: DocumentState, node_id: int, text: str) -> None:
    """Replace the children of `node_id` with one text node, or with none if `text` is empty."""
    data = encode_data(text, "text")
    serialized_node = _serialize_new_node(KIND_TEXT, data) if data else b""
    run_edit(_assign_children, state, node_id, serialized_node, bool(data), False)


def parse_inner_html(
    state: DocumentState, markup: str, context: str, context_flags: int
) -> DocumentState:
    """Parse `markup` as the children of a `context` element, with the parser flags of `state`.

    `context_flags` are the `PAGE_CONTEXT_*` flags.
    """
    if not isinstance(markup, str):
        raise TypeError(f"markup must be a str; got {type(markup).__name__}")
    flags = state.flags | context_flags | _FRAGMENT_FLAGS
    return create_document_state(state.pool, encode_text(markup), encode_text(context), flags)


def assign_fragment(
    state: DocumentState, node_id: int, fragment: DocumentState, to_content: bool
) -> None:
    """Replace the children of `node_id` with those of the root of `fragment`.

    With `to_content`, `node_id` is a template: it is emptied, and its content gets the children.
    """
    nodes = fragment.request(_decode_serialized_nodes, "wh_export_nodes", b"", ROOT_NODE, True)
    run_edit(_assign_children, state, node_id, *nodes, to_content)


def _resolve_target(state: DocumentState, node_id: int, edit_type: int) -> NodeLocation:
    state, node_id = _resolve_for_edit(state, node_id)
    if edit_type in _EDITS_THAT_REQUIRE_PARENT and not get_parent_id(state, node_id):
        raise ValueError("the node must have a parent; got a node that has no parent")
    return state, node_id


def _edit_node(state: DocumentState, node_id: int, edit_type: int, argument: bytes) -> None:
    state, node_id = _resolve_target(state, node_id, edit_type)
    if edit_type == EDIT_UNWRAP:  # The children stay in the tree when `node_id` is next assigned.
        state.retain_nodes(state.assigned_children.get(node_id, ())[:1])
    run_atomically(prepare_patch(state, node_id, edit_type, argument).operations)


def edit_node(state: DocumentState, node_id: int, edit_type: int, argument: bytes = b"") -> None:
    """Apply an edit that involves no other node."""
    run_edit(_edit_node, state, node_id, edit_type, argument)


def _remove_text_node(state: DocumentState, node_id: int) -> None:
    state, node_id = _resolve_for_edit(state, node_id)
    if get_parent_id(state, node_id):
        _edit_node(state, node_id, EDIT_REPLACE, encode_word_list([]))


def remove_text_node(state: DocumentState, node_id: int) -> None:
    """Detach a text node. It is not queued, because it fails if the rest forms an end tag."""
    run_edit(_remove_text_node, state, node_id)


def _check_node_count(patch: ImagePatch, expected: int) -> None:
    if patch.node_count != expected:
        detail = f"expected node_count={expected}; got {patch.node_count}"
        raise create_reply_error("wh_edit", detail)


def _create_move_operations(
    source: DocumentState, removal: ImagePatch, destination: DocumentState, first_id: int
) -> list[Operation]:
    """Return the operations that commit `removal` and forward its nodes to their copies."""
    old_ids = removal.removed_ids
    hashes = dict(enumerate(map(get_node_hash, repeat(source), old_ids), first_id))
    locations = dict(zip(old_ids, zip(repeat(destination), count(first_id))))
    return [
        *removal.operations,
        (destination.inherited_hashes.update, hashes),
        (source.moved_nodes.update, locations),
    ]


def _resolve_locations(nodes: Sequence[InsertedNode]) -> list[InsertedNode]:
    return [node if isinstance(node, bytes) else _resolve_for_edit(*node) for node in nodes]


def _move_nodes(
    state: DocumentState, node_id: int, edit_type: int, nodes: Sequence[InsertedNode], index: int
) -> None:
    """Prepare every patch and commit them together, so that a failure changes no document."""
    # By source document, a map from a node's old ID to its ID in `state`.
    external_nodes: dict[DocumentState, dict[int, int]] = {}
    for node in nodes:
        if isinstance(node, tuple) and node[0] is not state:
            external_nodes.setdefault(node[0], {})[node[1]] = 0
    operations, serialized_nodes, next_id = [], [], state.node_count
    for source, new_ids in external_nodes.items():
        removal = prepare_patch(source, ROOT_NODE, EDIT_EXTRACT, encode_word_list(list(new_ids)))
        new_ids.update(zip(removal.removed_ids, range(next_id, next_id + len(removal.removed_ids))))
        operations += _create_move_operations(source, removal, state, next_id)
        serialized_nodes.append(removal.serialized_nodes)
        next_id += len(removal.removed_ids)
    inserted_ids = []
    for node in nodes:
        if isinstance(node, bytes):
            serialized_nodes.append(_serialize_new_node(KIND_TEXT, node))
            inserted_ids.append(next_id)
            next_id += 1
        else:
            inserted_ids.append(node[1] if node[0] is state else external_nodes[node[0]][node[1]])
    argument = encode_word_list(inserted_ids) + b"".join(serialized_nodes)
    patch = prepare_patch(state, node_id, edit_type, argument, index)
    _check_node_count(patch, next_id)
    run_atomically(patch.operations + operations)


def _find_root_id(state: DocumentState, node_id: int) -> int:
    """Return the topmost ancestor of `node_id`. A template counts as the parent of its content."""
    for _ in range(state.node_count):
        is_content = get_node_kind(state, node_id) == KIND_FRAGMENT
        parent_id = node_id - 1 if is_content else get_parent_id(state, node_id)
        if not parent_id:
            return node_id
        node_id = parent_id
    raise create_reply_error("wh_edit", f"expected an acyclic tree; got a cycle at node {node_id}")


def _merge_into_largest_state(
    state: DocumentState, node_id: int, nodes: Sequence[InsertedNode]
) -> bool:
    """Move a small detached target into the largest state of `nodes`, and return whether it moved.

    Otherwise, repeatedly wrapping a subtree in a new element would copy the subtree each time.
    """
    sources = [node[0] for node in nodes if isinstance(node, tuple)]
    destination = max(sources, key=lambda source: source.node_count, default=state)
    if destination.node_count <= 2 * state.node_count + 8:
        return False
    first_id, root_id = destination.node_count, _find_root_id(state, node_id)
    removal = prepare_patch(state, ROOT_NODE, EDIT_EXTRACT, encode_word_list([root_id]))
    patch = prepare_patch(destination, ROOT_NODE, EDIT_CREATE, removal.serialized_nodes)
    _check_node_count(patch, first_id + len(removal.removed_ids))
    operations = _create_move_operations(state, removal, destination, first_id)
    run_atomically(patch.operations + operations)
    return True


def _insert_nodes(
    state: DocumentState, node_id: int, edit_type: int, nodes: Sequence[InsertedNode], index: int
) -> None:
    state, node_id = _resolve_target(state, node_id, edit_type)
    nodes = _resolve_locations(nodes)
    is_detached = get_node_kind(state, ROOT_NODE) != KIND_DOCUMENT
    if is_detached and _merge_into_largest_state(state, node_id, nodes):
        state, node_id = state.resolve_location(node_id)
        nodes = _resolve_locations(nodes)
    _move_nodes(state, node_id, edit_type, nodes, index)


def insert_nodes(
    state: DocumentState,
    node_id: int,
    edit_type: int,
    nodes: Sequence[InsertedNode],
    index: int = 0,
) -> None:
    """Move `nodes`, from any document, to the position that `edit_type` and `index` specify."""
    run_edit(_insert_nodes, state, node_id, edit_type, nodes, index)
