"""Queues the edits that cannot fail, and applies them in one call before the next read.

These are attribute edits, and the removal of a node that is not text. The queued edits of different
nodes commute, so the queue is a dict from a node ID to its records in the format of EDIT_BATCH.
"""

import struct

from .._core.errors import LimitError
from .._runtime.abi_constants import EDIT_BATCH, ROOT_NODE
from .._runtime.atomic import is_edit_lock_owned, run_atomically, run_edit
from .._runtime.document_state import DocumentState
from .image_patch import make_editable, prepare_patch

_MAX_QUEUED_NODE_COUNT = 2048
_MAX_QUEUED_SIZE_PER_NODE = 1024

_pack_record_header = struct.Struct("<3I").pack


def queue_edit(state: DocumentState, node_id: int, edit_type: int, argument: bytes) -> None:
    """Queue an edit, or apply it if it is large. The caller must hold the edit lock."""
    if state.moved_nodes:
        state, node_id = state.resolve_location(node_id)
    if not state.is_edited:
        make_editable(state)
    record = _pack_record_header(node_id, edit_type, len(argument)) + argument
    if (queue := state.queued_edits) is not None:
        records = queue[node_id] + record if node_id in queue else record
        if len(records) <= _MAX_QUEUED_SIZE_PER_NODE and len(queue) < _MAX_QUEUED_NODE_COUNT:
            queue[node_id] = records
            return
        apply_queued_edits(state)
    run_atomically(prepare_patch(state, ROOT_NODE, EDIT_BATCH, record).operations)


def apply_queued_edits(state: DocumentState) -> None:
    """Apply the queue of `state`. The caller must hold the edit lock."""
    queue = state.queued_edits
    if not queue:
        return
    try:
        patch = prepare_patch(state, ROOT_NODE, EDIT_BATCH, b"".join(queue.values()))
    except LimitError:  # Elements that share one very long attribute each need their own budget.
        for node_id in list(queue):
            _apply_node_edits(state, queue, node_id)
    else:
        run_atomically([*patch.operations, (queue.clear,)])


def _apply_node_edits(state: DocumentState, queue: dict[int, bytes], node_id: int) -> None:
    try:
        patch = prepare_patch(state, ROOT_NODE, EDIT_BATCH, queue[node_id])
    except LimitError:
        del queue[node_id]  # Otherwise every later read would fail too.
        raise
    run_atomically([*patch.operations, (queue.pop, node_id)])


def flush_queue(state: DocumentState) -> None:
    """Apply the queue before a read. A signal handler that interrupted an edit does not."""
    if not is_edit_lock_owned():
        run_edit(apply_queued_edits, state)
