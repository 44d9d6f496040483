"""Arranges tables as one sheet, for the formats that have one set of columns."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import date, datetime, time
from itertools import chain
from typing import NamedTuple

from .._tables.options import TableOptions
from .escaping import format_slots
from .table_extractor import Block, Table, Value

CELLS_PER_CHUNK = 1 << 16


class ColumnType(NamedTuple):
    """The type name and unit of a column, as in `ColumnSchema`."""

    type: str
    unit: str | None = None


TEXT, INTEGER = ColumnType("str"), ColumnType("int")


class Sheet(NamedTuple):
    names: list[str]
    types: Sequence[ColumnType]
    chunks: Iterable[list[Value]]  # each is a flat list of complete rows


def get_column_types(block: Block) -> list[ColumnType]:
    if block.schema is None:
        return [TEXT] * len(block.names)
    return [ColumnType(column.type, column.unit) for column in block.schema.columns]


def split_block(block: Block, cell_count: int = CELLS_PER_CHUNK) -> Iterator[list[Value]]:
    """Yield complete rows, about `cell_count` cells at a time, to bound memory use."""
    if block.slots:
        chunk_size = max(cell_count // len(block.names), 1) * len(block.names)
        for start in range(0, len(block.slots), chunk_size):
            yield block.slots[start : start + chunk_size]


def _to_datetime(value: Value) -> datetime | None:
    """Return a date-time, a date as its midnight, and `None` for any other `value`."""
    if isinstance(value, datetime):
        return value
    return datetime.combine(value, time()) if isinstance(value, date) else None


def create_table_sheet(table: Table) -> Sheet:
    """Return a sheet for `table`, without buffering its blocks."""
    blocks = iter(table.blocks)
    first_block = next(blocks)
    chunks = chain.from_iterable(map(split_block, chain(iter([first_block]), blocks)))
    return Sheet(first_block.names, get_column_types(first_block), chunks)


def create_long_sheet(tables: Iterable[Table], options: TableOptions, is_parquet: bool) -> Sheet:
    """Return a sheet with one row per cell, so that all tables share the same columns.

    A Parquet column cannot mix types. There, `value` is text, and typed values are repeated in
    the columns `number` and `datetime`.
    """
    has_units = bool(options.clean or options.column_types)
    has_typed_columns = is_parquet and (options.typed or has_units)
    types = {"source": TEXT, "table": INTEGER, "row": INTEGER, "column": TEXT, "value": TEXT}
    if has_units:
        types["unit"] = TEXT
    if has_typed_columns:
        types |= {"number": ColumnType("float"), "datetime": ColumnType("datetime")}
    width = len(types)

    def create_rows(table: Table, block: Block, chunk: list[Value], start: int) -> list[Value]:
        column_count, row_count = len(block.names), len(chunk) // len(block.names)
        cells: list[Value] = [table.source, table.index, *[None] * (width - 2)] * len(chunk)
        cells[2::width] = [start + index // column_count for index in range(len(chunk))]
        cells[3::width] = block.names * row_count
        cells[4::width] = chunk
        if has_units:
            cells[5::width] = [unit for _, unit in get_column_types(block)] * row_count
        if has_typed_columns:
            texts = zip(chunk, format_slots(chunk))
            cells[4::width] = [None if value is None else text for value, text in texts]
            cells[width - 2 :: width] = [
                float(value) if isinstance(value, int | float) else None for value in chunk
            ]
            cells[width - 1 :: width] = map(_to_datetime, chunk)
        return cells

    def generate_chunks() -> Iterator[list[Value]]:
        for table in tables:
            first_row_index = 0
            for block in table.blocks:
                for chunk in split_block(block):
                    yield create_rows(table, block, chunk, first_row_index)
                    first_row_index += len(chunk) // len(block.names)

    return Sheet(list(types), list(types.values()), generate_chunks())
