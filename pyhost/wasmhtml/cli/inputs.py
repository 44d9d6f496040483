"""Reads a command's inputs: one page, of any size, or many pages, some of which may fail."""

import argparse
import errno
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from typing import Any

from .._api.batch_reader import PageReader, PageResult, find_sources, read_pages
from .._dom.nodes import Document
from .._input.rereadable import RereadablePage
from .._input.sources import get_source_name, is_collection
from .messages import EXPECTED_ERRORS, UsageError, format_error, print_diagnostic
from .options import create_sandbox, create_sources
from .progress import Progress

_WRITE_ERRORS = (errno.EPIPE, errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


class InputError(ValueError):
    """An error whose message already names the input."""


class Inputs:
    """The sources of a command.

    `has_multiple_pages` depends only on the arguments, never on the content of a file, so the
    output layout is predictable.
    """

    def __init__(self, arguments: argparse.Namespace, writes_to_stdout: bool) -> None:
        requested = create_sources(arguments)
        self.sources = list(find_sources(requested))
        if not self.sources:
            raise InputError(
                f"{get_source_name(requested[0])}: the directory contains no page or archive"
            )
        self.pool = create_sandbox(arguments)._pool
        self.encoding: str | None = arguments.encoding
        self.member: str | None = arguments.member
        self.unwrap_comments: bool = arguments.unwrap_comments
        self.jobs: int | None = arguments.jobs
        self._has_archives = any(is_collection(source, self.member) for source in self.sources)
        self.has_multiple_pages = (
            self._has_archives or len(requested) > 1 or self.sources != requested
        )
        self.failure_count = 0
        # A progress bar would interleave with output on the same terminal.
        self._shows_progress = not (writes_to_stdout and sys.stdout.isatty())
        try:
            if self.encoding is not None:
                self.pool.validate_encoding(self.encoding)
        except LookupError as error:
            raise UsageError(str(error)) from None

    def create_reader(self, extract: Callable[[Document], Any]) -> PageReader:
        return PageReader(extract, self.pool, self.encoding, self.member, self.unwrap_comments)

    def report_failure(self, result: PageResult) -> None:
        assert result.error
        self.failure_count += 1
        print_diagnostic(format_error(result.error, result.name))

    def read_all_pages(
        self, extract: Callable[[Document], Any]
    ) -> Iterator[tuple[int, PageResult]]:
        """Yield the index and result of each page that was read. Report the failed pages."""
        page_count = None if self._has_archives else len(self.sources)
        results = read_pages(self.create_reader(extract), self.sources, None, self.jobs)
        progress = Progress(page_count, "pages", enabled=self._shows_progress)
        with progress, closing(results):
            for index, result in enumerate(results):
                progress.advance()
                if result.error:
                    self.report_failure(result)
                else:
                    yield index, result

    @property
    def name(self) -> str:
        return get_source_name(self.sources[0])

    @property
    def is_regular_file(self) -> bool:
        return isinstance(self.sources[0], str) and os.path.isfile(self.sources[0])

    @contextmanager
    def open_single_page(
        self, lookahead: int | None = None, prefers_tables: bool = True
    ) -> Iterator[RereadablePage]:
        """Open the only page. Errors raised while it is open are prefixed with its name."""
        size = os.path.getsize(self.name) if self.is_regular_file else None
        try:
            with (
                Progress(size, enabled=self._shows_progress) as progress,
                RereadablePage(
                    self.sources[0],
                    self.pool,
                    self.member,
                    self.encoding,
                    progress.advance,
                    lookahead,
                    prefers_tables,
                ) as page,
            ):
                if not page.get_head_size():
                    raise ValueError("the page is empty")
                yield page
        except EXPECTED_ERRORS as error:
            if isinstance(error, OSError) and (error.filename or error.errno in _WRITE_ERRORS):
                raise
            raise InputError(format_error(error, self.name)) from None
