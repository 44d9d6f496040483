import json
import random
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import wasmhtml
from support.browser import needs_chromium, run_in_chromium
from wasmhtml._runtime.instance_pool import default_pool
from wasmhtml.detect import decode

MULTI_BYTE = "utf-8 gbk gb18030 big5 euc-jp shift_jis euc-kr iso-2022-jp utf-16be utf-16le".split()
# Bytes at the boundaries of the decoders' ranges, and fragments of multi-byte sequences.
PIECES = [
    *(bytes([byte]) for byte in bytes.fromhex("000e1b202124282f30393a40415c5f607e7f")),
    *(bytes([byte]) for byte in bytes.fromhex("808184888e8f909fa0a1a4bfc0c1c2d8dcdf")),
    *(bytes([byte]) for byte in bytes.fromhex("e0e3edeff0f4f5f9fcfdfeff")),
    *b"\x1b(B \x1b(J \x1b(I \x1b$B \x1b$@ \x81\x30 \x88\x62 \xd8\xd8 \xdc\xdc \x8f\xb0".split(),
    *"é € \ufffd 😀 \ud7ff".encode().split(),
    b"plain ASCII for more than a block",
]
byte_sequences = st.lists(st.sampled_from(PIECES), max_size=40).map(b"".join)


def decode_in_chunks(content, label, size):
    return default_pool.submit(
        lambda reply: str(reply.text, "utf-8"), "wh_decode_in_chunks", content, label.encode(), size
    )


def decode_without_bom(content, label):
    return decode(b"  " + content, label)[1 if label.startswith("utf-16") else 2 :]


@pytest.fixture(scope="module")
def indexes(data):
    return json.loads((data / "whatwg-encoding/indexes.json").read_text())


def test_every_single_byte_index(indexes):
    tables = {name: index for name, index in indexes.items() if len(index) == 128}
    tables["iso-8859-8-i"] = tables["iso-8859-8"]
    tables["x-user-defined"] = range(0xF780, 0xF800)
    assert len(tables) == 29
    for name, index in tables.items():
        expected = [*range(128), *(value or 0xFFFD for value in index)]
        assert list(map(ord, decode(bytes(range(256)), name))) == expected, name


def encode_pointer(pointer, width, first_lead, first_trail, gap=0):
    row, column = divmod(pointer, width)
    return bytes([first_lead + row, first_trail + column + (gap if column >= 0x3F else 0)])


def encode_shift_jis_pointer(pointer):
    return encode_pointer(pointer, 188, 0x81 if pointer < 31 * 188 else 0xC1, 0x40, 1)


@pytest.mark.parametrize(
    ("label", "name", "size", "encode"),
    [
        ("gbk", "gb18030", None, lambda p: encode_pointer(p, 190, 0x81, 0x40, 1)),
        ("gb18030", "gb18030", None, lambda p: encode_pointer(p, 190, 0x81, 0x40, 1)),
        ("big5", "big5", None, lambda p: encode_pointer(p, 157, 0x81, 0x40, 0x22)),
        ("euc-kr", "euc-kr", None, lambda p: encode_pointer(p, 190, 0x81, 0x41)),
        ("shift_jis", "jis0208", None, encode_shift_jis_pointer),
        ("euc-jp", "jis0208", 8836, lambda p: encode_pointer(p, 94, 0xA1, 0xA1)),
        ("euc-jp", "jis0212", None, lambda p: b"\x8f" + encode_pointer(p, 94, 0xA1, 0xA1)),
        (
            "iso-2022-jp",
            "jis0208",
            8836,
            lambda p: b"\x1b$B%b\x1b(B" % encode_pointer(p, 94, 33, 33),
        ),
    ],
)
def test_every_multi_byte_index(indexes, label, name, size, encode):
    special = {
        "big5": {1133: "Ê\u0304", 1135: "Ê\u030c", 1164: "ê\u0304", 1166: "ê\u030c"},
        "shift_jis": {pointer: chr(0xE000 + pointer - 8836) for pointer in range(8836, 10716)},
    }.get(label, {})
    index = indexes[name][:size]
    sequences = [encode(pointer) for pointer in range(len(index))]
    texts = decode(b"\n".join(sequences), label).split("\n")
    assert len(texts) == len(index)
    for pointer, (value, sequence, text) in enumerate(zip(index, sequences, texts)):
        trailing_ascii = chr(sequence[-1]) if sequence[-1] < 0x80 and label != "iso-2022-jp" else ""
        assert text == special.get(
            pointer, chr(value) if value else "\ufffd" + trailing_ascii
        ), pointer


def test_every_gb18030_range(indexes):
    ranges = indexes["gb18030-ranges"]
    expected = {39420: 0xFFFD, 188999: 0xFFFD, 189000: 0x10000, 1237575: 0x10FFFF, 1237576: 0xFFFD}
    for (start, first), (end, _) in zip(ranges, ranges[1:]):
        expected |= {pointer: first + pointer - start for pointer in range(start, min(end, 39420))}
    expected[7457] = 0xE7C7
    content = b"".join(
        bytes([p // 12600 + 0x81, p // 1260 % 10 + 0x30, p // 10 % 126 + 0x81, p % 10 + 0x30])
        for p in expected
    )
    assert list(map(ord, decode(content, "gb18030"))) == list(expected.values())


@pytest.mark.parametrize(
    ("label", "content", "text"),
    [
        ("gbk", b"\x80\xff", "€\ufffd"),
        ("gbk", b"\x81<", "\ufffd<"),
        ("gbk", b"\x810<", "\ufffd0<"),
        ("gbk", b"\x810\x81@", "\ufffd0丂"),
        ("gbk", b"\x810\x81", "\ufffd"),
        ("big5", b'\xa4"', '\ufffd"'),
        ("big5", b"\xa4\x80a", "\ufffda"),
        ("euc-jp", b"\x8e\xb1\x8e\xe0\x8f\xa1<", "ｱ\ufffd\ufffd<"),
        ("shift_jis", b"\x80\xb1\xa0\\~\x82", "\x80ｱ\ufffd\\~\ufffd"),
        ("iso-2022-jp", b"\x1b(J\\~\x1b(I1\x1b(B\\", "¥‾ｱ\\"),
        ("iso-2022-jp", b"\x1b(B\x1b(Ba", "\ufffda"),
        ("iso-2022-jp", b"\x1b(Xa\x0e\x80", "\ufffd(Xa\ufffd\ufffd"),
        ("iso-2022-jp", b"a\x1b$", "a\ufffd$"),
        ("iso-2022-jp", b"\x1b$B$\x1b(Ba", "\ufffda"),
        ("utf-16le", b"=\xd8a\0=\xd8\0\xde=\xd8a", "\ufffda😀\ufffd"),
        ("iso-2022-kr", b"<p>anything", "\ufffd"),
        ("iso-2022-kr", b"", ""),
    ],
)
def test_errors_and_special_cases(label, content, text):
    assert decode(content, label) == text
    assert decode_in_chunks(content, label, 1) == text


@settings(max_examples=600)
@given(st.sampled_from(["utf-8", "utf-16le", "utf-16be"]), byte_sequences)
def test_unicode_encodings_agree_with_python(label, content):
    assert decode_without_bom(content, label) == content.decode(label, "replace")


def test_a_utf8_error_is_found_at_every_offset():
    errors = "80 c0af c1bf c3 e09fbf e282 eda080 f08fbfbf f09f98 f4908080 f5808080 ff"
    for filler in ("a", "é", "語", "😀", "\u0800\ud7ff\U00010000\U0010ffff"):
        for count in range(140):
            for error in map(bytes.fromhex, errors.split()):
                start = ("é" + "a" * (count % 4) + filler * count).encode()
                for content in (start + error, start + error + filler.encode() * 70):
                    assert decode(content, "utf-8") == content.decode("utf-8", "replace")


@settings(max_examples=1000)
@given(
    st.sampled_from([*MULTI_BYTE, "windows-874", "replacement"]), byte_sequences, st.integers(1, 9)
)
def test_text_is_independent_of_chunk_size(label, content, size):
    assert decode_in_chunks(content, label, size) == decode_in_chunks(content, label, 1 << 20)


@pytest.mark.parametrize("label", [*MULTI_BYTE, "windows-874", "koi8-r"])
def test_long_input_crosses_slices_and_exceeds_estimated_capacity(label):
    content = b"a" + b"".join(random.Random(1).choices(PIECES[:-1], k=50_000)) + b"\xff" * 50_000
    assert decode(content, label) == decode_in_chunks(content, label, 3)


@needs_chromium
def test_malformed_input_decodes_as_in_chromium():
    generator = random.Random(2)
    cases = [
        (label, b"".join(generator.choices(PIECES, k=generator.randrange(1, 8))))
        for label in MULTI_BYTE
        for _ in range(1500)
    ]
    # Chromium deviates from the standard: it decodes the Big5 characters that have a combining mark
    # incorrectly, and stays in JIS X 0212 after a malformed character of that set.
    deviations = {"big5": rb"\x88[bd]", "euc-jp": rb"\x8f[\xa1-\xfe][^\xa1-\xfe]"}
    cases = [case for case in cases if not re.search(deviations.get(case[0], b"(?!)"), case[1])]
    chromium_results = run_in_chromium(
        """cases => cases.map(([label, bytes]) => Array.from(
            new TextDecoder(label, {ignoreBOM: true}).decode(new Uint8Array(bytes)),
            character => character.codePointAt(0)))""",
        [(label, list(content)) for label, content in cases],
    )
    for (label, content), code_points in zip(cases, chromium_results, strict=True):
        assert list(map(ord, decode_in_chunks(content, label, 99))) == code_points, (label, content)


def test_decoding_enforces_limits():
    with pytest.raises(wasmhtml.LimitError, match="input"):
        decode(bytes(11), sandbox=wasmhtml.Sandbox(wasmhtml.Limits(input=10)))
    with pytest.raises(wasmhtml.LimitError, match="output"):
        decode(b"a" * 9999, sandbox=wasmhtml.Sandbox(wasmhtml.Limits(output=99, output_per_byte=0)))
