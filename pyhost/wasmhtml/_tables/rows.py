"""Reads tables as rows, records or cell node IDs, and validates the replies (c/abi/tables.h)."""

import re
from collections.abc import Callable, Iterable
from itertools import islice
from operator import attrgetter, mul
from types import MethodType
from typing import TypeVar

from .._runtime.abi_constants import (
    HEADER_AUTO,
    TABLE_AS_RECORDS,
    TABLE_DROPS,
    TABLE_ONLY_THIS,
    TABLE_SHARES_SLOTS,
)
from .._runtime.document_state import DocumentState
from .._runtime.prefetch import MISSES_BEFORE_PREFETCH
from .._runtime.reply import HeaderRowError, Reply, create_reply_error, encode_text, split_strings
from .options import (
    Header,
    create_header_range_error,
    encode_header,
    get_named_header_rule,
    validate_selector_type,
)
from .record_builders import build_records, build_records_from_slots
from .row_builders import build_rows, build_tables
from .shared_slots import expand_runs, split_budgeted_text

Result = TypeVar("Result")
Rows = list[list[str]]
Records = list[dict[str, str]]

_PREFETCH_EXPORT = "wh_tables_nearby"
# A table costs more than other results, so prefetching starts with the second, or with the first
# if a loop over a query result would start there.
_MISS_WEIGHT = 3
_LOOP_START_WEIGHT = MISSES_BEFORE_PREFETCH + 1
_TABLE_ROLE_PATTERN = r"(?ai)[ \t\n\f\r]*(table|grid|treegrid)(?![^ \t\n\f\r])"


def has_table_role(role: str | None) -> bool:
    """Return whether the module reads an element with this `role` attribute as a table."""
    return role is not None and re.match(_TABLE_ROLE_PATTERN, role) is not None


def encode_selector(selector: str) -> bytes:
    """Return `selector` as a NUL-terminated string. As in CSS, a NUL in it becomes U+FFFD."""
    return encode_text(selector.replace("\0", "\ufffd")) + b"\0"


def request_tables(
    state: DocumentState,
    decode: Callable[[Reply], Result],
    export: str,
    drop: str | None,
    argument: bytes,
    node_id: int,
    flags: int,
    *parameters: int,
) -> Result:
    """Call the table export `export`, excluding the elements that the selector `drop` matches."""
    if drop is not None:
        validate_selector_type("drop", drop)
        argument = encode_selector(drop) + argument
        flags |= TABLE_DROPS
    return state.request(decode, export, argument, node_id, flags, *parameters)


def _decode_records(reply: Reply) -> tuple[list[str], list[str]]:
    if len(reply.words) != 2:
        raise create_reply_error("wh_records", f"expected 2 words; got {len(reply.words)}")
    row_count, column_count = reply.words
    slots = split_strings(reply.text, "wh_records")
    return split_column_names("wh_records", slots, row_count, column_count), slots


def _validate_shapes(
    export: str,
    row_counts: list[int],
    column_counts: list[int],
    slot_count: int,
    max_row_count: int,
) -> None:
    """Bound the counts of a reply before any list is allocated for them."""
    expected_count = sum(map(mul, row_counts, column_counts))
    if len(row_counts) != len(column_counts):
        detail = f"expected {len(row_counts)} column counts; got {len(column_counts)}"
    elif expected_count != slot_count:
        detail = f"expected {expected_count} slots; got {slot_count}"
    elif column_counts and max(column_counts) > slot_count:
        detail = f"expected at most {slot_count} columns; got {max(column_counts)}"
    elif sum(row_counts) > max_row_count:
        detail = f"expected at most {max_row_count} rows; got {sum(row_counts)}"
    else:
        return
    raise create_reply_error(export, detail)


def _decode_tables(state: DocumentState, reply: Reply) -> tuple[list[int], list[str]]:
    return reply.words, split_budgeted_text(reply.text, state.budgets[1] << 10)


def read_tables(
    state: DocumentState, node_id: int, flags: int, drop: str | None = None
) -> list[Rows]:
    """Return the rows of each table at or below `node_id`."""
    decode = MethodType(_decode_tables, state)  # a third of the cost of `partial`
    flags |= TABLE_SHARES_SLOTS
    if drop is None:  # Skips one call, which is measurable on a small page.
        shapes, slots = state.request(decode, "wh_tables", b"", node_id, flags)
    else:
        shapes, slots = request_tables(state, decode, "wh_tables", drop, b"", node_id, flags)
    if len(shapes) == 2 and 0 < len(slots) == shapes[0] * shapes[1]:
        return [build_rows(slots, shapes[0], shapes[1])]
    if not (shapes or slots or flags & TABLE_ONLY_THIS):
        return []
    expanded_slots: Iterable[str] = slots
    slot_count = len(slots)
    if len(shapes) % 2:
        shapes, expanded_slots, slot_count = expand_runs(shapes, slots, state.budgets[1] << 10)
    if flags & TABLE_ONLY_THIS and len(shapes) != 2:
        raise create_reply_error("wh_tables", f"expected 2 words for one table; got {len(shapes)}")
    row_counts, column_counts = shapes[::2], shapes[1::2]
    _validate_shapes("wh_tables", row_counts, column_counts, slot_count, state.node_count)
    return build_tables(expanded_slots, row_counts, column_counts)


def _decode_prefetched_rows(state: DocumentState, reply: Reply) -> dict[int, Rows]:
    words, slots = reply.words, split_strings(reply.text, _PREFETCH_EXPORT)
    row_counts, column_counts = words[1::3], words[2::3]
    _validate_shapes(_PREFETCH_EXPORT, row_counts, column_counts, len(slots), state.node_count)
    return dict(zip(words[::3], build_tables(slots, row_counts, column_counts)))


def read_rows(state: DocumentState, table_node_id: int, flags: int, drop: str | None) -> Rows:
    if (cache := state.cache).is_enabled and drop is None:
        request_key = _decode_prefetched_rows, _PREFETCH_EXPORT, b"", flags, 0
        weight = _LOOP_START_WEIGHT if table_node_id == cache.loop_start_id else _MISS_WEIGHT
        rows = state.get_prefetched_result(table_node_id, request_key, weight)
        if rows is not None:
            return rows
    return read_tables(state, table_node_id, flags | TABLE_ONLY_THIS, drop)[0]


def split_column_names(
    export: str, strings: list[str], row_count: int, column_count: int
) -> list[str]:
    """Remove the column names, which follow the slots of the records, from `strings`."""
    slot_count = row_count * column_count
    if len(strings) != slot_count + column_count:
        raise create_reply_error(
            export,
            f"expected {slot_count + column_count} strings for row_count={row_count} and "
            f"column_count={column_count}; got {len(strings)}",
        )
    names = strings[slot_count:]
    del strings[slot_count:]
    return names


def read_slots(
    state: DocumentState, table_node_id: int, header: Header, flags: int, drop: str | None = None
) -> tuple[list[str], list[str]]:
    """Return a table's column names, and the values of its records in row-major order."""
    rule, header_rows = encode_header(header)
    try:
        return request_tables(
            state, _decode_records, "wh_records", drop, header_rows, table_node_id, flags, rule
        )
    except HeaderRowError as error:
        raise create_header_range_error(header, error) from None


def _decode_prefetched_records(state: DocumentState, reply: Reply) -> dict[int, Records]:
    words, slots = reply.words, split_strings(reply.text, _PREFETCH_EXPORT)
    row_counts = [count + 1 for count in words[1::3]]  # the column names form a last row
    column_counts = words[2::3]
    _validate_shapes(_PREFETCH_EXPORT, row_counts, column_counts, len(slots), 2 * state.node_count)
    slot_iterator = iter(slots)
    row_iterators = {count: zip(*[slot_iterator] * count) for count in set(column_counts)}
    results: dict[int, Records] = {}
    end = 0
    for node_id, row_count, column_count in zip(words[::3], words[1::3], column_counts):
        if not column_count:
            results[node_id] = []
            continue
        end += (row_count + 1) * column_count
        rows, names = row_iterators[column_count], slots[end - column_count : end]
        results[node_id] = build_records(names, islice(rows, row_count), row_count)
        next(rows)  # skips the names
    return results


def read_records(
    state: DocumentState, table_node_id: int, header: Header, flags: int, drop: str | None
) -> Records:
    """Return the records of a table, with every value as text."""
    is_default = type(header) is str and header == "auto"
    rule = HEADER_AUTO if is_default else get_named_header_rule(header)
    if rule is None or drop is not None:
        names, slots = read_slots(state, table_node_id, header, flags, drop)
    else:  # The common case, with the fewest calls.
        if (cache := state.cache).is_enabled:
            record_flags = flags | TABLE_AS_RECORDS
            request_key = _decode_prefetched_records, _PREFETCH_EXPORT, b"", record_flags, rule
            weight = _LOOP_START_WEIGHT if table_node_id == cache.loop_start_id else _MISS_WEIGHT
            records = state.get_prefetched_result(table_node_id, request_key, weight)
            if records is not None:
                return records
        names, slots = state.request(_decode_records, "wh_records", b"", table_node_id, flags, rule)
    return build_records_from_slots(names, slots)


def read_cell_ids(
    state: DocumentState, table_node_id: int, flags: int, drop: str | None
) -> tuple[list[int], int, int]:
    """Return each slot's cell ID (0 for padding) in row-major order, and the table's shape."""
    words = request_tables(state, attrgetter("words"), "wh_cells", drop, b"", table_node_id, flags)
    if len(words) < 2:
        raise create_reply_error("wh_cells", f"expected at least 2 words; got {len(words)}")
    column_count, row_count = words.pop(), words.pop()
    _validate_shapes("wh_cells", [row_count], [column_count], len(words), state.node_count)
    return state.validate_node_ids(words, "wh_cells"), row_count, column_count
