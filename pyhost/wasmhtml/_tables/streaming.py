"""Reads one table of a page of any size in several passes, in bounded memory (c/abi/stream.h)."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any, NamedTuple

from .._core.encoding_labels import to_whatwg_label
from .._core.limits import MIB, Limits, create_budget_error
from .._runtime.abi_constants import (
    COLUMNS_WITH_SCHEMA,
    MAX_CHUNK_SIZE,
    STATUS_BAD_QUERY,
    STREAM_AS_COLUMNS,
    STREAM_CONTINUES,
    STREAM_FINISHED,
    STREAM_HAS_CHANGED,
    STREAM_IS_TEXT,
    STREAM_NEEDS_METADATA,
    STREAM_NEEDS_PATCHES,
    STREAM_NEEDS_SIBLINGS,
    STREAM_NOT_FOUND,
    STREAM_RESTARTS,
    STREAM_SKIPS_EMPTY,
    STREAM_UNWRAPS_COMMENTS,
    TABLE_DROPS,
)
from .._runtime.instance import Instance
from .._runtime.instance_pool import InstancePool
from .._runtime.reply import (
    HeaderRowError,
    Reply,
    create_reply_error,
    create_status_error,
    split_strings,
)
from .columns import RECORD_COSTS, TableColumns, build_table_columns, decode_columns
from .options import TableOptions, create_header_range_error
from .record_builders import build_records
from .request import encode_table_request
from .rows import encode_selector, split_column_names
from .selection import MAX_LISTED_TABLES, TableKey, TableLabel

_MAX_PASS_COUNT = 32  # a correct module needs fewer than 20
# Few enough that a loop which discards them never triggers Python's garbage collector.
_RECORDS_PER_LIST = 256
_STATE_WORD_COUNT = 4
_FEED_EXPORT = "wh_stream_feed"
_WHOLE_PAGE_REASONS = {
    STREAM_NEEDS_SIBLINGS: "a selector depends on other rows or on content outside the table",
    STREAM_NEEDS_PATCHES: "a <template for> replaces earlier content",
    STREAM_NEEDS_METADATA: "its language, base URL or ancestors change after the table's start",
}


class TextBatch(NamedTuple):
    """Consecutive records whose values are all text. `slots` is in row-major order."""

    names: list[str]
    slots: list[str]


Batch = TextBatch | TableColumns


def count_records(batch: Batch) -> int:
    if not batch.names:
        return 0
    if isinstance(batch, TextBatch):
        return len(batch.slots) // len(batch.names)
    return len(batch.columns[0])


def generate_record_lists(batch: Batch) -> Iterator[list[dict[str, Any]]]:
    """Yield the records of `batch` in short lists."""
    names, record_count = batch.names, count_records(batch)
    if isinstance(batch, TextBatch):
        rows: Iterator[tuple[Any, ...]] = zip(*[iter(batch.slots)] * len(names))
    else:
        rows = zip(*batch.columns)
    for _ in range(0, record_count, _RECORDS_PER_LIST):
        yield build_records(names, islice(rows, _RECORDS_PER_LIST), record_count)


class WholePageRequiredError(Exception):
    """Only the parsed page determines the records. The message is the reason."""


class TableSelectionError(Exception):
    """No table matches, or more than one does. `labels` has those with the lowest indexes."""

    def __init__(
        self, labels: list[TableLabel], table_count: int, has_commented_tables: bool = False
    ) -> None:
        self.labels, self.table_count = labels, table_count
        self.has_commented_tables = has_commented_tables


@dataclass(frozen=True, slots=True)
class StreamInput:
    """A page, and how to parse it."""

    pool: InstancePool
    read_chunks: Callable[[], Iterable[bytes]]  # each call starts at the beginning of the page
    encoding: str | None = None
    is_text: bool = False  # the chunks are a str encoded as UTF-8; a declaration is ignored
    unwrap_comments: bool = False
    budget_window: int = 4 * MIB  # one call has at most the budgets of a page of this size


class _StreamBudget:
    """The budgets for a pass so far, minus their usage, capped at those of the budget window."""

    def __init__(self, page: StreamInput) -> None:
        self._limits = limits = page.pool.limits
        self._base_budgets = limits.compute_budgets(0)
        self.max_budgets = limits.compute_budgets(min(page.budget_window, limits.input))
        _, self.output_kib, self.work = self._base_budgets
        self._input_size = 0

    def replenish_budget(self, chunk_size: int) -> None:
        self._input_size += chunk_size
        # The default input limit bounds memory, which a stream does not fill, so only a lower
        # limit applies.
        if self._input_size > self._limits.input and self._limits.input < Limits.input:
            raise create_budget_error("input", self._limits.input)
        _, output_kib, work = self._limits.compute_budgets(chunk_size)
        _, base_output_kib, base_work = self._base_budgets
        _, max_output_kib, max_work = self.max_budgets
        self.output_kib = min(self.output_kib + output_kib - base_output_kib + 1, max_output_kib)
        self.work = min(self.work + work - base_work, max_work)

    def consume_budget(self, output_kib: int, work: int) -> None:
        self.output_kib = max(self.output_kib - output_kib, 0)
        self.work = max(self.work - work, 0)


def _split_chunks(chunks: Iterable[bytes]) -> Iterator[bytes]:
    for chunk in chunks:
        for start in range(0, len(chunk), MAX_CHUNK_SIZE):
            yield chunk[start : start + MAX_CHUNK_SIZE]


class _TableStream:
    """One stream in one instance."""

    def __init__(
        self, page: StreamInput, key: TableKey | None, options: TableOptions, max_label_count: float
    ) -> None:
        self._page, self._options, self._max_label_count = page, options, max_label_count
        self._flags, self._request = encode_table_request(options)
        if options.needs_columns:
            self._flags |= COLUMNS_WITH_SCHEMA
        if options.drop is not None:
            self._flags |= TABLE_DROPS
            self._request = encode_selector(options.drop) + self._request
        self._key = key or TableKey()
        self._stream_flags = (
            (STREAM_IS_TEXT if page.is_text else 0)
            | (STREAM_UNWRAPS_COMMENTS if page.unwrap_comments else 0)
            | (STREAM_SKIPS_EMPTY if key is None else 0)
            | (STREAM_AS_COLUMNS if options.needs_columns else 0)
        )
        self._labels: list[TableLabel] = []
        self._table_count = self._commented_count = self._record_count = 0

    def _begin_stream(self, instance: Instance) -> None:
        encoding = self._page.encoding
        label = b"" if encoding is None else to_whatwg_label(encoding)
        index, name = self._key.encode_fields()
        budgets = _StreamBudget(self._page).max_budgets
        parameters = self._flags | self._stream_flags, index, len(name)
        reply = instance.submit("wh_stream_begin", budgets, self._request + name, label, parameters)
        if reply.status:
            is_selector_error = reply.status == STATUS_BAD_QUERY
            argument = self._request if is_selector_error else label
            raise create_status_error("wh_stream_begin", reply, argument)

    def _feed_chunk(
        self, instance: Instance, budget: _StreamBudget, chunk: bytes
    ) -> tuple[int, Batch | None]:
        """Return the `StreamState` and any batch. An empty `chunk` ends the page."""
        budget.replenish_budget(len(chunk))
        budgets = budget.max_budgets[0], budget.output_kib, budget.work
        parameters = budget.output_kib, not chunk, RECORD_COSTS.column, RECORD_COSTS.slot
        reply = instance.request(_FEED_EXPORT, budgets, chunk, parameters)
        if reply.status:
            error = create_status_error(_FEED_EXPORT, reply, self._request)
            if isinstance(error, HeaderRowError):
                error = create_header_range_error(self._options.header, error)
            raise error
        words = reply.words[-_STATE_WORD_COUNT:]
        if len(words) != _STATE_WORD_COUNT or words[0] > max(_WHOLE_PAGE_REASONS):
            detail = f"expected a StreamState and {_STATE_WORD_COUNT - 1} more words; got {words}"
            raise create_reply_error(_FEED_EXPORT, detail)
        del reply.words[-_STATE_WORD_COUNT:]
        state, has_batch, used_output_kib, self._commented_count = words
        budget.consume_budget(used_output_kib, instance.get_work_used())
        if state > STREAM_NOT_FOUND:
            return state, None
        if has_batch:
            return state, self._decode_batch(reply)
        if reply.words:
            self._add_labels(reply)
        if state == STREAM_RESTARTS:
            self._labels, self._table_count = [], 0
        return state, None

    def _add_labels(self, reply: Reply) -> None:
        indexes, strings = reply.words, split_strings(reply.text, _FEED_EXPORT)
        if len(strings) != 2 * len(indexes):
            detail = f"expected {2 * len(indexes)} label strings; got {len(strings)}"
            raise create_reply_error(_FEED_EXPORT, detail)
        self._table_count += len(indexes)
        for index, table_id, caption in zip(indexes, strings[::2], strings[1::2]):
            self._labels.append(TableLabel(index, table_id or None, caption or None))
        if len(self._labels) > self._max_label_count:
            self._labels = self._sort_labels()[: int(self._max_label_count)]

    def _sort_labels(self) -> list[TableLabel]:
        """A table is reported at its end, so a nested one precedes the table that contains it."""
        return sorted(self._labels, key=lambda label: label.index)

    def _decode_batch(self, reply: Reply) -> Batch:
        if self._options.needs_columns:
            buffers = decode_columns(reply, self._flags)
            batch = build_table_columns(buffers, self._options, self._record_count)
            self._record_count += count_records(batch)
            return batch
        if len(reply.words) != 2:
            detail = f"expected 2 words for a shape; got {len(reply.words)}"
            raise create_reply_error(_FEED_EXPORT, detail)
        slots = split_strings(reply.text, _FEED_EXPORT)
        return TextBatch(split_column_names(_FEED_EXPORT, slots, *reply.words), slots)

    def generate_batches(self) -> Iterator[Batch]:
        pool = self._page.pool
        instance = pool.acquire_instance()
        self._begin_stream(instance)
        for _ in range(_MAX_PASS_COUNT):
            budget = _StreamBudget(self._page)
            for chunk in chain(_split_chunks(self._page.read_chunks()), [b""]):
                state, batch = self._feed_chunk(instance, budget, chunk)
                if state >= STREAM_FINISHED:
                    break
                if batch is not None:
                    yield batch
                if state != STREAM_CONTINUES:
                    break
            if state == STREAM_CONTINUES or state >= STREAM_FINISHED:
                break
        if state < STREAM_FINISHED:
            raise create_reply_error(_FEED_EXPORT, f"expected a final StreamState; got {state}")
        pool.release_instance(None, instance)
        del instance  # a suspended generator must not keep the instance's memory alive
        if state == STREAM_NOT_FOUND:
            raise TableSelectionError(
                self._sort_labels(), self._table_count, self._commented_count > 0
            )
        if state == STREAM_HAS_CHANGED:
            raise OSError("the file changed while it was being read")
        if state != STREAM_FINISHED:
            raise WholePageRequiredError(_WHOLE_PAGE_REASONS[state])
        if batch is not None:
            yield batch


def stream_batches(
    page: StreamInput, key: TableKey | None, options: TableOptions
) -> Iterator[Batch]:
    """Yield at least one batch of the table that `key` matches, or else of the only non-empty one.

    Raises:
        TableSelectionError: No table matches, or `key` is `None` and several are non-empty.
        WholePageRequiredError: The page cannot be streamed. Any earlier batches are correct.
    """
    return _TableStream(page, key, options, MAX_LISTED_TABLES).generate_batches()


def list_streamed_tables(page: StreamInput) -> list[TableLabel]:
    """Return the label of every table. Raises `WholePageRequiredError` as `stream_batches` does."""
    try:
        next(_TableStream(page, TableKey(), TableOptions(), float("inf")).generate_batches(), None)
    except TableSelectionError as error:
        return error.labels
    raise create_reply_error(_FEED_EXPORT, "expected no table to match an empty key; got one")
