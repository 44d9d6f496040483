"""Builds Arrow tables directly on the buffers that the module writes."""

from typing import Any

from .._core.optional_imports import import_optional
from .._runtime.abi_constants import (
    COLUMN_HAS_MISSING,
    COLUMN_TEXT,
    COLUMN_TYPE_MASK,
    COLUMNS_AS_ARROW,
)
from .._runtime.document_state import DocumentState
from .._runtime.reply import create_reply_error
from .._tables.columns import (
    ColumnBuffers,
    OutputCosts,
    get_single_layout,
    read_columns,
    validate_conversions,
)
from .._tables.options import TableOptions

ARROW_COSTS = OutputCosts(table=0, column=3072, slot=0)


def list_arrow_types(pyarrow: Any) -> tuple[Any, ...]:
    """Return the Arrow type for each `ColumnType`."""
    timestamps = pyarrow.timestamp("us"), pyarrow.timestamp("us", "UTC")
    return pyarrow.utf8(), pyarrow.int64(), pyarrow.float64(), pyarrow.date32(), *timestamps


def read_arrow_table(
    state: DocumentState, table_node_id: int, options: TableOptions, extra: str = "arrow"
) -> Any:
    """Return a table as a `pyarrow.Table`. `extra` is the package extra named if it is missing."""
    import_optional("pyarrow", extra)
    buffers = read_columns(
        state, table_node_id, [table_node_id], options, ARROW_COSTS, COLUMNS_AS_ARROW
    )
    return build_arrow_table(buffers, options)


def build_arrow_table(
    column_buffers: ColumnBuffers, options: TableOptions, first_row_index: int = 0
) -> Any:
    """Like `build_table_columns`, for one table or batch that was read with `COLUMNS_AS_ARROW`."""
    pyarrow = import_optional("pyarrow", "arrow")
    layout, data = get_single_layout(column_buffers), column_buffers.integers
    validate_conversions(column_buffers, options, first_row_index)
    offsets = [0, *layout.arrow_buffer_ends]
    if offsets != sorted(offsets) or offsets[-1] != len(data) or any(end % 8 for end in offsets):
        expected = f"ascending, 8-byte aligned Arrow buffer offsets that end at {len(data)}"
        raise create_reply_error("wh_columns", f"expected {expected}; got {offsets[:10]}")
    data_buffer = pyarrow.py_buffer(data)
    buffers = [data_buffer.slice(start, end - start) for start, end in zip(offsets, offsets[1:])]
    arrow_types = list_arrow_types(pyarrow)
    try:
        arrays = []
        for kind, validity, values, characters in zip(layout.kinds, *[iter(buffers)] * 3):
            column_type = kind & COLUMN_TYPE_MASK
            array_buffers = [validity if kind & COLUMN_HAS_MISSING else None, values]
            array_buffers += [characters] if column_type == COLUMN_TEXT else []
            arrow_type = arrow_types[column_type]
            arrays.append(pyarrow.Array.from_buffers(arrow_type, layout.row_count, array_buffers))
            arrays[-1].validate(full=True)
        names = column_buffers.strings[: layout.column_count]
        units = [column.unit for schema in column_buffers.schemas for column in schema.columns]
        if not any(units):
            return pyarrow.Table.from_arrays(arrays, names)
        fields = [
            pyarrow.field(name, array.type, metadata=unit and {"unit": unit})
            for name, array, unit in zip(names, arrays, units)
        ]
        return pyarrow.Table.from_arrays(arrays, schema=pyarrow.schema(fields))
    except (pyarrow.ArrowException, UnicodeError) as error:
        detail = f"expected valid Arrow buffers; got {type(error).__name__}: {error}"
        raise create_reply_error("wh_columns", detail) from None
