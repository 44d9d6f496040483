"""Finds the one table that `Node.get_table` returns, or explains why there is none."""

import re
from contextlib import suppress
from operator import attrgetter

from .._core.errors import LimitError, TableNotFoundError
from .._runtime.abi_constants import (
    NO_TABLE_INDEX,
    SELECTION_OF_CANDIDATES,
    SELECTION_WITH_HEADING,
    SELECTION_WITH_NAMES,
)
from .._runtime.document_state import DocumentState
from .._runtime.reply import encode_text
from .._tables.options import TableOptions
from .._tables.selection import (
    MAX_LISTED_TABLES,
    SelectedTable,
    TableSelection,
    describe_commented_matches,
    request_selection,
)
from .serialization import serialize_node

_MAX_LISTED_TEXT_LENGTH = 160
_MAX_LISTED_NAMES = 6
_DEFAULT_OPTIONS = TableOptions()


def _truncate_text(text: str, max_length: int) -> str:
    return text if len(text) <= max_length else f"{text[:max_length]}…"


def _describe_candidate(table: SelectedTable) -> str:
    parts = [f"{table.row_count:,} row{'s' * (table.row_count != 1)}"]
    if table.id:
        parts.append(f"id={_truncate_text(table.id, 40)!r}")
    lines = table.heading_context.split("\n")[:-1]
    while len(lines) > 1 and sum(map(len, lines)) > _MAX_LISTED_TEXT_LENGTH:
        del lines[0]
    if lines:
        parts.append(f"heading={_truncate_text(' | '.join(lines), 2 * _MAX_LISTED_TEXT_LENGTH)!r}")
    # Omits generated names: "column_0", and "Total.1" after "Total".
    names = table.column_names.split("\n")[:-1]
    distinct = set(names)
    names = [
        name
        for name in names
        if name.rpartition(".")[0] not in distinct and not re.fullmatch(r"column_\d+", name)
    ]
    listed = [repr(_truncate_text(name, 40)) for name in names[:_MAX_LISTED_NAMES]]
    parts.append(f"column_names=[{', '.join(listed + ['…'] * (len(names) > len(listed)))}]")
    label = "ARIA table" if table.index == NO_TABLE_INDEX else f"table {table.index}"
    return f"  {label}: {', '.join(parts)}"


def _create_not_found_error(
    state: DocumentState, node_id: int, selection: TableSelection
) -> TableNotFoundError:
    filters = [
        f"{name}={value!r}"
        for name in ("match", "heading", "column_names")
        if (value := getattr(selection, name)) not in (None, ())
    ]
    message = "no visible data table" + (f" has {' and '.join(filters)}" if filters else "")
    if re.search(b"<!--", state.source):
        with suppress(LimitError):
            markup = encode_text(serialize_node(state, node_id, False))
            message += describe_commented_matches(
                state, selection, _DEFAULT_OPTIONS, markup, SELECTION_OF_CANDIDATES
            )
    if excluded := request_selection(state, node_id, selection, _DEFAULT_OPTIONS)[0]:
        indexes = ", ".join(str(table.index) for table in excluded[:MAX_LISTED_TABLES])
        message += f"; hidden or layout tables were skipped (see describe_tables): {indexes}"
    flags = SELECTION_OF_CANDIDATES | SELECTION_WITH_HEADING | SELECTION_WITH_NAMES
    candidates = request_selection(state, node_id, TableSelection(), _DEFAULT_OPTIONS, flags)[0]
    if not candidates:
        return TableNotFoundError(message)
    largest = sorted(candidates, key=attrgetter("size"), reverse=True)[:MAX_LISTED_TABLES]
    if len(largest) < len(candidates):
        message += f". The {len(largest)} largest of {len(candidates):,} candidates:"
    else:
        message += ". The candidates:"
    lines = map(_describe_candidate, sorted(largest, key=attrgetter("index")))
    return TableNotFoundError("\n".join([message, *lines]))


def find_table_id(state: DocumentState, node_id: int, selection: TableSelection) -> int:
    """Return the ID of the largest visible data table at or below `node_id` that is selected."""
    tables, _ = request_selection(
        state, node_id, selection, _DEFAULT_OPTIONS, SELECTION_OF_CANDIDATES
    )
    if not tables:
        raise _create_not_found_error(state, node_id, selection)
    return max(tables, key=attrgetter("size")).node_id
