"""Reads tables as streams with a tiny look-ahead, and compares them with `records()`."""

import io
from unittest.mock import patch

import wasmhtml
from wasmhtml._api import table_stream
from wasmhtml._input import rereadable


class ShortReadFile(io.BytesIO):
    """A seekable file that returns at most `max_read_size` bytes per read."""

    def __init__(self, content, max_read_size):
        super().__init__(content)
        self.max_read_size = max_read_size

    def read(self, size=-1):
        return super().read(min(size, self.max_read_size))


class Pipe(ShortReadFile):
    def __init__(self, content, max_read_size=1 << 16):
        super().__init__(content, max_read_size)

    def seekable(self):
        return False

    def seek(self, *arguments):
        raise io.UnsupportedOperation("seek")


def raise_stream_error(page, stream, error):
    raise error


def stream_records(
    content, read_size, *, may_parse_whole=False, file_type=ShortReadFile, **options
):
    """Return the streamed records. Unless `may_parse_whole`, a fallback to `parse` is an error."""
    select_fallback = table_stream._select_fallback if may_parse_whole else raise_stream_error
    with (
        patch.object(rereadable, "LOOKAHEAD", 0),
        patch.object(table_stream, "_select_fallback", select_fallback),
    ):
        return list(wasmhtml.HTMLIterable(file_type(content, read_size), **options))


def capture_result(read_records):
    """Return a comparable form of the records, with their key order and types, or of the error."""
    try:
        return [repr(record) for record in read_records()]
    except ValueError as error:
        return str(error)


def assert_stream_equals_records(
    content, read_size, table_index=0, *, may_parse_whole=False, unwrap_comments=False, **options
):
    options.setdefault("header", "auto")
    page = wasmhtml.parse(content, unwrap_comments=unwrap_comments)
    table = page.describe_tables()[table_index].element
    expected = capture_result(lambda: table.records(**options))
    streamed = capture_result(
        lambda: stream_records(
            content,
            read_size,
            may_parse_whole=may_parse_whole,
            table_index=table_index,
            unwrap_comments=unwrap_comments,
            **options,
        )
    )
    if streamed != expected:  # a diff of thousands of records would take minutes
        pairs = enumerate(zip(streamed, expected))
        difference = next((pair for pair in pairs if pair[1][0] != pair[1][1]), None)
        raise AssertionError(f"{len(streamed)} != {len(expected)} records, or {difference}")
