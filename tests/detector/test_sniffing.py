import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import wasmhtml
from support.data import get_data_file_params, get_table_case_params

META = '<meta charset="koi8-r">'
FILLER = "<p>text</p>" * 200


def get_encoding(markup):
    return wasmhtml.parse(markup.encode()).encoding


@pytest.mark.parametrize("path", get_data_file_params("html5lib-tests/encoding/*.dat"))
def test_html5lib_cases(path):
    cases = re.findall(rb"#data\n(.*?)\n#encoding\n(\S+)", path.read_bytes(), re.DOTALL)
    assert len(cases) == path.read_bytes().count(b"#data\n")
    for markup, name in cases:
        if path.name == "test-yahoo-jp.dat":  # declares EUC-JP, but is stored as UTF-8
            assert wasmhtml.parse(markup).encoding == "UTF-8"
            markup = markup.decode().encode(name.decode())
        assert wasmhtml.parse(markup).encoding.lower() == name.decode().lower(), markup


@pytest.mark.parametrize("case", get_table_case_params("encoding"))
def test_project_cases(case):
    document = wasmhtml.parse(case["markup"])
    assert document.encoding == case["encoding"]
    assert document.tables()[case["table"]] == case["rows"]


@pytest.mark.parametrize("name", ["UTF-8", "UTF-16LE", "UTF-16BE"])
def test_bom_has_highest_precedence_and_is_removed(name):
    document = wasmhtml.parse(f"\ufeff{META}é".encode(name), encoding="big5")
    assert (document.encoding, document.text) == (name, "é")


def test_bom_in_str_is_removed_from_page_but_not_fragment():
    page = "<!DOCTYPE html><title>t</title><p>a<table><td>b</table>"
    assert wasmhtml.parse("\ufeff" + page).html == wasmhtml.parse(page).html
    assert wasmhtml.parse("\ufeff\ufeffa").text == "\ufeffa"
    assert wasmhtml.parse_fragment("\ufeffa").text == "\ufeffa"


def test_argument_overrides_meta_and_meta_overrides_detection():
    assert wasmhtml.parse(META.encode(), encoding="latin2").encoding == "ISO-8859-2"
    assert get_encoding(META + "déjà vu") == "KOI8-R"


@pytest.mark.parametrize(
    "before",
    [
        "",
        "<meta name=a content=charset><meta charset=unknown>",
        "<script>'<meta charset=big5>'</script>",
        "<script><!--<script></script><meta charset=big5></script>",
        "<my-tag title='<meta charset=big5>'>",
        "<!--<meta charset=big5>--></><",
    ],
)
def test_meta_after_prescan_limit_is_applied(before):
    assert get_encoding(FILLER + before + META) == "KOI8-R"
    assert get_encoding(before + META) == "KOI8-R"


@pytest.mark.parametrize(
    "template",
    [
        *(f"<{tag}>%s</{tag}>" for tag in "script STYLE textarea title xmp iframe".split()),
        "<!--%s-->",
        "<a title='%s'>",
        "</a title='%s'>",
        "<?php %s ?>",
        "<plaintext></plaintext>%s",
    ],
)
def test_meta_text_after_prescan_limit_is_ignored(template):
    assert get_encoding(FILLER + template % META) == "windows-1252"


def test_xml_declaration_applies_only_without_meta():
    declaration = "<?xml version='1.0' encoding = 'euc-kr'?>"
    assert get_encoding(declaration) == "EUC-KR"
    assert get_encoding(declaration + META) == "KOI8-R"
    assert get_encoding("<p>" + declaration) == "windows-1252"


random_markup = st.lists(
    st.sampled_from(
        [META, "<meta charset=big5>", "<meta ", "charset", "<p a='", "'", '"', ">", "<", "</", " "]
        + ["<!--", "-->", "<!", "<?", "<script>", "</script>", "<title>", "</title>", "\0", "x"]
    ),
    max_size=12,
).map("".join)


@settings(max_examples=1500)
@given(random_markup)
def test_the_declaration_is_the_first_in_the_tree(markup):
    labels = (meta.attr("charset") for meta in wasmhtml.parse(FILLER + markup).find_all("meta"))
    names = [{"koi8-r": "KOI8-R", "big5": "Big5"}.get(label) for label in labels]
    assert get_encoding(FILLER + markup) == next(filter(None, names), "windows-1252")
