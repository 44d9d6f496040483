"""Iterators of byte chunks: the interface between the layers of an input file."""

import errno
import io
from collections.abc import Iterator
from itertools import chain
from typing import IO, Any

from .._core.limits import create_budget_error

Chunks = Iterator[bytes]

CHUNK_SIZE = 1 << 18


def read_chunks(file: IO[Any]) -> Iterator[Any]:
    """Yield the rest of `file` in chunks of at most `CHUNK_SIZE`, even if `read` returns more."""
    while data := file.read(CHUNK_SIZE):
        for start in range(0, len(data), CHUNK_SIZE):
            yield data[start : start + CHUNK_SIZE]
    if data is None:
        raise BlockingIOError(errno.EAGAIN, "the file must be in blocking mode")


def peek_chunks(chunks: Chunks, size: int) -> tuple[list[bytes], Chunks]:
    """Return the first chunks (at least `size` bytes, if available) and an iterator over all."""
    head_chunks = []
    for chunk in chunks:
        head_chunks.append(chunk)
        size -= len(chunk)
        if size <= 0:
            break
    return head_chunks, chain(iter(head_chunks), chunks)  # iter() frees the list when exhausted


def merge_chunks(chunks: Chunks) -> Chunks:
    """Concatenate small chunks up to about `CHUNK_SIZE`, and omit empty ones."""
    pending_chunks, pending_size = [], 0
    for chunk in filter(None, chunks):
        pending_chunks.append(chunk)
        pending_size += len(chunk)
        if pending_size >= CHUNK_SIZE // 2:
            yield b"".join(pending_chunks)
            pending_chunks, pending_size = [], 0
    if pending_chunks:
        yield b"".join(pending_chunks)


def join_chunks(chunks: Chunks, max_size: int) -> bytes:
    """Concatenate `chunks`. Raise `LimitError` as soon as they exceed `max_size` bytes."""
    buffer = io.BytesIO()  # grows in place; bytes.join would hold two copies
    for chunk in chunks:
        if buffer.tell() + len(chunk) > max_size:
            raise create_budget_error("input", max_size)
        buffer.write(chunk)
    return buffer.getvalue()


class ChunkFile:
    """Adapts chunks to the `read` method that decompressors and warcio require."""

    def __init__(self, chunks: Chunks) -> None:
        self._chunks = chunks
        self._current = io.BytesIO()
        self.position = 0

    def read(self, size: int) -> bytes:
        """Return `size` bytes, or fewer only at the end of the input."""
        data = self._current.read(size)
        while len(data) < size and (chunk := next(self._chunks, None)) is not None:
            self._current = io.BytesIO(chunk)
            data += self._current.read(size - len(data))
        self.position += len(data)
        return data
