"""Layout, raised text, formulas and images never join two numbers or invent an amount."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import wasmhtml
from support.cells import get_cell_text


def span(style, text):
    return f"<span style='{style}'>{text}</span>"


@pytest.mark.parametrize(
    "content, text",
    [
        (span("display:inline-grid", "<b>1</b><b>2</b>3"), "1\n2\n3"),
        (span("display:flex", span("display:contents", "<b>1</b><b>2</b>")), "1\n2"),
        (span("display:flex", "<b>1<i>2</i></b>"), "12"),
        ("1" + span("position:absolute", 2) + "3", "1\n2\n3"),
        ("1" + span("position:relative", 2) + span("float:none", 3), "123"),
        (span("display:table-cell", 1) + span("display:table-cell", 2), "1 2"),
        (span("margin-right:4px", 1) + "2", "1 2"),
        (span("margin-right:3px", 1) + "2", "12"),
        (span("padding:0 2px", 1) + span("padding:0 2px", 2), "1 2"),
        (span("margin:9px 0", 1) + span("padding:9px 9px 9px 0", 2) + "3", "12 3"),
        ("1" + span("margin:1em;margin-left:0", 2) + "3", "12 3"),
        ("a" + span("padding-inline-start:3pt", "") + "b", "a b"),
        ("1" + span("margin-left:.25em", 234) + span("margin-left:.25em", 567), "1234567"),
        ("3.141" + span("margin-left:.25em", 59), "3.14159"),
        ("12" + span("margin-left:.25em", 4), "12 4"),
        ("12" + span("margin-left:.25rem", 345), "12 345"),
        (span("display:inline-block;width:4em", 1) + "2", "1 2"),
        (span("display:inline-block", 1) + "2", "12"),
        ("<li style='display:inline'>1<li style='display:inline'>2", "1 2"),
        ("<button>1</button><button>2</button>3<img src=x>4<input value=5>6", "1 2 3 4 5 6"),
        ("<s>$20</s>$15", "$20 $15"),
        ("15" + span("text-decoration:red line-through", 20), "15 20"),
        ("mis<del>s</del>take", "misstake"),
        ("<svg><text>1</text><text>2</text></svg>", "1 2"),
    ],
)
def test_layout_separates_numbers(content, text):
    assert get_cell_text(content) == text


@pytest.mark.parametrize(
    "content, text",
    [
        ("<sup>2</sup> 410", "^2 410"),
        ("<sup>2</sup><br>410", "^2\n410"),
        ("<sup>(1)</sup>", "^(1)"),
        ("<sup>(1)</sup>410", "^(1) 410"),
        ("<sup>(</sup><sup>1</sup><sup>)</sup>", "^(1)"),
        ("(<sup>1</sup>)", "(^1)"),
        ("$<sup>2</sup>", "$^2"),
        ("<sup>1</sup>,<sup>2</sup>", "^1,^2"),
        ("<sup>1</sup><sup>2</sup>", "^1^2"),
        ("2019.<sup>3</sup>", "2019.^3"),
        ("4 <sup>200</sup>", "4 ^200"),
        ("10<sup>-</sup><sup>3</sup>", "10^-3"),
        ("2<sup>3<sup>4</sup></sup>", "2^3^4"),
        ("1<sup>2</sup>3", "1^2 3"),
        ("940<sup>(1)</sup>", "940(1)"),
        ("<sup>14</sup>C, H<sub>2</sub>O, <sup>$</sup>5", "14C, H2O, $5"),
        ("<sup>1</sup>⁄<sub>2</sub> 3<sup>1</sup>⁄<sub>4</sub>", "1⁄2 3 1⁄4"),
        ("<sub>1</sub>2", "1 2"),
        ("101" + span("vertical-align:sub", 2), "101_2"),
        (span("position:relative;top:-2.8pt", "(1)"), "^(1)"),
        (span("position:relative;bottom:.8ex", 1), "^1"),
        (span("vertical-align:4px", 1), "^1"),
        (span("position:relative;top:-1px", 5), "5"),
        ("4" + span("position:relative;top:-1px", 5), "4^5"),
        ("<div style='position:relative;top:-9px'>5</div>", "5"),
        ("<pre><sup>1</sup>2  \n3</pre>", "^1 2  \n3"),
    ],
)
def test_raised_and_lowered_digits_are_marked(content, text):
    assert get_cell_text(content) == text


@pytest.mark.parametrize(
    "mathml, text",
    [
        ("<msup><mn>10</mn><mrow><mo>−</mo><mn>3</mn></mrow></msup>", "10^−3"),
        ("\n <msup>\n  <mn> 10 </mn>\n  <mn>3</mn>\n </msup>\n <mn>5</mn>", "10^3 5"),
        ("<mn>1</mn><mfrac><mn>3</mn><mn>4</mn></mfrac>", "1 3/4"),
        ("<mfrac><mrow><mi>a</mi><mo>+</mo><mi>b</mi></mrow><mn>2</mn></mfrac>", "(a+b)/2"),
        ("<mfrac><mn>1</mn><mfrac><mn>2</mn><mn>3</mn></mfrac></mfrac>", "1/(2/3)"),
        ("<msubsup><mi>x</mi><mn>1</mn><mn>2</mn></msubsup>", "x_1^2"),
        ("<mn>2</mn><msqrt><mn>3</mn></msqrt>", "2√3"),
        ("<msqrt><mi>a</mi><mo>+</mo><mn>1</mn></msqrt>", "√(a+1)"),
        ("<mroot><mn>8</mn><mn>3</mn></mroot>", "8^(1/3)"),
        ("<mn>2</mn><mo>&InvisibleTimes;</mo><mn>3</mn>", "2 3"),
        ("<mfenced><mn>1</mn><mn>2</mn></mfenced>", "(1,2)"),
        ("<mn>7</mn><mphantom><mn>0</mn></mphantom>", "7"),
        ("<mtable><mtr><mtd><mn>1</mn></mtd><mtd><mn>2</mn></mtd></mtr><mtr><mn>3</mn>", "1 2\n3"),
    ],
)
def test_mathml_is_written_in_linear_notation(mathml, text):
    assert get_cell_text(f"<math>{mathml}</math>") == text


FORMULA = "<math><msup><mn>10</mn><mn>3</mn></msup></math>"
DRAWING = "<span aria-hidden=true><span>10</span><span>3</span></span>"


@pytest.mark.parametrize(
    "content",
    [
        f"<span style='position:absolute'>{FORMULA}</span>{DRAWING}",
        f"{DRAWING}<span>{FORMULA}</span>",
        f"<span>{FORMULA}\n{DRAWING}</span>",
        f"<span style='display:none'>{FORMULA}</span><img aria-hidden=true alt='10^{{3}}'>",
    ],
)
def test_formula_with_two_renderings_is_read_once(content):
    assert get_cell_text(f"a {content} b {content}") == "a 10^3 b 10^3"


@pytest.mark.parametrize(
    "content, text",
    [
        (DRAWING, "103"),
        ("<ruby>山<rp>(</rp><rt>やま</rt><rp>)</rp></ruby>", "山"),
        ("<label><input type=CHECKBOX checked>Done</label>", "[x] Done"),
        ("<svg aria-label=up><title>arrow</title></svg>", "up"),
        ("<svg><title>up &amp; down</title></svg>", "up & down"),
        ("<svg><title>up</title></svg> 4", "4"),
        ("<img alt='Flag of Peru.SVG'><img alt=a.jpeg>", ""),
        ("<img alt='St. Paul'><img alt=Node.js>", "St. Paul Node.js"),
        ("<img alt='−'> <b>4.5</b>", "-4.5"),
        ("<img alt=+>$4", "+$4"),
        ("<img alt=->Total", "Total"),
        ("<img alt=->", "-"),
        ("<img alt=a style='opacity:0'>", ""),
    ],
)
def test_ruby_controls_and_icons(content, text):
    assert get_cell_text(content) == text


SEPARATING_ELEMENTS = ["<sup>{}</sup>", "<sub>{}</sub>", "<del>{}</del>", "<p>{}</p>"]
SEPARATING_ELEMENTS += ["<button>{}</button>", "<input value={}>", "<math><mn>{}</mn></math>"]
SEPARATING_ELEMENTS += [
    span(style, "{}")
    for style in ["float:left", "position:absolute", "margin:0 4px", "vertical-align:super"]
]


@settings(max_examples=300)
@given(st.lists(st.tuples(st.sampled_from(SEPARATING_ELEMENTS), st.booleans()), max_size=6))
def test_separated_numbers_never_fuse(parts):
    templates = [element + "{}" * has_text_after for element, has_text_after in parts]
    template = "{}" + "".join(templates)
    numbers = [str(10 + index) for index in range(template.count("{}"))]
    assert re.findall(r"\d+", get_cell_text(template.format(*numbers))) == numbers


def get_clean_text(content):
    page = f"<table><tr><th>a<th>b<tr><td>x<td>{content}<tr><td>y<td>other text</table>"
    return wasmhtml.parse(page).find("table").records(clean=True)[0]["b"]


@pytest.mark.parametrize(
    "content, text",
    [
        ("Tarn<sup>[1]</sup><sup>[note 2]</sup> lake", "Tarn lake"),
        ("Tarn <sup>[1]</sup> lake", "Tarn lake"),
        ("Tarn<sup><a href=#n><span>[</span>12<span>]</span></a></sup><sup>: 45</sup>", "Tarn"),
        ("Tarn<a href=#n><sup>2</sup></a>", "Tarn"),
        ("Tarn<sup><a href=#a>1</a>,<a href=#b>2</a></sup>", "Tarn"),
        ("Tarn<sup>(1)(a), †</sup>", "Tarn"),
        ("Tarn" + span("vertical-align:super", "(1)"), "Tarn"),
        ("Tarn<a href=#n>[1]</a> lake", "Tarn lake"),
        ("Tarn[1] [b]", "Tarn"),
        ("12<sup>[1]</sup>34 x", "12 34 x"),
        ("12<sup><a href=#n>1</a></sup>34 x", "12 34 x"),
        ("km<sup>2</sup><sup>[1]</sup>", "km2"),
        ("<a href=/km>km<sup>2</sup></a>", "km2"),
        ("10<sup>3</sup>", "10^3"),
        ("e<sup>f(n)</sup>", "ef(n)"),
        ("argv[1]", "argv[1]"),
        ("<code>ARGV[1]</code>", "ARGV[1]"),
        ("Tarn [2031]", "Tarn [2031]"),
        ("Done <input type=checkbox checked>", "Done [x]"),
        ("[1]", "[1]"),
    ],
)
def test_clean_removes_footnote_marks(content, text):
    assert get_clean_text(content) == text
