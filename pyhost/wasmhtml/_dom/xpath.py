"""Encodes the variables of an XPath 1.0 expression and decodes the module's result."""

import struct
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any

from .._core.errors import LimitError
from .._runtime.abi_constants import (
    TYPE_BOOLEAN,
    TYPE_NODES,
    TYPE_NUMBER,
    TYPE_STRING,
    XPATH_BOOLEAN,
    XPATH_ELEMENTS,
    XPATH_NODES,
    XPATH_NUMBER,
    XPATH_STRING,
)
from .._runtime.document_state import DocumentState
from .._runtime.prefetch import CacheEntry
from .._runtime.reply import Reply, create_reply_error, decode_text, encode_text, split_strings
from .node_handle import NodeHandle, create_elements, create_node
from .query_prefetch import record_loop_start

_DOUBLE = struct.Struct("<d")
# An expression can be expensive, so a prefetch is proportional to the calls since the previous one.
_PREFETCHED_NODES_PER_CALL = 16


def evaluate_xpath(
    state: DocumentState, node_id: int, expression: str, variables: Mapping[str, object]
) -> object:
    """Return the value of `expression` with `node_id` as the context node."""
    if not isinstance(expression, str):
        raise TypeError(f"expression must be a str; got {type(expression).__name__}")
    bindings, cache = b"", state.cache
    if variables:
        bindings = b"".join([_encode_variable(state, *item) for item in variables.items()])
    if cache.is_enabled or cache.loop_start_id:
        key = (expression, bindings) if bindings else expression
        entry = cache.xpath_entries.get(key) or cache.create_xpath_entry(key)
        entry.miss_count += 1  # Counts every call, for the size of the next prefetch.
        if (value := entry.results.pop(node_id, None)) is not None:
            return value
        if node_id == cache.loop_start_id:
            entry.miss_count += 1
        if entry.miss_count > (cache.max_miss_count if state.is_edited else 1):
            texts = [expression, *variables.values()]
            if not any(isinstance(text, str) and "\0" in text for text in texts):
                _prefetch_values(state, node_id, expression, bindings, entry)
                if (value := entry.results.pop(node_id, None)) is not None:
                    return value
    argument = bindings + encode_text(expression)
    return state.request(
        partial(_decode_value, state), "wh_xpath", argument, node_id, len(bindings)
    )


def _prefetch_values(
    state: DocumentState, node_id: int, expression: str, bindings: bytes, entry: CacheEntry
) -> None:
    max_count, entry.miss_count = min(_PREFETCHED_NODES_PER_CALL * entry.miss_count, 1 << 16), 0
    decode, argument = partial(_decode_prefetched_values, state), bindings + encode_text(expression)
    try:
        entry.results = state.request(
            decode, "wh_xpath_nearby", argument, node_id, len(bindings), max_count
        )
    except (LimitError, ValueError):  # Another node may cause an error that this one does not.
        entry.miss_count = -(1 << 60)


def _split_by_node(
    words: list[int], decode_items: Callable[[list[int]], list[Any]], export: str
) -> dict[int, list[Any]]:
    """Decode the `words` of a prefetch: all items, each node's ID and end index, and the count."""
    if not words or (item_count := len(words) - 1 - 2 * words[-1]) < 0:
        expected = "2 words for each searched node, and their count"
        raise create_reply_error(export, f"expected {expected}; got {len(words)} words")
    items = decode_items(words[:item_count])
    end_offsets = words[item_count + 1 : -1 : 2]
    if end_offsets != sorted(end_offsets):
        raise create_reply_error(export, "expected ascending end offsets; got unsorted offsets")
    ranges = zip(words[item_count:-1:2], [0, *end_offsets], end_offsets)
    return {node_id: items[start:end] for node_id, start, end in ranges}


def _decode_prefetched_values(state: DocumentState, reply: Reply) -> dict[int, Any]:
    export, words, text = "wh_xpath_nearby", reply.words, reply.text
    value_type = words.pop() if words else None
    if value_type in (XPATH_ELEMENTS, XPATH_NODES):
        return _split_by_node(
            words, lambda node_ids: _decode_nodes(state, value_type, node_ids, text, export), export
        )
    context_ids = list(_split_by_node(words, list, export))
    values: list[Any] = []
    if value_type == XPATH_STRING:
        values = split_strings(text, export)
    elif value_type == XPATH_NUMBER and not len(text) % _DOUBLE.size:
        values = [number for (number,) in _DOUBLE.iter_unpack(text)]
    elif value_type == XPATH_BOOLEAN:
        values = list(map(bool, text))
    if len(values) != len(context_ids):
        detail = f"expected {len(context_ids)} values; got {len(values)} of type {value_type}"
        raise create_reply_error(export, detail)
    return dict(zip(context_ids, values))


def _encode_variable(state: DocumentState, name: str, value: object) -> bytes:
    value_type, data = _encode_value(state, name, value)
    encoded_name = encode_text(name)
    return struct.pack("<3I", value_type, len(encoded_name), len(data)) + encoded_name + data


def _encode_value(state: DocumentState, name: str, value: Any) -> tuple[int, bytes]:
    if isinstance(value, str):
        return TYPE_STRING, encode_text(value)
    if isinstance(value, bool):
        return TYPE_BOOLEAN, bytes([value])
    if isinstance(value, int | float) or _is_abstract_number(value):
        return TYPE_NUMBER, _DOUBLE.pack(float(value))
    is_collection = isinstance(value, Iterable) and not isinstance(value, NodeHandle | bytes)
    node_ids = [_get_node_id(state, name, node) for node in (value if is_collection else [value])]
    return TYPE_NODES, struct.pack(f"<{len(node_ids)}I", *node_ids)


def _is_abstract_number(value: object) -> bool:
    from numbers import Number

    return isinstance(value, Number)


def _get_node_id(state: DocumentState, variable_name: str, node: object) -> int:
    if not isinstance(node, NodeHandle):
        raise TypeError(
            f"${variable_name} must be a str, bool, number, node or list of nodes;"
            f" got {type(node).__name__}"
        )
    node_state, node_id = node._get_location()
    if node_state is not state:
        raise ValueError(
            f"${variable_name} must contain only nodes of the context node's document;"
            f" got {node!r} of another document"
        )
    return node_id


def _decode_nodes(
    state: DocumentState, value_type: int | None, node_ids: list[int], text: memoryview, export: str
) -> list[Any]:
    if value_type == XPATH_ELEMENTS:
        return create_elements(state, state.validate_node_ids(node_ids, export))
    strings = split_strings(text, export)  # Node ID 0 is a placeholder for the next string.
    if node_ids.count(0) != len(strings):
        detail = f"expected {node_ids.count(0)} strings; got {len(strings)}"
        raise create_reply_error(export, detail)
    if len(node_ids) == len(strings):
        return strings
    remaining = iter(strings)
    return [create_node(state, node_id) if node_id else next(remaining) for node_id in node_ids]


def _decode_value(state: DocumentState, reply: Reply) -> object:
    words, text = reply.words, reply.text
    value_type = words.pop() if words else None
    if value_type == XPATH_ELEMENTS:
        record_loop_start(state, words)
    if value_type in (XPATH_ELEMENTS, XPATH_NODES):
        return _decode_nodes(state, value_type, words, text, "wh_xpath")
    if value_type == XPATH_STRING:
        return decode_text(text, "wh_xpath")
    if value_type == XPATH_NUMBER and len(text) == _DOUBLE.size:
        return _DOUBLE.unpack(text)[0]
    if value_type == XPATH_BOOLEAN and len(text) == 1:
        return bool(text[0])
    received = f"type {value_type} with {len(text)} bytes"
    detail = f"expected a node-set, string, number or boolean; got {received}"
    raise create_reply_error("wh_xpath", detail)
