"""Streams the records of one table of a file of any size."""

import io
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from typing import IO, Any, Self, cast

from .._input.rereadable import RereadablePage
from .._input.sources import Source, is_path, is_seekable
from .._tables.options import (
    ColumnTypes,
    ErrorPolicy,
    Header,
    LinkColumns,
    NaValues,
    TableOptions,
)
from .._tables.selection import TableKey
from .._tables.streaming import Batch, TableSelectionError, count_records
from .base_sandbox import BaseSandbox, get_pool
from .record_cursor import Record, RecordCursor
from .table_stream import list_page_tables, read_table_batches


def _read_batches(
    page: RereadablePage, key: TableKey, options: TableOptions, unwrap_comments: bool
) -> Iterator[Batch]:
    """Yield the batches of the table, or nothing if the page has no tables."""
    if options.link_columns and options.base_url is None:
        options = replace(options, base_url=page.url)
    with suppress(TableSelectionError):
        yield from read_table_batches(page, key, options, unwrap_comments)


class HTMLIterable:
    """An iterator over the records of one table, in memory independent of the file size.

    The records equal those of `Element.records` with the same options. A large file is read more
    than once, and a large pipe is copied to a temporary file, before the first record is returned.

    Iteration raises `TableNotFoundError` if the page has tables but not the requested one,
    `FileFormatError` if the file is truncated or corrupt, and `LimitError` if it exceeds a budget.
    After an error, every read raises it again until `reset`. As a context manager, the iterable
    closes on exit.

    Args:
        path: A path, an open binary or text file, or a `urllib` response. The content can be
            compressed or in an archive. An open file is read from its current position and is
            not closed.
        table_index: The index of the table in the page. The default is 0.
        table: The id or caption of the table, instead of `table_index`.
        encoding: An encoding label that overrides the declaration and the HTTP or MIME charset.
        header: As in `Element.records`, but the default is `"th"`.
        typed: As in `Element.records`.
        raw: As in `Element.records`.
        drop: As in `Element.records`.
        decimal: As in `Element.records`.
        thousands: As in `Element.records`.
        na_values: As in `Element.records`.
        accounting: As in `Element.records`.
        clean: As in `Element.records`.
        column_types: As in `Element.records`.
        errors: As in `Element.records`.
        link_columns: As in `Element.records`.
        base_url: As in `Element.records`. The default is the URL of a response or archived page.
        unwrap_comments: As in `parse`.
        member: The name or URL of the page in an archive. `*` matches any text.
        sandbox: The `Sandbox` whose limits apply. `None` selects the default sandbox.

    Raises:
        OSError: The file cannot be opened.
        FileFormatError: The file is not a page, or `member` does not select exactly one page.
        ValueError: An option is invalid, or both `table` and `table_index` are set.
        TypeError: `path` is not a path or a file, or `table_index` is not an `int`.
    """

    def __init__(
        self,
        path: Source,
        *,
        table_index: int | None = None,
        table: str | None = None,
        encoding: str | None = None,
        header: Header = "th",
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
        unwrap_comments: bool = False,
        member: str | None = None,
        sandbox: BaseSandbox | None = None,
    ) -> None:
        if table is not None and table_index is not None:
            raise ValueError(f"pass table or table_index, not both; got {table=}, {table_index=}")
        if table_index is not None and not isinstance(table_index, int):
            raise TypeError(
                f"table_index must be an int (table= takes a name); got {table_index!r}"
            )
        options = TableOptions(
            header=header,
            typed=typed,
            raw=raw,
            drop=drop,
            decimal=decimal,
            thousands=thousands,
            na_values=na_values,
            accounting=accounting,
            clean=clean,
            column_types=column_types,
            errors=errors,
            link_columns=link_columns,
            base_url=base_url,
        )
        if isinstance(table, str):
            key = TableKey.from_label(table)
        else:
            key = TableKey(index=table or table_index or 0)
        self._source, self._unwrap_comments = path, unwrap_comments
        self._open_page = partial(
            RereadablePage, pool=get_pool(sandbox), member=member, encoding=encoding
        )
        self._read_batches = partial(
            _read_batches, key=key, options=options, unwrap_comments=unwrap_comments
        )
        self._start_position = cast("IO[Any]", path).tell() if is_seekable(path) else None
        self._cursor = RecordCursor()
        self._start_reading()

    def _start_reading(self) -> None:
        self._records: Iterator[Record] = self._cursor
        self._cursor.start_reading(partial(self._open_page, self._source), self._read_batches)
        self._records = chain(self._cursor.records, self._cursor)

    @staticmethod
    def id() -> str:
        """Identify the file format, as the readers of iterabledata do.

        Returns:
            `"html"`.
        """
        return "html"

    @staticmethod
    def is_flatonly() -> bool:
        """Return whether every record is flat, with no nested values.

        Returns:
            `True`.
        """
        return True

    @staticmethod
    def has_tables() -> bool:
        """Return whether a file can have several tables, which `list_tables` lists.

        Returns:
            `True`.
        """
        return True

    def __iter__(self) -> Iterator[Record]:
        """Return the iterator that `read` also advances. It runs no Python code per record."""
        return self._records

    def __next__(self) -> Record:
        return next(self._records)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def read(self) -> Record:
        """Read one record.

        Returns:
            The next record.

        Raises:
            StopIteration: No record remains.
            ValueError: The iterable is closed.
        """
        return next(self)

    def read_bulk(self, n: int = 10) -> list[Record]:
        """Read up to `n` records.

        Args:
            n: The maximum number of records.

        Returns:
            The next `n` records, or fewer at the end of the table.

        Raises:
            ValueError: The iterable is closed.
        """
        return list(islice(self, n))

    def reset(self) -> None:
        """Restart at the first record. A loop that is in progress continues from there.

        Raises:
            io.UnsupportedOperation: The source is an open file that cannot seek.
        """
        self._rewind_file()
        self.close()
        self._start_reading()

    def close(self) -> None:
        """Stop reading, and close the file if this iterable opened it."""
        self._cursor.close()
        self._records = self._cursor

    def totals(self) -> int:
        """Count the records in a separate pass, without changing the read position.

        Returns:
            The total number of records in the table.

        Raises:
            io.UnsupportedOperation: The source is an open file that cannot seek.
        """
        with self._reopen_page() as page:
            return sum(map(count_records, self._read_batches(page)))

    def list_tables(self, filename: Source | None = None) -> list[str]:
        """List the tables in a separate pass, without changing the read position.

        Args:
            filename: Another path or open file to examine instead of this iterable's source.

        Returns:
            For each table, its id, or else its caption, or else its index as a `str`.

        Raises:
            io.UnsupportedOperation: The source is an open file that cannot seek.
        """
        opened_page: AbstractContextManager[RereadablePage]
        if filename is None:  # noqa: SIM108 (mypy infers `object` for a conditional expression)
            opened_page = self._reopen_page()
        else:
            opened_page = self._open_page(filename)
        with opened_page as page:
            return [table.label for table in list_page_tables(page, self._unwrap_comments)]

    def _rewind_file(self) -> int | None:
        """Seek an open file to its start position. Return the previous one (`None` for a path)."""
        if is_path(self._source):
            return None
        if self._start_position is None:
            raise io.UnsupportedOperation(
                "this method reads the file again, but the file cannot seek"
            )
        file = cast(IO[Any], self._source)
        position = file.tell()
        file.seek(self._start_position)
        return position

    @contextmanager
    def _reopen_page(self) -> Iterator[RereadablePage]:
        position = self._rewind_file()
        try:
            with self._open_page(self._source) as page:
                yield page
        finally:
            if position is not None:
                cast(IO[Any], self._source).seek(position)


_ITERABLE_PARAMETERS = tuple(HTMLIterable.__init__.__kwdefaults__)


def open_iterable(
    path_or_file: Source,
    iterableargs: Mapping[str, Any] | None = None,
    *,
    sandbox: BaseSandbox | None = None,
) -> HTMLIterable:
    """Open a page of any size, to stream the records of one table.

    Args:
        path_or_file: A path, an open binary or text file, or a `urllib` response. The content can
            be compressed or in an archive.
        iterableargs: Keyword arguments for `HTMLIterable`.
        sandbox: The `Sandbox` whose limits apply. `None` selects the default sandbox.

    Returns:
        An `HTMLIterable` positioned at the first record.

    Raises:
        TypeError: `iterableargs` has an unknown key, or `path_or_file` is not a path or a file.
        ValueError: A value in `iterableargs` is invalid.
        OSError: The file cannot be opened.
        FileFormatError: The file is not a page, or `member` does not select exactly one page.
    """
    options = {"sandbox": sandbox, **(iterableargs or {})}
    for key in options:
        if key not in _ITERABLE_PARAMETERS:
            raise TypeError(
                f"open_iterable() got an unexpected iterableargs key {key!r}; "
                f"expected one of {', '.join(_ITERABLE_PARAMETERS)}"
            )
    return HTMLIterable(path_or_file, **options)
