"""Matches CSS selectors."""

from functools import partial
from typing import Any

from .._core.errors import LimitError
from .._runtime.abi_constants import PREFETCH_BLOCK_SIZE
from .._runtime.document_state import DocumentState
from .._runtime.prefetch import MatchBlock
from .._runtime.reply import Reply, create_reply_error, encode_text
from .find import validate_limit
from .query_prefetch import decode_match_ids, query_elements

_BLOCK_GROWTH_FACTOR = 8


def encode_selector(selector: str, parameter: str = "selector") -> bytes:
    """Return `selector` as UTF-8. CSS reads U+0000 as U+FFFD, so the result has no NUL."""
    if not isinstance(selector, str):
        raise TypeError(f"{parameter} must be a str; got {type(selector).__name__}")
    return encode_text(selector.replace("\0", "\ufffd"))


def select_elements(
    state: DocumentState, node_id: int, selector: str, limit: int | None
) -> list[Any]:
    """Return the first `limit` descendants of `node_id` that match `selector`."""
    max_count, argument = validate_limit(limit), encode_selector(selector)
    key = selector if limit is None else (selector, max_count)  # `Node.select` looks up the former.
    return query_elements(state, node_id, key, argument, False, max_count)


def _decode_match_block(reply: Reply) -> tuple[int, memoryview]:
    if len(reply.words) != 1 or len(reply.text) % 4:
        received = f"{len(reply.words)} words and {len(reply.text)} bytes"
        raise create_reply_error("wh_match_block", f"expected 1 word and whole IDs; got {received}")
    return reply.words[0], memoryview(reply.text.tobytes()).cast("I")


def _prefetch_matches(
    state: DocumentState, node_id: int, argument: bytes, mode: int, block: MatchBlock
) -> None:
    """Fetch geometrically growing blocks, so that a loop numbers siblings only a few times."""
    size = max(_BLOCK_GROWTH_FACTOR * block.size, PREFETCH_BLOCK_SIZE)
    block.size = min(size, 1 << 30)
    # After the whole document, the misses are nodes of other trees: prefetch ever more rarely.
    block.remaining_misses = 1 + size // state.node_count
    try:
        block.results = state.request(
            _decode_match_block, "wh_match_block", argument, node_id, mode, block.size
        )
    except (LimitError, ValueError):  # Another element may cause an error that this one does not.
        block.remaining_misses = 1 << 60


def match_element(state: DocumentState, node_id: int, selector: str, mode: int) -> list[int]:
    """Return the match, if any, for `mode`, which is `SELECT_SELF` or `SELECT_CLOSEST`."""
    argument, cache = encode_selector(selector), state.cache
    if cache.is_enabled:
        block = cache.match_blocks.get((argument, mode)) or cache.create_block((argument, mode))
        first_id, results = block.results
        if first_id <= node_id < first_id + len(results) and (
            result := results[node_id - first_id]
        ):
            # The match is `node_id` or an ancestor, so an edit cannot have reused it.
            return state.validate_node_ids([result - 1], "wh_match_block") if result > 1 else []
        block.remaining_misses -= 1
        if block.remaining_misses < 0:
            _prefetch_matches(state, node_id, argument, mode, block)
            return match_element(state, node_id, selector, mode)
    decode = partial(decode_match_ids, state, "wh_select")
    return state.request(decode, "wh_select", argument, node_id, mode, 1)
