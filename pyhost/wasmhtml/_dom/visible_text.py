"""Reads the text of a node as a reader sees it."""

from .._runtime.document_state import DocumentState
from .._runtime.reply import Reply, create_reply_error, decode_text, split_strings
from .._tables.rows import request_tables

_EXPORT = "wh_visible_text"
_PREFETCH_EXPORT = "wh_visible_texts_nearby"


def _decode_text(reply: Reply) -> str:
    return decode_text(reply.text, _EXPORT)


def _decode_prefetched_texts(state: DocumentState, reply: Reply) -> dict[int, str]:
    node_ids, texts = reply.words, split_strings(reply.text, _PREFETCH_EXPORT)
    if len(texts) != len(node_ids):
        detail = f"expected {len(node_ids)} strings, one for each node; got {len(texts)}"
        raise create_reply_error(_PREFETCH_EXPORT, detail)
    return dict(zip(node_ids, texts))


_PREFETCH_REQUEST = _decode_prefetched_texts, _PREFETCH_EXPORT, b""


def read_visible_text(state: DocumentState, node_id: int, drop: str | None) -> str:
    if (
        drop is None
        and (text := state.get_prefetched_result(node_id, _PREFETCH_REQUEST)) is not None
    ):
        return text
    return request_tables(state, _decode_text, _EXPORT, drop, b"", node_id, 0)
