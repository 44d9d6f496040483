"""Converts nodes and rows of text to Markdown (c/abi/markdown.h)."""

from collections.abc import Sequence

from .._runtime.document_state import DocumentState
from .._runtime.instance_pool import default_pool
from .._runtime.reply import Reply, decode_text, encode_text
from .._tables.options import encode_base_url
from .._tables.rows import request_tables


def _decode_markdown(reply: Reply) -> str:
    return decode_text(reply.text, "wh_markdown")


def convert_to_markdown(
    state: DocumentState, node_id: int, base_url: str | None, drop: str | None
) -> str:
    argument = encode_base_url(base_url)
    return request_tables(state, _decode_markdown, "wh_markdown", drop, argument, node_id, 0)


def format_pipe_rows(slots: Sequence[str], column_count: int, has_header: bool) -> str:
    """Return `slots`, which contain no NUL, as the lines of a pipe table."""
    strings = encode_text("\0".join([*slots, ""]))
    return default_pool.submit(
        _decode_markdown, "wh_format_markdown", strings, b"", column_count, has_header
    )


def escape_heading(text: str) -> str:
    return format_pipe_rows([text], 0, False)
