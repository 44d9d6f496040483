"""Builds pandas frames from the buffers that the module writes."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from .._runtime.abi_constants import (
    COLUMN_DATE,
    COLUMN_HAS_MISSING,
    COLUMN_INTEGER,
    COLUMN_TYPE_MASK,
    COLUMN_UTC_DATETIME,
    STRING_PADDING,
    STRING_PRESENT,
)
from .._runtime.document_state import DocumentState
from .._tables.columns import (
    FLOAT_KINDS,
    TEXT_KINDS,
    TIME_KINDS,
    ColumnBuffers,
    OutputCosts,
    TableLayout,
    read_table_columns,
)
from .._tables.options import TableOptions
from .._tables.schema import TableSchema
from . import pandas_internals
from .pandas_internals import ColumnGroup, numpy, pandas

BLOCK_COSTS = OutputCosts(table=8192, column=128, slot=16)
EXTENSION_ARRAY_COSTS = OutputCosts(table=8192, column=3072, slot=16)
_MIN_NANOSECOND_TIME = numpy.datetime64("1677-09-22", "us")
_MAX_NANOSECOND_TIME = numpy.datetime64("2262-04-11", "us")

# Takes a column's kind and NumPy values. Returns an extension array, or None to keep the values.
ArrayConverter = Callable[[int, Any], Any]


class _ArrayReader:
    """Reads consecutive 2D slices of a 1D array."""

    __slots__ = ("_values", "start")

    def __init__(self, values: Any) -> None:
        self._values = values
        self.start = 0

    def read_matrix(self, row_count: int, column_count: int) -> Any:
        start = self.start
        self.start += row_count * column_count
        matrix = self._values[start : self.start].reshape(row_count, column_count)
        # A small view would keep the values of all the page's tables alive.
        return matrix if 2 * matrix.size > self._values.size else matrix.copy()


def create_object_index(labels: Sequence[object]) -> Any:
    return pandas_internals.constructors.create_index(numpy.fromiter(labels, object, len(labels)))


def _create_column_labels(name_parts: Any) -> Any:
    """Return an `Index` or a `MultiIndex`. `name_parts` has one row per column."""
    column_count, part_count = name_parts.shape
    if part_count < 2:
        labels = name_parts[:, 0] if part_count else numpy.arange(column_count)
        return pandas_internals.constructors.create_index(labels)
    levels, codes = [], []
    for texts in name_parts.T.tolist():
        level = sorted(set(texts), key=str)
        codes_by_text = dict(zip(level, range(column_count)))
        levels.append(create_object_index(level))
        codes.append(numpy.array([codes_by_text[text] for text in texts], numpy.intp))
    return pandas.MultiIndex(levels, codes, verify_integrity=False)


def create_datetimes(kind: int, values: Any) -> Any:
    """Return a `DatetimeArray` in nanoseconds, or in microseconds if a value is out of range."""
    column_type = kind & COLUMN_TYPE_MASK
    times = values.view("M8[D]" if column_type == COLUMN_DATE else "M8[us]").astype("M8[us]")
    if not ((times < _MIN_NANOSECOND_TIME) | (times > _MAX_NANOSECOND_TIME)).any():
        times = times.astype("M8[ns]")
    array = pandas.arrays.DatetimeArray(times, times.dtype)
    return array.tz_localize("UTC") if column_type == COLUMN_UTC_DATETIME else array


def _convert_group(
    values: Any, indexes: list[int], kinds: list[int], convert_array: ArrayConverter | None
) -> Iterator[ColumnGroup]:
    """Yield a group for each column that `convert_array` converts, and one for the others."""
    unconverted = []
    for offset, index in enumerate(indexes):
        kind = kinds[index]
        array = convert_array(kind, values[offset]) if convert_array else None
        if array is None and kind in TIME_KINDS:
            array = create_datetimes(kind, values[offset]).reshape(1, -1)
        if array is None:
            unconverted.append(offset)
        else:
            yield array, [index]
    if unconverted:
        remaining_values = values if len(unconverted) == len(values) else values[unconverted]
        yield remaining_values, [indexes[offset] for offset in unconverted]


def _add_units(frame: Any, schema: TableSchema) -> Any:
    labeled_columns = zip(frame.columns, schema.columns)
    frame.attrs["units"] = {label: column.unit for label, column in labeled_columns if column.unit}
    return frame


class FrameBuilder:
    """Iterates over the frames of a reply. With links, call `read_links` after each frame."""

    def __init__(
        self,
        buffers: ColumnBuffers,
        missing_value: object,
        convert_array: ArrayConverter | None = None,
    ) -> None:
        strings = numpy.fromiter(buffers.strings, object, len(buffers.strings))
        flags = numpy.frombuffer(buffers.missing_flags, numpy.uint8)
        if buffers.missing_flags.count(STRING_PRESENT) != len(flags):
            strings[flags != STRING_PRESENT] = missing_value
        self._flags = flags
        self._schemas = buffers.schemas
        self._layouts = buffers.layouts
        self._convert_array = convert_array
        self._strings = _ArrayReader(strings)
        self._integers = _ArrayReader(numpy.frombuffer(buffers.integers, numpy.int64))
        self._floats = _ArrayReader(numpy.frombuffer(buffers.floats, numpy.float64))

    def __iter__(self) -> Iterator[Any]:
        frames = map(self._build_frame, self._layouts)
        return map(_add_units, frames, self._schemas) if self._schemas else frames

    def _build_frame(self, layout: TableLayout) -> Any:
        row_count, kinds = layout.row_count, layout.kinds
        name_parts = self._strings.read_matrix(layout.column_count, layout.name_part_count)
        text_indexes: list[int] = []
        integer_indexes: list[int] = []
        float_indexes: list[int] = []
        for index, kind in enumerate(kinds):
            if kind in TEXT_KINDS:
                text_indexes.append(index)
            else:
                (float_indexes if kind in FLOAT_KINDS else integer_indexes).append(index)
        groups: list[ColumnGroup] = []
        needs_conversion = self._convert_array or not TIME_KINDS.isdisjoint(kinds)
        for indexes, reader in (
            (text_indexes, self._strings),
            (integer_indexes, self._integers),
            (float_indexes, self._floats),
        ):
            if indexes and needs_conversion:
                values = reader.read_matrix(len(indexes), row_count)
                groups += _convert_group(values, indexes, kinds, self._convert_array)
            elif indexes:
                groups.append((reader.read_matrix(len(indexes), row_count), indexes))
        labels = _create_column_labels(name_parts)
        return pandas_internals.constructors.create_frame(groups, labels, row_count)

    def read_links(self, layout: TableLayout) -> tuple[Any, Any]:
        """Return the link in each slot of the header and data rows, and whether it is padding."""
        shape, start = (
            layout.name_part_count + layout.row_count,
            layout.column_count,
        ), self._strings.start
        links = self._strings.read_matrix(*shape)
        return links, self._flags[start : self._strings.start].reshape(shape) == STRING_PADDING


def create_nullable_integers(values: Any) -> Any:
    is_missing = values != values
    return pandas.arrays.IntegerArray(numpy.where(is_missing, 0, values).astype("i8"), is_missing)


def _convert_incomplete_integers(kind: int, values: Any) -> Any:
    has_missing_integers = kind == COLUMN_INTEGER | COLUMN_HAS_MISSING
    return create_nullable_integers(values) if has_missing_integers else None


def read_frame(state: DocumentState, table_node_id: int, options: TableOptions) -> Any:
    """Return a table as a `pandas.DataFrame`, with `Int64` for integers with missing values."""
    buffers = read_table_columns(state, table_node_id, options, EXTENSION_ARRAY_COSTS)
    (frame,) = FrameBuilder(buffers, None, _convert_incomplete_integers)
    return frame
