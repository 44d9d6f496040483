"""Style sheets: syntax, the cascade, media queries, hidden bodies and cost."""

import pytest

import wasmhtml
from support.cells import get_cell_text

TARGET = "<span id=i class='a b md:c' data-x=1>x</span>"


def is_hidden(css, content=TARGET):
    text = get_cell_text(f"1{content}2", f"<!DOCTYPE html><style>{css}</style>")
    assert text.replace("\n", "") in ("12", "1x2")
    return "x" not in text


@pytest.mark.parametrize(
    "css",
    [
        *(
            f"{selector}{{display:none}}"
            for selector in [
                *[".a", "#i", "SPAN", "[data-x]", "td>*", ".z,.b", "table td .a.b:not(.z)"],
                *[r".md\:c", r".\61 ", r".\000061", ":is(.z,.a)", ":where(.a)", ":root .a"],
                *["td:has(> .b) > :first-child", "td/**/ /**/.a/**/", ".a,::-webkit-scrollbar"],
                *[".a,.z:hover", ".a:not(:hover)", '[data-x="1"]', '.a:not([title="{,}"])'],
            ]
        ),
        "<!-- .a { DISPLAY : NONE } -->",
        ".a{display:none",
        ".z{content:'}'}/* } */.a{background:url(data:a;b);display:none}",
        "@charset 'x';@import url(a;b);@font-face{src:url(a)}.a{display:none}",
        "@keyframes k{to{top:0}}.a{display:none}",
        ".a{.z{display:inline};display:none}",
        ".a{display:none;display:bogus}",
        ".a{display:inline}.b{display:none}",
        "#i{display:none}.a.b.a{display:inline}",
        ":is(#z,span){display:none}.a.b{display:inline}",
        "span{display:none}:where(#i){display:inline}",
        "span{display:none!important}#i{display:inline}",
        "@layer x{#i{display:inline}}span{display:none}",
        "@layer y,x;@layer x{span{display:none}}@layer y{#i{display:inline}}",
        "@layer x{span{display:none!important}}#i{display:inline!important}",
        "@media print{.z{color:red}}@media screen{@media (min-width:1px){.a{display:none}}}",
        *(
            f".a{{{declaration}}}"
            for declaration in [
                *["visibility:collapse", "font-size:0pt", "font:bold 0/0 a", "opacity:.0"],
                *["color:TRANSPARENT", "color:rgba(1,2,3,0)", "color:rgb(0 0 0/0%)", "color:#fff0"],
            ]
        ),
    ],
)
def test_rule_hides_element(css):
    assert is_hidden(css)


@pytest.mark.parametrize(
    "css",
    [
        *(
            f"{selector}{{display:none}}"
            for selector in [".A", ".a:hover", ".a::before", ".z .a", ".z+.a", ".a:bogus", ".a,"]
            + [".a,:bogus", ".a:contains(x)", ".a .b", "td.a"]
        ),
        "/* .a{display:none} */",
        ".z{content:'}.a{display:none}'}",
        "@supports (bogus:1){.a{display:none}}",
        "@container (width>1px){.a{display:none}}",
        ".z{.a{display:none}}",
        ".a{display:none}.b{display:inline}",
        ".a{display:none}.b{display:var(--x)}",
        ".a{display:none}.b{display:revert}",
        "html,body,table{display:none;opacity:0;font-size:0}",
        ".a{opacity:0}.b{animation:fade 1s forwards}",
        ".a{color:transparent}.b{-webkit-background-clip:text}",
        *(
            f".a{{{declaration}}}"
            for declaration in ["opacity:.01", "font-size:0.5px", "font:400 9px/0 a", "color:#000"]
            + ["color:rgb(1,2,0)", "color:#000000", "background-color:transparent"]
        ),
    ],
)
def test_rule_does_not_hide_element(css):
    assert not is_hidden(css)


@pytest.mark.parametrize(
    "css, content, expected",
    [
        ("b{display:none}", "<b style='display:inline'>x</b>", False),
        ("b{display:none!important}", "<b style='display:inline'>x</b>", True),
        ("b{display:none!important}", "<b style='display:inline!important'>x</b>", False),
        ("b{display:inline!important}", "<b style='display:none'>x</b>", False),
        ("b{display:inline}", "<b hidden>x</b>", False),
        ("b{font-size:0}i{font-size:9px}", "<b><i>x</i></b>", False),
        ("b{font-size:0}i{font-size:1rem}", "<b><i>x</i></b>", False),
        ("b{font-size:0}i{font-size:2em}", "<b><i>x</i></b>", True),
        ("b{font-size:0}i{font-size:9px}b i{font-size:inherit}", "<b><i>x</i></b>", True),
        ("b{visibility:hidden}i{visibility:visible}", "<b><i>x</i></b>", False),
        ("b{color:transparent}", "<b><i style='color:red'>x</i></b>", False),
        ("b{color:transparent}", "<b><a href=x>x</a></b>", False),
        ("b{color:transparent}", "<b><font color=red>x</font></b>", False),
        ("b{opacity:0}i{opacity:1}", "<b><i>x</i></b>", True),
        ("b+i{display:none}", "<b></b><i>x</i>", True),
        (r".a\&b{display:none}", "<b class='a&amp;b'>x</b>", True),
    ],
)
def test_attributes_and_inheritance_take_part_in_the_cascade(css, content, expected):
    assert is_hidden(css, content) == expected


@pytest.mark.parametrize(
    "query, matches",
    [(query, True) for query in ["all", "print, SCREEN", "only screen and (min-width:1280px)"]]
    + [(query, True) for query in ["not print", "(max-width: 80em)", "(600px < width <= 1280px)"]]
    + [(query, True) for query in ["(width<9px) or (orientation:landscape)", "not (width<9px)"]]
    + [(query, False) for query in ["print", "not all", "(max-width:1279.98px)", "(width>1280px)"]]
    + [(query, False) for query in ["(bogus)", "not (bogus:1)", "(prefers-color-scheme:dark)"]],
)
def test_media_queries_describe_a_wide_screen(query, matches):
    assert is_hidden(f"@media {query}{{.a{{display:none}}}}") == matches
    head = f"<style media='{query}'>.a{{display:none}}</style>"
    assert get_cell_text(f"1{TARGET}", head) == ("1" if matches else "1x")


RULE = "<style>.a{display:none}</style>"


@pytest.mark.parametrize(
    "before, after, applies",
    [
        ("", RULE, True),
        (f"<svg>{RULE}</svg>", "", True),
        ("<style>.A{display:none}</style>", "", True),  # in quirks mode
        (RULE, "<style>.a{display:inline}</style>", False),
        (f"<template>{RULE}</template>", "", False),
        (RULE.replace("<style", "<style type=text/less"), "", False),
    ],
)
def test_style_elements_apply_anywhere_in_the_document(before, after, applies):
    page = wasmhtml.parse(f"{before}<table><td>1{TARGET}</table>{after}")
    assert page.tables() == [[["1" if applies else "1x"]]]
    assert page.tables(raw=True) == [[["1x"]]]


def test_edits_change_the_rules():
    page = wasmhtml.parse(f"{RULE}<table><td>1{TARGET}</table>")
    style = page.find("style")
    assert page.tables() == [[["1"]]]
    style.text = ".b{float:left}"
    assert page.tables() == [[["1\nx"]]]
    style.insert_before(wasmhtml.parse("<style>.b{float:none}</style>").find("style"))
    assert page.tables() == [[["1\nx"]]]
    style.decompose()
    assert page.tables() == [[["1x"]]]


ROWS = [["a", "b"], ["1", "2"], ["3", "4"]]
TABLE = (
    """<table><tr><th>a<th>b<tr class=r><td><p>1<i>0</i><td><p>2<tr class='r s'><td><p>3<td><p>4"""
)


@pytest.mark.parametrize(
    "css, rows",
    [
        *((css, ROWS) for css in [".r{display:none}", "tbody{opacity:0}", "td,th{font-size:0}"]),
        *((css, ROWS) for css in ["tr{visibility:hidden}td{display:none}", "td{opacity:0}"]),
        (".s{display:none}", ROWS[:2]),
        (".s{opacity:0}", [*ROWS[:2], ["", ""]]),
        ("tr>:nth-child(2){display:none}", [["a"], ["1"], ["3"]]),
        ("tr:last-child td{display:none}", ROWS[:2]),
        ("tr{font-size:0}p,th{font-size:9px}", ROWS),
    ],
)
def test_hiding_of_the_whole_body_is_ignored(css, rows):
    page = wasmhtml.parse(f"<style>i{{display:none}}{css}</style>{TABLE}")
    assert page.tables() == [rows]
    assert page.describe_tables()[0].shape == (len(rows), len(rows[0]))


def test_inline_opacity_of_every_row_or_of_all_content_is_ignored():
    for row in "<tr style='opacity:0'><td>1<td>2", "<tr>" + "<td><p style='opacity:0'>{}" * 2:
        assert wasmhtml.parse(f"<table>{row.format(1, 2)}").tables() == [[["1", "2"]]]


def test_rule_for_bare_cells_applies_only_to_matching_rows():
    page = "<style>.k td{display:none}</style><table><tr><td>1<tr class=k><td>2<tr><td>3"
    assert wasmhtml.parse(page).tables() == [[["1"], ["3"]]]


@pytest.mark.parametrize("padding", ["", ".z{color:red}" * 50])
@pytest.mark.parametrize("selector", [".ab", "td.a.b", "#x", "[data-x]", ".a+.a", ".a[data-x]"])
def test_cells_with_a_common_attribute_prefix_are_matched_separately(selector, padding):
    cells = [
        "",
        "class=a",
        "class=ab",
        "class=a id=x",
        "class=a data-x",
        "class='a'",
        "class='a b'",
    ]
    row = "".join(f"<td {attributes}>{index}" for index, attributes in enumerate(cells))
    page = wasmhtml.parse(
        f"<style>{padding}{selector}{{display:none}}</style><table><tr>{row}<tr>{row}"
    )
    expected = [cell.text for cell in page.select(f"tr:first-child td:not({selector})")]
    assert len(expected) < len(cells) and page.tables() == [[expected] * 2]


@pytest.mark.parametrize(
    "css, text",
    [
        ("table{white-space:pre}", "a  b \n c"),
        ("tr{white-space:pre-line}", "a b\nc"),
        ("tr{white-space:pre-wrap}td{white-space:nowrap}", "a b c"),
    ],
)
def test_white_space_is_inherited(css, text):
    assert get_cell_text("a  b \n c", f"<style>{css}</style>") == text


@pytest.mark.parametrize(
    "selector", [".c{}", "#c{}", ".c{} td", ".c{} .v", ".v.c{}", "tr.c{}>*", ".unused{} td", "x-{}"]
)
def test_work_grows_linearly_with_rules_and_rows(measure_work, selector):
    def measure_size(count):
        css = "".join(f"{selector.format(i)}{{white-space:pre}}" for i in range(count))
        rows = "".join(f"<tr class=c{i}><td id=c{i} class='v c{i}'>1<td>2" for i in range(count))
        return measure_work(wasmhtml.parse(f"<style>{css}</style><table>{rows}").tables)

    assert measure_size(4000) < 4.6 * measure_size(1000)


LARGE_SHEET = "<style>" + "".join(f".c{i} a{{color:red}}" for i in range(5000)) + "</style>"


def test_page_without_tables_does_not_read_its_sheets(measure_work):
    assert measure_work(wasmhtml.parse(f"{LARGE_SHEET}<p>a").tables) < 5000


def test_later_calls_reuse_the_index(measure_work):
    first, second = wasmhtml.parse(LARGE_SHEET + "<table><td><a>1</table>" * 2).find_all("table")
    assert measure_work(first.rows) > 100 * measure_work(second.rows)
