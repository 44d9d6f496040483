"""Converts a sheet to Arrow, and writes it as Parquet."""

import struct
from collections.abc import Iterable, Iterator
from typing import IO, Any

from .._core.optional_imports import import_optional
from .layouts import ColumnType, Sheet
from .table_extractor import Value

_CELLS_PER_ROW_GROUP = 1 << 18
_ARROW_TYPES = {
    "str": "string",
    "int": "int64",
    "float": "float64",
    "date": "date32",
    "datetime": "timestamp[us]",
}


def _rename_case_duplicates(names: list[str]) -> Iterator[str]:
    """Append `.1`, `.2`, ... to names that differ only in case, which SQL engines reject."""
    used_names = {name.lower() for name in names}
    suffixes: dict[str, int] = {}
    for name in names:
        if (key := name.lower()) not in suffixes:
            suffixes[key] = 0
            yield name
            continue
        suffixes[key] += 1
        while f"{key}.{suffixes[key]}" in used_names:
            suffixes[key] += 1
        yield f"{name}.{suffixes[key]}"


def _create_field(arrow: Any, name: str, column_type: ColumnType) -> Any:
    type_name, unit = column_type
    is_utc = column_type == ("datetime", "UTC")
    arrow_type = arrow.timestamp("us", "UTC") if is_utc else _ARROW_TYPES[type_name]
    return arrow.field(name, arrow_type, metadata={"unit": unit} if unit else None)


def _create_schema(arrow: Any, sheet: Sheet) -> Any:
    columns = zip(_rename_case_duplicates(sheet.names), sheet.types)
    return arrow.schema(_create_field(arrow, *column) for column in columns)


def _split_row_groups(chunks: Iterable[list[Value]]) -> Iterator[list[Value]]:
    group: list[Value] = []
    for chunk in chunks:
        group += chunk
        if len(group) >= _CELLS_PER_ROW_GROUP:
            yield group
            group = []
    if group:
        yield group


def _create_string_array(arrow: Any, values: list[Any]) -> Any:
    """Split one string in Arrow, because `arrow.array` imports pandas, which takes 0.5 s."""
    if not values or None in values:
        return arrow.array(values, arrow.string())
    text = "\0".join(values).encode()
    buffers = [None, arrow.py_buffer(struct.pack("=ii", 0, len(text))), arrow.py_buffer(text)]
    joined_array = arrow.Array.from_buffers(arrow.string(), 1, buffers)
    return import_optional("pyarrow.compute", "arrow").split_pattern(joined_array, "\0").values


def _generate_batches(arrow: Any, sheet: Sheet, schema: Any) -> Iterator[Any]:
    for group in _split_row_groups(sheet.chunks):
        arrays = [
            _create_string_array(arrow, group[index :: len(schema)])
            if arrow_type == arrow.string()
            else arrow.array(group[index :: len(schema)], arrow_type)
            for index, arrow_type in enumerate(schema.types)
        ]
        yield arrow.RecordBatch.from_arrays(arrays, schema=schema)


def create_arrow_table(sheet: Sheet) -> Any:
    arrow = import_optional("pyarrow", "arrow")
    schema = _create_schema(arrow, sheet)
    return arrow.Table.from_batches(_generate_batches(arrow, sheet, schema), schema)


def write_parquet(sheet: Sheet, file: IO[bytes]) -> None:
    arrow = import_optional("pyarrow", "arrow")
    schema = _create_schema(arrow, sheet)
    with import_optional("pyarrow.parquet", "arrow").ParquetWriter(file, schema) as writer:
        for batch in _generate_batches(arrow, sheet, schema):
            writer.write_batch(batch)
