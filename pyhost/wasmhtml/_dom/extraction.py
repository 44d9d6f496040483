"""Extracts strings and records with selectors, each in one export call."""

from collections.abc import Mapping
from functools import lru_cache, partial
from typing import Any

from .._runtime.document_state import DocumentState
from .._runtime.reply import Reply, create_reply_error, split_strings
from .._tables.record_builders import build_records_from_slots
from .css import encode_selector

Record = dict[str, str | None]


def _decode_values(reply: Reply) -> list[str]:
    return split_strings(reply.text, "wh_select_values")


def select_values(state: DocumentState, node_id: int, selector: str, limit: int) -> list[str]:
    """Return the first `limit` values of `selector` below `node_id`."""
    argument = encode_selector(selector)
    return state.request(_decode_values, "wh_select_values", argument, node_id, limit)


def _decode_records(names: list[str], reply: Reply) -> list[Record]:
    values: list[Any] = split_strings(reply.text, "wh_select_records")
    missing_indexes = reply.words
    record_count = missing_indexes.pop() if missing_indexes else -1
    if len(values) != record_count * len(names) or max(missing_indexes, default=-1) >= len(values):
        expected = f"{len(names)} strings for each of {record_count} records, and their indexes"
        raise create_reply_error("wh_select_records", f"expected {expected}; got {len(values)}")
    for index in missing_indexes:
        values[index] = None
    return build_records_from_slots(names, values)


@lru_cache(maxsize=64)
def _encode_selectors(*selectors: str) -> bytes:
    return b"\0".join(map(encode_selector, selectors)) + b"\0"


def select_records(
    state: DocumentState, node_id: int, selector: str, fields: Mapping[str, str], limit: int
) -> list[Record]:
    """Return the `fields` of the first `limit` matches of `selector` below `node_id`."""
    if type(fields) is not dict and not isinstance(fields, Mapping):
        raise TypeError(f"fields must map names to selectors; got {type(fields).__name__}")
    if not fields:
        raise ValueError("fields must have at least one name and selector; got an empty mapping")
    try:
        argument = _encode_selectors(selector, *fields.values())
    except TypeError:  # Raise it again with the name of the parameter.
        encode_selector(selector)
        for name, value in fields.items():
            encode_selector(value, f"fields[{name!r}]")
        raise
    decode = partial(_decode_records, list(fields))
    return state.request(decode, "wh_select_records", argument, node_id, limit)
