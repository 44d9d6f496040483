"""`<template for>`, which replaces a marker or a range of processing instructions."""

import random
from pathlib import Path

import pytest

import wasmhtml
from support.browser import needs_chromium, run_in_chromium
from support.trees import dump_tree

PIECES = [
    *[f'<?{target} name="{name}">' for target in ("marker", "start") for name in "aab"],
    *["<template for=a>", "<template for=b>", "</template>", "</template>", "<?end>"] * 2,
    *"<template> <div> </div> <p> </p> <b> </b> <ul> <li> </ul> x y <!--c--> <body>".split(),
    *["<table><tr><td>", "</td>", "</table>", "<svg>", "</svg>", "<?start>"],
]


def get_body_html(markup):
    return wasmhtml.parse(f"<body>{markup}").find("body").inner_html


def test_patch_replaces_placeholder_row():
    document = wasmhtml.parse(
        '<table><tbody><tr><th>k</th></tr><?start name="r"><tr><td>Loading</td></tr><?end></tbody>'
        '</table><template for="r"><tr><td>1</td></tr></template>'
    )
    assert document.tables() == [[["k"], ["1"]]]
    assert document.find("template") is None


@pytest.mark.parametrize(
    "markup, expected",
    [
        ('<p>a<?marker name="r">b</p><template for=r>x</template>', "<p>axb</p>"),
        ('<p>a<?marker name="r">b</p><template for=r>x', "<p>axb</p>"),
        ('<p>a<?start name="r">b<i>c</i></p><template for=r>x</template>', "<p>ax</p>"),
        ('<?start name="r">a<?start>b<?end>c<?end>d<template for=r>x</template>', "xd"),
        (
            '<?marker name="r">a<?marker name="r">b<template for=r>x</template><template for=r>y',
            "xayb",
        ),
        (
            '<?marker name="r">a<template for=r>x<?marker name="r"></template><template for=r>y',
            "xya",
        ),
        ('<?marker name="r"><template for=r>x<?marker name="q">z<template for=q>y', "xyz"),
        ("<?marker a='b' name = '&#114;&amp;'?><template for='r&'>x", "x"),
    ],
)
def test_patch_is_applied(markup, expected):
    assert get_body_html(markup) == expected


@pytest.mark.parametrize(
    "prefix",
    [
        '<?marker name="r"><div>',
        '<template><?marker name="r"></template>',
        '<?marker name="R">',
        '<?MARKER name="r">',
        '<?end name="r">',
        "<?marker name=r>",
        '<?marker name="r" a>',
        '<?marker a="b"name="r">',
        '<?marker name="r" name="q">',
        '<?marker name="r" a="&eacute;">',
    ],
)
def test_template_without_marker_in_scope_is_ordinary(prefix):
    document = wasmhtml.parse(f"<body>{prefix}<template for=r>x</template>")
    assert document.select_one("template[for]").content.text == "x"


def test_many_patches_fit_default_budget():
    names = range(30_000)
    markers = "".join(f'<?start name="{name}"><tr><td>Loading</tr><?end>' for name in names)
    patches = "".join(f"<template for={name}><tr><td>{name}</template>" for name in names[::-1])
    document = wasmhtml.parse(f"<table><tbody>{markers}</table>{patches}")
    assert document.tables() == [[[str(name)] for name in names]]


@needs_chromium
def test_patched_trees_match_chromium():
    generator = random.Random(0)
    pages = [
        {
            "markup": "".join(generator.choices(PIECES, k=generator.randint(3, 16))),
            "context": context,
        }
        for context in ["", "", "div"] * 2000
    ]
    script = (Path(__file__).parent / "dump.js").read_text("utf-8")
    mismatches, patched_count = [], 0
    for page, expected in zip(pages, run_in_chromium(script, pages), strict=True):
        markup, context = page["markup"], page["context"]
        root = wasmhtml.parse_fragment(markup, context) if context else wasmhtml.parse(markup)
        patched_count += expected.count(" for=") < markup.count(" for=")
        if dump_tree(root) != expected:
            mismatches.append(page)
    assert sorted(mismatches, key=lambda page: len(page["markup"]))[:10] == []
    assert patched_count > len(pages) // 10
