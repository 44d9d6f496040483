"""Runs an edit in the module, and applies the resulting changes to the host's copy of the image.

The host's copy is authoritative. An edit that traps or is rejected never modifies it.
"""

from operator import setitem
from typing import NamedTuple

from .._core.limits import MIB
from .._runtime.atomic import Operation, run_atomically
from .._runtime.document_state import DocumentState, create_links_view
from .._runtime.instance_pool import default_pool
from .._runtime.reply import create_reply_error, create_status_error

_MIN_SIZE_FOR_BUDGET_UPDATE = MIB
_MIN_SPARE_MEMORY_FOR_QUEUE = 48 * MIB


class ImagePatch(NamedTuple):
    """An edit that succeeded in an instance, and has not changed the host's state yet."""

    operations: list[Operation]  # For `run_atomically`, which commits the edit.
    node_count: int
    removed_ids: list[int]  # The nodes that the edit wrote to `serialized_nodes`.
    serialized_nodes: bytes


def make_editable(state: DocumentState) -> None:
    """Prepare a document for its first edit. Concurrent readers keep the old, unchanging image."""
    image = bytearray(state.image)
    links = create_links_view(image, state.node_count)
    changes: dict[str, object] = {"image": image, "links": links, "is_edited": True}
    # A very large document views the memory of its instance, which must therefore not be edited.
    if isinstance(state.image, memoryview):
        changes |= {"source": bytes(state.source), "token": object(), "idle": state.pool.idle}
    # A queued edit must not fail, so the budgets must be known to suffice.
    spare_memory = (state.budgets[0] << 10) - 4 * (len(state.source) + len(image))
    has_default_limits = state.pool is default_pool or state.pool.limits == default_pool.limits
    if has_default_limits and spare_memory > _MIN_SPARE_MEMORY_FOR_QUEUE:
        changes["queued_edits"] = {}
    _commit_fields(state, changes)


def _commit_fields(state: DocumentState, changes: dict[str, object]) -> None:
    # Releasing an old value may run an instance's finalizer, which is Python code.
    old_values = [getattr(state, name) for name in changes]
    run_atomically([(setattr, state, *change) for change in changes.items()])
    del old_values


def _update_budgets(state: DocumentState, added_size: int) -> None:
    """Increase the budgets if the document has grown."""
    state.unbudgeted_size += added_size
    size = len(state.source) + len(state.image) // 4
    if state.unbudgeted_size > max(size // 4, _MIN_SIZE_FOR_BUDGET_UPDATE):
        limits = state.pool.limits
        budgets = limits.compute_budgets(min(size + state.unbudgeted_size, limits.input))
        state.idle.pop(state.token, None)  # An instance keeps the budgets that it was loaded with.
        budgets = max(budgets, state.budgets)
        _commit_fields(state, {"budgets": budgets, "unbudgeted_size": 0, "token": object()})


def prepare_patch(
    state: DocumentState, node_id: int, edit_type: int, argument: bytes = b"", index: int = 0
) -> ImagePatch:
    """Call `wh_edit` and return its validated changes, without applying them."""
    if not state.is_edited:
        make_editable(state)
    _update_budgets(state, len(argument))
    image, idle = state.image, state.idle
    instance = idle.pop(state.token, None)
    if instance is None:
        idle, instance = state.load_instance(image)
    reply = instance.request("wh_edit", state.budgets, argument, (node_id, edit_type, index))
    if reply.status:
        error = create_status_error("wh_edit", reply, argument)
        state.pool.release_instance(None, instance)  # The edit may be partially applied there.
        del instance, reply  # The traceback would keep the instance's memory mapped.
        raise error
    words, text = reply.words, reply.text
    if len(words) < 2 or len(words) < 2 + 2 * words[1] or words[0] < state.node_count:
        expected = f"a node count of at least {state.node_count}, and 2 words per range"
        received = f"{len(words)} words that start with {words[:2]}"
        raise create_reply_error("wh_edit", f"expected {expected}; got {received}")
    node_count, ranges_end = words[0], 2 + 2 * words[1]
    operations: list[Operation] = []
    text_offset = 0
    for offset, size in zip(words[2:ranges_end:2], words[3:ranges_end:2]):
        if offset + size > len(image) or text_offset + size > len(text):
            expected = f"ranges within {len(image)} bytes of image and {len(text)} bytes of text"
            detail = f"expected {expected}; got offset={offset} and size={size}"
            raise create_reply_error("wh_edit", detail)
        content = text[text_offset : text_offset + size].tobytes()
        operations.append((setitem, image, slice(offset, offset + size), content))
        text_offset += size
    if operations:
        serialized_nodes = text[text_offset:].tobytes()
    else:  # The text is a new image.
        image, serialized_nodes = bytearray(text), b""
        instance.load_page(state.budgets, state.source, memoryview(image))
    if node_count != state.node_count or image is not state.image:
        operations += (
            (setattr, state, "links", create_links_view(image, node_count, "wh_edit")),
            (setattr, state, "image", image),
            (setattr, state, "node_count", node_count),
        )
    token = object()
    operations += (
        (setattr, state, "token", token),
        (setattr, state, "cache", state.create_cache_after_edit()),
    )
    if idle is state.pool.idle:
        state.pool.release_instance(token, instance)
    else:
        idle.clear()  # Any other instance has an older version, or an interrupted edit.
        idle[token] = instance
    return ImagePatch(operations, node_count, words[ranges_end:], serialized_nodes)
