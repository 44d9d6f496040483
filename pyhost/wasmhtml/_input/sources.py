"""Opens a path or a file, and decodes its compression and archive layers into pages."""

import io
import os
from collections.abc import Callable, Generator, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from typing import IO, Any, Protocol, TypeGuard, cast

from .._core.errors import FileFormatError
from .._runtime.instance_pool import InstancePool
from .._runtime.reply import encode_text
from .chunks import Chunks, join_chunks, peek_chunks, read_chunks
from .compression import CODECS, ExpansionBudget, decode_content, decompress
from .file_types import HEAD_SIZE, identify_file_type, is_warc_name, split_suffix
from .http_responses import (
    buffer_client_response,
    is_client_response,
    read_response_body,
    validate_response,
)
from .page import Page, is_pattern, to_page_url

_MAX_LAYERS = 4
_RAW_FILE_TYPES = io.FileIO, io.BufferedReader, io.BytesIO


class Opener(Protocol):
    """A source that the worker opens, such as a URL."""

    name: str

    def open_source(self) -> IO[bytes]:
        ...


Path = str | os.PathLike[str]
Source = Path | IO[bytes] | IO[str] | Opener


def is_path(source: object) -> TypeGuard[Path]:
    return isinstance(source, str) or hasattr(source, "__fspath__")


def is_opener(source: object) -> TypeGuard[Opener]:
    """`isinstance` with a protocol class takes as long as parsing a small page."""
    return hasattr(source, "open_source")


def get_source_name(source: Source) -> str:
    name = source if is_path(source) else getattr(source, "name", None)
    if hasattr(source, "headers"):
        name = to_page_url(getattr(source, "url", None)) or name
    return os.fspath(name) if is_path(name) else "<file>"


def is_collection(source: Source, member: str | None) -> bool:
    """Return whether `source` can contain multiple pages, without opening it."""
    return is_pattern(member) or (member is None and is_warc_name(get_source_name(source)))


def _open_source(source: Source) -> AbstractContextManager[IO[Any]]:
    if is_path(source):
        return open(source, "rb", buffering=0)  # noqa: SIM115
    if is_opener(source):
        return source.open_source()
    if is_client_response(source):
        return buffer_client_response(source)
    if hasattr(source, "read"):
        return nullcontext(cast("IO[Any]", source))
    raise TypeError(
        f"the source must be a path or an open file; got {type(source).__name__} "
        "(to parse the content of a page, use parse())"
    )


def is_seekable(file: object) -> bool:
    return hasattr(file, "seekable") and hasattr(file, "tell") and bool(file.seekable())


@dataclass
class _LayerDecoder:
    pool: InstancePool
    expansion: ExpansionBudget
    allow_multiple: bool
    prefers_tables: bool
    layer_count: int = 0

    def decode_pages(
        self, page: Page, name: str, member: str | None, file: IO[bytes] | None = None
    ) -> Iterator[Page]:
        """Return the pages in `page`. `file`, if not `None`, is seekable and has its bytes."""
        while True:
            head_chunks, page.chunks = peek_chunks(page.chunks, HEAD_SIZE)
            file_type = identify_file_type(b"".join(head_chunks)[:HEAD_SIZE], name)
            if file_type in ("html", "utf32"):
                page.has_utf32_bom = file_type == "utf32"
                return iter([page])
            self.layer_count += 1
            if self.layer_count > _MAX_LAYERS:
                raise FileFormatError(f"the file has more than {_MAX_LAYERS} nested layers")
            if file_type not in CODECS:
                return self._read_archive_pages(file_type, page.chunks, member, file)
            chunks = decompress(file_type, page.chunks, self.expansion)
            page = Page(chunks, url=page.url)
            name, file = split_suffix(name)[0], None

    def _read_archive_pages(
        self, file_type: str, chunks: Chunks, member: str | None, file: IO[bytes] | None
    ) -> Iterator[Page]:
        limits = self.pool.limits
        if file_type == "mhtml":
            from .mhtml import read_mhtml_pages

            yield from read_mhtml_pages(
                join_chunks(chunks, limits.input),
                self.pool,
                member,
                self.allow_multiple,
                self.prefers_tables,
            )
        elif file_type == "warc":
            from .warc import read_warc_pages

            if not self.allow_multiple and (member is None or is_pattern(member)):
                raise FileFormatError(
                    "the file is a WARC archive: select a URL with the member option, "
                    "or all with the member '*' in read_many or on the command line"
                )
            yield from read_warc_pages(chunks, limits, member or "*")
        else:
            from .zip_archive import read_zip_members

            file = file or io.BytesIO(join_chunks(chunks, limits.input))
            for name, content in read_zip_members(
                file, self.expansion, member, self.allow_multiple
            ):
                yield self._read_member(name, content)

    def _read_member(self, name: str, content: Chunks) -> Page:
        member_decoder = _LayerDecoder(
            self.pool, self.expansion, False, self.prefers_tables, self.layer_count
        )
        try:
            page = _get_first_page(member_decoder.decode_pages(Page(content), name, None), None)
        except Exception as error:
            page = Page(_defer_error(error))  # the archive's other pages can still be read
        page.member = name
        return page


def _defer_error(error: Exception) -> Chunks:
    yield from ()
    raise error


def _get_first_page(pages: Iterator[Page], member: str | None) -> Page:
    for page in pages:
        return page
    raise FileFormatError(f"the archive has no page {member!r}")


def _report_progress(chunks: Chunks, on_read: Callable[[int], None]) -> Chunks:
    for chunk in chunks:
        on_read(len(chunk))
        yield chunk


def open_pages(
    source: Source,
    pool: InstancePool,
    member: str | None,
    *,
    allow_multiple: bool = True,
    on_read: Callable[[int], None] | None = None,
    prefers_tables: bool = True,
) -> Generator[Page, None, None]:
    """Yield the pages of `source`. Each must be consumed before the next is requested.

    With `prefers_tables`, the frames of an MHTML archive replace a root part that has no table.
    """
    with _open_source(source) as file:
        headers: Any = getattr(file, "headers", None)
        chunks = read_chunks(file)
        if hasattr(headers, "get"):  # an HTTP response
            validate_response(file)
            chunks = read_response_body(chunks, file)
        head_chunks, chunks = peek_chunks(chunks, 1)
        if is_text := bool(head_chunks) and isinstance(head_chunks[0], str):
            chunks = map(encode_text, cast("Iterator[str]", chunks))
        page = Page(_report_progress(chunks, on_read) if on_read else chunks, is_text=is_text)
        expansion = ExpansionBudget(pool.limits)
        # Another reader, such as GzipFile, may decompress but report the compressed name.
        is_raw_file = isinstance(file, _RAW_FILE_TYPES)
        name = get_source_name(source) if is_raw_file else ""
        seekable_file = file if is_seekable(file) else None
        if hasattr(headers, "get_content_charset"):
            page.charset = headers.get_content_charset()
            page.url = to_page_url(getattr(file, "url", None))
            if content_encoding := headers["Content-Encoding"]:
                page.chunks = decode_content(page.chunks, content_encoding, expansion)
                name, seekable_file = "", None
        decoder = _LayerDecoder(pool, expansion, allow_multiple, prefers_tables)
        yield from decoder.decode_pages(page, name, member, seekable_file)


@contextmanager
def open_page(
    source: Source,
    pool: InstancePool,
    member: str | None,
    on_read: Callable[[int], None] | None = None,
    prefers_tables: bool = True,
) -> Iterator[Page]:
    """Open the only page of `source`, or the one that `member` selects."""
    pages = open_pages(
        source, pool, member, allow_multiple=False, on_read=on_read, prefers_tables=prefers_tables
    )
    try:
        yield _get_first_page(pages, member)
    finally:
        pages.close()
