"""Encodes `TableOptions` as a table request (c/abi/table_request.h)."""

import struct
from functools import lru_cache
from typing import Literal

from .._runtime.abi_constants import (
    COLUMNS_ACCOUNTING,
    COLUMNS_EMPTY_IS_MISSING,
    COLUMNS_ERRORS_AS_NULL,
    COLUMNS_LIKE_PANDAS,
    COLUMNS_LINKS_ALL,
    COLUMNS_TYPED,
    COLUMNS_WITH_SCHEMA,
    TABLE_CLEAN,
)
from .._runtime.reply import encode_text, encode_word_list
from .options import COLUMN_TYPES_BY_NAME, TableOptions, encode_header, list_na_values


def _compute_flags(options: TableOptions) -> int:
    flags = options.table_flags
    if options.typed:
        flags |= COLUMNS_TYPED | (COLUMNS_EMPTY_IS_MISSING if options.keep_default_na else 0)
    if options.accounting:
        flags |= COLUMNS_ACCOUNTING
    if options.clean:
        flags |= TABLE_CLEAN | COLUMNS_WITH_SCHEMA
    if options.column_types:
        flags |= COLUMNS_WITH_SCHEMA | (COLUMNS_ERRORS_AS_NULL if options.errors == "null" else 0)
    if options.link_columns:
        flags |= COLUMNS_WITH_SCHEMA | (COLUMNS_LINKS_ALL if options.link_columns is True else 0)
    return flags | COLUMNS_LIKE_PANDAS if options.uses_pandas_rules else flags


def list_link_columns(options: TableOptions) -> list[str]:
    """Return the column names in `options.link_columns`."""
    return options.link_columns if isinstance(options.link_columns, list) else []


def _encode_request(options: TableOptions) -> bytes:
    rule, header_rows = encode_header(options.header)
    na_values = list_na_values(options.na_values)
    numbers = [value for value in na_values if not isinstance(value, str) and float(value) == value]
    missing_texts = [text for text in map(str, na_values) if "\0" not in text]
    column_types, link_names = options.column_types or {}, list_link_columns(options)
    strings = options.decimal, options.thousands or "", options.base_url or ""
    parts = (
        struct.pack("<II", rule, len(header_rows) // 4),
        header_rows,
        encode_word_list(options.skipped_rows),
        struct.pack(f"<I{len(numbers)}d", 2 * len(numbers), *numbers),
        encode_word_list([COLUMN_TYPES_BY_NAME[name] for name in column_types.values()]),
        struct.pack("<II", len(link_names), len(missing_texts)),
        encode_text("\0".join([*strings, *column_types, *link_names, *missing_texts, ""])),
    )
    return b"".join(parts)


@lru_cache(maxsize=16)
def _encode_simple_request(
    header: Literal["auto", "th"], decimal: str, thousands: str | None
) -> bytes:
    return _encode_request(TableOptions(header, True, decimal=decimal, thousands=thousands))


def encode_table_request(options: TableOptions) -> tuple[int, bytes]:
    """Return the flags and the request. `request_tables` prepends `options.drop`."""
    if options.encoded_request is not None:
        return options.encoded_request
    if isinstance(options.header, str) and not (
        options.na_values
        or options.column_types
        or options.link_columns
        or options.base_url
        or options.skipped_rows
    ):  # encoding takes a tenth of the time for a small table
        request = _encode_simple_request(options.header, options.decimal, options.thousands)
    else:
        request = _encode_request(options)
    options.encoded_request = _compute_flags(options), request
    return options.encoded_request
