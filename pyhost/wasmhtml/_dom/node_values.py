"""Reads the names, texts and attributes of nodes, and caches them in the document state."""

from itertools import zip_longest

from .._runtime.abi_constants import (
    KIND_MASK,
    MAX_PREFETCH_BLOCK_COUNT,
    NAME_SHIFT,
    NAMESPACE_BITS,
    NAMESPACE_MASK,
    NODE_FIELD_PARENT,
    NODE_FIELD_START,
    NODE_WORDS,
    READ_ATTRIBUTE,
    READ_ATTRIBUTES,
    READ_NAME,
    READ_TEXT,
    ROOT_NODE,
    SHARES_ATTRIBUTES,
)
from .._runtime.document_state import DocumentState
from .._runtime.prefetch import MISSES_BEFORE_PREFETCH
from .._runtime.reply import Reply, create_reply_error, decode_text, encode_text, split_strings
from .query_prefetch import prefetch_match_texts

# By the low NAMESPACE_BITS of a name ID. The last value is unused.
NAMESPACES = ("html", "svg", "math", "")


def get_node_kind(state: DocumentState, node_id: int) -> int:
    return state.links[node_id * NODE_WORDS] & KIND_MASK


def get_parent_id(state: DocumentState, node_id: int) -> int:
    """Return the ID of the parent of `node_id`, or 0 if it has none."""
    return state.links[node_id * NODE_WORDS + NODE_FIELD_PARENT]


def get_namespace(state: DocumentState, node_id: int) -> str:
    return NAMESPACES[state.links[node_id * NODE_WORDS] >> NAME_SHIFT & NAMESPACE_MASK]


def _decode_values(reply: Reply) -> tuple[list[int], list[str]]:
    return reply.words, split_strings(reply.text, "wh_read")


def _request_values(
    state: DocumentState, node_id: int, value_type: int, name: str = "", block_count: int = 0
) -> tuple[list[int], list[str]]:
    return state.request(
        _decode_values, "wh_read", encode_text(name), node_id, value_type, block_count
    )


def read_name(state: DocumentState, node_id: int) -> str:
    """Return the local name of an element. Known HTML tags need no export call."""
    info, known_tags = state.links[node_id * NODE_WORDS], state.pool.tags
    name_id = info >> NAME_SHIFT
    if not name_id & NAMESPACE_MASK and name_id >> NAMESPACE_BITS < len(known_tags):
        name = known_tags[name_id >> NAMESPACE_BITS]
    else:
        name = "".join(_request_values(state, node_id, READ_NAME)[1])
    state.names[info] = name
    return name


def _decode_one_text(reply: Reply) -> str:
    """Return the only string of `reply`. It may be large, so it is neither searched nor copied."""
    if reply.text[-1:] != b"\0":
        raise create_reply_error("wh_read", "expected text that ends in NUL; got none")
    return decode_text(reply.text[:-1], "wh_read")


def read_text(state: DocumentState, node_id: int) -> str:
    """Return the textContent of a node whose text is not cached."""
    if node_id != ROOT_NODE:
        cache = state.record_cache_miss()
        if cache.query_blocks and (text := prefetch_match_texts(state, cache, node_id)) is not None:
            return text
        block_key = state.get_block_key(node_id)
        is_fetched = cache.text_blocks.get(block_key)
        is_second_miss = is_fetched is False and not state.is_edited
        if is_second_miss or (not is_fetched and cache.miss_count > MISSES_BEFORE_PREFETCH):
            node_ids, texts = _request_values(state, node_id, READ_TEXT, "", 1)
            if node_ids[:1] != [node_id] or not texts:
                detail = f"expected the text of node {node_id}; got none"
                raise create_reply_error("wh_read", detail)
            # Unlike the prefetched texts, the first may be large.
            cache.texts.update(zip(node_ids[1:], texts[1:]))
            cache.text_blocks[block_key] = True
            return texts[0]
        cache.text_blocks[block_key] = bool(is_fetched)
    return state.request(_decode_one_text, "wh_read", b"", node_id, READ_TEXT, 0)


def read_doctype(state: DocumentState, node_id: int) -> list[str]:
    """Return the name, public identifier and system identifier of a doctype."""
    fields = _request_values(state, node_id, READ_TEXT)[1]
    if len(fields) != 3:
        raise create_reply_error("wh_read", f"expected 3 strings for a doctype; got {len(fields)}")
    return fields


def read_target(state: DocumentState, node_id: int) -> str:
    """Return the target of a processing instruction."""
    return "".join(_request_values(state, node_id, READ_NAME)[1])


def _count_blocks_to_prefetch(state: DocumentState, node_id: int, value_count: int) -> int:
    """Return the number of blocks to prefetch for an attribute with `value_count` cached values."""
    if state.is_edited:  # A loop that alternates edits and reads would waste every prefetch.
        return value_count >= MISSES_BEFORE_PREFETCH // 2
    if value_count > 1:
        return MAX_PREFETCH_BLOCK_COUNT
    return value_count == 1 or node_id == state.cache.loop_start_id


def read_attribute(state: DocumentState, node_id: int, name: str) -> str | None:
    """Return the value of an attribute that is not cached, or `None` if it is absent."""
    if not name:
        return None
    info = state.links[node_id * NODE_WORDS]
    # A caller that iterates over an element's attributes may request any number of distinct names.
    if info & SHARES_ATTRIBUTES or node_id in state.cache.attribute_maps:
        attributes = read_attribute_map(state, node_id)
        if name in attributes or (name.islower() and not info >> NAME_SHIFT & NAMESPACE_MASK):
            return attributes.get(name)
    values = state.record_cache_miss().attribute_values.setdefault(name, {})
    block_count = _count_blocks_to_prefetch(state, node_id, len(values))
    node_ids, strings = _request_values(state, node_id, READ_ATTRIBUTE, name, block_count)
    values.update(zip_longest(node_ids, strings))
    return values.get(node_id)


def _store_attribute_maps(
    attribute_maps: dict[int, dict[str, str]], words: list[int], strings: list[str]
) -> None:
    start = 0
    for node_id, attribute_count in zip(words[::2], words[1::2]):
        end = start + 2 * attribute_count
        attribute_maps[node_id] = dict(zip(strings[start:end:2], strings[start + 1 : end : 2]))
        start = end


def read_attribute_map(state: DocumentState, node_id: int) -> dict[str, str]:
    """Return all attributes of an element. The dict is shared and must not be modified."""
    attribute_maps = state.cache.attribute_maps
    source_offset = state.links[node_id * NODE_WORDS + NODE_FIELD_START]
    if not source_offset or node_id in attribute_maps:
        return attribute_maps.get(node_id, {})
    # The parser can clone one element with a long attribute a million times. Clones therefore
    # share one dict, whose key is the negated source offset.
    is_clone = state.links[node_id * NODE_WORDS] & SHARES_ATTRIBUTES
    if is_clone and -source_offset in attribute_maps:
        return attribute_maps[-source_offset]
    cache = state.record_cache_miss()
    attribute_maps = cache.attribute_maps
    prefetch = cache.miss_count > MISSES_BEFORE_PREFETCH and not is_clone
    words, strings = _request_values(state, node_id, READ_ATTRIBUTES, "", prefetch)
    _store_attribute_maps(attribute_maps, words, strings)
    if node_id not in attribute_maps:
        raise create_reply_error("wh_read", f"expected the attributes of node {node_id}; got none")
    if state.links[node_id * NODE_WORDS] & SHARES_ATTRIBUTES:  # Another thread may have edited it.
        attribute_maps[-source_offset] = attribute_maps[node_id]
    return attribute_maps[node_id]
