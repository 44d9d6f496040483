"""A stream determines the same encoding as `parse`, wherever the evidence is."""

import random

import pytest

from support.data import get_data_file_params
from support.streams import assert_stream_equals_records, stream_records

RUSSIAN = "Москва: съешь же ещё этих мягких французских булок, да выпей чаю"
TEXTS = [
    (RUSSIAN, ["cp1251", "koi8-r", "cp866", "utf-8"]),
    ("Příliš žluťoučký kůň úpěl ďábelské ódy", ["cp1250", "iso8859-2", "utf-8"]),
    ("Le cœur déçu mais l'âme plutôt naïve ©", ["cp1252", "mac-roman", "utf-8"]),
    ("東京は晴れです。明日は雨が降るでしょう", ["shift_jis", "euc-jp", "iso2022_jp", "utf-8"]),
    ("北京是中华人民共和国的首都" + "…" * 400, ["gbk", "utf-8"]),
]
DECLARATIONS = [
    "<meta charset=koi8-r>",
    "<meta charset=utf-8>",
    "<META http-equiv='Content-Type' content='text/html; charset=windows-1250'>",
    "<!-- <meta charset=koi8-r> -->",
    "<script>'<meta charset=iso-8859-5>" + " " * 3000 + "'</script>",
    "<meta name=a>charset",
]


def generate_page(rng):
    text, encodings = rng.choice(TEXTS)
    encoding, other_encoding = rng.choices(encodings, k=2)
    cells = [b"plain words of the report"] * rng.choice([5, 400])
    for _ in range(rng.choice([1, 3, 30, 300])):
        start = rng.randrange(len(text))
        part = text[start : start + rng.choice([1, 4, 30, 1000])]
        cell = part.encode(encoding if rng.random() < 0.9 else other_encoding)
        cells.insert(rng.randrange(len(cells) + 1), cell)
    for _ in range(rng.choice([0, 0, 1, 2])):
        index = rng.choice([0, rng.randrange(len(cells))])
        cells.insert(index, rng.choice(DECLARATIONS).encode())
    prefix = rng.choice([b"", b"", b"<?xml version='1.0' encoding='koi8-u'?>", b"\xa9"])
    return prefix + b"<table><tr><td>" + b"<tr><td>".join(cells) + rng.choice([b"", b"", b"\xd0"])


@pytest.mark.parametrize("seed", range(20))
def test_generated_pages(seed):
    rng = random.Random(seed)
    for _ in range(40):
        assert_stream_equals_records(generate_page(rng), rng.randint(50, 1500), header=None)


@pytest.mark.parametrize("path", get_data_file_params("encoding-samples/*"))
def test_encoding_samples(path):
    for sample in sorted(path.rglob("*.*"))[::10] if path.is_dir() else [path]:
        if sample.is_file():
            content = b"<table><td><plaintext>" + sample.read_bytes()[:50_000]
            assert_stream_equals_records(content, 700, header=None, may_parse_whole=True)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-16-le", "cp1251", "iso2022_jp"])
@pytest.mark.parametrize("row", ["<tr><td>plain", "<tr><td>§"])
def test_text_after_megabytes_of_other_rows_determines_the_encoding(encoding, row):
    page = "<title>§</title><table>" + row * 150_000 + f"<tr><td>{RUSSIAN}" * 3
    records = stream_records(page.encode(encoding), 99_999, header=None)
    assert records[-1] == {"column_0": RUSSIAN}


@pytest.mark.parametrize(
    "prefix, suffix, encoding",
    [("", "<meta charset=koi8-r>", "koi8-r"), ("<meta charset=windows-1252>", "", "utf-8")],
)
def test_late_evidence_overrides_the_start_of_the_page(prefix, suffix, encoding):
    page = prefix + "<table>" + "<tr><td>plain" * 50_000 + f"<tr><td>ЁЖик</table>{suffix}"
    assert stream_records(page.encode(encoding), 99_999, header=None)[-1] == {"column_0": "ЁЖик"}
