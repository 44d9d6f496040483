"""Reads many pages, concurrently, and yields their results in input order."""

import os
import sys
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from operator import methodcaller
from typing import TYPE_CHECKING, Any

from .._core.errors import WasmHTMLError
from .._dom.nodes import Document
from .._dom.parsing import parse_document
from .._export.table_extractor import TableExtractor
from .._export.text_extractor import TextExtractor
from .._input.chunks import join_chunks
from .._input.file_types import is_input_name
from .._input.http_responses import is_client_response
from .._input.page import Page
from .._input.sources import (
    Source,
    get_source_name,
    is_collection,
    is_opener,
    is_path,
    open_page,
    open_pages,
)
from .._runtime.instance_pool import InstancePool
from .base_sandbox import BaseSandbox, get_pool

if TYPE_CHECKING:
    from concurrent.futures import Executor, Future

# Python objects are built under the GIL, so more threads only increase memory use.
_MAX_DEFAULT_JOBS = 4
_PENDING_PAGES_PER_JOB = 4
# A smaller file is read in less time than it takes to submit it to a thread.
_MIN_THREADED_FILE_SIZE = 8192


@dataclass(frozen=True, slots=True)
class PageResult:
    """The result that `read_many` yields for one page.

    Attributes:
        source: The path or file that contains the page.
        member: The name or URL of the page in an archive, or `None`.
        tables: The result of `Document.tables` or of `extract`; `None` if `error` is set.
        error: The exception raised while the page was read, or `None`.
    """

    source: Source
    member: str | None
    tables: Any
    error: Exception | None

    @property
    def name(self) -> str:
        """The name of the page, for messages.

        Returns:
            The name of `source`, followed by `!` and `member` for a page in an archive.
        """
        return format_page_name(self.source, self.member)


def format_page_name(source: Source, member: str | None) -> str:
    name = get_source_name(source) if member is None else f"{get_source_name(source)}!{member}"
    return name.encode("utf-8", "backslashreplace").decode()  # a path can contain surrogates


# The member, tables and error of a PageResult.
_Outcome = tuple[str | None, Any, Exception | None]
# A source for the worker to open, a page loaded from an archive, or a failed outcome.
_Task = Source | Page | _Outcome


def _create_failure(member: str | None, error: Exception) -> _Outcome:
    if isinstance(error, WasmHTMLError | OSError):
        error.__traceback__ = error.__context__ = error.__cause__ = None  # they reference the page
    return member, None, error


@dataclass(frozen=True)
class PageReader:
    """Parses a page and applies `extract`. Picklable, for workers in other processes."""

    extract: Callable[[Document], Any]
    pool: InstancePool
    encoding: str | None
    member: str | None
    unwrap_comments: bool = False

    @property
    def _prefers_tables(self) -> bool:
        return not isinstance(self.extract, TextExtractor)

    def validate(self) -> None:
        """Raise `LookupError` for an unknown `encoding`, which would fail on every page."""
        if self.encoding is not None:
            self.pool.validate_encoding(self.encoding)

    def __call__(self, task: _Task) -> _Outcome:
        if isinstance(task, tuple):
            return task
        if isinstance(task, Page):
            return self._read_page(task)
        try:
            with open_page(task, self.pool, self.member, None, self._prefers_tables) as page:
                return self._read_page(page)
        except Exception as error:
            return _create_failure(None, error)

    def _read_page(self, page: Page) -> _Outcome:
        extract = self.extract
        try:
            if isinstance(extract, TableExtractor | TextExtractor):
                extract = extract.bind_page_url(page.url)
            document = page.parse(self.pool, self.encoding, self.unwrap_comments)
            return page.member, extract(document), None
        except Exception as error:
            return _create_failure(page.member, error)

    def create_tasks(self, source: Source) -> Iterator[_Task]:
        if (is_path(source) or is_opener(source)) and not is_collection(source, self.member):
            yield source
            return
        try:
            pages = open_pages(source, self.pool, self.member, prefers_tables=self._prefers_tables)
            with closing(pages):
                yield from map(self._load_page, pages)
        except Exception as error:
            yield _create_failure(None, error)

    def _load_page(self, page: Page) -> _Task:
        try:
            return replace(page, chunks=iter([join_chunks(page.chunks, self.pool.limits.input)]))
        except Exception as error:
            return _create_failure(page.member, error)


def find_sources(paths: Iterable[Source] | Source) -> Iterator[Source]:
    """Yield `paths`, with each directory replaced by the pages and archives that it contains."""
    is_single_source = is_path(paths) or hasattr(paths, "read") or is_client_response(paths)
    sources: Any = [paths] if is_single_source else paths
    for source in sources:
        if is_path(source) and os.path.isdir(source):
            from pathlib import Path

            for name in _walk_directory(os.fspath(source)):
                yield name if isinstance(source, str) else Path(name)
        else:
            yield source


def _walk_directory(directory: str) -> Iterator[str]:
    try:
        with os.scandir(directory) as entries:
            visible_entries = sorted(
                (entry for entry in entries if entry.name[0] != "."), key=lambda entry: entry.name
            )
    except OSError:
        yield directory  # opening it raises the same error, which is then reported
        return
    for entry in visible_entries:
        if entry.is_dir(follow_symlinks=False):
            yield from _walk_directory(entry.path)
        elif is_input_name(entry.name):
            yield entry.path


def _count_processors() -> int:
    if sys.platform == "emscripten":  # Pyodide cannot start threads
        return 1
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _is_small_file(task: _Task) -> bool:
    try:
        return (
            isinstance(task, str | os.PathLike)
            and 0 < os.path.getsize(task) < _MIN_THREADED_FILE_SIZE
        )
    except (OSError, ValueError):
        return False  # PageReader reports the error


def _map_in_order(
    tasks: Iterator[tuple[Source, _Task]],
    reader: PageReader,
    executor: "Executor",
    jobs: int,
    reads_small_files_inline: bool = False,
) -> Iterator[PageResult]:
    pending: deque[tuple[Source, Future[_Outcome] | _Outcome]] = deque()

    def pop_oldest_result() -> PageResult:
        source, pending_outcome = pending.popleft()
        return PageResult(
            source,
            *(pending_outcome if isinstance(pending_outcome, tuple) else pending_outcome.result()),
        )

    try:
        for source, task in tasks:
            is_inline = reads_small_files_inline and _is_small_file(task)
            pending.append((source, reader(task) if is_inline else executor.submit(reader, task)))
            if len(pending) >= jobs * _PENDING_PAGES_PER_JOB:
                yield pop_oldest_result()
        while pending:
            yield pop_oldest_result()
    finally:
        for _, pending_outcome in pending:
            if not isinstance(pending_outcome, tuple):
                pending_outcome.cancel()


def validate_job_count(jobs: int | None) -> None:
    if jobs is not None and jobs < 1:
        raise ValueError(f"jobs must be 1 or more; got {jobs}")


def read_pages(
    reader: PageReader, sources: Iterable[Source], executor: "Executor | None", jobs: int | None
) -> Generator[PageResult, None, None]:
    tasks = ((source, task) for source in sources for task in reader.create_tasks(source))
    thread_count = jobs or min(_count_processors(), _MAX_DEFAULT_JOBS)
    if executor is not None:
        yield from _map_in_order(tasks, reader, executor, jobs or _count_processors())
    elif thread_count == 1:
        yield from (PageResult(source, *reader(task)) for source, task in tasks)
    else:
        from concurrent.futures import ThreadPoolExecutor

        with ThreadPoolExecutor(thread_count, "wasmhtml") as thread_pool:
            yield from _map_in_order(
                tasks, reader, thread_pool, thread_count, reads_small_files_inline=not jobs
            )


def read_many(
    paths: Iterable[Source] | Source,
    *,
    executor: "Executor | None" = None,
    jobs: int | None = None,
    encoding: str | None = None,
    member: str | None = None,
    unwrap_comments: bool = False,
    raw: bool = False,
    drop: str | None = None,
    extract: Callable[[Document], Any] | None = None,
    sandbox: BaseSandbox | None = None,
) -> Generator[PageResult, None, None]:
    """Read every page of files, directories and archives.

    Pages are read concurrently, at most four per job ahead of the caller, so `paths` can be
    infinite. An error in one page is returned in its result and does not stop the iteration.

    Args:
        paths: A source or an iterable of sources: paths of files, directories or archives, or
            open files.
        executor: A `concurrent.futures.Executor` to use instead of the default threads.
        jobs: The number of threads. The default is one per processor, up to four.
        encoding: An encoding label that overrides each page's declaration and its HTTP or MIME
            charset.
        member: The name or URL of the pages to read in an archive. `*` matches any text.
        unwrap_comments: As in `parse`.
        raw: As in `Document.tables`.
        drop: As in `Document.tables`.
        extract: A function that the worker calls with each `Document`, instead of `tables`.
        sandbox: The `Sandbox` whose limits apply. `None` selects the default sandbox.

    Returns:
        A generator of one `PageResult` per page, in input order.

    Raises:
        ValueError: `jobs` is below 1, `drop` is not a valid selector, or `extract` is combined
            with `raw` or `drop`.
        LookupError: `encoding` is unknown.
    """
    validate_job_count(jobs)
    if extract is None:
        parse_document("<table>").tables(drop=drop)  # validates drop before any page is read
        extract = methodcaller("tables", raw=raw, drop=drop)
    elif raw or drop:
        raise ValueError(f"raw and drop cannot be combined with extract; got {raw=}, {drop=}")
    reader = PageReader(extract, get_pool(sandbox), encoding, member, unwrap_comments)
    reader.validate()
    return read_pages(reader, find_sources(paths), executor, jobs)
