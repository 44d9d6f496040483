"""The methods of `Sandbox` that read many pages. Each imports its implementation on first use."""

import os
import re
from collections.abc import Callable, Generator, Iterable, Sequence
from typing import TYPE_CHECKING, Any, Literal

from .._dom.nodes import Document
from .._tables.options import ColumnTypes, ErrorPolicy, Header, LinkColumns, NaValues
from .base_sandbox import BaseSandbox

if TYPE_CHECKING:
    from concurrent.futures import Executor

    import pyarrow

    from .._input.sources import Source
    from .batch_reader import PageResult
    from .cluster import WriteSummary


def _get_forwarded_arguments(parameters: dict[str, Any]) -> dict[str, Any]:
    return {"sandbox" if name == "self" else name: value for name, value in parameters.items()}


def read_many(
    self: BaseSandbox,
    paths: "Iterable[Source] | Source",
    *,
    executor: "Executor | None" = None,
    jobs: int | None = None,
    encoding: str | None = None,
    member: str | None = None,
    unwrap_comments: bool = False,
    raw: bool = False,
    drop: str | None = None,
    extract: Callable[[Document], Any] | None = None,
) -> "Generator[PageResult, None, None]":
    """Read every page of files, directories and archives.

    This is `wasmhtml.read_many` with `sandbox=self`.

    Args:
        paths, executor, jobs, encoding, member: As in `wasmhtml.read_many`.
        unwrap_comments, raw, drop, extract: As in `wasmhtml.read_many`.

    Returns:
        A generator of one `PageResult` per page, in input order.

    Raises:
        ValueError: An option is invalid.
        LookupError: `encoding` is unknown.
    """
    arguments = _get_forwarded_arguments(locals())
    from .batch_reader import read_many

    return read_many(**arguments)


def concat_tables(
    self: BaseSandbox,
    paths: "Iterable[Source] | Source",
    *,
    tables: Sequence[int | str] | int | str = (),
    match: str | re.Pattern[str] | None = None,
    select: str | None = None,
    heading: str | re.Pattern[str] | None = None,
    column_names: Sequence[str] = (),
    header: Header = "auto",
    raw: bool = False,
    drop: str | None = None,
    typed: bool = True,
    decimal: str = "auto",
    thousands: str | None = "auto",
    na_values: NaValues = None,
    accounting: bool = False,
    clean: bool = False,
    column_types: ColumnTypes = None,
    errors: ErrorPolicy = "raise",
    link_columns: LinkColumns = None,
    base_url: str | None = None,
    encoding: str | None = None,
    member: str | None = None,
    unwrap_comments: bool = False,
    failures: "list[PageResult] | None" = None,
    jobs: int | None = None,
) -> "pyarrow.Table":
    """Concatenate the selected tables of files, directories and archives.

    This is `wasmhtml.concat_tables` with `sandbox=self`.

    Args:
        paths, tables, match, select, heading, column_names: As in `wasmhtml.concat_tables`.
        header, raw, drop, typed, decimal, thousands, na_values: As in `wasmhtml.concat_tables`.
        accounting, clean, column_types, errors, link_columns: As in `wasmhtml.concat_tables`.
        base_url, encoding, member, unwrap_comments, failures: As in `wasmhtml.concat_tables`.
        jobs: As in `wasmhtml.concat_tables`.

    Returns:
        A `pyarrow.Table` with the columns `_source` and `_table`, then those of the tables.

    Raises:
        ValueError: An option is invalid, or a cell does not convert to its forced type.
        LookupError: `encoding` is unknown, or no table is selected.
        OSError: A file cannot be read.
        WasmHTMLError: A page is corrupt or exceeds a budget.
        ImportError: pyarrow is not installed.
    """
    arguments = _get_forwarded_arguments(locals())
    from .concatenation import concat_tables

    return concat_tables(**arguments)


def write_many(
    self: BaseSandbox,
    paths: "Iterable[Source] | Source",
    output_directory: str | os.PathLike[str],
    *,
    client: Any = None,
    format: Literal["parquet", "jsonl"] = "parquet",
    tables: Sequence[int | str] | int | str = (),
    match: str | None = None,
    select: str | None = None,
    heading: str | re.Pattern[str] | None = None,
    column_names: Sequence[str] = (),
    header: Header = "auto",
    raw: bool = False,
    drop: str | None = None,
    typed: bool = False,
    decimal: str = "auto",
    thousands: str | None = "auto",
    na_values: NaValues = None,
    accounting: bool = False,
    clean: bool = False,
    column_types: ColumnTypes = None,
    errors: ErrorPolicy = "raise",
    link_columns: LinkColumns = None,
    base_url: str | None = None,
    encoding: str | None = None,
    member: str | None = None,
    unwrap_comments: bool = False,
) -> "WriteSummary":
    """Write the tables of many pages to a directory, on a Dask cluster.

    This is `wasmhtml.write_many` with `sandbox=self`.

    Args:
        paths, output_directory, client, format, tables, match: As in `wasmhtml.write_many`.
        select, heading, column_names, header, raw, drop, typed: As in `wasmhtml.write_many`.
        decimal, thousands, na_values, accounting, clean: As in `wasmhtml.write_many`.
        column_types, errors, link_columns, base_url, encoding: As in `wasmhtml.write_many`.
        member, unwrap_comments: As in `wasmhtml.write_many`.

    Returns:
        A `WriteSummary`, which includes the pages that could not be read.

    Raises:
        ValueError: An option is invalid, or a source is not a path.
        LookupError: `encoding` is unknown.
        OSError: `output_directory` is not empty, not shared or not writable.
        ImportError: A required extra is not installed.
    """
    arguments = _get_forwarded_arguments(locals())
    from .cluster import write_many

    return write_many(**arguments)
