"""Seeded tag soup: short pages of misnested markup, each drawn from a few related themes."""

import random

TAGS = {
    "formatting": "a b big code em font i nobr s small strike strong tt u p div",
    "blocks": "p div li ul ol dd dt dl h1 h2 h6 pre listing address button form hr br blockquote "
    "center details dialog summary search main menu fieldset applet marquee object span",
    "tables": "table table tbody thead tfoot tr tr td td th caption col colgroup form input",
    "select": "select select option option optgroup hr input keygen button datalist div",
    "templates": "template template tr td col div script",
    "foreign": "svg svg math foreignObject desc title g path clipPath mi mtext mglyph malignmark "
    "annotation-xml font p br",
    "framesets": "frameset frameset frame noframes html body",
    "head": "html head body title base basefont bgsound link meta noscript style",
    "raw": "script style textarea title xmp iframe noembed noframes noscript",
    "rare": "ruby rb rp rt rtc image img area embed wbr param source track isindex menuitem "
    "x-y o:p aé sarcasm-that-is-longer-than-a-block",
}
TAGS = {theme: names.split() for theme, names in TAGS.items()}
ATTRIBUTES = [
    *'a a=1 A=2 id=x b="&amp;" href=?a&copy=1&not; type=hidden TYPE=Hidden color=red'.split(),
    *"encoding=text/html encoding=application/xhtml+xml viewbox=0 definitionurl=u".split(),
    *"xlink:href=# xml:lang=en xmlns=n xmlns:xlink=n selected colspan=2 rowspan=0 hidden".split(),
    *[
        "class='c d'",
        "c = 'x\r\ny'",
        "d=\0",
        "\0=e",
        "=f",
        "g=",
        'h"=<',
        "i=`'",
        "/",
        "j=k/",
        "é=ü",
    ],
]
TEXTS = ["x", "y", "two words", " ", " ", "\n", " z "]
ODD_TEXTS = [
    *"&amp; &amp &ampx &lt &notin; &notit; &nGt; &#x20; &#10; &#13; &#0; &#x80; &#xD800;".split(),
    *"&#x110000; &#99999999999 &#x &# &; & &Tab; &NewLine;".split(),
    "&CounterClockwiseContourIntegral;",
    *"< </ </> <! <!> <!--> <!---> <!--c--> <!--c--!> <!--<!--c--> <!-- --> > ]]> -".split(),
    *"<![CDATA[c]]> <![CDATA[ </3> <3 <!x> <?x?> é 日本 😀 \ufeff \ufffe \x01 \x7f ' \"".split(),
    *["\0", "\0", "\r", "\r\n", "\t", "\f", "\v", "\xa0", "\x85", "<!--\0\r-->", "<!DOCTYPE a>"],
]
DOCTYPES = [
    "<!DOCTYPE html>",
    "<!doctype html SYSTEM 'about:legacy-compat'>",
    '<!DOCTYPE HTML PUBLIC "-//W3C//DTD HTML 4.01 Transitional//EN">',
    '<!DOCTYPE HTML PUBLIC "-//W3C//DTD HTML 4.01 Transitional//EN" "loose.dtd">',
    '<!DOCTYPE html PUBLIC "-//W3O//DTD W3 HTML Strict 3.0//EN//">',
    "<!DOCTYPE>",
    "<!DOCTYPE html PUBLIC>",
    "<!DOCTYPE html SYSTEM 'a' b>",
]
CONTEXTS = [
    *"div p a table tbody tr td caption colgroup select option template html head body".split(),
    *"frameset form title textarea script style noscript plaintext pre button".split(),
    *["svg svg", "svg path", "svg foreignObject", "svg title", "math mi", "math annotation-xml"],
]


def _generate_tag(rng, names):
    name = rng.choice(names)
    if rng.random() < 0.05:
        name = name.upper()
    if rng.random() < 0.35:
        return f"</{name}>"
    attributes = rng.choices(ATTRIBUTES, k=rng.choice([0, 0, 0, 0, 1, 1, 3]))
    return f"<{' '.join([name, *attributes])}{'/' * (rng.random() < 0.05)}>"


def generate_soup_pieces(seed):
    """The tags and texts of one page."""
    rng = random.Random(seed)
    names = [name for theme in rng.sample(sorted(TAGS), rng.randint(1, 4)) for name in TAGS[theme]]
    names = rng.choices(names, k=rng.randint(3, 16))  # few enough that end tags find their start
    texts = TEXTS + ODD_TEXTS * (rng.random() < 0.4)
    pieces = [rng.choice(DOCTYPES)] if rng.random() < 0.4 else []
    for _ in range(rng.choice([4, 10, 20, 40, 80])):
        pieces.append(_generate_tag(rng, names) if rng.random() < 0.75 else rng.choice(texts))
    if rng.random() < 0.1:
        pieces[-1] = pieces[-1][: rng.randrange(len(pieces[-1]))]
    return pieces


def soup(seed):
    return "".join(generate_soup_pieces(seed))
