"""Selects tables by index, ID, caption, CSS selector, text, heading and column names.

The rules are implemented in c/table/selection.c, for whole pages and for streams. Only
regular expressions are evaluated here, on text that the module has normalized.
"""

import re
import struct
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from .._core.errors import LimitError, TableNotFoundError
from .._runtime.abi_constants import (
    NO_TABLE_INDEX,
    PAGE_IS_TEXT,
    PAGE_SCRIPTING,
    PAGE_UNWRAPS_COMMENTS,
    ROOT_NODE,
    SELECTION_HAS_COLUMN_NAMES,
    SELECTION_HAS_SELECTOR,
    SELECTION_KEEPS_EMPTY,
    SELECTION_WITH_HEADING,
    SELECTION_WITH_NAMES,
    SELECTION_WITH_TEXT,
)
from .._runtime.document_state import DocumentState, create_document_state
from .._runtime.reply import Reply, create_reply_error, encode_text, split_strings
from .options import TableOptions, validate_selector_type
from .rows import encode_selector, request_tables

MAX_LISTED_TABLES = 20  # in the message of a TableNotFoundError
_MAX_LISTED_LABEL_LENGTH = 60
_MAX_INDEX_DIGITS = 9
_WORDS_PER_TABLE = 5
_EXPORT = "wh_select_tables"
COMMENTED_TABLE_HINT = (
    "; the requested table is in a comment: pass unwrap_comments=True or --unwrap-comments"
)


class TableLabel(NamedTuple):
    """What identifies a table in its page."""

    index: int  # type: ignore[assignment]
    id: str | None
    caption: str | None

    @property
    def label(self) -> str:
        return self.id or self.caption or str(self.index)


class SelectedTable(NamedTuple):
    index: int  # type: ignore[assignment]
    id: str | None
    caption: str | None
    node_id: int
    row_count: int
    size: int  # with SELECTION_OF_CANDIDATES
    heading_context: str  # with SELECTION_WITH_HEADING; each line ends with a newline
    column_names: str  # with SELECTION_WITH_NAMES; likewise


class TableKey(NamedTuple):
    """Identifies one table. If both fields are set, `index` matches only an unnamed table."""

    index: int | None = None  # type: ignore[assignment]
    name: str | None = None  # an ID or a caption

    @classmethod
    def from_index_or_name(cls, table: int | str | Self) -> Self:
        """Return the key for an index (int) or for an ID or caption (str, even if numeric)."""
        if isinstance(table, tuple):
            return table if type(table) is cls else cls(*table)
        return cls(name=table) if isinstance(table, str) else cls(index=table)

    @classmethod
    def from_label(cls, label: str) -> Self:
        """Return the key of the first table whose ID, caption or `TableLabel.label` is `label`."""
        is_index = label.isdecimal() and len(label) <= _MAX_INDEX_DIGITS
        return cls(int(label) if is_index else None, label)

    def encode_fields(self) -> tuple[int, bytes]:
        """Return the fields of the module's `TableKey`."""
        index = self.index
        if index is None or not 0 <= index < NO_TABLE_INDEX:
            index = NO_TABLE_INDEX
        return index, encode_text(self.name or "")


@dataclass(frozen=True, slots=True)
class TableSelection:
    """Criteria that a table must all satisfy. An empty table is selected only through `tables`."""

    tables: Sequence[int | str | TableKey] = ()  # indexes (int), and IDs or captions (str)
    match: str | re.Pattern[str] | None = None  # searched for in the caption and in each cell
    select: str | None = None  # a CSS selector for the table or for a non-table ancestor
    keeps_empty: bool = False  # disables the rule for empty tables
    heading: str | re.Pattern[str] | None = None  # searched for in the heading context
    column_names: Sequence[str] | None = ()  # whole names, or levels of a joined name

    def __post_init__(self) -> None:
        for table in self.tables:
            if not (isinstance(table, str | TableKey) or hasattr(table, "__index__")):
                raise TypeError(f"tables must contain indexes, IDs or captions; got {table!r}")
        if self.select is not None:
            validate_selector_type("select", self.select)
        for parameter, pattern in ("match", self.match), ("heading", self.heading):
            if not isinstance(getattr(pattern, "pattern", pattern), str | None):
                expected = "a str, a compiled str pattern or None"
                raise TypeError(f"{parameter} must be {expected}; got {pattern!r}")
        names = self.column_names
        names = () if names is None else (names,) if isinstance(names, str) else tuple(names)
        if not all(isinstance(name, str) for name in names):
            raise TypeError(f"column_names must contain only str; got {self.column_names!r}")
        if not all(name and "\0" not in name for name in names):
            raise ValueError(f"column_names must be non-empty and without U+0000; got {names!r}")
        object.__setattr__(self, "column_names", names)
        try:
            re.compile(self.match or "")
        except re.error as error:
            raise ValueError(
                f"match must be a valid regular expression; got {self.match!r}: {error}"
            ) from None

    @property
    def can_stream(self) -> bool:
        """Whether the criteria can be evaluated without the whole document."""
        filters = self.match, self.select, self.heading
        return filters == (None, None, None) and not self.column_names


def create_table_not_found_error(
    key: TableKey, labels: Sequence[TableLabel], table_count: int, suffix: str = ""
) -> TableNotFoundError:
    """`labels` describes at least the first `MAX_LISTED_TABLES` of the `table_count` tables."""
    descriptions = [
        f"{table.index} ({table.label[:_MAX_LISTED_LABEL_LENGTH]!r})"
        if table.id or table.caption
        else str(table.index)
        for table in labels[:MAX_LISTED_TABLES]
    ]
    omitted_count = table_count - len(descriptions)
    listing = ", ".join(descriptions) or "no tables"
    if omitted_count:
        listing += f" and {omitted_count:,} more"
    requested = key.index if key.name is None else key.name
    return TableNotFoundError(f"no table {requested!r}; the page has {listing}{suffix}")


def _encode_key(key: TableKey) -> bytes:
    index, name = key.encode_fields()
    return struct.pack("<II", index, len(name)) + name


def _encode_column_names(column_names: Sequence[str]) -> bytes:
    return encode_text("\0".join([*column_names, "", ""]))


def _compile_heading(heading: str | re.Pattern[str]) -> Callable[[str], object]:
    """Return a predicate for a heading context, which has one text on each line."""
    if not isinstance(heading, str):
        search = heading.search
        return lambda context: any(map(search, context.split("\n")[:-1]))
    words = (re.sub("['’]", "['’]", re.escape(word)) for word in heading.split())
    return re.compile(r"\s+".join(words), re.IGNORECASE).search


def _decode_tables(
    words: list[int], strings: list[str], flags: int, selection: TableSelection
) -> list[SelectedTable]:
    """Return the tables of a reply that pass the regular expressions of `selection`."""
    has_heading, has_names = bool(flags & SELECTION_WITH_HEADING), bool(
        flags & SELECTION_WITH_NAMES
    )
    label_count = 2 + has_heading + has_names
    rows = list(zip(*[iter(words)] * _WORDS_PER_TABLE))
    string_count = label_count * len(rows) + sum(words[3::_WORDS_PER_TABLE])
    if len(strings) != string_count:
        raise create_reply_error(_EXPORT, f"expected {string_count} strings; got {len(strings)}")
    pattern = None if selection.match is None else re.compile(selection.match)
    matches_heading = None if selection.heading is None else _compile_heading(selection.heading)
    tables, end = [], 0
    for node_id, index, row_count, text_count, size in rows:
        table_id, caption, *details = strings[end : end + label_count]
        end += label_count + text_count
        context, names = details[0] if has_heading else "", details[-1] if has_names else ""
        if (matches_heading is None or matches_heading(context)) and (
            pattern is None or any(map(pattern.search, strings[end - text_count : end]))
        ):
            label = index, table_id or None, caption or None
            tables.append(SelectedTable(*label, node_id, row_count, size, context, names))
    return tables


def request_selection(
    state: DocumentState,
    node_id: int,
    selection: TableSelection,
    options: TableOptions,
    flags: int = 0,
) -> tuple[list[SelectedTable], TableKey | None]:
    """Return the selected tables and `None`, or all tables and the first key that matches none.

    `flags` are additional `SELECTION_*` flags.
    """
    keys = list(map(TableKey.from_index_or_name, selection.tables))
    argument = b"".join(map(_encode_key, keys))
    flags |= options.table_flags | (SELECTION_KEEPS_EMPTY if selection.keeps_empty else 0)
    if selection.match is not None:
        flags |= SELECTION_WITH_TEXT
    if selection.heading is not None:
        flags |= SELECTION_WITH_HEADING
    if selection.column_names:
        argument = _encode_column_names(selection.column_names) + argument
        flags |= SELECTION_HAS_COLUMN_NAMES
    if selection.select is not None:
        argument = encode_selector(selection.select) + argument
        flags |= SELECTION_HAS_SELECTOR

    def decode_reply(reply: Reply) -> tuple[list[int], list[str]]:
        words = reply.words
        if len(words) % _WORDS_PER_TABLE != 1 or words[-1] > len(keys):
            expected = (
                f"{_WORDS_PER_TABLE} words per table, then a key count of at most {len(keys)}"
            )
            raise create_reply_error(_EXPORT, f"expected {expected}; got {len(words)} words")
        state.validate_node_ids(words[:-1:_WORDS_PER_TABLE], _EXPORT)
        return words, split_strings(reply.text, _EXPORT)

    try:
        words, strings = request_tables(
            state, decode_reply, _EXPORT, options.drop, argument, node_id, flags
        )
    except ValueError:
        # A selector error quotes the first selector of the argument, which is `drop`. Without
        # `drop`, an error in `select` is raised with the correct text.
        if options.drop is not None and selection.select is not None:
            select_tables(
                state, TableSelection(select=selection.select), replace(options, drop=None)
            )
        raise
    matched_key_count = words.pop()
    if matched_key_count == len(keys):
        return _decode_tables(words, strings, flags, selection), None
    return _decode_tables(words, strings, 0, TableSelection()), keys[matched_key_count]


def describe_commented_matches(
    state: DocumentState,
    selection: TableSelection,
    options: TableOptions,
    markup: bytes | None = None,
    flags: int = 0,
) -> str:
    """Return a suffix for an error message if unwrapping comments satisfies `selection`, or "".

    Call this after `selection` has failed on `markup`, which defaults to the source of `state`.
    """
    markup = bytes(state.source) if markup is None else markup
    if b"<!--" not in markup:
        return ""
    page_flags = state.flags & PAGE_SCRIPTING | PAGE_IS_TEXT | PAGE_UNWRAPS_COMMENTS
    try:
        unwrapped = create_document_state(state.pool, markup, b"", page_flags)
        tables, missing_key = request_selection(unwrapped, ROOT_NODE, selection, options, flags)
    except LimitError:
        return ""
    is_found = tables and missing_key is None
    return COMMENTED_TABLE_HINT if is_found else ""


def select_tables(
    state: DocumentState, selection: TableSelection, options: TableOptions, flags: int = 0
) -> list[SelectedTable]:
    """Return the selected tables, in the order of `selection.tables` or else in document order.

    `flags` are additional `SELECTION_*` flags.

    Raises:
        TableNotFoundError: An item of `selection.tables` matches no table, and the page has tables
            or the requested table is in a comment.
    """
    tables, missing_key = request_selection(state, ROOT_NODE, selection, options, flags)
    if missing_key is None:
        return tables
    suffix = describe_commented_matches(state, TableSelection(selection.tables), options)
    if not (tables or suffix):
        return []
    labels = [TableLabel(*table[:3]) for table in tables[:MAX_LISTED_TABLES]]
    raise create_table_not_found_error(missing_key, labels, len(tables), suffix)
