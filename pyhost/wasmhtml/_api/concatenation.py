"""`concat_tables`: the tables of many pages as one Arrow table."""

import io
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from typing import TYPE_CHECKING

from .._core.errors import TableNotFoundError
from .._core.optional_imports import import_optional
from .._export.arrow_writer import create_arrow_table
from .._export.stacking import create_stacked_sheet
from .._export.table_extractor import Table, TableExtractor
from .._input.sources import Source
from .._tables.options import ColumnTypes, ErrorPolicy, Header, LinkColumns, NaValues, TableOptions
from .._tables.selection import TableSelection
from .base_sandbox import BaseSandbox, get_pool
from .batch_reader import PageReader, PageResult, find_sources, read_pages, validate_job_count

if TYPE_CHECKING:
    import pyarrow


def _add_page_name(error: Exception, name: str) -> Exception:
    """Return `error`, with `name` in its message."""
    if isinstance(error, OSError) and error.strerror:
        error.filename = name
    elif isinstance(error, UnicodeError):  # its message does not derive from `args`
        return ValueError(f"{name}: {error}")
    else:
        error.args = (f"{name}: {error}",)
    return error


def _iterate_tables(
    results: Iterable[PageResult], failures: list[PageResult] | None
) -> Iterator[Table]:
    page_count, has_result = 0, False
    for result in results:
        page_count += 1
        has_result = has_result or bool(result.tables or result.error)
        if result.error:
            if failures is None:
                raise _add_page_name(result.error, result.name)
            failures.append(result)
        for table in result.tables or ():
            table.source = result.name
            yield table
    if not has_result:
        raise TableNotFoundError(f"no table was selected in the {page_count:,} pages of paths")


def concat_tables(
    paths: Iterable[Source] | Source,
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
    failures: list[PageResult] | None = None,
    jobs: int | None = None,
    sandbox: BaseSandbox | None = None,
) -> "pyarrow.Table":
    """Concatenate the selected tables of files, directories and archives.

    Requires the `arrow` extra. Columns are matched by name, and their types are unified without
    loss: int and float become float, an empty column takes the type of the others, and a conflict
    of types or units results in the text of the cells. A page with no selected table adds no rows.

    Args:
        paths: A source or an iterable of sources: paths of files, directories or archives, open
            files, or HTTP responses.
        tables: The indexes, ids or captions of the tables to read. The default is every
            non-empty table.
        match: A regular expression that a cell or the caption of a table must match.
        select: A CSS selector that a table or one of its ancestors must match.
        heading: As in `Node.get_table`.
        column_names: As in `Node.get_table`.
        header: As in `Element.records`.
        raw: As in `Element.records`.
        drop: As in `Element.records`.
        typed: As in `Element.to_arrow`.
        decimal: As in `Element.records`.
        thousands: As in `Element.records`.
        na_values: As in `Element.records`.
        accounting: As in `Element.records`.
        clean: As in `Element.records`.
        column_types: As in `Element.records`. A name applies to the tables that have it, and at
            least one must.
        errors: As in `Element.records`.
        link_columns: As in `Element.records`, with names as in `column_types`.
        base_url: As in `Element.records`. The default is the URL of the page, if it is known.
        encoding: An encoding label that overrides each page's declaration and its HTTP or MIME
            charset.
        member: The name or URL of the pages to read in an archive. `*` matches any text.
        unwrap_comments: As in `parse`.
        failures: A list that receives the `PageResult` of each page that cannot be read. With
            `None`, the first such page raises its error, with the page's name in the message.
        jobs: The number of threads. The default is one per processor, up to four.
        sandbox: The `Sandbox` whose limits apply. `None` selects the default sandbox.

    Returns:
        A `pyarrow.Table` with the columns `_source` (the page's name) and `_table` (the table's
        index in it), followed by those of the tables. Units are in the field metadata `unit`.

    Raises:
        TableNotFoundError: No page has a selected table, or a page lacks an item of `tables`.
        ValueError: An option is invalid, a cell does not convert to its type in `column_types`,
            or the tables share so few columns that the result would be mostly padding.
        LookupError: `encoding` is unknown.
        OSError: A file cannot be read.
        FileFormatError: A file is not a page, or is truncated or corrupt.
        LimitError: A page exceeds a budget.
        ImportError: pyarrow is not installed.
    """
    import_optional("pyarrow", "arrow")
    if not isinstance(failures, list | None):
        raise TypeError(f"failures must be a list or None; got {failures!r}")
    keys = (tables,) if isinstance(tables, int | str) else tuple(tables)
    selection = TableSelection(keys, match, select, heading=heading, column_names=column_names)
    options = TableOptions(
        header,
        typed,
        raw,
        drop,
        decimal,
        thousands,
        na_values,
        accounting,
        clean,
        column_types,
        errors,
        link_columns,
        base_url,
    )
    extractor = TableExtractor(selection, options, keeps_source_text=True)
    reader = PageReader(extractor, get_pool(sandbox), encoding, member, unwrap_comments)
    extractor.validate()
    reader.validate()
    validate_job_count(jobs)
    with closing(read_pages(reader, find_sources(paths), None, jobs)) as results:
        page_tables = extractor.iterate_validated(_iterate_tables(results, failures))
        return create_arrow_table(create_stacked_sheet(page_tables, options, io.BytesIO()))
