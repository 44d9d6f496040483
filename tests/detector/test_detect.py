"""The interface of wasmhtml.detect and IncrementalParser."""

import pickle
import random
from itertools import pairwise

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import wasmhtml
from support.sentences import SENTENCES
from wasmhtml._runtime.instance import get_shared_program
from wasmhtml.detect import EncodingDetector, decode, detect, detect_all

POLISH = "Zarząd spółki ogłosił, że sprzedaż wzrosła.".encode("cp1250")
JAPANESE = "明日は北日本を中心に雨が降り、気温が下がるでしょう。".encode("cp932")

pages = st.lists(
    st.one_of(
        st.sampled_from([text.encode(codec) for codec, text in SENTENCES]),
        st.sampled_from([b"\xef\xbb\xbf", b"\xff\xfe", b"<meta charset=big5>", b"<td>", b"\r\n"]),
        st.binary(max_size=6),
    ),
    max_size=6,
).map(b"".join)


def split_at_offsets(content, offsets):
    boundaries = [0, *sorted(offset % (len(content) + 1) for offset in offsets), len(content)]
    return [content[start:end] for start, end in pairwise(boundaries)]


@settings(max_examples=400)
@given(pages, st.lists(st.integers(0, 999)))
def test_tree_and_detection_are_independent_of_chunking(page, offsets):
    parser, detector = wasmhtml.IncrementalParser(), EncodingDetector()
    done_states = []
    for chunk in split_at_offsets(page, offsets):
        parser.feed(chunk)
        detector.feed(chunk)
        done_states.append(detector.done)
    assert done_states == sorted(done_states)
    whole, match = wasmhtml.parse(page), detect(page)
    assert (parser.close().html, parser.close().encoding) == (whole.html, whole.encoding)
    assert detector.close() == match == detect_all(page)[0]
    assert match.name == whole.encoding
    assert wasmhtml.parse("\ufeff" + decode(page)).html == whole.html  # each removes one BOM


@given(st.text(st.sampled_from("<p>&é\r\n\ud800😀")), st.lists(st.integers(0, 99)))
def test_str_tree_is_independent_of_chunking(text, offsets):
    with wasmhtml.IncrementalParser() as parser:
        for chunk in split_at_offsets(text, offsets):
            parser.feed(chunk)
    assert parser.close().html == wasmhtml.parse(text).html


def test_incremental_parser_rejects_invalid_calls():
    with pytest.raises(LookupError, match="klingon"):
        wasmhtml.IncrementalParser(encoding="klingon")
    parser = wasmhtml.IncrementalParser(encoding="koi8-r", sandbox=create_small_sandbox())
    chunk = bytearray(b"\xc4\xc1")
    parser.feed(chunk)
    chunk.clear()
    with pytest.raises(TypeError, match="all str or all bytes"):
        parser.feed("text")
    with pytest.raises(wasmhtml.LimitError, match="input"):
        parser.feed(bytes(9))
    assert parser.close().text == "да"
    with pytest.raises(ValueError, match="closed"):
        parser.feed(b"")


def create_small_sandbox():
    return wasmhtml.Sandbox(wasmhtml.Limits(input=10))


def test_match_fields_and_pickling():
    match = detect(memoryview(JAPANESE))
    assert match == ("cp932", "Shift_JIS", 1.0, "Japanese", False)
    assert pickle.loads(pickle.dumps(match)) == match
    with pytest.raises(TypeError, match="not str"):
        detect("text")


@pytest.mark.parametrize("codec", ["utf-8", "utf-16-le", "utf-16-be"])
def test_reported_codec_removes_bom(codec):
    content = "\ufeffé".encode(codec)
    assert detect(content).bom
    assert content.decode(detect(content).encoding) == decode(content) == "é"


def test_python_has_a_codec_for_every_match():
    for name in set(get_shared_program().encodings) - {"", "replacement", "x-user-defined"}:
        for content in b"ab", POLISH:
            (match,) = detect_all(content, allowed=[name])
            assert match.name == name
            content.decode(match.encoding, "replace")
    assert detect(b"<meta charset=iso-2022-kr>").encoding == "windows-1252"


@given(st.binary(max_size=40))
@example(b"\xdc\xdc\x00" + b"\xdc" * 27 + b"\xde\xdc\xdc\xdc")
def test_matches_are_sorted_by_confidence(content):
    confidences = [match.confidence for match in detect_all(content)]
    assert confidences == sorted(confidences, reverse=True)


def test_identical_decodings_have_equal_confidence():
    matches = detect_all("déjà".encode("cp1252"))
    confidences = {match.name: match.confidence for match in matches}
    assert matches[0].name == "windows-1252"
    assert confidences["windows-1252"] == confidences["ISO-8859-15"] > confidences["windows-1250"]


def test_allowed_and_excluded_restrict_matches():
    assert detect(POLISH, allowed=["latin2", "utf8"]).name == "ISO-8859-2"
    assert detect(POLISH, excluded={"cp1250"}).name != "windows-1250"
    assert detect(JAPANESE, allowed="euc-kr").confidence < 0.1
    assert detect(b"<meta charset=big5>" + POLISH, excluded="big5").name == "windows-1250"
    assert detect(b"ascii", excluded="windows-1252").name == "UTF-8"
    with pytest.raises(LookupError, match="klingon"):
        detect(POLISH, excluded=["klingon"])
    with pytest.raises(ValueError, match="no encoding"):
        detect(POLISH, allowed=[])


def test_use_declaration_false_ignores_meta():
    page = b"<meta charset=utf-8>" + POLISH
    assert detect(page).name == "UTF-8"
    assert detect(page, use_declaration=False).name == "windows-1250"


def test_detector_is_done_only_when_result_is_final():
    detector = EncodingDetector()
    detector.feed(b"<p>" * 1000)
    assert not detector.done
    detector.feed(JAPANESE * 20)
    assert detector.done and detector.result is None
    assert detector.close() is detector.close() is detector.result
    with pytest.raises(ValueError, match="closed"):
        detector.feed(b"")
    detector.reset()
    detector.feed(b"\xef\xbb")
    assert not detector.done
    detector.feed(b"\xbf")
    assert detector.done and detector.close().bom
    with pytest.raises(wasmhtml.LimitError):
        EncodingDetector(sandbox=create_small_sandbox()).feed(bytes(11))


def measure_fuel(function, content):
    sandbox = wasmhtml.Sandbox()
    function(content, sandbox=sandbox)
    return sandbox._pool.acquire_instance().get_work_used()


@pytest.mark.parametrize(
    "piece",
    [
        *(b"<meta charset=x>", b"<meta charset ", b"<meta><!--charset", b"<meta a='charset"),
        *(b"<meta><script>charset", b"<m", b"\x1b$", b"\xa0", b"\xa0 ", b"\xc3\xa9\xff", b"\0"),
        *(POLISH, JAPANESE, random.Random(0).randbytes(9999)),
    ],
    ids=lambda piece: repr(piece[:20]),
)
def test_work_is_linear_and_far_below_the_budget(piece):
    small, large = (
        measure_fuel(decode, piece * (size // len(piece))) for size in (100_000, 1_000_000)
    )
    assert large < 10.5 * small
    assert large < 300 * 1_000_000


def test_repeated_charset_in_attribute_takes_linear_work():
    def create_page(count):
        return b"<meta http-equiv=content-type content='%b'>" % (b"charset   " * count)

    assert measure_fuel(decode, create_page(100_000)) < 10.5 * measure_fuel(
        decode, create_page(10_000)
    )
