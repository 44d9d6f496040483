"""Accuracy of the statistical detector."""

import random

import pytest

from bench.encoded_texts import corrupt_samples, read_public_samples, sample_lines
from support.sentences import SENTENCES
from wasmhtml.detect import decode, detect

parametrize_sentences = pytest.mark.parametrize(
    ("codec", "text"), SENTENCES, ids=[codec for codec, _ in SENTENCES]
)
RUSSIAN = "Завтра в Москве ожидается сильная метель, а к вечеру похолодает. "
MARKUP = "<div class='navigation'><a href='/the/english/words'>Home</a></div>\n"


@parametrize_sentences
def test_sentence_is_detected(codec, text):
    content = text.encode(codec)
    assert decode(content) == content.decode(detect(content).encoding) == text


@parametrize_sentences
def test_sentence_after_long_english_markup_is_detected(codec, text):
    page = f"{MARKUP * 2000}<script>var x = 1;</script><td>{text}</td>{MARKUP * 10}"
    assert decode(page.encode(codec)) == page


@parametrize_sentences
def test_detection_tolerates_one_corrupt_byte(codec, text):
    content = f"{text}\n{text}".encode(codec)
    for offset in range(0, len(content), 3):
        for replacement in (b"\x81", b"\xfe", b"?"):
            match = detect(content[:offset] + replacement + content[offset + 1 :])
            assert decode(content, match.name) == f"{text}\n{text}", (offset, replacement)


@pytest.mark.parametrize(("codec", "text"), [s for s in SENTENCES if "utf_16" not in s[0]])
def test_detection_tolerates_truncation_at_either_end(codec, text):
    content = f"{text} {text}".encode(codec)
    for trimmed_size in range(1, 5):
        assert detect(content[trimmed_size:-trimmed_size]).name == detect(content).name


@pytest.mark.parametrize(
    ("codec", "common", "distinguishing", "name"),
    [
        ("koi8_u", RUSSIAN, "Київ", "KOI8-U"),
        ("koi8_r", RUSSIAN, "ещё", "KOI8-R"),
        ("iso8859_15", "La réunion a déjà commencé près du marché. ", "une œuvre", "ISO-8859-15"),
        ("iso8859_2", "Może był już w domu, mówię. ", "Śląsk", "ISO-8859-2"),
        ("cp1250", "It’s “fine” – they’ve said… ", "Łódź, Świętokrzyskie, Gdańsk", "windows-1250"),
        ("gb18030", "明天北方大部分地区将有小雨。", "𠮷", "gb18030"),
        ("gbk", "明天北方大部分地区将有小雨。", "1月2日3时", "GBK"),
    ],
)
def test_last_line_distinguishes_related_encodings(codec, common, distinguishing, name):
    assert detect(f"{common * 5000}\n{distinguishing}\n".encode(codec)).name == name


def test_mixed_page_uses_dominant_encoding():
    for minority_codec, majority_codec, name in ("utf-8", "cp1251", "windows-1251"), (
        "cp1251",
        "utf-8",
        "UTF-8",
    ):
        content = (
            f"<!--{RUSSIAN * 3}-->".encode(minority_codec)
            + f"<p>{RUSSIAN}".encode(majority_codec) * 50
        )
        assert detect(content).name == name


def test_adjacent_cells_determine_language():
    assert decode(b"<td>Il lavoro della settimana<td>Giosu\xe8<td>").endswith("Giosuè<td>")
    assert decode(b"<td>Prodaja je bila dobra kao i uvijek<td>Pore\xe8<td>").endswith("Poreč<td>")


@pytest.mark.parametrize(
    "text",
    [
        "<td>m³<td>",
        "5 µm",
        "¥100",
        "§§ 3",
        "café",
        "£100",
        "a\xa0b",
        "20°C",
        "© 2020",
        "it’s",
        "5 × 3",
        "<td>—</td>",
        "São Paulo",
        "½",
    ],
)
def test_single_western_character_is_detected(text):
    assert decode(text.encode("cp1252")) == text


@pytest.mark.parametrize(
    "content",
    [
        b"",
        b"plain",
        b"\x1b[1mbold\x1b(B\x1b[m",
        b"<p>a stray\0NUL or\0two</p>",
        bytes(64),
        b"NN" * 99,
    ],
)
def test_ascii_is_windows_1252(content):
    assert detect(content)[1:3] == ("windows-1252", 1)


@pytest.mark.parametrize("separator", " \t\n")
def test_letters_that_alternate_with_spaces_are_not_utf_16(separator):
    text = separator.join("АБВГДЕЖЗИКЛМНОПРСТУФХЦЧШЭЮЯ") + "\n" + RUSSIAN * 2
    assert detect(text.encode("cp1251")).name == "windows-1251"


def test_random_bytes_have_low_confidence():
    assert all(detect(random.Random(seed).randbytes(500)).confidence < 0.1 for seed in range(50))


@pytest.mark.parametrize(
    ("derive", "max_error_rate"), [(iter, 0.01), (sample_lines, 0.02), (corrupt_samples, 0.005)]
)
def test_error_rate_on_public_samples(data, derive, max_error_rate):
    errors = []
    for sample in derive(read_public_samples()):
        content = sample.original or sample.content
        expected = decode(content, sample.encoding)
        errors.append(decode(content, detect(sample.content).name) != expected)
    assert len(errors) > 150
    assert sum(errors) / len(errors) <= max_error_rate
