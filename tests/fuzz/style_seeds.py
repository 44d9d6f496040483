"""Seeds and dictionary words for the `styles` target."""

SHEETS = [
    ".a,#b>i,[data-x]{display:none}td .c:not(.d)~b{display:none!important}",
    r".md\:c,.\61 ,:is(.a,.z) :where(.c),:root td:nth-child(2n+1){display:none}",
    "@charset 'x';@import url(a;b);@layer x,y;@layer y{td{font:bold 0/0 a}}<!-- i{opacity:0} -->",
    "@media screen and (600px<width<=80em),print{@media not (min-width:1px){b{float:left}}}",
    ".a{display:inline flex;margin:0 .25em 1px 4pt;white-space:pre-line;color:rgb(0 0 0/0)}",
    ".c{position:relative;top:-.5em;text-decoration:line-through}/* } */b{content:'}';width:3em}",
    "tr{visibility:hidden}td{font-size:0;white-space:pre}i{font-size:inherit;vertical-align:sub}",
]
PAGES = [
    "<table><tr><th>a<tr class=a><td id=b>1<i>2</i><td class='c md:c'>3<b data-x>4</b>\n5</table>",
    "<table><td><sup>(1)</sup>2<sub>3</sub> <sup><a href=#n>[4]</a>*</sup>5[a]<del>6</del>7",
    "<table><td class=a><img alt=->1<svg><title>t</title></svg><input type=checkbox><ruby>a<rt>b",
    "<table><td><span><math><mfrac><mrow><mi>a<mo>+<mn>1</mrow><msqrt><mn>2</msqrt></mfrac></math>"
    "</span><span aria-hidden=true class=c>2</span><pre><table><td style='opacity:0'>x",
]
WORDS = """@media @layer @supports ( ) { } ; : , /* */ \\ ' " !important > + ~ .a #b [id] :is( :not(
    :has( :where( :root ::-webkit-x display:none display:contents display:flex opacity:0 font-size:0
    white-space:pre white-space:pre-line vertical-align:super margin:4px inherit var( url( <sup>
    </sup> <sub> <math> <msup> <mroot> <br> <style> </style> [1] &nbsp; &amp; class=a""".split()


def create_styles_seeds():
    seeds = [f"\0{sheet}\n{page}".encode() for sheet in SHEETS for page in PAGES]
    return seeds, WORDS
