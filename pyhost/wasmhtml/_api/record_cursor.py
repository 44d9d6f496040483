"""The read position of an `HTMLIterable`."""

from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass, field
from itertools import chain
from typing import Any, Self

from .._input.rereadable import RereadablePage
from .._tables.streaming import Batch, generate_record_lists

Record = dict[str, Any]
BatchReader = Callable[[RereadablePage], Iterator[Batch]]


@dataclass(slots=True)
class _ReadStatus:
    records: list[Record] = field(default_factory=list)  # the current batch
    is_finished: bool = False
    error: Exception | None = None


def _generate_record_batches(
    open_page: Callable[[], RereadablePage], read_batches: BatchReader, status: _ReadStatus
) -> Generator[list[Record], None, None]:
    """Yield `[]` once the file is open, then each batch. Closing the generator closes the file."""
    try:
        with open_page() as page:
            yield []
            for records in chain.from_iterable(map(generate_record_lists, read_batches(page))):
                status.records = records
                yield records
    except Exception as error:
        status.error = error
        raise
    status.is_finished = True


class RecordCursor:
    """Iterates over the records of a table, and can be restarted.

    A loop reads `records`, which runs no Python code per record. That iterator also ends after an
    error, a restart or `close`. The loop then continues with `__next__`, which distinguishes them.
    """

    def __init__(self) -> None:
        self.records: Iterator[Record] = iter(())
        self._batches: Generator[list[Record], None, None] | None = None
        self._status = _ReadStatus()

    def start_reading(
        self, open_page: Callable[[], RereadablePage], read_batches: BatchReader
    ) -> None:
        self._status = _ReadStatus()
        self._batches = _generate_record_batches(open_page, read_batches, self._status)
        next(self._batches)
        self.records = chain.from_iterable(self._batches)

    def close(self) -> None:
        if self._batches is not None:
            self._batches.close()
        self._batches = None
        self._status.records.clear()

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Record:
        if self._batches is None:
            raise ValueError("the HTMLIterable is closed")
        if (record := next(self.records, None)) is not None:
            return record
        if self._status.is_finished:
            raise StopIteration
        raise self._status.error or OSError("an earlier read was interrupted; call reset()")
