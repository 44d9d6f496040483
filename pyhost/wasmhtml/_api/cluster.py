"""Reads pages on a Dask cluster, whose workers write the tables into a shared directory.

Each task reads a fixed list of sources and atomically replaces one file with a fixed name. Tasks
are therefore idempotent: a retry after a worker failure neither loses nor duplicates rows.
"""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Literal, cast

from .._core.optional_imports import import_optional
from .._export.arrow_writer import write_parquet
from .._export.atomic_file import TEMPORARY_PREFIX, open_atomic_file
from .._export.layouts import create_long_sheet
from .._export.table_extractor import Table, TableExtractor
from .._export.writers import format_labelled_json_lines
from .._input.sources import Source, get_source_name, is_collection, is_opener, is_path
from .._tables.options import ColumnTypes, ErrorPolicy, Header, LinkColumns, NaValues, TableOptions
from .._tables.selection import TableSelection
from .base_sandbox import BaseSandbox, get_pool
from .batch_reader import PageReader, PageResult, find_sources, read_pages

_MAX_SOURCES_PER_PART = 200
_PARTS_PER_THREAD = 4
_SUCCESS_FILE_NAME = "_SUCCESS"


@dataclass
class WriteSummary:
    """The result of `write_many`.

    Attributes:
        files: The absolute paths of the files written.
        pages: The number of pages processed, including failed pages.
        tables: The number of tables written.
        failures: A `PageResult`, with `error` set, for each page that could not be read.
    """

    files: list[str] = field(default_factory=list)
    pages: int = 0
    tables: int = 0
    failures: list[PageResult] = field(default_factory=list)
    _column_names: set[str] = field(default_factory=set, init=False, repr=False, compare=False)


def _write_part(reader: PageReader, sources: list[Source], path: str) -> WriteSummary:
    summary, extractor = WriteSummary([path]), cast(TableExtractor, reader.extract)

    def read_tables() -> Iterator[Table]:
        for result in read_pages(reader, sources, None, jobs=1):
            summary.pages += 1
            if result.error:
                summary.failures.append(result)
            for table in result.tables or ():
                summary.tables += 1
                table.source = result.name
                if extractor.named_columns:
                    summary._column_names.update(table.blocks[0].names)
                yield table

    with open_atomic_file(path) as file:
        if path.endswith(".parquet"):
            write_parquet(
                create_long_sheet(read_tables(), extractor.options, is_parquet=True), file
            )
        else:
            file.writelines(text.encode() for text in format_labelled_json_lines(read_tables()))
    return summary


def _prepare_directory(output_directory: str) -> None:
    os.makedirs(output_directory, exist_ok=True)
    if any(not name.startswith(".") for name in os.listdir(output_directory)):
        raise FileExistsError(
            f"the output directory must be new or empty; {output_directory} is not empty"
        )


def _finalize_directory(output_directory: str, files: list[str]) -> None:
    present_names, written_names = set(os.listdir(output_directory)), {
        os.path.basename(path) for path in files
    }
    if written_names - present_names:
        raise OSError(f"all workers must share {output_directory}; some part files are missing")
    for name in present_names - written_names:
        if name.startswith((TEMPORARY_PREFIX, "part-")):  # left by a failed worker
            os.unlink(os.path.join(output_directory, name))
    with open_atomic_file(os.path.join(output_directory, _SUCCESS_FILE_NAME)):
        pass


def _to_worker_source(source: Any) -> Source:
    if is_path(source):
        return os.path.abspath(os.fspath(source))
    if is_opener(source):
        return source
    raise ValueError(
        f"each source must be a path that workers can open; got {get_source_name(source)}"
    )


def _partition_sources(
    sources: list[Source], member: str | None, thread_count: int
) -> Iterator[list[Source]]:
    """Yield enough parts to occupy `thread_count` threads, without one file per page."""
    part_size = min(len(sources) // (thread_count * _PARTS_PER_THREAD), _MAX_SOURCES_PER_PART)
    part: list[Source] = []
    for source in sources:
        part.append(source)
        if len(part) >= part_size or is_collection(source, member):
            yield part
            part = []
    if part:
        yield part


def write_parts(
    reader: PageReader,
    sources: Iterable[Source],
    output_directory: str,
    format: str,
    client: Any,
    on_progress: Callable[[int], None] = lambda inputs: None,
) -> WriteSummary:
    distributed = import_optional("distributed", "dask")
    if isinstance(client, str):
        with distributed.Client(client, set_as_default=False) as connected_client:
            return write_parts(
                reader, sources, output_directory, format, connected_client, on_progress
            )
    client = client or distributed.get_client()
    inputs, output_directory = list(map(_to_worker_source, sources)), os.path.abspath(
        output_directory
    )
    client.submit(_prepare_directory, output_directory, pure=False).result()
    parts = _partition_sources(inputs, reader.member, max(sum(client.nthreads().values()), 1))
    parts_by_stem = {
        os.path.join(output_directory, f"part-{index:06}"): part for index, part in enumerate(parts)
    }
    total_summary = WriteSummary()
    for _, summary in sorted(_run_tasks(client, reader, parts_by_stem, format, on_progress)):
        total_summary.files += summary.files
        total_summary.pages += summary.pages
        total_summary.tables += summary.tables
        total_summary.failures += summary.failures
        total_summary._column_names |= summary._column_names
    cast(TableExtractor, reader.extract).validate_named_columns(total_summary._column_names)
    client.submit(
        partial(_finalize_directory, output_directory, total_summary.files), pure=False
    ).result()
    return total_summary


def _run_tasks(
    client: Any,
    reader: PageReader,
    parts: dict[str, list[Source]],
    format: str,
    on_progress: Callable[[int], None],
) -> Iterator[tuple[str, WriteSummary]]:
    """Run a task for each of `parts`, which is keyed by output path without the suffix."""
    distributed = import_optional("distributed", "dask")
    pending_parts: dict[Any, tuple[str, list[Source]]] = {}
    completed_futures = distributed.as_completed(loop=client.loop)

    def submit_part(stem: str, sources: list[Source]) -> None:
        # partial() hides the paths from Dask, which searches task arguments for task keys.
        future = client.submit(
            partial(_write_part, reader, sources, f"{stem}.{format}"), pure=False
        )
        pending_parts[future] = stem, sources
        completed_futures.add(future)

    try:
        for stem, sources in parts.items():
            submit_part(stem, sources)
        for future in completed_futures:
            stem, sources = pending_parts.pop(future)
            try:
                summary = future.result()
            except distributed.KilledWorker as error:
                if len(sources) > 1:  # retry separately, to isolate the failing source
                    for index, source in enumerate(sources):
                        submit_part(f"{stem}-{index:03}", [source])
                    continue
                summary = WriteSummary(
                    pages=1, failures=[PageResult(sources[0], None, None, error)]
                )
            on_progress(len(sources))
            yield stem, summary
    finally:
        client.cancel(list(pending_parts))


def write_many(
    paths: Iterable[Source] | Source,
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
    sandbox: BaseSandbox | None = None,
) -> WriteSummary:
    """Write the tables of files, directories and archives to a directory, on a Dask cluster.

    The workers must have wasmhtml installed, and must access the inputs and the output directory
    at the same paths as this process. An empty `_SUCCESS` file is written last.

    Args:
        paths: A path or an iterable of paths of files, directories or archives.
        output_directory: The directory for the part files, which must be new or empty.
        client: A `distributed.Client` or a scheduler address. `None` selects the current client.
        format: `"parquet"` for one row per cell, or `"jsonl"` for one line per record.
        tables: The indexes, ids or captions of the tables to write. The default is every
            non-empty table.
        match: A regular expression that a cell or the caption of a table must match.
        select: A CSS selector that a table or one of its ancestors must match.
        heading: As in `Node.get_table`.
        column_names: As in `Node.get_table`.
        header: As in `Element.records`.
        raw: As in `Element.records`.
        drop: As in `Element.records`.
        typed: As in `Element.records`.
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
        sandbox: The `Sandbox` whose limits apply. `None` selects the default sandbox.

    Returns:
        A `WriteSummary`, which includes the pages that could not be read.

    Raises:
        ValueError: An option is invalid, or a source is not a path.
        LookupError: `encoding` is unknown.
        FileExistsError: `output_directory` is not empty.
        OSError: The workers do not share `output_directory`, or cannot write to it.
        ImportError: The `dask` extra, or for Parquet the `arrow` extra, is not installed.
    """
    if format not in ("parquet", "jsonl"):
        raise ValueError(f'format must be "parquet" or "jsonl"; got {format!r}')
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
    extractor = TableExtractor(selection, options)
    reader = PageReader(extractor, get_pool(sandbox), encoding, member, unwrap_comments)
    extractor.validate()
    reader.validate()
    return write_parts(reader, find_sources(paths), os.fspath(output_directory), format, client)
