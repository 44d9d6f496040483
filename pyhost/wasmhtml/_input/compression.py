"""Decompresses in bounded steps, within a budget that stops a decompression bomb."""

import importlib
import zlib
from collections.abc import Callable
from functools import partial
from typing import Any

from .._core.limits import Limits, create_budget_error
from .._core.optional_imports import import_optional
from .chunks import CHUNK_SIZE, ChunkFile, Chunks, merge_chunks, peek_chunks, read_chunks
from .errors import translate_errors
from .file_types import HEAD_SIZE, is_compressed

# These decompressors cannot limit their output, so each call receives only as many bytes as can
# expand to tens of megabytes: 12 bytes of Brotli can encode 16 MiB, and 4 bytes of zstd 128 KiB.
_BROTLI_READ_SIZE = 16
_ZSTD_READ_SIZE = 512
_READ_SIZE = 1 << 14
# Permitted after a stream: xz and tape drives pad with NUL, and servers append a line break.
_PADDING = b"\0\t\n\r "


class ExpansionBudget:
    """The `Limits.expansion` budget of one file, shared by all of its nested layers."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._get_compressed_size: Callable[[], int] | None = None
        self._decompressed_size = 0

    def set_compressed_size_source(self, get_size: Callable[[], int]) -> None:
        """Register the count of compressed bytes read. Only the first (outermost) call applies."""
        self._get_compressed_size = self._get_compressed_size or get_size

    def check_size(self, size: int) -> None:
        """Raise `LimitError` if `size` more decompressed bytes would exceed the budget."""
        compressed_size = self._get_compressed_size() if self._get_compressed_size else 0
        # With a sum, a bomb slightly above expansion_per_byte could expand to gigabytes.
        max_size = max(self._limits.expansion, self._limits.expansion_per_byte * compressed_size)
        if self._decompressed_size + size > max_size:
            raise create_budget_error("expansion", max_size)

    def charge_chunks(self, chunks: Chunks) -> Chunks:
        for chunk in chunks:
            self.check_size(len(chunk))
            self._decompressed_size += len(chunk)
            yield chunk


def _decompress_lz4(file: ChunkFile) -> Chunks:
    with import_optional("lz4.frame", "lz4").open(file) as decompressed_file:
        yield from read_chunks(decompressed_file)


def _decompress_brotli(file: ChunkFile) -> Chunks:
    decompressor = import_optional("brotli", "brotli").Decompressor()
    while block := file.read(_READ_SIZE):
        input_slices = (
            block[i : i + _BROTLI_READ_SIZE] for i in range(0, len(block), _BROTLI_READ_SIZE)
        )
        yield from filter(None, map(decompressor.process, input_slices))
    if not decompressor.is_finished():
        raise EOFError


def _feed_decompressor(decompressor: Any, data: bytes) -> Chunks:
    """Yield all the output for `data`, in bounded steps if `decompressor` supports them."""
    if hasattr(decompressor, "needs_input"):  # bz2 and lzma
        yield decompressor.decompress(data, CHUNK_SIZE)
        while not (decompressor.eof or decompressor.needs_input):
            yield decompressor.decompress(b"", CHUNK_SIZE)
    elif hasattr(decompressor, "copy"):  # zlib
        while not decompressor.eof and (chunk := decompressor.decompress(data, CHUNK_SIZE)):
            yield chunk
            data = decompressor.unconsumed_tail
    else:
        yield decompressor.decompress(data)


def _decompress_streams(
    create_decompressor: Callable[[], Any], file: ChunkFile, read_size: int = _READ_SIZE
) -> Chunks:
    """Decompress concatenated streams. Anything but padding after a stream must be another one.

    The libraries' file readers are not used: bz2 and lzma discard a corrupt later stream,
    zstandard accepts a truncated one, and gzip and lzma reject valid padding.
    """
    decompressor, data = create_decompressor(), b""
    while data := data or file.read(read_size):
        if decompressor.eof:
            if not (data := data.lstrip(_PADDING)):
                continue
            decompressor = create_decompressor()
        yield from _feed_decompressor(decompressor, data)
        data = decompressor.unused_data
    if not decompressor.eof:
        raise EOFError


def _decompress_with_stdlib(module_name: str, class_name: str, file: ChunkFile) -> Chunks:
    return _decompress_streams(getattr(importlib.import_module(module_name), class_name), file)


def _decompress_with_zlib(window_bits: int, file: ChunkFile) -> Chunks:
    return _decompress_streams(partial(zlib.decompressobj, window_bits), file)


def _decompress_zstd(file: ChunkFile) -> Chunks:
    decompressor = import_optional("zstandard", "zstd").ZstdDecompressor()
    return _decompress_streams(decompressor.decompressobj, file, _ZSTD_READ_SIZE)


CODECS: dict[str, Callable[[ChunkFile], Chunks]] = {
    "gzip": partial(_decompress_with_zlib, 16 + zlib.MAX_WBITS),
    "deflate": partial(_decompress_with_zlib, 32 + zlib.MAX_WBITS),  # a zlib or gzip header
    "raw deflate": partial(_decompress_with_zlib, -zlib.MAX_WBITS),
    "bzip2": partial(_decompress_with_stdlib, "bz2", "BZ2Decompressor"),
    "xz": partial(_decompress_with_stdlib, "lzma", "LZMADecompressor"),
    "lz4": _decompress_lz4,
    "br": _decompress_brotli,
    "zstd": _decompress_zstd,
}


def _has_deflate_header(head: bytes) -> bool:
    """Return whether `head` starts with a zlib (RFC 1950) or gzip header."""
    header = int.from_bytes(head[:2])
    return header == 0x1F8B or (header & 0x8F00 == 0x0800 and header % 31 == 0)


def decompress(codec: str, chunks: Chunks, expansion: ExpansionBudget) -> Chunks:
    file = ChunkFile(chunks)
    expansion.set_compressed_size_source(lambda: file.position)
    with translate_errors(f"{codec} data"):
        yield from merge_chunks(expansion.charge_chunks(CODECS[codec](file)))
        if not file.position:
            raise EOFError


def decode_content(chunks: Chunks, content_encoding: str, expansion: ExpansionBudget) -> Chunks:
    """Decode an HTTP Content-Encoding. An unknown coding is ignored, as in a browser."""
    for name in reversed(content_encoding.lower().split(",", 3)):
        if (codec := name.strip().removeprefix("x-")) in CODECS:
            head_chunks, chunks = peek_chunks(chunks, HEAD_SIZE)
            head = b"".join(head_chunks)
            if codec == "deflate" and not _has_deflate_header(head):
                codec = "raw deflate"
            if is_compressed(head):
                chunks = decompress(codec, chunks, expansion)
    return chunks
