"""Concatenates tables into one sheet, matching their columns by name."""

import marshal
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from datetime import date, datetime
from typing import IO, Any, NamedTuple

from .._tables.options import TableOptions
from .layouts import (
    CELLS_PER_CHUNK,
    INTEGER,
    TEXT,
    ColumnType,
    Sheet,
    get_column_types,
)
from .table_extractor import Block, Table, Value
from .type_unification import ColumnEvidence

_LABEL_TYPES = {"_source": TEXT, "_table": INTEGER}
_BASE_PADDING_LIMIT = 10_000_000
_MAX_PADDING_PER_CELL = 20


class _SpooledBlock(NamedTuple):
    label: tuple[str, int]
    names: list[str]
    type_names: list[str]
    columns: list[Any]  # the results of `_encode_column`
    source_texts: dict[int, Sequence[Value]]


def create_stacked_sheet(tables: Iterable[Table], options: TableOptions, spool: IO[bytes]) -> Sheet:
    """Concatenate `tables`, which were read with `options` and `keeps_source_text`.

    Rows are stored in `spool`, an empty private file, until all names and types are known.
    """
    columns: defaultdict[str, ColumnEvidence] = defaultdict(ColumnEvidence)
    block_count = row_count = cell_count = 0
    for table in tables:
        for block in table.blocks:
            types = get_column_types(block)
            values = [block.slots[index :: len(types)] for index in range(len(types))]
            for name, column_type, column_values in zip(block.names, types, values):
                evidence = columns[name]
                if block.schema:
                    evidence.add_values(column_type, column_values)
            if block.slots:
                block_count += 1
                row_count += len(values[0])
                cell_count += len(block.slots)
                _write_block(spool, table, block, values)
    if row_count * len(columns) > _BASE_PADDING_LIMIT + _MAX_PADDING_PER_CELL * cell_count:
        raise ValueError(
            f"the tables have {len(columns):,} different columns, too many to stack: "
            "select tables that share their columns"
        )
    sheet_types = {_create_label_name(name, columns): type for name, type in _LABEL_TYPES.items()}
    for name, evidence in columns.items():
        sheet_types[name] = evidence.resolve_type(options, name in (options.column_types or ()))
    return Sheet(
        list(sheet_types), list(sheet_types.values()), _read_spool(spool, block_count, sheet_types)
    )


def _create_label_name(name: str, used_names: Container[str]) -> str:
    while name in used_names:
        name = f"_{name}"
    return name


def _encode_column(type_name: str, values: list[Any]) -> object:
    """Return `values` in a form that `marshal` supports. `pickle` takes three times as long."""
    if type_name == "date":
        return [value and value.toordinal() for value in values]
    if type_name == "datetime":
        return [value and value.isoformat() for value in values]
    return "\0".join(values) if type_name == "str" and None not in values else values


def _write_block(spool: IO[bytes], table: Table, block: Block, values: list[list[Value]]) -> None:
    type_names = [type_name for type_name, _ in get_column_types(block)]
    spooled_block = _SpooledBlock(
        (table.source, table.index),
        block.names,
        type_names,
        list(map(_encode_column, type_names, values)),
        dict(block.source_texts or {}),
    )
    data = marshal.dumps(tuple(spooled_block))
    spool.write(len(data).to_bytes(8) + data)


def _decode_column(block: _SpooledBlock, index: int, unified_type_name: str) -> Sequence[Any]:
    """Return column `index` of `block`, as values of the type `unified_type_name`."""
    type_name, column = block.type_names[index], block.columns[index]
    values: list[Any] = column.split("\0") if isinstance(column, str) else column
    if type_name != unified_type_name == "str":
        return block.source_texts[index]
    if unified_type_name != type_name == "str":  # every cell is empty, or marks a missing value
        return [None] * len(values)
    if type_name == "date":
        from_ordinal = date.fromordinal if unified_type_name == "date" else datetime.fromordinal
        return [value and from_ordinal(value) for value in values]
    if type_name == "datetime":
        return [value and datetime.fromisoformat(value) for value in values]
    return values


def _read_spool(
    spool: IO[bytes], block_count: int, sheet_types: dict[str, ColumnType]
) -> Iterator[list[Value]]:
    output_indexes = {name: index for index, name in enumerate(sheet_types)}
    width = len(sheet_types)
    rows_per_chunk = max(CELLS_PER_CHUNK // width, 1)
    spool.seek(0)
    for _ in range(block_count):
        block = _SpooledBlock(*marshal.loads(spool.read(int.from_bytes(spool.read(8)))))
        columns = [
            _decode_column(block, index, sheet_types[name].type)
            for index, name in enumerate(block.names)
        ]
        row_count = len(columns[0])
        empty_row: list[Value] = [*block.label, *[None] * (width - len(block.label))]
        for start in range(0, row_count, rows_per_chunk):
            chunk = empty_row * min(rows_per_chunk, row_count - start)
            for name, values in zip(block.names, columns):
                chunk[output_indexes[name] :: width] = values[start : start + rows_per_chunk]
            yield chunk
