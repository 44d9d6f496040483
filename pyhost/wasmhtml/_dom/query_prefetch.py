"""Runs `select` and `find` queries, and prefetches them for a loop over similar elements.

A prefetch is proportional to the number of calls since the previous one, which keeps the wasted
work linear. If the loop reads the text of a match, one more call fetches the texts of the block,
and the handles of later matches are created with their text.
"""

from collections.abc import Hashable
from functools import partial
from typing import Any

from .._core.errors import LimitError
from .._runtime.abi_constants import ROOT_NODE, SELECT_DESCENDANTS
from .._runtime.document_state import DocumentState
from .._runtime.prefetch import EMPTY_CACHE, PrefetchCache, QueryBlock
from .._runtime.reply import Reply, create_reply_error, split_strings
from .node_handle import create_block_elements, create_elements

_EXPORT = "wh_select_nearby"
_ID_SIZE = 4
_MIN_LOOP_LENGTH = 4
_SCOPES_PER_CALL = 16
_MAX_SCOPE_COUNT = 1024
_MAX_RETAINED_MATCH_COUNT = 1 << 14
_MISSES_AFTER_EDIT = 64  # A loop that alternates edits and reads would waste every prefetch.


def record_loop_start(state: DocumentState, node_ids: list[int]) -> None:
    """Note a query result, so that a loop over it prefetches from its first iteration."""
    if len(node_ids) >= _MIN_LOOP_LENGTH and not state.is_edited:
        cache = state.cache
        if cache is EMPTY_CACHE:
            cache = state.cache = PrefetchCache(False)
        cache.loop_start_id = node_ids[0]


def decode_match_ids(state: DocumentState, export: str, reply: Reply) -> list[int]:
    return state.validate_node_ids(reply.words, export)


def _decode_block(state: DocumentState, reply: Reply) -> QueryBlock:
    words, text = reply.words, reply.text
    match_ids = [] if len(text) % _ID_SIZE else text.cast("I").tolist()
    start_indexes = words[1::2]
    if match_ids[-1:] != [0] or max(start_indexes, default=0) >= len(match_ids):
        expected = "IDs that end in 0, and indexes into them"
        received = f"{len(text)} bytes and {len(words)} words"
        raise create_reply_error(_EXPORT, f"expected {expected}; got {received}")
    state.validate_node_ids(match_ids, _EXPORT)
    return QueryBlock(dict(zip(words[::2], start_indexes)), match_ids, text.tobytes())


def _count_scopes_to_prefetch(
    state: DocumentState, cache: PrefetchCache, node_id: int, block: QueryBlock
) -> int:
    """Count a miss of `block`. Return the size of the next block, or 0 for no prefetch yet."""
    block.miss_count += 1
    call_count = block.miss_count + block.scope_count - len(block.start_indexes)
    if node_id == cache.loop_start_id:
        call_count += 1
    if call_count < (_MISSES_AFTER_EDIT if state.is_edited and not block.scope_count else 2):
        return 0
    return min(_SCOPES_PER_CALL * call_count, _MAX_SCOPE_COUNT)


def query_elements(
    state: DocumentState, node_id: int, key: Hashable, argument: bytes, is_filter: bool, limit: int
) -> list[Any]:
    """Return the first `limit` descendants of `node_id` that match a selector or a filter list.

    `key` identifies `argument`, `is_filter` and `limit` in the cache.
    """
    cache = state.cache
    if node_id != ROOT_NODE and cache is not EMPTY_CACHE:
        block = cache.query_blocks.get(key) or cache.add_query_block(key, QueryBlock({}, [], b""))
        index = block.start_indexes.pop(node_id, None)
        if index is None and (count := _count_scopes_to_prefetch(state, cache, node_id, block)):
            decode = partial(_decode_block, state)
            try:
                block = state.request(decode, _EXPORT, argument, node_id, is_filter, limit, count)
            except (LimitError, ValueError):  # Another node may cause an error, but not this one.
                block.miss_count = -(1 << 60)
            else:
                if len(block.match_ids) <= _MAX_RETAINED_MATCH_COUNT:
                    cache.add_query_block(key, block)
                index = block.start_indexes.pop(node_id, None)
        if index is not None:
            return create_block_elements(state, block, index)
    export, mode = ("wh_find", 0) if is_filter else ("wh_select", SELECT_DESCENDANTS)
    decode_ids = partial(decode_match_ids, state, export)
    match_ids = state.request(decode_ids, export, argument, node_id, mode, limit)
    record_loop_start(state, match_ids)
    return create_elements(state, match_ids)


def _decode_texts(max_count: int, reply: Reply) -> list[str]:
    texts = split_strings(reply.text, "wh_read_texts")
    if len(texts) > max_count:
        detail = f"expected at most {max_count} strings; got {len(texts)}"
        raise create_reply_error("wh_read_texts", detail)
    return texts


def prefetch_match_texts(state: DocumentState, cache: PrefetchCache, node_id: int) -> str | None:
    """If `node_id` is a match in a block without texts, fetch them and return its text."""
    encoded_id = node_id.to_bytes(_ID_SIZE, "little")
    for block in list(cache.query_blocks.values()):
        encoded_ids = block.encoded_ids
        start, remainder = divmod(offset := encoded_ids.find(encoded_id), _ID_SIZE)
        if offset < 0 or remainder:
            continue
        block.encoded_ids = b""
        decode = partial(_decode_texts, len(block.match_ids) - start)
        try:
            texts = state.request(decode, "wh_read_texts", encoded_ids[offset:], node_id)
        except LimitError:
            return None
        block.texts[start : start + len(texts)] = texts
        # The handles of the current scope's matches already exist.
        cache.texts.update(zip(block.match_ids[start : block.match_ids.index(0, start)], texts))
        return texts[0] if texts else None
    return None
