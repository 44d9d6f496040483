"""Lists the links below a node (c/abi/links.h)."""

from functools import partial

from .._runtime.document_state import DocumentState
from .._runtime.reply import Reply, create_reply_error, split_strings
from .._tables.options import encode_base_url


def _decode_links(state: DocumentState, reply: Reply) -> tuple[list[str], list[str], list[int]]:
    strings = split_strings(reply.text, "wh_links")
    if len(strings) != 2 * len(reply.words):
        detail = f"expected {2 * len(reply.words)} strings, two for each link; got {len(strings)}"
        raise create_reply_error("wh_links", detail)
    return strings[::2], strings[1::2], state.validate_node_ids(reply.words, "wh_links")


def read_links(
    state: DocumentState, node_id: int, base_url: str | None
) -> tuple[list[str], list[str], list[int]]:
    """Return the URLs, the texts and the node IDs of the links at or below `node_id`."""
    decode = partial(_decode_links, state)
    return state.request(decode, "wh_links", encode_base_url(base_url), node_id)
