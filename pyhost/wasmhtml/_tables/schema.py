"""`TableSchema` and `ColumnSchema`: the types, units and notes of a table."""

from collections.abc import Collection
from typing import NamedTuple

from .options import ColumnTypeName, TableOptions
from .request import list_link_columns

_MAX_LISTED_COLUMNS = 50
_MAX_QUOTED_LENGTH = 200


class ColumnSchema(NamedTuple):
    """The description of one column of a table's records.

    Attributes:
        name: The column's name.
        type: `"int"`, `"float"`, `"date"`, `"datetime"` or `"str"`.
        unit: The unit that was removed from the values, such as `"%"`, `"$"` or `"km"`; `"mixed"`
            for a statement's column with several; `"UTC"` for date-times with an offset; or `None`.
        null_count: The number of missing values.
        first_unconverted_value: The text of the first cell that kept the column as text, or that
            `errors="null"` replaced, or `None`.
    """

    name: str
    type: ColumnTypeName
    unit: str | None
    null_count: int
    first_unconverted_value: str | None


class TableSchema(NamedTuple):
    """The result of `Element.get_schema`.

    Attributes:
        columns: A `ColumnSchema` for each column, in order.
        notes: With `clean=True`, the texts of the full-width rows at the end of the table.
    """

    columns: list[ColumnSchema]
    notes: list[str]


def validate_column_names(options: TableOptions, names: Collection[str]) -> None:
    """Raise `ValueError` if `column_types` or `link_columns` has a name that is not in `names`."""
    requests = ("column_types", options.column_types), ("link_columns", list_link_columns(options))
    for parameter, requested_names in requests:
        known_names = set(names) if requested_names else ()
        for name in requested_names or ():
            if name not in known_names:
                raise ValueError(
                    f"{parameter} must name existing columns; got {name!r}, "
                    f"but the columns are {list(names)[:_MAX_LISTED_COLUMNS]}"
                )


def create_conversion_error(column: ColumnSchema, row_index: int) -> ValueError:
    text = (column.first_unconverted_value or "")[:_MAX_QUOTED_LENGTH]
    return ValueError(
        f"cannot convert {text!r} in row {row_index} of column {column.name!r} to {column.type}; "
        'pass errors="null" to make such a cell missing'
    )
