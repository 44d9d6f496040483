"""The methods of `Element` that read a table."""

from typing import TYPE_CHECKING, Any, cast

from ..._core.lazy_module import LazyModule
from ..._core.optional_imports import import_optional
from ..._runtime.abi_constants import (
    NAME_SHIFT,
    NODE_WORDS,
    TABLE_RAW,
)
from ..._runtime.document_state import NodeLocation
from ..._tables.options import ColumnTypes, ErrorPolicy, Header, LinkColumns, NaValues, TableOptions
from ..._tables.row_builders import build_rows
from ..._tables.rows import Rows, has_table_role, read_cell_ids, read_records, read_rows
from ..node_handle import NodeHandle, create_shared_elements

if TYPE_CHECKING:
    import pandas
    import polars
    import pyarrow

    from ..._frames import arrow_builder, pandas_builder
    from ..._tables import columns
    from ..._tables.schema import TableSchema
    from .element import Element
else:
    arrow_builder = LazyModule("..._frames.arrow_builder", __package__)
    pandas_builder = LazyModule("..._frames.pandas_builder", __package__)
    columns = LazyModule("..._tables.columns", __package__)

# Validating and encoding options takes a fifth of the time for a small table.
_TYPED_OPTIONS, _CLEAN_OPTIONS = TableOptions(typed=True), TableOptions(clean=True)


class TableMethods(NodeHandle):
    """The base class of `Element` that has its table methods."""

    __slots__ = ()

    def _is_html_element(self, tag: str) -> bool:
        state, node_id = self._state, self._id  # The old record of a moved node retains its name.
        return state.links[node_id * NODE_WORDS] >> NAME_SHIFT == state.pool.html_names[tag]

    def _get_table_location(self) -> NodeLocation:
        state, node_id = self._state, self._id
        name = state.links[node_id * NODE_WORDS] >> NAME_SHIFT
        if name == state.pool.table_name and not state.is_edited:  # Avoids three calls.
            return state, node_id
        if not (
            self._is_html_element("table") or has_table_role(cast("Element", self).attr("role"))
        ):
            raise TypeError(
                "the element must be a table, or have the role table, grid or treegrid;"
                f" got {self!r}, which is not a table."
                " Use tables() to read the tables inside it"
            )
        return self._get_location()

    def rows(self, *, raw: bool = False, drop: str | None = None) -> Rows:
        """Return this table as a rectangular grid of cell texts.

        Args:
            raw: If true, use each cell's textContent instead of its rendered text, and keep hidden
                and empty rows and cells.
            drop: A CSS selector for elements to treat as hidden, or `None`.

        Returns:
            A list of `str` for each row. A spanning cell fills all its slots, and padding is `""`.

        Raises:
            TypeError: If this element is not a table, or `drop` is not a `str` or `None`.
            ValueError: If `drop` is an invalid selector.
            LimitError: If the operation exceeds the sandbox's limits.
        """
        state, table_id = self._get_table_location()
        return read_rows(state, table_id, TABLE_RAW if raw else 0, drop)

    def cells(self, *, raw: bool = False, drop: str | None = None) -> "list[list[Element | None]]":
        """Return the grid of `rows()` with elements instead of texts.

        Args:
            raw: If true, keep hidden and empty rows and cells.
            drop: A CSS selector for elements to treat as hidden, or `None`.

        Returns:
            For each row, the `td` or `th` element of each slot, or `None` for padding.

        Raises:
            TypeError: If this element is not a table, or `drop` is not a `str` or `None`.
            ValueError: If `drop` is an invalid selector.
            LimitError: If the operation exceeds the sandbox's limits.
        """
        state, table_id = self._get_table_location()
        cell_ids, *shape = read_cell_ids(state, table_id, TABLE_RAW if raw else 0, drop)
        return build_rows(create_shared_elements(state, cell_ids), *shape)

    def records(
        self,
        *,
        header: Header = "auto",
        typed: bool = False,
        raw: bool = False,
        drop: str | None = None,
        decimal: str = "auto",
        thousands: str | None = "auto",
        na_values: NaValues = None,
        accounting: bool = False,
        clean: bool = False,
        column_types: ColumnTypes = None,
        errors: ErrorPolicy = "raise",
        link_columns: LinkColumns = None,
        base_url: str | None = None,
    ) -> list[dict[str, Any]]:
        """Return the rows below this table's header as dicts.

        Args:
            header: The header rows: `"auto"`, `"th"`, `None`, a row index or a list of row indexes.
            typed: If true, convert numeric columns to integers or floats.
            raw: If true, use each cell's textContent instead of its rendered text, and keep hidden
                and empty rows and cells.
            drop: A CSS selector for elements to treat as hidden, or `None`.
            decimal: The decimal separator, or `"auto"` to infer it.
            thousands: The thousands separator, `None` for none, or `"auto"` to infer it.
            na_values: Strings or numbers that denote a missing value, besides an empty cell.
            accounting: If true, join amounts that are split across cells, and read `$(45)` as -45.
            clean: If true, also convert quantities and dates, and remove layout columns, footnote
                marks and section rows. Implies `typed`.
            column_types: Types to force, by column name: `"int"`, `"float"`, `"date"`,
                `"datetime"` or `"str"`.
            errors: `"raise"` or `"null"`, for a cell that does not convert to a forced type.
            link_columns: The names of the columns to follow with a `"name / url"` column, or
                `True` for every column that has a link.
            base_url: The page's URL, against which links are resolved.

        Returns:
            A dict for each row, by column name. With `typed`, a missing value is `None`.

        Raises:
            TypeError: If this element is not a table, or an option has an unsupported type.
            ValueError: If an option is invalid, refers to a row or column that the table lacks, or
                forces a type to which a cell does not convert.
            LimitError: If the operation exceeds the sandbox's limits.
        """
        state, table_id = self._get_table_location()
        if (
            not (accounting or column_types or link_columns)
            and decimal == thousands == "auto"
            and na_values is None
            and errors == "raise"
        ):
            if not (typed or clean):
                return read_records(state, table_id, header, TABLE_RAW if raw else 0, drop)
            if type(header) is str and header == "auto" and not raw and drop is base_url is None:
                options = _CLEAN_OPTIONS if clean else _TYPED_OPTIONS
                return columns.read_typed_records(state, table_id, options)
        basic_options = header, typed, raw, drop, decimal, thousands, na_values, accounting
        options = TableOptions(*basic_options, clean, column_types, errors, link_columns, base_url)
        return columns.read_typed_records(state, table_id, options)

    def get_schema(
        self,
        *,
        header: Header = "auto",
        typed: bool = True,
        raw: bool = False,
        drop: str | None = None,
        decimal: str = "auto",
        thousands: str | None = "auto",
        na_values: NaValues = None,
        accounting: bool = False,
        clean: bool = False,
        column_types: ColumnTypes = None,
        errors: ErrorPolicy = "raise",
        link_columns: LinkColumns = None,
        base_url: str | None = None,
    ) -> "TableSchema":
        """Describe the columns that `records` returns with the same options.

        Args:
            header: The header rows: `"auto"`, `"th"`, `None`, a row index or a list of row indexes.
            typed: If true, convert numeric columns to integers or floats.
            raw: If true, use each cell's textContent instead of its rendered text, and keep hidden
                and empty rows and cells.
            drop: A CSS selector for elements to treat as hidden, or `None`.
            decimal: The decimal separator, or `"auto"` to infer it.
            thousands: The thousands separator, `None` for none, or `"auto"` to infer it.
            na_values: Strings or numbers that denote a missing value, besides an empty cell.
            accounting: If true, join amounts that are split across cells, and read `$(45)` as -45.
            clean: If true, also convert quantities and dates, and remove layout columns, footnote
                marks and section rows. Implies `typed`.
            column_types: Types to force, by column name: `"int"`, `"float"`, `"date"`,
                `"datetime"` or `"str"`.
            errors: `"raise"` or `"null"`, for a cell that does not convert to a forced type.
            link_columns: The names of the columns to follow with a `"name / url"` column, or
                `True` for every column that has a link.
            base_url: The page's URL, against which links are resolved.

        Returns:
            The type, unit and missing-value count of each column, and the table's notes.

        Raises:
            TypeError: If this element is not a table, or an option has an unsupported type.
            ValueError: If an option is invalid, refers to a row or column that the table lacks, or
                forces a type to which a cell does not convert.
            LimitError: If the operation exceeds the sandbox's limits.
        """
        basic_options = header, typed, raw, drop, decimal, thousands, na_values, accounting
        options = TableOptions(*basic_options, clean, column_types, errors, link_columns, base_url)
        return columns.read_schema(*self._get_table_location(), options)

    def to_arrow(
        self,
        *,
        header: Header = "auto",
        typed: bool = True,
        raw: bool = False,
        drop: str | None = None,
        decimal: str = "auto",
        thousands: str | None = "auto",
        na_values: NaValues = None,
        accounting: bool = False,
        clean: bool = False,
        column_types: ColumnTypes = None,
        errors: ErrorPolicy = "raise",
        link_columns: LinkColumns = None,
        base_url: str | None = None,
    ) -> "pyarrow.Table":
        """Return this table's records as an Arrow table.

        Args:
            header: The header rows: `"auto"`, `"th"`, `None`, a row index or a list of row indexes.
            typed: If true, convert numeric columns to integers or floats.
            raw: If true, use each cell's textContent instead of its rendered text, and keep hidden
                and empty rows and cells.
            drop: A CSS selector for elements to treat as hidden, or `None`.
            decimal: The decimal separator, or `"auto"` to infer it.
            thousands: The thousands separator, `None` for none, or `"auto"` to infer it.
            na_values: Strings or numbers that denote a missing value, besides an empty cell.
            accounting: If true, join amounts that are split across cells, and read `$(45)` as -45.
            clean: If true, also convert quantities and dates, and remove layout columns, footnote
                marks and section rows. Implies `typed`.
            column_types: Types to force, by column name: `"int"`, `"float"`, `"date"`,
                `"datetime"` or `"str"`.
            errors: `"raise"` or `"null"`, for a cell that does not convert to a forced type.
            link_columns: The names of the columns to follow with a `"name / url"` column, or
                `True` for every column that has a link.
            base_url: The page's URL, against which links are resolved.

        Returns:
            A table of `int64`, `float64`, `date32`, `timestamp` and `string` columns. A column's
            unit is in its field's metadata, under `unit`.

        Raises:
            ImportError: If pyarrow is not installed.
            TypeError: If this element is not a table, or an option has an unsupported type.
            ValueError: If an option is invalid, refers to a row or column that the table lacks, or
                forces a type to which a cell does not convert.
            LimitError: If the operation exceeds the sandbox's limits.
        """
        basic_options = header, typed, raw, drop, decimal, thousands, na_values, accounting
        options = TableOptions(*basic_options, clean, column_types, errors, link_columns, base_url)
        return arrow_builder.read_arrow_table(*self._get_table_location(), options)

    def to_polars(
        self,
        *,
        header: Header = "auto",
        typed: bool = True,
        raw: bool = False,
        drop: str | None = None,
        decimal: str = "auto",
        thousands: str | None = "auto",
        na_values: NaValues = None,
        accounting: bool = False,
        clean: bool = False,
        column_types: ColumnTypes = None,
        errors: ErrorPolicy = "raise",
        link_columns: LinkColumns = None,
        base_url: str | None = None,
    ) -> "polars.DataFrame":
        """Return this table's records as a polars DataFrame.

        Args:
            header: The header rows: `"auto"`, `"th"`, `None`, a row index or a list of row indexes.
            typed: If true, convert numeric columns to integers or floats.
            raw: If true, use each cell's textContent instead of its rendered text, and keep hidden
                and empty rows and cells.
            drop: A CSS selector for elements to treat as hidden, or `None`.
            decimal: The decimal separator, or `"auto"` to infer it.
            thousands: The thousands separator, `None` for none, or `"auto"` to infer it.
            na_values: Strings or numbers that denote a missing value, besides an empty cell.
            accounting: If true, join amounts that are split across cells, and read `$(45)` as -45.
            clean: If true, also convert quantities and dates, and remove layout columns, footnote
                marks and section rows. Implies `typed`.
            column_types: Types to force, by column name: `"int"`, `"float"`, `"date"`,
                `"datetime"` or `"str"`.
            errors: `"raise"` or `"null"`, for a cell that does not convert to a forced type.
            link_columns: The names of the columns to follow with a `"name / url"` column, or
                `True` for every column that has a link.
            base_url: The page's URL, against which links are resolved.

        Returns:
            A frame with the columns of `to_arrow`.

        Raises:
            ImportError: If polars or pyarrow is not installed.
            TypeError: If this element is not a table, or an option has an unsupported type.
            ValueError: If an option is invalid, refers to a row or column that the table lacks, or
                forces a type to which a cell does not convert.
            LimitError: If the operation exceeds the sandbox's limits.
        """
        from_arrow = import_optional("polars", "polars").from_arrow
        basic_options = header, typed, raw, drop, decimal, thousands, na_values, accounting
        options = TableOptions(*basic_options, clean, column_types, errors, link_columns, base_url)
        table = arrow_builder.read_arrow_table(*self._get_table_location(), options, extra="polars")
        return cast("polars.DataFrame", from_arrow(table))

    def to_pandas(
        self,
        *,
        header: Header = "auto",
        typed: bool = True,
        raw: bool = False,
        drop: str | None = None,
        decimal: str = "auto",
        thousands: str | None = "auto",
        na_values: NaValues = None,
        accounting: bool = False,
        clean: bool = False,
        column_types: ColumnTypes = None,
        errors: ErrorPolicy = "raise",
        link_columns: LinkColumns = None,
        base_url: str | None = None,
    ) -> "pandas.DataFrame":
        """Return this table's records as a pandas DataFrame.

        Args:
            header: The header rows: `"auto"`, `"th"`, `None`, a row index or a list of row indexes.
            typed: If true, convert numeric columns to integers or floats.
            raw: If true, use each cell's textContent instead of its rendered text, and keep hidden
                and empty rows and cells.
            drop: A CSS selector for elements to treat as hidden, or `None`.
            decimal: The decimal separator, or `"auto"` to infer it.
            thousands: The thousands separator, `None` for none, or `"auto"` to infer it.
            na_values: Strings or numbers that denote a missing value, besides an empty cell.
            accounting: If true, join amounts that are split across cells, and read `$(45)` as -45.
            clean: If true, also convert quantities and dates, and remove layout columns, footnote
                marks and section rows. Implies `typed`.
            column_types: Types to force, by column name: `"int"`, `"float"`, `"date"`,
                `"datetime"` or `"str"`.
            errors: `"raise"` or `"null"`, for a cell that does not convert to a forced type.
            link_columns: The names of the columns to follow with a `"name / url"` column, or
                `True` for every column that has a link.
            base_url: The page's URL, against which links are resolved.

        Returns:
            A frame in which an integer column with missing values has dtype `Int64`. With
            `clean` or `column_types`, `attrs["units"]` maps column names to units.

        Raises:
            ImportError: If pandas is not installed.
            TypeError: If this element is not a table, or an option has an unsupported type.
            ValueError: If an option is invalid, refers to a row or column that the table lacks, or
                forces a type to which a cell does not convert.
            LimitError: If the operation exceeds the sandbox's limits.
        """
        basic_options = header, typed, raw, drop, decimal, thousands, na_values, accounting
        options = TableOptions(*basic_options, clean, column_types, errors, link_columns, base_url)
        frame = pandas_builder.read_frame(*self._get_table_location(), options)
        return cast("pandas.DataFrame", frame)

    def _repr_html_(self) -> str | None:
        """Render a table for a notebook. For other elements, the notebook falls back to `repr`."""
        from ..html_repr import render_table

        return render_table([], self.rows()) if self._is_html_element("table") else None
