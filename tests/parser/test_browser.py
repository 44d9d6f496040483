"""Compare parsed trees with Chromium's. docs/conformance.md explains the known deviations."""

import base64
import os
import re
from pathlib import Path

import pytest

import wasmhtml
from support.browser import needs_chromium, run_in_chromium
from support.misnested import CONTEXTS, soup
from support.trees import dump_tree

SOUP_PAGE_COUNT = int(os.environ.get("WASMHTML_SOUP_PAGES", 6000))
BATCH_SIZE = 6000
FORMATTING = r"(a|b|big|code|em|font|i|nobr|s|small|strike|strong|tt|u)\b"
TEMPLATE = r"(<|\A)template"

# Chromium's deviations from the implemented edition of the standard. Each value is a regular
# expression that matches "context, newline, markup" of the affected pages, followed by an example:
# the context, the markup, and the expected body content with one dot per nesting level.
DEVIATIONS = {
    "nul-before-body": (
        r"\A(html)?\n((?!<(p|table)>).)*(?<![=-])\0(?!=)",
        "",
        "\0<base>",
        "<base>",
    ),
    "nul-after-pre": (r"<(pre|listing)[^>]*>\0", "", "<pre>\0\n", '<pre> ."\n"'),
    "nul-in-rcdata": (r"\A(title|textarea)\n.*\0", "title", "\0", '"\ufffd"'),
    "nul-after-less-than": (r"<\0", "", "<\0", '"<"'),
    "nul-in-cdata": (r"<!\[CDATA\[.*\0", "math mi", "<![CDATA[a\0", '"a"'),
    "replacement-before-frameset": (
        r"&#(0|xD800|x110000|9{11}).*<frameset",
        *("", "&#0;<frameset>", '"\ufffd"'),
    ),
    "leading-escaped-space": (r"\A\n\s*&(#x20|#1[03]|Tab|NewLine)", "", "&#x20;", ""),
    "space-after-body": (
        rf"<{FORMATTING}.*</(body|html)>.*(\s|&#x20|&#1[03]|&Tab|&NewLine)",
        *("", "<p><b></p></body> ", '<p> .<b> <b> ." "'),
    ),
    "search": (r"<search", "", "<li><search><li>", "<li> .<search> ..<li>"),
    "head-in-noscript": (r"<noscript.*<head", "", "<noscript><head><noscript>", ""),
    "form-end": (
        rf"(<form.*</form|{TEMPLATE}).*</form",
        *("", "<form><table></form></table><form></form>x", '<form> .<table> .<form> ."x"'),
    ),
    "form-in-template-table": (
        rf"{TEMPLATE}.*<(t[abhfrd]|c[ao]).*<form",
        *("", "<body><template><tr><form>", "<template> .content ..<tr>"),
    ),
    "head-content-in-template": (
        rf"{TEMPLATE}.*<(base|bgsound|noframes|title)",
        *("", "<body><template><base><tr>", "<template> .content ..<base> ..<tr>"),
    ),
    "space-in-template-row": (
        rf"{TEMPLATE}.*<(t[bhfrd]|c[ao]).*<{FORMATTING}.*\s",
        *("", "<body><template><tr><b></tr> ", '<template> .content ..<tr> ..<b> .." "'),
    ),
    "templates-in-colgroup-context": (
        r"\Acolgroup\n.*</template",
        "colgroup",
        "<template><tr><template></template>x",
        '<template> .content ..<tr> ...<template> ....content .."x"',
    ),
    "svg-end-tag-case": (
        r"(<|\A)svg.*</(clippath|foreignobject)",
        *("", "<clipPath><svg></clipPath>x", '<clippath> .<svg svg> "x"'),
    ),
    "end-tag-in-foreign-context": (
        rf"\A(svg|math) .*<{FORMATTING}.*</",
        *("svg foreignObject", "<s><i></s></i>x", '<s> .<i> <i> ."x"'),
    ),
    "leading-bom": ("\\A\n\ufeff", "", "\ufeffa", '"a"'),
    "input-in-select-context": (r"\Aselect\n.*<input", "select", "<input>", ""),
}


def is_known_deviation(markup, context):
    page = f"{context}\n{markup}"
    return any(
        re.search(entry[0], page, re.DOTALL | re.IGNORECASE) for entry in DEVIATIONS.values()
    )


def dump_wasmhtml_tree(markup, context):
    return dump_tree(
        wasmhtml.parse_fragment(markup, context) if context else wasmhtml.parse(markup)
    )


def dump_chromium_trees(pages):
    return run_in_chromium((Path(__file__).parent / "dump.js").read_text("utf-8"), pages)


@needs_chromium
def test_real_page_trees_match_chromium(data):
    paths = sorted(data.glob("pages/*.html"))
    documents = [wasmhtml.parse(path.read_bytes()) for path in paths]
    pages = [
        {"base64": base64.b64encode(path.read_bytes()).decode(), "encoding": document.encoding}
        for path, document in zip(paths, documents)
    ]
    trees = zip(paths, documents, dump_chromium_trees(pages), strict=True)
    assert paths
    assert [
        path.name for path, document, chromium_tree in trees if dump_tree(document) != chromium_tree
    ] == []


@needs_chromium
@pytest.mark.parametrize("start", range(0, SOUP_PAGE_COUNT, BATCH_SIZE))
def test_tag_soup_trees_match_chromium(start):
    pages = [
        {"markup": soup(seed), "context": "" if seed % 3 else CONTEXTS[seed // 3 % len(CONTEXTS)]}
        for seed in range(start, start + BATCH_SIZE)
    ]
    trees = zip(pages, dump_chromium_trees(pages), strict=True)
    mismatches = [
        page for page, chromium_tree in trees if dump_wasmhtml_tree(**page) != chromium_tree
    ]
    assert [page for page in mismatches if not is_known_deviation(**page)] == []
    # The patterns also match many unaffected pages, so limit the mismatch rate as well.
    assert len(mismatches) < BATCH_SIZE * 0.03


@pytest.mark.parametrize("name", DEVIATIONS)
def test_tree_follows_standard_where_chromium_deviates(name):
    _, context, markup, expected = DEVIATIONS[name]
    root = wasmhtml.parse_fragment(markup, context) if context else wasmhtml.parse(markup)
    tree = dump_tree(root if context else root.find("body"))
    assert " ".join(line.replace("  ", ".") for line in f"\n{tree}".split("\n| ")[1:]) == expected
    assert is_known_deviation(markup, context)
