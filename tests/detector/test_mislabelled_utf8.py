"""A legacy declaration is overruled if the page is UTF-8 beyond chance."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import wasmhtml
from wasmhtml.detect import EncodingDetector, decode, detect


def create_page(label, body):
    return f"<meta charset={label}><p>".encode() + body


def get_agreed_encoding(page):
    document = wasmhtml.parse(page)
    assert detect(page).name == document.encoding
    assert wasmhtml.parse(decode(page)).html == document.html
    return document.encoding


@pytest.mark.parametrize(
    "label, text",
    [
        ("iso-8859-1", "Größe: Käse"),
        ("us-ascii", "4 € 5 €"),
        ("windows-1252", "café " * 3),
        ("windows-1251", "Москва"),
        ("shift_jis", "日本語の表"),
        ("gb2312", "中文表格"),
        ("iso-2022-jp", "日本語の表"),
    ],
)
def test_utf8_overrules_legacy_label(label, text):
    page = create_page(label, text.encode())
    assert (get_agreed_encoding(page), wasmhtml.parse(page).text) == ("UTF-8", text)
    assert get_agreed_encoding(page + "語".encode()[:2]) == "UTF-8"  # a truncated download
    assert wasmhtml.parse(page, encoding="koi8-r").encoding == "KOI8-R"


@pytest.mark.parametrize(
    "encoding, text",
    [
        ("windows-1252", "ASCII"),
        ("windows-1252", "Ã©"),
        ("windows-1252", "NESTLÉ® " * 100),
        ("windows-1251", "Ні"),
        ("GBK", "女 " * 100),
        ("GBK", "路 楼 每 没"),
    ],
)
def test_legacy_text_that_is_valid_utf8_keeps_label(encoding, text):
    page = create_page(encoding, text.encode(encoding))
    page.decode("utf-8")
    assert (get_agreed_encoding(page), wasmhtml.parse(page).text) == (encoding, text)


def test_one_invalid_byte_keeps_label():
    page = create_page("latin1", "Größe ".encode() * 1000 + b"\xe9 ")
    assert get_agreed_encoding(page) == "windows-1252"


def test_xml_declaration_is_overruled_unless_utf8_is_excluded():
    page = "<?xml version='1.0' encoding='latin1'?>Größe: Käse".encode()
    assert get_agreed_encoding(page) == "UTF-8"
    assert detect(page, excluded=["utf-8"]).name == "windows-1252"


def test_detector_is_not_done_before_legacy_label_is_confirmed():
    detector = EncodingDetector()
    detector.feed(create_page("latin1", b"ASCII"))
    assert not detector.done
    detector.feed(b"caf\xe9 " * 10)
    assert detector.done and detector.close().name == "windows-1252"


@given(st.sets(st.characters(min_codepoint=0x80, blacklist_categories=["Cs"]), min_size=8))
def test_eight_distinct_characters_overrule_any_label(characters):
    for label in "latin1", "euc-kr", "tis-620":
        assert get_agreed_encoding(create_page(label, "".join(characters).encode())) == "UTF-8"
