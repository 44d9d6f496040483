"""The only module that uses private pandas APIs.

The public constructors take many times longer than reading a small table, so frames are assembled
from blocks. If the installed pandas lacks the private APIs, the public constructors are used.
"""

from collections.abc import Callable, Sequence
from importlib import import_module
from typing import Any, NamedTuple

from .._core.optional_imports import import_optional

pandas = import_optional("pandas", "pandas")
numpy = import_optional("numpy", "pandas")

# Values and their ascending column indexes. The values are a 2D NumPy array with one row per
# column, or the extension array of a single column.
ColumnGroup = tuple[Any, list[int]]


class Constructors(NamedTuple):
    create_index: Callable[[Any], Any]  # from a 1D NumPy array, without type inference
    create_frame: Callable[[Sequence[ColumnGroup], Any, int], Any]  # groups, labels, row count


def _create_index_publicly(values: Any) -> Any:
    return pandas.Index(values, dtype=values.dtype, tupleize_cols=False)


def _create_frame_publicly(groups: Sequence[ColumnGroup], labels: Any, row_count: int) -> Any:
    columns = {}
    for values, indexes in groups:
        for index, array in zip(indexes, values if values.ndim == 2 else [values]):
            columns[index] = pandas.Series(array, dtype=array.dtype)
    frame = pandas.DataFrame(dict(sorted(columns.items())), index=pandas.RangeIndex(row_count))
    frame.columns = labels
    return frame


PUBLIC_CONSTRUCTORS = Constructors(_create_index_publicly, _create_frame_publicly)


def _import_private_constructors() -> Constructors:
    placement_class = import_module("pandas._libs.internals").BlockPlacement
    manager_class = import_module("pandas.core.internals").BlockManager
    new_block = import_module("pandas.core.internals.blocks").new_block_2d
    create_range_index = pandas.RangeIndex._simple_new
    block_classes: dict[Any, Any] = {}  # by NumPy dtype; selecting one is slower than creating it

    def create_frame(groups: Sequence[ColumnGroup], labels: Any, row_count: int) -> Any:
        blocks = []
        for values, indexes in groups:
            if indexes[-1] - indexes[0] == len(indexes) - 1:
                placement = placement_class(slice(indexes[0], indexes[-1] + 1))
            else:
                placement = placement_class(numpy.array(indexes, numpy.intp))
            if type(values) is not numpy.ndarray:
                blocks.append(new_block(values, placement))
            elif block_class := block_classes.get(values.dtype):
                blocks.append(block_class(values, placement, 2))
            else:
                blocks.append(new_block(values, placement))
                if blocks[-1].values is values:  # pandas did not need to convert them
                    block_classes[values.dtype] = type(blocks[-1])
        axes = [labels, create_range_index(range(row_count))]
        return pandas.DataFrame(manager_class(tuple(blocks), axes, verify_integrity=False))

    return Constructors(pandas.Index._simple_new, create_frame)


def select_constructors() -> Constructors:
    """Return the private constructors if they can build a frame, and otherwise the public ones."""
    try:
        private = _import_private_constructors()
        groups = [(numpy.zeros((1, 1)), [index]) for index in range(2)]
        private.create_frame(groups, private.create_index(numpy.arange(2)), 1)
    except (ImportError, AttributeError, TypeError):
        return PUBLIC_CONSTRUCTORS
    return private


constructors = select_constructors()
