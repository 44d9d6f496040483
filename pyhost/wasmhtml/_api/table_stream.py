"""Reads one table of a page of any size: as a stream, or else by parsing the whole page."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from .._core.errors import LimitError
from .._core.limits import MIB, create_budget_error
from .._input.rereadable import RereadablePage
from .._runtime.abi_constants import SELECTION_WITHOUT_ROW_COUNTS
from .._tables.columns import read_values
from .._tables.options import TableOptions
from .._tables.rows import read_slots
from .._tables.selection import (
    COMMENTED_TABLE_HINT,
    TableKey,
    TableLabel,
    TableSelection,
    create_table_not_found_error,
    select_tables,
)
from .._tables.streaming import (
    Batch,
    StreamInput,
    TableSelectionError,
    TextBatch,
    WholePageRequiredError,
    count_records,
    list_streamed_tables,
    stream_batches,
)

# The first rows, or one later row or comment, can exceed a stream's usual budgets. A page of up to
# _MAX_RETRIED_SIZE is then parsed whole, and a larger one is streamed with _RETRY_BUDGET_WINDOW.
_MAX_RETRIED_SIZE = 64 * MIB
_RETRY_BUDGET_WINDOW = 32 * MIB
_STREAM_BUDGETS = "memory", "work", "output"


def _create_stream_input(page: RereadablePage, unwrap_comments: bool) -> StreamInput:
    return StreamInput(page.pool, page.read_chunks, page.encoding, page.is_text, unwrap_comments)


def _select_fallback(
    page: RereadablePage, stream: StreamInput, error: WholePageRequiredError | LimitError
) -> StreamInput | None:
    """Return the stream to try after `stream` raised `error`, or `None` to parse `page` whole."""
    max_size = page.pool.limits.input
    if isinstance(error, WholePageRequiredError):
        if not page.exceeds_size(max_size):
            return None
        limit_error = create_budget_error("input", max_size)
        message = f"the table cannot be streamed, because {error}, and {limit_error}"
        raise LimitError(message, "input") from None
    if error.budget not in _STREAM_BUDGETS or stream.budget_window == _RETRY_BUDGET_WINDOW:
        raise error
    if page.exceeds_size(min(max_size, _MAX_RETRIED_SIZE)):
        return replace(stream, budget_window=_RETRY_BUDGET_WINDOW)
    return None


def describe_commented_match(
    page: RereadablePage, key: TableKey | None, error: TableSelectionError
) -> str:
    """Return a suffix for the message of `error` if unwrapping comments finds the table, or ""."""
    if not error.has_commented_tables:
        return ""
    try:
        next(stream_batches(_create_stream_input(page, True), key, TableOptions()))
    except TableSelectionError as unwrapped_error:
        return COMMENTED_TABLE_HINT if key is None and unwrapped_error.table_count else ""
    except (WholePageRequiredError, LimitError):
        return ""
    return COMMENTED_TABLE_HINT


@lru_cache(maxsize=16)  # validation takes as long as reading a small table
def _create_selection(key: TableKey | None) -> TableSelection:
    return TableSelection(() if key is None else (key,))


def _read_whole_table(
    page: RereadablePage, key: TableKey | None, options: TableOptions, unwrap_comments: bool
) -> Batch:
    state = page.parse(unwrap_comments)._get_location()[0]
    selection_flags = 0 if key is None else SELECTION_WITHOUT_ROW_COUNTS
    tables = select_tables(state, _create_selection(key), options, selection_flags)
    if len(tables) != 1:
        raise TableSelectionError([TableLabel(*table[:3]) for table in tables], len(tables))
    if options.needs_columns:
        return read_values(state, tables[0].node_id, options)
    flags = options.table_flags
    return TextBatch(*read_slots(state, tables[0].node_id, options.header, flags, options.drop))


def _skip_records(batch: Batch, record_count: int) -> Batch:
    if not record_count:
        return batch
    if isinstance(batch, TextBatch):
        return batch._replace(slots=batch.slots[record_count * len(batch.names) :])
    return batch._replace(columns=[column[record_count:] for column in batch.columns])


def read_table_batches(
    page: RereadablePage, key: TableKey | None, options: TableOptions, unwrap_comments: bool
) -> Iterator[Batch]:
    """Yield the table that `key` matches, or else the only non-empty one, in one or more batches.

    Raises:
        TableNotFoundError: The page has tables, but `key` matches none.
        TableSelectionError: The page has no tables, or `key` is `None` and the number of non-empty
            tables is not 1.
    """
    stream = None if page.fits_lookahead() else _create_stream_input(page, unwrap_comments)
    yielded_count = 0
    while stream is not None:
        try:
            skipped_count = yielded_count  # by an earlier attempt
            for batch in stream_batches(stream, key, options):
                remainder = _skip_records(batch, skipped_count)
                skipped_count -= count_records(batch) - count_records(remainder)
                yielded_count += count_records(remainder)
                yield remainder
            return
        except TableSelectionError as error:
            suffix = "" if key is None else describe_commented_match(page, key, error)
            if key is None or not (error.table_count or suffix):
                raise
            labels, table_count = error.labels, error.table_count
            raise create_table_not_found_error(key, labels, table_count, suffix) from None
        except (WholePageRequiredError, LimitError) as error:
            stream = _select_fallback(page, stream, error)
    yield _skip_records(_read_whole_table(page, key, options, unwrap_comments), yielded_count)


def list_page_tables(page: RereadablePage, unwrap_comments: bool) -> list[TableLabel]:
    """Return the label of every table, including the empty ones."""
    stream = None if page.fits_lookahead() else _create_stream_input(page, unwrap_comments)
    while stream is not None:
        try:
            return list_streamed_tables(stream)
        except (WholePageRequiredError, LimitError) as error:
            stream = _select_fallback(page, stream, error)
    state = page.parse(unwrap_comments)._get_location()[0]
    tables = select_tables(state, TableSelection(keeps_empty=True), TableOptions())
    return [TableLabel(*table[:3]) for table in tables]
