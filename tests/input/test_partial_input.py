"""Partial or corrupt input raises, and valid but unusual framing is read completely."""

import base64
import gzip
import io
import zlib

import brotli
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import wasmhtml
from support.archives import COMPRESSORS, create_page, create_report, create_warc_record
from wasmhtml import FileFormatError, read_many

URL = "http://a.example/"
PAGE = create_report(200)
TABLES = wasmhtml.parse(PAGE).tables()


def read_tables(content, member=None):
    [result] = read_many(io.BytesIO(content) if type(content) is bytes else content, member=member)
    if result.error:
        raise result.error
    return result.tables


def read_response(body, *headers, **options):
    return read_tables(create_warc_record(URL, body, *headers, **options), "*")


def encode_chunked(body, trailer=b""):
    parts = body[:1000], body[1000:]
    chunks = b"".join(b"%x;name=value\r\n%b\r\n" % (len(part), part) for part in parts)
    return chunks + b"0\r\n" + trailer + b"\r\n"


def compress_raw_deflate(data, level=6):
    return zlib.compress(data, level, wbits=-15)


@pytest.mark.parametrize("codec", ["gz", "bz2", "xz", "zst"])
@pytest.mark.parametrize("padding", [b"\0" * 4, b"\0" * 40_000, b"\r\n"], ids=len)
def test_padding_between_and_after_streams(codec, padding):
    first, second = map(COMPRESSORS[codec], (PAGE[:999], PAGE[999:]))
    assert read_tables(first + padding + second + padding) == TABLES


@pytest.mark.parametrize("codec", ["gz", "bz2", "xz", "lz4", "zst"])
@settings(max_examples=40)
@given(index=st.integers(0, 20) | st.integers(0, 9999), is_truncated=st.booleans())
def test_damaged_second_stream_is_never_dropped(codec, index, is_truncated):
    first, second = COMPRESSORS[codec](PAGE[:999]), bytearray(COMPRESSORS[codec](PAGE[999:]))
    index %= len(second) - 1
    if is_truncated:
        del second[index + 1 :]
    else:
        second[index] ^= 0x40
    try:
        assert read_tables(first + second) == TABLES
    except FileFormatError as error:
        assert "truncated" in str(error) or "corrupt" in str(error)


@pytest.mark.parametrize("codec", ["zst", "lz4"])
@pytest.mark.parametrize("magic, size", [(0x50, 4), (0x5E, 0), (0x5F, 3000)])
def test_leading_skippable_frame(codec, magic, size):
    frame = bytes([magic]) + b"\x2a\x4d\x18" + size.to_bytes(4, "little") + b"x" * size
    assert read_tables(frame + COMPRESSORS[codec](PAGE)) == TABLES


@pytest.mark.parametrize("prefix", [b"", b"\r\n", b"Warning: \xe9\n", b"\xef\xbb\xbf", b"<p>"])
@pytest.mark.parametrize("page", [PAGE, create_page(1)], ids=len)
def test_br_suffix_is_brotli_only_if_the_content_is(tmp_path, prefix, page):
    path = tmp_path / "www.example.com.br"
    for content in prefix + page, brotli.compress(prefix + page), brotli.compress(page, quality=0):
        path.write_bytes(content)
        assert read_tables(path) == wasmhtml.parse(page).tables()


@pytest.mark.parametrize(
    "body, headers",
    [
        (PAGE, [f"Content-Length: {len(PAGE)}"]),
        (PAGE, ["Content-Length: 300", "Content-Encoding: gzip"]),
        (PAGE, ["Content-Encoding: br", "Transfer-Encoding: chunked"]),
        (encode_chunked(PAGE[:-14], b"Expires: 0\r\n"), ["Transfer-Encoding: Chunked"]),
        (encode_chunked(gzip.compress(PAGE, 0)), ["Transfer-Encoding: gzip, chunked"]),
        (gzip.compress(PAGE) + b"\n", ["Content-Encoding: gzip"]),
        (zlib.compress(PAGE) + b"\r\n", ["Content-Encoding: deflate"]),
        (compress_raw_deflate(PAGE), ["Content-Encoding: deflate"]),
        (compress_raw_deflate(PAGE, 0), ["Content-Encoding: deflate"]),
    ],
    ids=lambda value: len(value) if type(value) is bytes else value[-1],
)
def test_complete_warc_response(body, headers):
    assert read_response(body, *headers) == TABLES


@pytest.mark.parametrize(
    "body, header",
    [
        (PAGE[:-1], f"Content-Length: {len(PAGE)}"),
        (compress_raw_deflate(PAGE)[:-9], "Content-Encoding: deflate"),
        *[
            (encode_chunked(PAGE)[:size], "Transfer-Encoding: chunked")
            for size in (0, 2, 500, 1018, 1020, -5)
        ],
    ],
    ids=lambda value: len(value) if type(value) is bytes else value,
)
def test_truncated_warc_response_raises(body, header):
    with pytest.raises(FileFormatError, match="truncated"):
        read_response(body, header)


def test_short_warc_response_with_a_stale_chunked_header_raises():
    with pytest.raises(FileFormatError, match="truncated"):
        read_response(PAGE[:-1], "Transfer-Encoding: chunked", f"Content-Length: {len(PAGE)}")


def test_partial_content_is_a_page_only_if_the_range_is_complete():
    status, size = "206 Partial Content", len(PAGE)
    assert read_response(PAGE, f"Content-Range: bytes 0-{size - 1}/{size}", status=status) == TABLES
    for headers in [f"Content-Range: bytes 0-999/{size}"], ["Content-Range: bytes 0-999/*"], []:
        with pytest.raises(FileFormatError, match="only a part"):
            read_response(PAGE[:1000], *headers, status=status)


def create_continuation(number, block, *extra_headers):
    headers = ["WARC/1.0", "WARC-Type: continuation", f"WARC-Target-URI: {URL}"]
    headers += ["WARC-Segment-Origin-ID: <urn:a>", f"WARC-Segment-Number: {number}", *extra_headers]
    headers += [f"Content-Length: {len(block)}", "", ""]
    return "\r\n".join(headers).encode() + block + b"\r\n\r\n"


def test_warc_segments_are_joined_or_reported():
    extra = ["WARC-Record-ID: <urn:a>", "WARC-Segment-Number: 1"]
    first = create_warc_record(URL, PAGE[:1000], extra=extra)
    second = create_continuation(2, PAGE[1000:2000])
    third = create_continuation(3, PAGE[2000:], f"WARC-Segment-Total-Length: {len(PAGE) + 19}")
    assert read_tables(first + second + third, "*") == TABLES
    for archive, number in (first, 2), (first + third, 2), (first + second, 3):
        with pytest.raises(FileFormatError, match=f"lacks segment {number}"):
            read_tables(archive, "*")


def test_warc_record_longer_than_its_content_length_fails_alone(capsys):
    record = create_warc_record(URL, create_page(1)).replace(b"<td>1", b"<td>1" + b"0" * 20)
    archive = io.BytesIO(record + create_warc_record(URL, PAGE))
    first, second = read_many(archive, member="*")
    assert "Content-Length" in str(first.error)
    assert (second.tables, capsys.readouterr().err) == (TABLES, "")


def create_multipart(parameters, *parts):
    header = b"MIME-Version: 1.0\r\nContent-Type: multipart/related; boundary=b" + parameters
    return b"\r\n--b\r\n".join([header + b"\r\n", *parts]) + b"\r\n--b--\r\n"


OTHER_PART = b"Content-Type: text/html\r\nContent-ID: <other>\r\n\r\n" + create_page("other")


@pytest.mark.parametrize("start", [b'"<root@a>"', b"<root@a>", b'"root@a"'])
def test_mhtml_start_parameter_selects_the_root(start):
    root = b"Content-Type: text/html\r\nContent-Id:\r\n <root@a> \r\n\r\n" + PAGE
    assert read_tables(create_multipart(b";\r\n start=" + start, OTHER_PART, root)) == TABLES
    with pytest.raises(FileFormatError, match="start=root@a"):
        read_tables(create_multipart(b"; start=" + start, OTHER_PART))


def test_mhtml_root_can_be_xhtml():
    root = b"Content-Type: application/xhtml+xml\r\n\r\n" + PAGE
    assert read_tables(create_multipart(b"", root, OTHER_PART)) == TABLES


def create_encoded_archive(encoding, body):
    header = b"Content-Type: text/html\r\nContent-Transfer-Encoding:" + encoding
    return create_multipart(b"", header + b"\r\n\r\n" + body, OTHER_PART)


@pytest.mark.parametrize("header", [b" %b ", b"\r\n\t%b", b" %b (comment)"])
def test_mhtml_transfer_encoding_header_is_normalized(header):
    body = base64.encodebytes(PAGE).replace(b"\n", b" \r\n")
    assert read_tables(create_encoded_archive(header % b"BASE64", body)) == TABLES
    body = PAGE.replace(b"=", b"=3D").replace(b"<", b"=3C")
    assert read_tables(create_encoded_archive(header % b"quoted-printable", body)) == TABLES


@pytest.mark.parametrize("replacement", [b"", b"!", b"=", b"\xff"])
def test_damaged_base64_raises(replacement):
    body = base64.encodebytes(PAGE)
    with pytest.raises(FileFormatError, match="MHTML archive is corrupt"):
        read_tables(create_encoded_archive(b"base64", body[:500] + replacement + body[501:]))


def test_unknown_transfer_encoding_raises():
    with pytest.raises(FileFormatError, match="base65"):
        read_tables(create_encoded_archive(b"base65", base64.encodebytes(PAGE)))


class SizeIgnoringFile:
    def __init__(self, *results):
        self.results = list(results)

    def read(self, size=None):
        return self.results.pop(0) if self.results else b""

    def seekable(self):
        return True


@pytest.mark.parametrize("convert", [bytes, bytes.decode, gzip.compress])
def test_file_whose_read_ignores_size(convert):
    page = create_report(20_000)
    assert read_tables(SizeIgnoringFile(convert(page))) == wasmhtml.parse(page).tables()
    assert wasmhtml.read_html(SizeIgnoringFile(convert(PAGE)))[0].shape == (200, 2)
    assert len(list(wasmhtml.open_iterable(SizeIgnoringFile(convert(page))))) == 20_000


def test_non_blocking_file_without_data_raises():
    with pytest.raises(BlockingIOError):
        read_tables(SizeIgnoringFile(PAGE[:1000], None, PAGE[1000:]))
