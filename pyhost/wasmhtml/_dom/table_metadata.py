"""Reads the metadata that identifies each table of a document (c/abi/table_info.h)."""

import re
from itertools import islice
from typing import NamedTuple

from .._runtime.abi_constants import INFO_HAS_NEW_HEADING, INFO_IS_HIDDEN, INFO_IS_LAYOUT
from .._runtime.document_state import DocumentState
from .._runtime.reply import Reply, create_reply_error, split_strings
from .._tables.rows import request_tables

_EXPORT = "wh_describe_tables"
_WORDS_PER_TABLE = 6


class TableMetadata(NamedTuple):
    """The fields of a `TableInfo` after `index`, with a node ID for its element."""

    id: str | None
    classes: tuple[str, ...]
    caption: str | None
    heading: str | None
    shape: tuple[int, int]
    node_id: int
    is_layout: bool
    is_hidden: bool
    column_names: tuple[str, ...]
    preview: tuple[tuple[str, ...], ...]


def _decode_tables(state: DocumentState, reply: Reply) -> list[TableMetadata]:
    words, strings = reply.words, split_strings(reply.text, _EXPORT)
    rows = list(zip(*[iter(words)] * _WORDS_PER_TABLE))
    string_count = sum(4 + row[4] * (1 + row[5]) for row in rows)
    if len(words) % _WORDS_PER_TABLE or len(strings) != string_count:
        expected = f"{_WORDS_PER_TABLE} words for each table and {string_count} strings"
        received = f"{len(words)} words and {len(strings)} strings"
        raise create_reply_error(_EXPORT, f"expected {expected}; got {received}")
    state.validate_node_ids(words[::_WORDS_PER_TABLE], _EXPORT)
    tables, heading, remaining = [], None, iter(strings)
    for node_id, row_count, column_count, flags, name_count, record_count in rows:
        id_value, class_value, caption, new_heading = islice(remaining, 4)
        if flags & INFO_HAS_NEW_HEADING:
            heading = new_heading or None
        classes = tuple(re.findall(r"[^\t\n\f\r ]+", class_value)) if class_value else ()
        names = tuple(islice(remaining, name_count))
        preview = tuple(islice(zip(*[remaining] * name_count), record_count))
        labels = id_value or None, classes, caption or None, heading
        traits = bool(flags & INFO_IS_LAYOUT), bool(flags & INFO_IS_HIDDEN)
        shape = row_count, column_count
        tables.append(TableMetadata(*labels, shape, node_id, *traits, names, preview))
    return tables


def read_table_metadata(
    state: DocumentState, node_id: int, drop: str | None
) -> list[TableMetadata]:
    """Return the metadata of the tables at or below `node_id`."""
    return request_tables(
        state, lambda reply: _decode_tables(state, reply), _EXPORT, drop, b"", node_id, 0
    )
