"""The array converters for the `dtype_backend` option of `read_html`."""

from typing import Any

from .._core.optional_imports import import_optional
from .._runtime.abi_constants import COLUMN_DATE, COLUMN_FLOAT, COLUMN_TEXT, COLUMN_TYPE_MASK
from .._tables.columns import TIME_KINDS
from .arrow_builder import list_arrow_types
from .pandas_builder import create_nullable_integers
from .pandas_internals import pandas


def _convert_to_nullable(kind: int, values: Any) -> Any:
    if kind & COLUMN_TYPE_MASK == COLUMN_TEXT:
        return pandas.array(values, dtype=pandas.StringDtype())
    if kind & COLUMN_TYPE_MASK == COLUMN_FLOAT:
        return pandas.arrays.FloatingArray(values.copy(), values != values)
    return None if kind in TIME_KINDS else create_nullable_integers(values)


def _convert_to_arrow(kind: int, values: Any) -> Any:
    pyarrow = import_optional("pyarrow", "arrow")
    arrow_type = list_arrow_types(pyarrow)[kind & COLUMN_TYPE_MASK]
    if kind in TIME_KINDS:
        values = values.view("M8[D]" if kind & COLUMN_TYPE_MASK == COLUMN_DATE else "M8[us]")
    return pandas.arrays.ArrowExtensionArray(pyarrow.array(values, arrow_type, from_pandas=True))


BACKENDS = {None: None, "numpy_nullable": _convert_to_nullable, "pyarrow": _convert_to_arrow}
