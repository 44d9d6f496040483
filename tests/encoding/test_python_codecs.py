"""`encoding=` accepts the Python text codecs that the module lacks."""

import io
import pickle

import pytest

import wasmhtml
from support.archives import create_page
from wasmhtml._input import chunks
from wasmhtml.cli import main
from wasmhtml.detect import decode

TEXTS = {
    "cp850": "crêpe ░",
    "CP437": "½ ╬",
    "cp037": "été",
    "koi8_t": "ғӯ",
    "mac_greek": "αβ",
    "shift_jis_2004": "俱",
    "iso2022_kr": "한글",
    "hz": "汉字",
    "utf-7": "é€",
    "utf-32": "𝄞",
    "utf_32_be": "𝄞",
}


@pytest.mark.parametrize("encoding", TEXTS)
def test_every_reader_decodes_the_codec(encoding, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(chunks, "CHUNK_SIZE", 3)  # splits multi-byte sequences
    markup = "<meta charset=utf-8>" + create_page(TEXTS[encoding]).decode()
    (path := tmp_path / "page.html").write_bytes(data := markup.encode(encoding))
    expected = [[["n"], [TEXTS[encoding]]]]
    assert decode(data, encoding) == markup
    assert wasmhtml.parse(memoryview(data), encoding=encoding).tables() == expected
    with wasmhtml.IncrementalParser(encoding=encoding) as parser:
        parser.feed(data)
    assert parser.close().tables() == expected
    assert next(wasmhtml.read_many(path, encoding=encoding)).tables == expected
    assert list(wasmhtml.open_iterable(path, {"encoding": encoding})) == [{"n": TEXTS[encoding]}]
    assert main(["tables", "-f", "csv", "--encoding", encoding, str(path)]) == 0
    assert capsys.readouterr().out == f"n\n{TEXTS[encoding]}\n"


def test_document_reports_the_codec_name():
    document = wasmhtml.parse(b"\x82", encoding="IBM850")
    assert (document.encoding, document.text) == ("cp850", "é")
    assert pickle.loads(pickle.dumps(document)).encoding == "cp850"


@pytest.mark.parametrize("bom_encoding", ["utf-8-sig", "utf-16", "utf-32"])
def test_byte_order_mark_overrides_the_codec(bom_encoding):
    data = create_page("é").decode().encode(bom_encoding)
    assert wasmhtml.parse(data, encoding="cp850").tables() == [[["n"], ["é"]]]
    for arguments in {"encoding": "cp850"}, {}:
        assert list(wasmhtml.open_iterable(io.BytesIO(data), arguments)) == [{"n": "é"}]


def test_malformed_sequence_becomes_replacement_character():
    assert decode(b"a\0\0\0\xff\xff\xff\xff", "utf-32") == "a\ufffd"
