import gzip
import io
import pickle
import sys
import tarfile
import tracemalloc
import zipfile

import brotli
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.archives import (
    COMPRESSORS,
    create_mhtml,
    create_page,
    create_report,
    create_report_records,
    create_warc_record,
    create_zip,
)
from wasmhtml import FileFormatError, LimitError, Limits, Sandbox, open_iterable
from wasmhtml._input.sources import open_page

MIB = 1 << 20


@pytest.fixture(scope="module")
def read_records(tmp_path_factory):
    directory = tmp_path_factory.mktemp("archives")

    def write_and_read(name, content, **arguments):
        (directory / name).write_bytes(content)
        return list(open_iterable(directory / name, arguments))

    return write_and_read


@pytest.mark.parametrize("codec", COMPRESSORS)
def test_every_codec_round_trips(read_records, codec):
    compressed = COMPRESSORS[codec](create_report(20_000))
    assert read_records(f"REPORT.HTM.{codec.upper()}", compressed) == create_report_records(20_000)
    if codec != "br":
        assert read_records("misnamed.html", compressed) == create_report_records(20_000)


@pytest.mark.parametrize("codec", ["gz", "bz2", "xz", "lz4", "zst"])
def test_concatenated_frames(read_records, codec):
    page, compress = create_report(1000), COMPRESSORS[codec]
    assert read_records(
        "parts", compress(page[:5000]) + compress(page[5000:])
    ) == create_report_records(1000)


def test_uncompressed_page_with_compressed_suffix(read_records):
    assert read_records("page.html.gz", create_page(1)) == [{"n": "1"}]


@pytest.mark.parametrize("codec", COMPRESSORS)
@settings(max_examples=25)
@given(fraction=st.floats(0, 1, exclude_max=True))
def test_truncated_file_raises(read_records, codec, fraction):
    compressed = COMPRESSORS[codec](create_report(300))
    with pytest.raises(FileFormatError, match="truncated|corrupt"):
        read_records(f"truncated.html.{codec}", compressed[: int(len(compressed) * fraction)])


@pytest.mark.parametrize("codec", COMPRESSORS)
def test_truncation_after_the_table_raises(read_records, codec):
    compressed = COMPRESSORS[codec](create_page(1) + create_report(40_000))
    with pytest.raises(FileFormatError, match="truncated"):
        read_records(f"truncated.html.{codec}", compressed[:-100])


def test_checksum_is_validated_when_a_stream_selects_an_early_table(read_records):
    page = b"<table><tr><th>n<tr><td>12345</table>" + b"<p>text" * 400_000
    corrupt_data = gzip.compress(page, compresslevel=0).replace(b"12345", b"12346")
    with pytest.raises(FileFormatError, match="corrupt"):
        read_records("corrupt.html.gz", corrupt_data, table_index=0, raw=True, encoding="utf-8")


@pytest.mark.parametrize("codec", sorted(set(COMPRESSORS) - {"br"}))  # Brotli has no checksum
@settings(max_examples=25)
@given(fraction=st.floats(0, 1, exclude_max=True), bit=st.integers(0, 7))
def test_bit_flip_never_changes_a_value(read_records, codec, fraction, bit):
    compressed = bytearray(COMPRESSORS[codec](create_report(300)))
    compressed[int(len(compressed) * fraction)] ^= 1 << bit
    try:
        records = read_records(f"corrupt.html.{codec}", compressed)
    except (FileFormatError, LimitError):
        return
    assert records == create_report_records(300)


@pytest.mark.parametrize("codec", COMPRESSORS)
def test_decompression_bomb_exceeds_expansion_limit(read_records, codec):
    sandbox = Sandbox(Limits(expansion=MIB // 8, expansion_per_byte=50))
    with pytest.raises(LimitError, match="expansion") as error_info:
        read_records(f"bomb.{codec}", COMPRESSORS[codec](b"<br>" * (MIB // 8)), sandbox=sandbox)
    assert error_info.value.budget == "expansion"


@pytest.mark.parametrize("kind", ["br", "gz in gz"])
def test_decompression_bomb_memory_is_bounded_by_default(kind, tmp_path):
    if kind == "br":
        compressor = brotli.Compressor(quality=4, lgwin=24)
        bomb = (
            b"".join(compressor.process(bytes(16 * MIB)) for _ in range(12)) + compressor.finish()
        )
    else:
        bomb = gzip.compress(gzip.compress(bytes(16 * MIB)) * 1000)
    (path := tmp_path / f"bomb.{kind[-2:]}").write_bytes(bomb)
    tracemalloc.start()
    try:
        with pytest.raises(LimitError, match="expansion"), open_page(
            path, Sandbox()._pool, None
        ) as page:
            sum(map(len, page.chunks))
        assert tracemalloc.get_traced_memory()[1] < 100 * MIB
    finally:
        tracemalloc.stop()


def test_decompression_bomb_just_above_the_rate_stops_at_the_base_limit():
    bomb = io.BytesIO(gzip.compress(b"<tr><td>" * 100_000) * 1000)  # about 650 to 1
    with open_page(bomb, Sandbox()._pool, None) as page, pytest.raises(
        LimitError, match=f"{64 * MIB:,}"
    ):
        sum(map(len, page.chunks))


def test_typical_report_is_within_expansion_per_byte(read_records):
    rate_only_sandbox = Sandbox(Limits(expansion=0))
    assert (
        len(
            read_records(
                "report.gz", gzip.compress(create_report(50_000)), sandbox=rate_only_sandbox
            )
        )
        == 50_000
    )


def test_nested_layer_limit(read_records):
    assert read_records(
        "page", gzip.compress(create_zip({"a.mht": create_mhtml({"a": create_page(1)})}))
    ) == [{"n": "1"}]
    content = create_page(1)
    for _ in range(5):
        content = gzip.compress(content)
    with pytest.raises(FileFormatError, match="more than 4 nested layers"):
        read_records("page", content)


def test_missing_extra_error_includes_install_command(read_records, monkeypatch):
    compressed = COMPRESSORS["zst"](create_page(1))
    monkeypatch.setitem(sys.modules, "zstandard", None)
    with pytest.raises(ImportError, match=r"pip install 'wasmhtml\[zstd\]'"):
        read_records("page.zst", compressed)


def create_tar():
    with tarfile.open(fileobj=(file := io.BytesIO()), mode="w:gz") as archive:
        archive.addfile(tarfile.TarInfo("page.html"))
    return file.getvalue()


def create_encrypted_zip():
    content = bytearray(create_zip({"page.html": create_page(1)}))
    content[content.index(b"PK\1\2") + 8] |= 1
    return content


UNSUPPORTED_FILES = {
    "binary Excel workbook": b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(500),
    r"\.xlsx": create_zip({"[Content_Types].xml": "", "xl/workbook.xml": ""}),
    "office document": create_zip({"mimetype": "", "content.xml": ""}),
    "XML workbook": b'<?xml version="1.0"?>\r\n<?mso-application?>\r\n<Workbook><Table>',
    "sheet001.htm": b'<html><head><meta name="Excel Workbook Frameset"></head><frameset>',
    "PDF": gzip.compress(b"%PDF-1.7\n"),
    "image": b"\x89PNG\r\n\x1a\n",
    "tar": create_tar(),
    "password": create_encrypted_zip(),
    "other than deflate": create_zip({"page.html": create_page(1)}, zipfile.ZIP_BZIP2),
    "no HTML page": create_zip({"a.txt": "", "b.txt": ""}),
    "2 pages.*'a.html', 'b.htm'": create_zip({"a.html": create_page(1), "b.htm": create_page(2)}),
    "MHTML archive is truncated": create_mhtml({"page.htm": create_report(10)})[:-60],
    "WARC.*read_many": create_warc_record("http://a.example/", create_page(1)),
}


@pytest.mark.parametrize("cause", UNSUPPORTED_FILES)
def test_unsupported_file_error_names_the_cause(read_records, cause):
    with pytest.raises(FileFormatError, match=cause) as error_info:
        read_records("export.xls", UNSUPPORTED_FILES[cause])
    assert str(pickle.loads(pickle.dumps(error_info.value))) == str(error_info.value)


def test_signatures_inside_page_text_are_ignored(read_records):
    prefix = b"Report: sales\n<pre>%PDF-1.7\nMIME-Version: 1.0\n&lt;Workbook></pre>"
    assert read_records("page.html", prefix + create_page(1)) == [{"n": "1"}]


def test_zip_members(read_records):
    non_page_members = {"site/": "", "site/logo.png": "", "__MACOSX/site/._a.html": ""}
    assert read_records(
        "a.zip", create_zip({**non_page_members, "site/a.html": create_page(1)})
    ) == [{"n": "1"}]
    assert read_records("a.zip", create_zip({"export": create_page(1)})) == [{"n": "1"}]
    archive = create_zip(
        {"a[1].html": create_page(1), "b.html": create_page(2), "c.txt": create_page(3)}
    )
    for member, value in {"a[1].html": "1", "b*": "2", "c.txt": "3"}.items():
        assert read_records("a.zip", archive, member=member) == [{"n": value}]
    with pytest.raises(FileFormatError, match="no page 'd.html'; it has .*'b.html'"):
        read_records("a.zip", archive, member="d.html")
    with pytest.raises(FileFormatError, match="2 pages"):
        read_records("a.zip", archive, member="*")


def test_mhtml_charset(read_records):
    page = b"<meta charset=windows-1252>" + create_page("да").decode().encode("koi8-r")
    assert read_records("a.mht", create_mhtml({"a": page}, "koi8-r")) == [{"n": "да"}]
    assert read_records("a.mht", create_mhtml({"a": page}, "no-such")) == [{"n": "ÄÁ"}]
    assert read_records("a.mht", create_mhtml({"a": page}, "utf-8"), encoding="koi8-r") == [
        {"n": "да"}
    ]
    assert read_records("a.mht", b"\xef\xbb\xbf\r\n" + create_mhtml({"a": create_page(1)})) == [
        {"n": "1"}
    ]


def test_mhtml_after_long_headers(read_records):
    location = b"Snapshot-Content-Location: http://a.example/?" + b"x" * 9000 + b"\r\n"
    assert read_records("a.mht", location + create_mhtml({"a": create_page("é")})) == [{"n": "é"}]


def test_mhtml_parts(read_records):
    frames = {"book.htm": b"<frameset>", "tabstrip.htm": create_page("Sheet1")}
    assert read_records("a.xls", create_mhtml({**frames, "sheet001.htm": create_page(1)})) == [
        {"n": "1"}
    ]
    workbook = create_mhtml(
        {**frames, "sheet001.htm": create_page(1), "sheet002.htm": create_page(2)}
    )
    with pytest.raises(FileFormatError, match="'sheet001.htm', 'sheet002.htm'"):
        read_records("a.xls", workbook)
    assert read_records("a.xls", workbook, member="sheet002.htm") == [{"n": "2"}]
    assert read_records(
        "a.mht", create_mhtml({"page": create_page(1), "advert": create_page(2)})
    ) == [{"n": "1"}]
