"""Reads one page any number of times, for the passes of a stream."""

import os
from collections.abc import Callable
from contextlib import ExitStack
from itertools import accumulate
from typing import IO, Any, Self, cast

from .._dom.nodes import Document
from .._runtime.instance_pool import InstancePool
from .chunks import Chunks, peek_chunks, read_chunks
from .page import Page
from .sources import Source, is_path, is_seekable, open_page

LOOKAHEAD = 1 << 20  # the number of leading bytes that are kept in memory


class RereadablePage:
    """The page in `source`, with a buffered start.

    A regular or seekable file is read again in each pass. Any other source is read once, and copied
    to an anonymous temporary file if it is larger than `lookahead` bytes, by default `LOOKAHEAD`.
    `on_read` receives the size of each read, and a negative size when a pass starts again.
    """

    def __init__(
        self,
        source: Source,
        pool: InstancePool,
        member: str | None,
        encoding: str | None,
        on_read: Callable[[int], None] | None = None,
        lookahead: int | None = None,
        prefers_tables: bool = True,
    ) -> None:
        self.pool = pool
        self._source, self._member, self._on_read = source, member, on_read
        self._prefers_tables = prefers_tables
        self._read_size = 0
        self._requested_encoding = encoding
        self._lookahead = LOOKAHEAD if lookahead is None else lookahead
        self._start_position = cast("IO[Any]", source).tell() if is_seekable(source) else None
        self._can_reopen = self._start_position is not None or (
            is_path(source) and os.path.isfile(source)
        )
        self._head: list[bytes] | None = None
        self._head_size = 0
        self._is_unread = True  # whether `self._page.chunks` is at the end of the head
        self._spool: IO[bytes] | None = None
        self._open_files = ExitStack()
        self._open_page()
        self.member, self.url = self._page.member, self._page.url

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._open_files.close()

    def _report_progress(self, size: int) -> None:
        self._read_size += size
        if self._on_read:
            self._on_read(size)

    def _open_page(self) -> None:
        self._report_progress(-self._read_size)
        on_read = self._on_read and self._report_progress
        opened_page = open_page(
            self._source, self.pool, self._member, on_read, self._prefers_tables
        )
        self._page = self._open_files.enter_context(opened_page)
        try:
            self.encoding = self._page.apply_encoding(self._requested_encoding)
        except BaseException:
            self._open_files.close()
            raise
        self.is_text = self._page.is_text

    def _read_head(self) -> list[bytes]:
        if self._head is None:
            self._head = peek_chunks(self._page.chunks, self._lookahead + 1)[0]
            self._head_size = sum(map(len, self._head))
        return self._head

    def get_head_size(self) -> int:
        """Return the size of the page, or if that exceeds the look-ahead, of a larger prefix."""
        self._read_head()
        return self._head_size

    def fits_lookahead(self) -> bool:
        return self.get_head_size() <= self._lookahead

    def read_chunks(self, is_last_pass: bool = False) -> Chunks:
        """Yield the page from its start. This invalidates the iterators of earlier calls."""
        yield from self._read_head()
        if not self.fits_lookahead():
            yield from self._reopen_tail() if self._can_reopen else self._spool_tail(is_last_pass)

    def _reopen_tail(self) -> Chunks:
        skipped_size = 0
        if not self._is_unread:
            self._open_files.close()
            if self._start_position is not None:
                cast(IO[Any], self._source).seek(self._start_position)
            self._open_page()
            skipped_size = self.get_head_size()
        self._is_unread = False
        for chunk in self._page.chunks:
            if skipped_size < len(chunk):
                yield chunk[skipped_size:]
            skipped_size = max(skipped_size - len(chunk), 0)

    def _spool_tail(self, is_last_pass: bool) -> Chunks:
        if self._spool is None and not is_last_pass:
            import tempfile

            self._spool = self._open_files.enter_context(tempfile.TemporaryFile())
        if self._spool is not None:
            self._spool.seek(0)
            yield from read_chunks(self._spool)
        for chunk in self._page.chunks:
            if self._spool is not None:
                self._spool.write(chunk)
            yield chunk

    def exceeds_size(self, max_size: int) -> bool:
        return any(size > max_size for size in accumulate(map(len, self.read_chunks())))

    def parse(self, unwrap_comments: bool) -> Document:
        """Parse the whole page. No pass may follow."""
        is_buffered = self._head is not None and self._head_size <= self._lookahead
        chunks = iter(self._read_head()) if is_buffered else self.read_chunks(is_last_pass=True)
        page = Page(chunks, is_text=self.is_text)
        return page.parse(self.pool, self.encoding, unwrap_comments)
