"""Reads tables as typed columns, and validates the reply (c/abi/columns.h)."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, Union

from .._runtime.abi_constants import (
    COLUMN_FLOAT,
    COLUMN_HAS_MISSING,
    COLUMN_INTEGER,
    COLUMN_TEXT,
    COLUMN_TYPE_MASK,
    COLUMN_UTC_DATETIME,
    COLUMNS_AS_ARROW,
    COLUMNS_WITH_LINKS,
    COLUMNS_WITH_SCHEMA,
)
from .._runtime.document_state import DocumentState
from .._runtime.reply import (
    HeaderRowError,
    Reply,
    create_reply_error,
    encode_word_list,
    split_strings,
)
from .options import COLUMN_TYPES_BY_NAME, TableOptions, create_header_range_error
from .record_builders import build_records
from .request import encode_table_request
from .rows import request_tables
from .schema import ColumnSchema, TableSchema, create_conversion_error, validate_column_names
from .shared_slots import split_budgeted_text

if TYPE_CHECKING:
    import datetime

Value = Union[str, int, float, "datetime.date", None]

_TYPE_NAMES = {column_type: name for name, column_type in COLUMN_TYPES_BY_NAME.items()}
_TYPE_NAMES[COLUMN_UTC_DATETIME] = "datetime"
# A column's kind is its `ColumnType`, combined with `COLUMN_HAS_MISSING`.
_VALID_KINDS = {
    column_type | flag for column_type in _TYPE_NAMES for flag in (0, COLUMN_HAS_MISSING)
}
TEXT_KINDS = {COLUMN_TEXT, COLUMN_TEXT | COLUMN_HAS_MISSING}
FLOAT_KINDS = {COLUMN_FLOAT, COLUMN_FLOAT | COLUMN_HAS_MISSING, COLUMN_INTEGER | COLUMN_HAS_MISSING}
TIME_KINDS = _VALID_KINDS - TEXT_KINDS - FLOAT_KINDS - {COLUMN_INTEGER}  # stored as int64
_EXPORT = "wh_columns"
_NO_NUMBERS = memoryview(b"")
_create_tuple: Any = tuple.__new__  # skips the Python code of a `NamedTuple` constructor


class OutputCosts(NamedTuple):
    """The bytes charged to the output budget per table, column and slot, beyond plain rows."""

    table: int
    column: int
    slot: int


RECORD_COSTS = OutputCosts(table=0, column=128, slot=80)
_SCHEMA_COSTS = OutputCosts(table=0, column=128, slot=0)


class TableLayout(NamedTuple):
    """One table of a reply. Its strings and numbers follow those of the previous table."""

    node_id: int
    row_count: int
    column_count: int
    name_part_count: int  # the number of header levels in each column name
    footer_row_count: int
    kinds: list[int]
    arrow_buffer_ends: list[int]  # three per column
    generated_name_columns: list[int]  # the indexes of the columns that the module named
    schema_words: list[int]  # empty without `COLUMNS_WITH_SCHEMA`


class ColumnBuffers(NamedTuple):
    layouts: list[TableLayout]
    integers: bytearray
    floats: bytearray
    missing_flags: bytes  # one per string
    strings: list[str]
    missing_text_count: int
    schemas: list[TableSchema]  # one per table with `COLUMNS_WITH_SCHEMA`

    @property
    def missing_texts(self) -> list[str]:
        """The texts that the module derived from `na_values`."""
        return self.strings[len(self.strings) - self.missing_text_count :]


class TableColumns(NamedTuple):
    names: list[str]
    columns: list[list[Value]]
    schema: TableSchema


def _decode_layouts(words: list[int], flags: int, node_count: int) -> list[TableLayout]:
    layouts, start, words_per_column = [], 0, 4 if flags & COLUMNS_AS_ARROW else 1
    while start + 6 <= len(words):
        table_words: list[Any] = words[start : start + 5]
        node_id, row_count, column_count, part_count, footer_row_count = table_words
        kinds_start = start + 6 + words[start + 5]
        generated_name_columns = words[start + 6 : kinds_start]
        start = kinds_start + column_count * words_per_column
        buffer_ends = words[kinds_start:start]
        kinds = buffer_ends[::words_per_column]
        del buffer_ends[::words_per_column]
        schema_start = start
        if flags & COLUMNS_WITH_SCHEMA:
            start += 2 * column_count + 1
        max_count = row_count if column_count else max(row_count, part_count)
        if node_id >= node_count or max_count >= node_count:
            detail = f"expected a node ID and counts below {node_count}; got {table_words}"
            raise create_reply_error(_EXPORT, detail)
        if footer_row_count > row_count:
            detail = f"expected at most {row_count} footer rows; got {footer_row_count}"
            raise create_reply_error(_EXPORT, detail)
        if not _VALID_KINDS.issuperset(kinds):
            detail = f"expected a known column kind; got {min(set(kinds) - _VALID_KINDS)}"
            raise create_reply_error(_EXPORT, detail)
        table_words += kinds, buffer_ends, generated_name_columns, words[schema_start:start]
        layouts.append(_create_tuple(TableLayout, table_words))
    if start != len(words):
        raise create_reply_error(_EXPORT, f"expected {start} layout words; got {len(words)}")
    return layouts


def _count_schema_strings(layout: TableLayout) -> int:
    return 3 * layout.column_count + layout.schema_words[-1]


def _validate_buffer_sizes(buffers: ColumnBuffers, flags: int) -> None:
    integer_size, float_size, string_count = 0, 0, buffers.missing_text_count
    for layout in buffers.layouts:
        _, row_count, column_count, part_count, _, kinds, _, _, schema_words = layout
        string_count += part_count * column_count
        if schema_words:
            string_count += _count_schema_strings(layout)
        if flags & COLUMNS_WITH_LINKS:
            string_count += (part_count + row_count) * column_count
        if not flags & COLUMNS_AS_ARROW:
            text_count = kinds.count(COLUMN_TEXT) + kinds.count(COLUMN_TEXT | COLUMN_HAS_MISSING)
            has_only_text = text_count == column_count
            float_count = 0 if has_only_text else sum(map(FLOAT_KINDS.__contains__, kinds))
            integer_size += 8 * row_count * (column_count - float_count - text_count)
            float_size += 8 * row_count * float_count
            string_count += row_count * text_count
    if flags & COLUMNS_AS_ARROW:  # the first section holds Arrow buffers, validated separately
        integer_size = len(buffers.integers)
    expected = integer_size, float_size, string_count, string_count
    received = len(buffers[1]), len(buffers[2]), len(buffers[3]), len(buffers[4])
    if received != expected:
        raise create_reply_error(_EXPORT, f"expected section sizes {expected}; got {received}")


def _decode_schemas(buffers: ColumnBuffers) -> list[TableSchema]:
    strings, schemas = buffers.strings, []
    string_counts = list(map(_count_schema_strings, buffers.layouts))
    start = len(strings) - buffers.missing_text_count - sum(string_counts)
    for layout, string_count in zip(buffers.layouts, string_counts):
        notes_start = start + 3 * layout.column_count
        texts = [iter(strings[start:notes_start])] * 3
        columns = [
            ColumnSchema(
                name, _TYPE_NAMES[kind & COLUMN_TYPE_MASK], unit or None, count, text or None
            )
            for kind, count, name, unit, text in zip(layout.kinds, layout.schema_words[::2], *texts)
        ]
        start += string_count
        schemas.append(TableSchema(columns, strings[notes_start:start]))
    return schemas


def decode_columns(reply: Reply, flags: int, state: DocumentState | None = None) -> ColumnBuffers:
    """Copy and validate the reply to a request with `flags`. A stream has no `state`."""
    words, text = reply.words, reply.text
    if len(words) < 4:
        raise create_reply_error(_EXPORT, f"expected at least 4 words; got {len(words)}")
    floats_start = words[-3]
    flags_start = floats_start + words[-2]
    strings_start = flags_start + words[-1]
    if state:
        strings = split_budgeted_text(text, state.budgets[1] << 10, _EXPORT, strings_start)
    else:
        strings = split_strings(text[strings_start:], _EXPORT)
    fields: tuple[Any, ...] = (
        _decode_layouts(words[:-4], flags, state.node_count if state else 1 << 32),
        bytearray(text[:floats_start]),
        bytearray(text[floats_start:flags_start]),
        text[flags_start:strings_start].tobytes(),
        strings,
        words[-4],
        [],
    )
    buffers: ColumnBuffers = _create_tuple(ColumnBuffers, fields)
    _validate_buffer_sizes(buffers, flags)
    if flags & COLUMNS_WITH_SCHEMA:
        buffers.schemas.extend(_decode_schemas(buffers))
    return buffers


def validate_conversions(
    buffers: ColumnBuffers, options: TableOptions, first_row_index: int = 0
) -> None:
    """Raise `ValueError` for an unknown column name in `options`, or a failed conversion."""
    if buffers.schemas and options.requires_named_columns:
        names = {column.name: None for schema in buffers.schemas for column in schema.columns}
        validate_column_names(options, names)
    for layout, schema in zip(buffers.layouts, buffers.schemas):
        row_numbers = layout.schema_words[1::2]
        if row_number := min(filter(None, row_numbers), default=0):
            column = schema.columns[row_numbers.index(row_number)]
            raise create_conversion_error(column, first_row_index + row_number - 1)


def read_columns(
    state: DocumentState,
    node_id: int,
    table_node_ids: Sequence[int],
    options: TableOptions,
    costs: OutputCosts,
    format_flags: int = 0,
    excluded_flags: int = 0,
) -> ColumnBuffers:
    """Read `table_node_ids`, or if that is empty, the tables at and below `node_id`.

    The flags of the request are those of `options` and `format_flags`, without `excluded_flags`.
    The caller must call `validate_conversions`.
    """
    flags, request = encode_table_request(options)
    flags = (flags | format_flags) & ~excluded_flags
    argument = request + encode_word_list(table_node_ids)

    def decode_reply(reply: Reply) -> ColumnBuffers:
        return decode_columns(reply, flags, state)

    try:
        return request_tables(
            state, decode_reply, _EXPORT, options.drop, argument, node_id, flags, *costs
        )
    except HeaderRowError as error:
        raise create_header_range_error(options.header, error) from None


def get_single_layout(buffers: ColumnBuffers) -> TableLayout:
    """Return the layout of a reply that must have one table, whose names have one part each."""
    layouts = buffers.layouts
    if len(layouts) != 1 or layouts[0].name_part_count != 1:
        part_counts = [layout.name_part_count for layout in layouts[:10]]
        raise create_reply_error(_EXPORT, f"expected name part counts [1]; got {part_counts}")
    return layouts[0]


def read_table_columns(
    state: DocumentState,
    table_node_id: int,
    options: TableOptions,
    costs: OutputCosts,
    format_flags: int = 0,
) -> ColumnBuffers:
    """Read exactly one table, and validate its conversions."""
    buffers = read_columns(state, table_node_id, [table_node_id], options, costs, format_flags)
    get_single_layout(buffers)
    if buffers.schemas:
        validate_conversions(buffers, options)
    return buffers


def _replace_missing(values: list[Any], kind: int) -> list[Value]:
    """Replace the module's missing values, "" in text and NaN in numbers, with None."""
    if kind == COLUMN_TEXT | COLUMN_HAS_MISSING:
        return [value or None for value in values]
    if kind == COLUMN_FLOAT | COLUMN_HAS_MISSING:
        return [value if value == value else None for value in values]
    return [int(value) if value.is_integer() else None for value in values]


def _build_value_lists(buffers: ColumnBuffers) -> list[list[Value]]:
    (layout,), strings = buffers.layouts, buffers.strings
    integers = memoryview(buffers.integers).cast("q") if buffers.integers else _NO_NUMBERS
    floats = memoryview(buffers.floats).cast("d") if buffers.floats else _NO_NUMBERS
    row_count, start = layout.row_count, layout.column_count
    columns: list[Any] = []
    for kind in layout.kinds:
        values: list[Any]
        if kind in TEXT_KINDS:
            values, start = strings[start : start + row_count], start + row_count
        elif kind in FLOAT_KINDS:
            values, floats = floats[:row_count].tolist(), floats[row_count:]
        else:
            values, integers = integers[:row_count].tolist(), integers[row_count:]
        if kind in TIME_KINDS:
            from .dates import build_dates  # deferred: importing datetime takes 1 ms

            values = build_dates(values, kind)
        elif kind & COLUMN_HAS_MISSING:
            values = _replace_missing(values, kind)
        columns.append(values)
    return columns


def build_table_columns(
    buffers: ColumnBuffers, options: TableOptions, first_row_index: int = 0
) -> TableColumns:
    """Return the values of one table or batch that was read with `COLUMNS_WITH_SCHEMA`.

    `first_row_index` is the index in the table of the first record, for error messages.
    """
    names = buffers.strings[: get_single_layout(buffers).column_count]
    validate_conversions(buffers, options, first_row_index)
    return TableColumns(names, _build_value_lists(buffers), buffers.schemas[0])


def read_values(state: DocumentState, table_node_id: int, options: TableOptions) -> TableColumns:
    buffers = read_columns(
        state, table_node_id, [table_node_id], options, RECORD_COSTS, COLUMNS_WITH_SCHEMA
    )
    return build_table_columns(buffers, options)


def read_schema(state: DocumentState, table_node_id: int, options: TableOptions) -> TableSchema:
    flags = COLUMNS_WITH_SCHEMA | COLUMNS_AS_ARROW  # which creates no object for a value
    return read_table_columns(state, table_node_id, options, _SCHEMA_COSTS, flags).schemas[0]


def read_typed_records(
    state: DocumentState, table_node_id: int, options: TableOptions
) -> list[dict[str, Value]]:
    """Return the records of a table for `options` that need whole columns."""
    buffers = read_table_columns(state, table_node_id, options, RECORD_COSTS)
    columns = _build_value_lists(buffers)
    names = buffers.strings[: len(columns)]
    return build_records(names, zip(*columns), len(columns[0]) if columns else 0)
