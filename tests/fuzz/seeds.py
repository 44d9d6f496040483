"""The seed corpus and dictionary of each target. Its file in targets/ defines the input format."""

import json
import random
from itertools import cycle

from fuzz.style_seeds import create_styles_seeds
from fuzz.words import (
    BYTE_WORDS,
    EXPRESSIONS,
    INPUTS,
    MARKUP_WORDS,
    QUERIED_PAGE,
    SELECTOR_WORDS,
    SELECTORS,
    STATEMENT,
    TABLE_WORDS,
    TEXTS,
    VALUE_COLUMNS,
    XPATH_WORDS,
)
from support import misnested
from support.data import ROOT

ENCODING_COUNT = 41


def create_encoded_texts():
    return [f"<p>{text} {text}".encode(codec) for text in TEXTS for codec in TEXTS[text].split()]


def read_table_pages():
    cases = json.loads((ROOT / "tests/table/cases.json").read_text("utf-8"))
    return [case["html"] for case in cases if "html" in case]


def create_fast_path_seeds():
    """Return random sequences of the target's snippet codes, which start with `<body>`."""
    generator = random.Random(0)
    return [
        generator.randbytes(2) + b"\x80" + bytes(generator.choices(range(0x80, 0x100), k=80))
        for _ in range(500)
    ], MARKUP_WORDS


def create_parser_seeds():
    pages = [("", misnested.soup(seed)) for seed in range(120)]
    pages += [("", page) for page in read_table_pages()]
    pages += [(context, misnested.soup(context)) for context in misnested.CONTEXTS]
    pages.append(("", "<select><button><selectedcontent></button><option>a<template>b</template>"))
    patch = '<p>a<?start name="a">b<?end>c</p><template for=a>d<?marker name="a"><template for=a>e'
    pages += [("", f"{patch}<!--<table><td>1</table><script>-->")] * 32  # one for each option
    seeds = [bytes([i % 256]) + "\n".join(page).encode() for i, page in enumerate(pages)]
    return seeds, MARKUP_WORDS + [f"{context}\n" for context in misnested.CONTEXTS]


def create_decoders_seeds():
    seeds = [
        bytes([number, number + i]) + page
        for number in range(ENCODING_COUNT)
        for i, page in enumerate([bytes(range(256)), *create_encoded_texts()[number % 3 :: 9]])
    ]
    declarations = [b"<meta charset=gbk>", b"<?xml version='1.0' encoding='koi8-r'?>"]
    declarations.append(b'<meta http-equiv=content-type content="text/html; charset=big5">')
    seeds += [b"\0\3<!--a--><p b='c'>" + item + b"\xa4\xa4" for item in declarations]
    words = ["utf-16", "x-user-defined", "iso-2022-kr", "<script>"]
    return seeds, BYTE_WORDS + declarations + words


def prepend_options(count, texts):
    """Return each of `texts` prefixed with `count` random option bytes."""
    rng = random.Random(count)
    return [rng.randbytes(count) + text.encode() for text in texts]


def create_detector_seeds():
    rng = random.Random(0)
    seeds = [
        start + text for text in create_encoded_texts() for start in (b"\0\0", rng.randbytes(2))
    ]
    seeds += [seed for seed in create_decoders_seeds()[0] if seed[0] == 0]
    markup = [
        "<script>",
        "</script>",
        "<style>",
        "<!--",
        "-->",
        "<a b='",
        "&amp;",
        "<meta charset=",
    ]
    return seeds, BYTE_WORDS + markup


def create_grid_seeds():
    pages = [*read_table_pages(), *(f"<table><td>{misnested.soup(seed)}" for seed in range(20))]
    pages += [STATEMENT] * 12
    drops = ["", "", "", "sup, .note", "td:nth-child(2)"]
    return prepend_options(4, map("{}\n{}".format, cycle(drops), pages)), TABLE_WORDS


def create_values_seeds():
    columns = [column.split("|") for column in VALUE_COLUMNS]
    tables = ["\n".join(f"{text}\n{text}" for text in column) for column in columns]
    return prepend_options(3, tables * 4), [text for column in columns for text in column]


def create_stream_seeds():
    rows = "".join(
        f"<tr><td rowspan={i % 3}>{i}<b a={i}><x-{i}><td>&eacute;\r\n" for i in range(40)
    )
    pages = [
        *read_table_pages(),
        *[f"<table><table id=t><caption>c</caption><tfoot><td>f<tbody>{rows}"] * 30,
    ]
    selectors = cycle(["", "", "", "b", "tr:first-child"])
    seeds = prepend_options(3, map("\0{}\n{}".format, selectors, pages))
    seeds += [b"\0\3\1\0\n<table><td>" + text for text in create_encoded_texts()[::3]]
    # Four quarters, of which the target repeats the second.
    for options, end in enumerate(["<thead><td>h", "<tfoot><td>f", "<style>b{display:none}"] * 5):
        quarters = "<table><th>a", "<tr><td rowspan=2><b>1", end, "<tbody><td><a href=x>2"
        page = "".join(quarter.ljust(24) for quarter in quarters)
        seeds.append(bytes([options * 16, 0, 0xFF, 0]) + f"\n{page}".encode())
    return seeds, TABLE_WORDS + MARKUP_WORDS + BYTE_WORDS


def create_edits_seeds():
    rng = random.Random(0)
    texts = [
        "a",
        "id",
        "template",
        "script",
        "tr",
        "table",
        "x-new",
        "</script>",
        "é & <",
        "long" * 40,
    ]
    pages = [QUERIED_PAGE, "<p><b a=1><p>x<table><td>a", *map(misnested.soup, range(10))] * 5
    seeds = []
    for page in pages:
        steps = [rng.randbytes(4) + rng.choice(texts).encode() for _ in range(12)]
        seeds.append(b"\n".join([page.replace("\n", " ").encode(), *steps]))
    return seeds, [f"{text}\n" for text in texts] + MARKUP_WORDS


def create_selectors_seeds():
    seeds = [b"\0\0" + f"{selector}\n{QUERIED_PAGE}".encode() for selector in SELECTORS]
    seeds += prepend_options(2, (f"{item}\n{misnested.soup(item)}" for item in SELECTORS))
    seeds += [b"\0\0:in-range:valid, :out-of-range, :invalid\n" + item.encode() for item in INPUTS]
    return seeds, SELECTORS + SELECTOR_WORDS + MARKUP_WORDS[::4]


def create_xpath_seeds():
    seeds = prepend_options(2, (f"{item}\n{QUERIED_PAGE}" for item in EXPRESSIONS))
    seeds += [b"\0\0" + f"{item}\n{misnested.soup(item)}".encode() for item in EXPRESSIONS]
    return seeds, EXPRESSIONS + XPATH_WORDS + MARKUP_WORDS[::8]


def create_markdown_seeds():
    pages = [*read_table_pages(), *map(misnested.soup, range(60))]
    pages.append("<base href=../b/><ol start=2><li><b>a<code>`<a href=./c>d</a></code><pre>e")
    urls = cycle(["", "https://example.org/a/b?c#d", "a/../..", "//h"])
    words = [" href=", " src=", "../", "<blockquote>", "<del>", "www.", "://", "```", "**", "1. "]
    return prepend_options(1, map("{}\n{}".format, urls, pages)), MARKUP_WORDS + TABLE_WORDS + words


def create_json_seeds():
    columns = (column.replace("|", "<tr><td>") for column in VALUE_COLUMNS)
    pages = [*read_table_pages(), STATEMENT, *(f"<table><th>v<tr><td>{c}" for c in columns)]
    return prepend_options(1, pages * 2), TABLE_WORDS + ['"', "\\", "1.5e-300", "2024-02-29"]


TARGETS = {
    "json": create_json_seeds,
    "markdown": create_markdown_seeds,
    "parser": create_parser_seeds,
    "fast_path": create_fast_path_seeds,
    "decoders": create_decoders_seeds,
    "detector": create_detector_seeds,
    "grid": create_grid_seeds,
    "values": create_values_seeds,
    "stream": create_stream_seeds,
    "edits": create_edits_seeds,
    "selectors": create_selectors_seeds,
    "styles": create_styles_seeds,
    "xpath": create_xpath_seeds,
}
