"""Serializes nodes as HTML."""

from .._runtime.document_state import DocumentState
from .._runtime.reply import Reply, decode_text


def _decode_markup(reply: Reply) -> str:
    return decode_text(reply.text, "wh_serialize")


def serialize_node(state: DocumentState, node_id: int, children_only: bool) -> str:
    """Return the outerHTML of `node_id`, or its innerHTML if `children_only` is true."""
    return state.request(_decode_markup, "wh_serialize", b"", node_id, children_only)
