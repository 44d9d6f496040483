"""The reply of an export: its fields, its strings, and the exceptions for errors in it."""

import struct
from collections.abc import Iterator, Sequence
from typing import Any

from .._core.encoding_labels import create_encoding_error
from .._core.errors import SandboxError
from .abi_constants import (
    STATUS_BAD_QUERY,
    STATUS_CYCLE,
    STATUS_NO_SUCH_ROW,
    STATUS_UNKNOWN_ENCODING,
    STATUS_UNSAFE_RAW_TEXT,
)

_QUERY_CONTEXT_LENGTH = 40  # characters shown on each side of a syntax error
_HEADER_EXPORTS = ("wh_records", "wh_columns", "wh_stream_begin", "wh_stream_feed")
_EDIT_ERROR_MESSAGES = {
    STATUS_CYCLE: "a node cannot be inserted inside itself or one of its descendants",
    STATUS_UNSAFE_RAW_TEXT: (
        "an element such as script, style or textarea must contain only text,"
        " and the text must not include the element's end tag"
    ),
}


class Reply:
    """The result of one export call. `text` is a view that is valid until the next call.

    `Instance` assigns the fields itself: a constructor or a `NamedTuple` doubles the cost.
    """

    __slots__ = ("status", "words", "text")

    status: int
    words: list[int]
    text: memoryview

    def __iter__(self) -> Iterator[Any]:
        return iter((self.status, self.words, self.text))


class HeaderRowError(ValueError):
    """A header row index is out of range. The caller reports it with its `header` argument."""

    def __init__(self, row_count: int, column_count: int) -> None:
        super().__init__(row_count, column_count)
        self.row_count = row_count
        self.column_count = column_count


def create_reply_error(export: str, detail: str) -> SandboxError:
    """Return the error for an invalid reply. `detail` reads "expected ...; got ..."."""
    return SandboxError(f"invalid {export} reply: {detail}")


def encode_text(text: str) -> bytes:
    """Encode `text` for the module: UTF-8, with lone surrogates preserved."""
    return text.encode("utf-8", "surrogatepass")


def encode_word_list(words: Sequence[int]) -> bytes:
    """Encode `words` for the module: their count, then each one, as 32-bit integers."""
    return struct.pack(f"<{len(words) + 1}I", len(words), *words)


def _create_decode_error(text: memoryview, export: str, offset: int) -> SandboxError:
    detail = f"expected UTF-8 text; got byte {text[offset]} at offset {offset}"
    return create_reply_error(export, detail)


def decode_text(text: memoryview, export: str) -> str:
    """Decode the `text` of a reply of `export`, preserving lone surrogates."""
    try:
        return str(text, "utf-8", "surrogatepass")
    except UnicodeDecodeError as error:
        raise _create_decode_error(text, export, error.start) from None


def split_strings(text: memoryview, export: str) -> list[str]:
    """Decode the `text` of a reply of `export` as a sequence of NUL-terminated strings."""
    try:  # decode_text, inlined
        strings = str(text, "utf-8", "surrogatepass").split("\0")
    except UnicodeDecodeError as error:
        raise _create_decode_error(text, export, error.start) from None
    if strings.pop():
        raise create_reply_error(export, f"expected text that ends in NUL; got byte {text[-1]}")
    return strings


def create_status_error(
    export: str, reply: Reply, argument: bytes, parameters: Sequence[int] = ()
) -> Exception:
    """Return the exception for a `reply` whose status is not `STATUS_OK`.

    `argument` and `parameters` are those of the call. The instance is still usable: call this,
    release the instance, and then raise the result. An invalid reply raises `SandboxError` here.
    """
    status, words = reply.status, reply.words
    if status == STATUS_UNKNOWN_ENCODING:
        return create_encoding_error(argument.decode(errors="replace"))
    if status == STATUS_BAD_QUERY:
        return _create_query_error(export, reply, argument, parameters)
    if status == STATUS_NO_SUCH_ROW and export in _HEADER_EXPORTS:
        if len(words) != 2:
            raise create_reply_error(export, f"expected 2 words for a shape; got {len(words)}")
        return HeaderRowError(*words)
    if status in _EDIT_ERROR_MESSAGES and export == "wh_edit":
        return ValueError(_EDIT_ERROR_MESSAGES[status])
    raise create_reply_error(export, f"expected a status that the export defines; got {status}")


def _create_query_error(
    export: str, reply: Reply, argument: bytes, parameters: Sequence[int]
) -> ValueError:
    """Return the error for an invalid selector or XPath expression, with a caret at its offset."""
    messages = split_strings(reply.text, export)
    if len(reply.words) != 1 or len(messages) != 1:
        counts = f"{len(reply.words)} and {len(messages)}"
        raise create_reply_error(export, f"expected 1 word and 1 string for an error; got {counts}")
    if export == "wh_xpath":  # parameters: node, variables_size
        language, query = "XPath expression", argument[parameters[1] :]
    elif export == "wh_select":
        language, query = "selector", argument
    elif export in ("wh_select_values", "wh_select_records"):  # NUL-separated selectors
        query_start = argument.rfind(b"\0", 0, reply.words[0]) + 1
        language, query = "selector", argument[query_start:].partition(b"\0")[0]
        reply.words[0] -= query_start
    else:  # the argument of a table export starts with a NUL-terminated selector
        language, query = "selector", argument.partition(b"\0")[0]
    position = sum(byte & 0xC0 != 0x80 for byte in query[: reply.words[0]])
    start = max(position - _QUERY_CONTEXT_LENGTH, 0)
    try:
        context = query.decode("utf-8", "surrogatepass")[start : position + _QUERY_CONTEXT_LENGTH]
    except UnicodeDecodeError:
        raise create_reply_error(export, "expected no query error without a query") from None
    excerpt = "".join(character if character.isprintable() else " " for character in context)
    caret = " " * (position - start) + "^"
    return ValueError(
        f"bad {language} at position {position}: {messages[0]}\n  {excerpt}\n  {caret}"
    )
