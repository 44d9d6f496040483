"""`TableOptions`: the validated options that control how a table is read."""

import struct
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from .._runtime.abi_constants import (
    COLUMN_DATE,
    COLUMN_DATETIME,
    COLUMN_FLOAT,
    COLUMN_INTEGER,
    COLUMN_TEXT,
    HEADER_AUTO,
    HEADER_NONE,
    HEADER_ROWS,
    HEADER_TH,
    TABLE_RAW,
    TABLE_SHOWS_HIDDEN,
)
from .._runtime.reply import HeaderRowError, encode_text

Header = Literal["auto", "th"] | int | Sequence[int] | None
NaValues = str | float | Iterable[str | float] | None
ColumnTypeName = Literal["int", "float", "date", "datetime", "str"]
ColumnTypes = Mapping[str, ColumnTypeName] | None
ErrorPolicy = Literal["raise", "null"]
LinkColumns = bool | str | Iterable[str] | None

COLUMN_TYPES_BY_NAME: dict[ColumnTypeName, int] = {
    "int": COLUMN_INTEGER,
    "float": COLUMN_FLOAT,
    "date": COLUMN_DATE,
    "datetime": COLUMN_DATETIME,
    "str": COLUMN_TEXT,
}
_NAMED_HEADER_RULES: dict[object, int] = {"auto": HEADER_AUTO, "th": HEADER_TH, None: HEADER_NONE}
# No table has this row, so the module reports it together with the table's shape.
_OUT_OF_RANGE_ROW_INDEX = 0xFFFFFFFF


@dataclass(slots=True, repr=False, eq=False)  # each generated method adds to the import time
class TableOptions:
    """The options of `Element.records` and `read_html`, validated on construction.

    Treat an instance as immutable, and derive others with `dataclasses.replace`. The class is not
    frozen because that would make construction several times slower.
    """

    header: Header = "auto"
    typed: bool = False
    raw: bool = False
    drop: str | None = None
    decimal: str = "auto"
    thousands: str | None = "auto"
    na_values: NaValues = None
    accounting: bool = False
    clean: bool = False  # implies `typed`
    column_types: ColumnTypes = None
    errors: ErrorPolicy = "raise"
    link_columns: LinkColumns = None  # after validation: None, True or a non-empty list
    base_url: str | None = None
    # Whether a name in `column_types` or `link_columns` that the table lacks is an error.
    requires_named_columns: bool = True
    # The remaining fields are set by `read_html` only.
    keep_default_na: bool = True
    displayed_only: bool = True
    skipped_rows: Sequence[int] = ()  # row indexes, ascending
    uses_pandas_rules: bool = False
    # The cached result of `encode_table_request`, which `replace` does not copy.
    encoded_request: tuple[int, bytes] | None = field(default=None, init=False)

    def __post_init__(self) -> None:
        if get_named_header_rule(self.header) is None:
            if isinstance(self.header, Iterator):  # validation would exhaust it
                self.header = list(self.header)
            encode_header(self.header)
        if self.drop is not None:
            validate_selector_type("drop", self.drop)
        if self.clean:
            self.typed = True
        if self.column_types is not None or self.errors != "raise":
            self._validate_column_types()
        if self.link_columns is not None or self.base_url is not None:
            self._validate_link_options()
        if self.decimal != "auto" or self.thousands != "auto" or self.na_values is not None:
            self._validate_number_options()

    def _validate_column_types(self) -> None:
        if self.errors not in ("raise", "null"):
            raise ValueError(f'errors must be "raise" or "null"; got {self.errors!r}')
        if not isinstance(self.column_types, Mapping | None):
            raise TypeError(
                "column_types must be a mapping from column names to type names; "
                f"got {self.column_types!r}"
            )
        for name, type_name in (self.column_types or {}).items():
            _validate_column_name("column_types", name)
            if not isinstance(type_name, str) or type_name not in COLUMN_TYPES_BY_NAME:
                raise ValueError(
                    f"column_types[{name!r}] must be one of {list(COLUMN_TYPES_BY_NAME)}; "
                    f"got {type_name!r}"
                )
        self.column_types = dict(self.column_types) if self.column_types else None

    def _validate_link_options(self) -> None:
        encode_base_url(self.base_url)
        names: Any = self.link_columns
        if not isinstance(names, bool | None):
            is_single = isinstance(names, str) or not isinstance(names, Iterable)
            names = list(dict.fromkeys([names] if is_single else names))
            for name in names:
                _validate_column_name("link_columns", name)
        self.link_columns = names or None

    def _validate_number_options(self) -> None:
        if not (self.typed or self.column_types):
            raise ValueError(
                "decimal, thousands and na_values need typed=True; got "
                f"decimal={self.decimal!r}, thousands={self.thousands!r}, "
                f"na_values={self.na_values!r} with typed={self.typed!r}"
            )
        _validate_separator("decimal", self.decimal)
        if self.thousands:
            _validate_separator("thousands", self.thousands)
        if self.decimal == self.thousands != "auto":
            raise ValueError(f"decimal and thousands must differ; both are {self.decimal!r}")
        if self.na_values is not None:
            self.na_values = list_na_values(self.na_values)

    @property
    def table_flags(self) -> int:
        """The `TABLE_*` flags, which every table export accepts."""
        return (TABLE_RAW if self.raw else 0) | (0 if self.displayed_only else TABLE_SHOWS_HIDDEN)

    @property
    def needs_columns(self) -> bool:
        """Whether a value depends on its whole column, so that `wh_columns` must be used."""
        return bool(self.typed or self.accounting or self.column_types or self.link_columns)


def validate_selector_type(parameter: str, selector: object) -> None:
    if not isinstance(selector, str):
        raise TypeError(f"{parameter} must be a CSS selector (str); got {type(selector).__name__}")


def _validate_column_name(parameter: str, name: object) -> None:
    if not isinstance(name, str) or "\0" in name:
        raise TypeError(f"{parameter} must contain column names (str without NUL); got {name!r}")


def _validate_separator(parameter: str, separator: object) -> None:
    if separator == "auto":
        return
    if not isinstance(separator, str) or len(separator) != 1 or separator in "0123456789-\0":
        raise ValueError(
            f"{parameter} must be one character other than a digit or '-'; got {separator!r}"
        )


def list_na_values(na_values: NaValues) -> list[str | float]:
    """Return `na_values`, which is None, one value or an iterable of values, as a list."""
    if na_values is None:
        return []
    if hasattr(na_values, "keys"):
        raise TypeError(
            f"na_values must be a value or a list of values, not a mapping; got {na_values!r}"
        )
    values: Any = na_values
    return [values] if isinstance(values, str) or not hasattr(values, "__iter__") else list(values)


def get_named_header_rule(header: Header) -> int | None:
    """Return the `HeaderRule` for "auto", "th" or None, and None for any other `header`."""
    return _NAMED_HEADER_RULES.get(header) if header is None or isinstance(header, str) else None


def encode_header(header: Header) -> tuple[int, bytes]:
    """Return the `HeaderRule` for `header`, and its row indexes as 32-bit words."""
    if type(header) is str and header == "auto":  # the default, without another call
        return HEADER_AUTO, b""
    if (rule := get_named_header_rule(header)) is not None:
        return rule, b""
    rows: list[Any] = list(header) if isinstance(header, Iterable) else [header]
    if rows and all(hasattr(row, "__index__") and not isinstance(row, bool) for row in rows):
        indexes = [row if 0 <= row < 1 << 32 else _OUT_OF_RANGE_ROW_INDEX for row in rows]
        return HEADER_ROWS, struct.pack(f"<{len(rows)}I", *indexes)
    raise ValueError(
        f'header must be "auto", "th", None, a row index or a list of row indexes; got {header!r}'
    )


def encode_base_url(base_url: str | None) -> bytes:
    if not isinstance(base_url, str | None) or "\0" in (base_url or ""):
        raise TypeError(f"base_url must be a str without NUL, or None; got {base_url!r}")
    return encode_text(base_url or "")


def create_header_range_error(header: Header, error: HeaderRowError) -> ValueError:
    return ValueError(
        f"header must refer to existing rows; got header={header!r}, "
        f"but the table has {error.row_count} rows and {error.column_count} columns"
    )
