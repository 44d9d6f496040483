"""Rejects an HTTP response that is not a complete page."""

import io
import re
from typing import Any

from .._core.errors import FileFormatError
from .chunks import Chunks
from .errors import create_truncation_error, translate_errors

_FORMAT_NAME = "response"
_PARTIAL_CONTENT = 206
_CHUNK_SIZE_LINE = re.compile(rb"[0-9a-fA-F]++[ \t]*+(?:;.*+)?\r?(?:\n|\Z)|\Z")


class BufferedResponse(io.BytesIO):
    """A validated body in memory, with the `headers` and `url` of a urllib response."""

    headers: Any
    url: object


def validate_status(status: int, content_range: str | None) -> None:
    """Raise `OSError` unless `status` is 2xx, and `FileFormatError` for a partial range."""
    if not 200 <= status < 300:
        from http.client import responses

        message = f"the server returned {status} {responses.get(status, '')}".rstrip()
        raise OSError(
            message + (", a redirect that was not followed" if status // 100 == 3 else "")
        )
    if status == _PARTIAL_CONTENT:
        match = re.fullmatch(r"\s*bytes 0-(\d{1,18})/(\d{1,18})\s*", content_range or "", re.I)
        if not match or int(match[1]) + 1 != int(match[2]):
            raise FileFormatError(
                "the response is only a part of the page: status 206 with Content-Range "
                f"{content_range and content_range[:60]!r}"
            )


def validate_body_size(size: int, content_length: str | None, content_range: str | None) -> None:
    """Raise if `size` is below the declared length. A longer body was decompressed when saved."""
    match = re.match(r"\s*(\d{1,30})", content_length or "") or re.search(
        r"/(\d{1,30})", content_range or ""
    )
    if match and size < int(match[1]):
        raise FileFormatError(
            f"the response is truncated: expected {int(match[1]):,} bytes; got {size:,}"
        )


def validate_response(response: Any) -> None:
    """Validate the status of a response from urllib, urllib3, requests or httpx."""
    status = getattr(response, "status_code", None) or getattr(response, "status", None)
    if isinstance(status, int):
        validate_status(status, response.headers.get("Content-Range"))


def is_client_response(source: object) -> bool:
    """Return whether `source` is a response from requests or httpx, which is not a file."""
    return hasattr(source, "headers") and (
        hasattr(source, "status_code") or hasattr(source, "content")
    )


def buffer_client_response(response: Any) -> BufferedResponse:
    """Return the body of a response from requests or httpx, which decode the Content-Encoding."""
    from email.message import Message

    validate_response(response)
    content = response.read() if hasattr(response, "read") else response.content
    get_header = response.headers.get
    if not (get_header("Content-Encoding") or get_header("Transfer-Encoding")):
        validate_body_size(len(content), get_header("Content-Length"), get_header("Content-Range"))
    body = BufferedResponse(content)
    body.headers, body.url = Message(), getattr(response, "url", None)
    body.headers["Content-Type"] = get_header("Content-Type", "")
    return body


def read_response_body(chunks: Chunks, response: Any) -> Chunks:
    """Yield `chunks`, then raise if they fell short of Content-Length; http.client does not."""
    from http.client import IncompleteRead

    size = 0
    try:
        for chunk in chunks:
            size += len(chunk)
            yield chunk
    except IncompleteRead:
        raise create_truncation_error(_FORMAT_NAME) from None
    remaining_size = getattr(response, "length", 0)
    if remaining_size:
        raise create_truncation_error(_FORMAT_NAME)
    if remaining_size is None and not getattr(response, "chunked", True):
        # http.client ignores a repeated value, as in `Content-Length: 80, 80`.
        validate_body_size(size, response.headers.get("Content-Length"), None)


class _RecordedSocket(io.BytesIO):
    def makefile(self, mode: str) -> io.BytesIO:
        return self


def is_chunked(body: bytes) -> bool:
    """Return whether `body` starts with a chunk. Crawlers may decode it but retain the header."""
    return bool(_CHUNK_SIZE_LINE.match(body))


def decode_chunked_body(body: bytes) -> bytes:
    """Remove the chunked transfer coding."""
    from http.client import HTTPResponse, IncompleteRead

    socket: Any = _RecordedSocket(b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n" + body)
    with translate_errors("chunked response"), HTTPResponse(socket) as response:
        response.begin()
        try:
            return response.read()
        except IncompleteRead:
            raise EOFError from None
