import json

import pytest

import wasmhtml
from wasmhtml.detect import decode


def resolve_label(label):
    return wasmhtml.parse(b"", encoding=label).encoding


def test_every_label_of_the_standard(data):
    groups = json.loads((data / "whatwg-encoding/encodings.json").read_text())
    names = {label: e["name"] for g in groups for e in g["encodings"] for label in e["labels"]}
    assert len(names) == 228
    in_meta = {"UTF-16BE": "UTF-8", "UTF-16LE": "UTF-8", "x-user-defined": "windows-1252"}
    for label, name in names.items():
        assert resolve_label(label) == resolve_label(f" {label.upper()}\n") == name
        page = f'<meta charset="\t{label.upper()} ">'.encode()
        assert wasmhtml.parse(page).encoding == in_meta.get(name, name)


@pytest.mark.parametrize(
    ("name", "spellings"),
    [
        ("UTF-8", "utf8 utf_8 U8 utf-8-sig cp65001"),
        ("UTF-16LE", "utf_16 utf_16_le utf16"),
        ("UTF-16BE", "utf_16_be"),
        ("windows-1252", "latin_1 latin-1 us_ascii windows_1252 1252"),
        ("windows-1254", "iso8859_9"),
        ("windows-874", "cp874 tis_620 iso8859_11"),
        ("ISO-8859-15", "iso8859_15 latin9"),
        ("ISO-8859-16", "iso8859_16 latin10"),
        ("KOI8-U", "koi8_u"),
        ("macintosh", "mac_roman macroman"),
        ("x-mac-cyrillic", "mac_cyrillic MacCyrillic"),
        ("Shift_JIS", "cp932 shiftjis s_jis"),
        ("EUC-JP", "euc_jp eucjp ujis"),
        ("ISO-2022-JP", "iso2022_jp iso2022_jp_ext"),
        ("EUC-KR", "cp949 euc_kr uhc"),
        ("GBK", "cp936 euc_cn"),
        ("Big5", "cp950 big5hkscs"),
    ],
)
def test_python_codec_names_are_accepted(name, spellings):
    assert {resolve_label(spelling) for spelling in spellings.split()} == {name}


@pytest.mark.parametrize(
    "label", ["klingon", "rot13", "base64", "zlib", "idna", "undefined", "utf-8 x", "koi8-"]
)
def test_unknown_label_error_includes_label(label):
    with pytest.raises(LookupError, match=label):
        resolve_label(label)
    with pytest.raises(LookupError, match=label):
        decode(b"", label)


@pytest.mark.parametrize("label", ["", " ", "utf-8\0", "\ud800", "\u212aoi8-r", "x" * 1000])
def test_malformed_label_raises_lookup_error(label):
    with pytest.raises(LookupError):
        resolve_label(label)
