"""`html` and `inner_html` equal Chromium's outerHTML and innerHTML."""

import random
import zlib

import wasmhtml
from css.css_samples import generate_page
from support.browser import needs_chromium, run_in_chromium

pytestmark = needs_chromium

# Transferring megabytes of text is slow, so long markup is compared by its Adler-32 checksum.
SERIALIZE = """(pages) => pages.map((page) => {
  const parsed = new DOMParser().parseFromString(page, "text/html");
  const all = [...parsed.querySelectorAll("*")].slice(-8);
  const parts = all.flatMap((element) => [element.outerHTML, element.innerHTML]);
  return [parsed.documentElement.outerHTML, ...parts].map((markup) => {
    const bytes = new TextEncoder().encode(markup);
    let a = 1, b = 0;
    for (const byte of bytes) b = (b + (a = (a + byte) % 65521)) % 65521;
    return bytes.length < 2000 ? markup : b * 65536 + a;
  });
})"""

MARKUP_TOKENS = [
    *"<p <a <br <svg <g <x-Y <pre <textarea <title <style <script <xmp <iframe <noscript".split(),
    *"<template <math <img <foreignobject <noembed </svg> </template> </style> </script>".split(),
    *"> > > > > /> <!-- --> = = \" ' < & &amp; &amp &lt; &gt; &quot; &nbsp; &#160; &#13;".split(),
    *"&notit; &nvlt; a A id ID viewbox xlink:href é © \xa0 😀 data-a-long-attribute-name".split(),
    *[" ", " ", " ", " ", " ", "\n", "\r\n", "\r", " a=1", ' b="<&>"', " c='\"'", "x" * 15],
]


def get_markup_or_checksum(markup):
    return markup if len(markup.encode()) < 2000 else zlib.adler32(markup.encode())


def assert_matches_chromium(pages):
    for page, expected in zip(pages, run_in_chromium(SERIALIZE, pages)):
        elements = wasmhtml.parse(page).select("*")
        parts = [part for element in elements[-8:] for part in (element.html, element.inner_html)]
        assert [*map(get_markup_or_checksum, [elements[0].html, *parts])] == expected, page[:1000]


def test_real_pages(data):
    raw_pages = [path.read_bytes() for path in sorted(data.glob("pages/*.html"))]
    assert_matches_chromium(
        [raw.decode(errors="replace").removeprefix("\ufeff") for raw in raw_pages]
    )


def test_generated_pages():
    rng = random.Random(0)
    pages = ["".join(rng.choices(MARKUP_TOKENS, k=60)) for _ in range(700)]
    assert_matches_chromium(pages + [generate_page(seed) for seed in range(200)])
