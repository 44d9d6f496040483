"""The HTML responses of a WARC archive."""

import io
from collections.abc import Iterator
from dataclasses import dataclass, field
from email.message import Message
from typing import Any

from .._core.errors import FileFormatError
from .._core.limits import Limits, create_budget_error
from .._core.optional_imports import import_optional
from .chunks import CHUNK_SIZE, ChunkFile, Chunks, read_chunks
from .compression import ExpansionBudget, decode_content
from .errors import create_truncation_error, translate_errors
from .http_responses import decode_chunked_body, is_chunked, validate_body_size, validate_status
from .page import PAGE_MEDIA_TYPES, Page, matches_member, to_page_url

_FORMAT_NAME = "WARC archive"


def _get_page_content_type(record: Any) -> Message | None:
    """Return the Content-Type header of `record`, or `None` if it is not an HTML page."""
    header = Message()
    if record.rec_type == "resource":
        header["Content-Type"] = record.content_type or ""
    elif record.rec_type == "response" and record.http_headers:
        if not record.http_headers.get_statuscode().startswith("2"):
            return None
        header["Content-Type"] = record.http_headers.get_header("Content-Type") or "text/html"
    return header if header.get_content_type() in PAGE_MEDIA_TYPES else None


def _read_record_body(record: Any, body: bytes | Exception, limits: Limits) -> Chunks:
    if isinstance(body, Exception):
        raise body
    if reason := record.rec_headers.get_header("WARC-Truncated"):
        raise FileFormatError(f"the crawler truncated the page: {reason[:40]!r}")
    codings = ""
    if record.http_headers:
        get_header = record.http_headers.get_header
        if record.http_headers.get_statuscode() == "206":
            validate_status(206, get_header("Content-Range"))
        transfer_codings = get_header("Transfer-Encoding", "")
        if "chunked" in transfer_codings.lower() and is_chunked(body):
            body = decode_chunked_body(body)
        else:
            validate_body_size(len(body), get_header("Content-Length"), get_header("Content-Range"))
        codings = f"{get_header('Content-Encoding', '')},{transfer_codings}"
    # warcio can decompress too, but it has no output limit and ignores corruption.
    yield from decode_content(read_chunks(io.BytesIO(body)), codings, ExpansionBudget(limits))


@dataclass
class _PageRecord:
    """The record of a page, and its block with those of its continuation records."""

    record: Any
    charset: str | None
    blocks: list[bytes] = field(default_factory=list)
    size: int = 0
    error: Exception | None = None

    def is_continued_by(self, record: Any) -> bool:
        get_header = record.rec_headers.get_header
        return bool(
            record.rec_type == "continuation"
            and get_header("WARC-Segment-Origin-ID")
            == self.record.rec_headers.get_header("WARC-Record-ID")
            and get_header("WARC-Segment-Number") == str(len(self.blocks) + 1)
        )

    def append_block(self, record: Any, limits: Limits) -> None:
        self.size += record.length
        if self.size > limits.input:
            self.error = create_budget_error("input", limits.input)
        self.blocks.append(b"" if self.error else record.raw_stream.read())

    def to_page(self, limits: Limits, is_complete: bool = True) -> Page:
        if not is_complete:
            message = (
                f"the page is truncated: the WARC archive lacks segment {len(self.blocks) + 1}"
            )
            self.error = FileFormatError(message)
        content = _read_record_body(self.record, self.error or b"".join(self.blocks), limits)
        url = _get_url(self.record)
        return Page(content, url, self.charset, url=to_page_url(url))


def _get_url(record: Any) -> str:
    return str(record.rec_headers.get_header("WARC-Target-URI", ""))


def _is_last_segment(record: Any) -> bool:
    get_header = record.rec_headers.get_header
    return bool(get_header("WARC-Segment-Total-Length") or not get_header("WARC-Segment-Number"))


def read_warc_pages(chunks: Chunks, limits: Limits, member: str) -> Iterator[Page]:
    warcio = import_optional("warcio.archiveiterator", "warc")
    file, last_record_end = ChunkFile(chunks), 0
    segmented_page: _PageRecord | None = None  # awaits a continuation record
    with translate_errors(_FORMAT_NAME):
        records = warcio.WARCIterator(file, block_size=CHUNK_SIZE)
        records.INC_RECORD = ""  # its warning on stderr; `err_count` is checked instead
        for record in records:
            if not record.rec_headers.get_header("Content-Length"):
                raise create_truncation_error(_FORMAT_NAME)
            page, error_count = None, records.err_count
            if segmented_page and segmented_page.is_continued_by(record):
                page, segmented_page = segmented_page, None
            elif matches_member(_get_url(record), member) and (
                content_type := _get_page_content_type(record)
            ):
                page = _PageRecord(record, content_type.get_content_charset())
            if page:
                page.append_block(record, limits)
            records.read_to_end()
            if record.raw_stream.limit:
                raise create_truncation_error(_FORMAT_NAME)
            last_record_end = records.offset
            if page and records.err_count > error_count:
                page.error = FileFormatError("the WARC record does not end at its Content-Length")
            if page and _is_last_segment(record):
                yield page.to_page(limits)
            elif page:
                if segmented_page:
                    yield segmented_page.to_page(limits, is_complete=False)
                segmented_page = page
    if segmented_page:
        yield segmented_page.to_page(limits, is_complete=False)
    if last_record_end < file.position:  # warcio stops silently at a truncated record
        raise create_truncation_error(_FORMAT_NAME)
