"""Seeded generators of pages and selectors. They share few names, so selectors often match."""

import random

TAGS = "div p span a b ul li table tr td section x-y svg g foreignObject math mi template".split()
ATTRIBUTES = [
    *"class=a class=b class=A id=a id=B href=/x href lang=en lang=en-GB lang=de lang".split(),
    *"dir=rtl dir=LTR dir=auto title=ab TITLE=AB type=Text xlink:href=x contenteditable".split(),
    *[
        "class='a b'",
        "class=' b\tc '",
        "class='&#97; ab'",
        "title='a-b'",
        "title=''",
        "title='b a'",
    ],
]
TEXTS = ["", "", "", " ", "x", "1", "שלום", "<!--c-->"]

CONTROLS = """input input input input button select option option optgroup textarea fieldset legend
    div progress details datalist""".split()
INPUT_TYPES = """text hidden checkbox radio radio radio RADIO submit image reset button search tel
    password number range color file date nonsense""".split()
CONTROL_ATTRIBUTES = """disabled checked checked selected required readonly placeholder=p value=1
    value name=a name=a name=b form=f form=g multiple size=3 size=1 open contenteditable
    contenteditable=false""".split()

SIMPLE_SELECTORS = """.a .b .A .ab #a #b #B [href] [title] [title=ab] [title="AB"i]
    [title^=a] [title$=b] [title*=b] [title~=a] [title|=a] [title=""] [title^=""] [type=text]
    [*|href] [|href] [lang|=en]
    :first-child :last-child :only-child :first-of-type :last-of-type :only-of-type :empty :root
    :link :hover :lang(en) :lang(de) :scope :defined""".split()
FORMULAS = "1 2 3 odd even n 2n+1 -n+2 n+2 3n-1 -2n+5 0n+2 0 -n".split()


def _generate_markup(rng, tags, create_start_tag):
    parts = [rng.choice(["", "<!DOCTYPE html>"])]
    for _ in range(rng.randrange(5, 60)):
        tag = rng.choice(tags)
        parts += [create_start_tag(tag), rng.choice(TEXTS), rng.choice(["", f"</{tag}>"])]
        parts.append(f"</{rng.choice(tags)}>" * (rng.random() < 0.3))
    return "".join(parts)


def generate_page(seed):
    rng = random.Random(seed)
    return _generate_markup(
        rng, TAGS, lambda tag: f"<{tag} {' '.join(rng.sample(ATTRIBUTES, rng.randrange(3)))}>"
    )


def generate_form_page(seed):
    rng = random.Random(seed)

    def create_start_tag(tag):
        kind = f"type={rng.choice(INPUT_TYPES)}" if tag in ("input", "button") else ""
        attributes = rng.sample(CONTROL_ATTRIBUTES, rng.randrange(4))
        if "required" in attributes:  # Chromium ignores `required` on an unnamed radio
            attributes.append("name=c")
        return f"<{tag} {kind} {' '.join(attributes)}>"

    forms = [
        f"<form id={name}>{_generate_markup(rng, CONTROLS, create_start_tag)}" for name in "fh"
    ]
    # Close all descendants first: a closed form still owns controls added to an open descendant.
    end_tags = "</textarea>" + "</select></div></fieldset></details></button>" * 30 + "</form>"
    return end_tags.join([*forms, _generate_markup(rng, CONTROLS, create_start_tag)])


INPUT_VALUES = {
    "number": "0 1 -1 5 10 2.5 .5 1. +1 1e1 1E-1 0.30 1e999 x".split(),
    "date": "2024-02-29 2023-02-29 2024-03-01 2024-12-31 0001-01-01 2024-1-01 12024-01-01".split(),
    "month": "2024-01 2024-12 2024-13 2025-01 0000-01".split(),
    "week": "2020-W53 2021-W53 2021-W01 2021-W03 2026-W53 2015-W52 2020-W00".split(),
    "time": "00:00 09:30 09:30:15 23:59:59.5 22:00 24:00 9:30".split(),
    "datetime-local": "2024-01-01T09:30,2024-01-02 09:30:05,2023-12-31T23:59,2024-01-01".split(","),
    "email": "a@b,a.b+c@d.e-f, a@b ,a@,@b,a@-b,a@b..c,a b@c".split(",") + ["a@b, c@d", "a@b,"],
    "url": "http://a x:y a/b //a http:// ws://u@a:80/?# http://a:x http://[::1] http://a<".split(),
    "text": ["x", " ", "&#10;"],
}


def generate_input_element(seed):
    rng = random.Random(seed)
    kind = rng.choice([*INPUT_VALUES])
    values = {name: rng.choice(INPUT_VALUES[kind]) for name in ("value", "min", "max")}
    values |= {"step": rng.choice("2 0.1 7 any 0 x 15".split()), "placeholder": "p"}
    values |= {"required": "", "multiple": ""}
    attributes = (f"{name}='{value}'" for name, value in values.items() if rng.random() < 0.75)
    return f"<input type={kind} {' '.join(attributes)}>"


def _generate_compound(rng, depth, is_in_has):
    text = rng.choice([*TAGS[:11], "*", "*", "*", "*", "", "", "", "", "", "", "", ""])
    while not text or rng.random() < 0.2:
        kind = rng.randrange(8 if depth else 4)
        if kind < 3:
            text += rng.choice(SIMPLE_SELECTORS)
        elif kind == 3:
            name = rng.choice(["child", "last-child", "of-type", "last-of-type"])
            text += f":nth-{name}({rng.choice(FORMULAS)})"
        elif kind == 4:
            name, selector_list = rng.choice(["child", "last-child"]), _generate_selector_list(
                rng, depth - 1, is_in_has
            )
            text += f":nth-{name}({rng.choice(FORMULAS)} of {selector_list})"
        elif kind == 5 or is_in_has:
            name = rng.choice(["not", "is", "where"])
            text += f":{name}({_generate_selector_list(rng, depth - 1, is_in_has)})"
        else:
            combinator = rng.choice(["", "> ", "+ ", "~ "])
            text += f":has({combinator}{_generate_selector_list(rng, depth - 1, True)})"
    return text


def _generate_selector_list(rng, depth, is_in_has):
    text = _generate_compound(rng, depth, is_in_has)
    while rng.random() < 0.5:
        text += rng.choice([" ", " ", " > ", "+", " ~ ", ", "]) + _generate_compound(
            rng, depth, is_in_has
        )
    return text


def generate_selector(seed):
    return _generate_selector_list(random.Random(seed), 2, False)


def generate_selector_tokens(seed):
    """Return a random sequence of selector tokens, which is usually invalid."""
    tokens = r"""a p * . # .a #a , > + ~ | [ ] = ^= "x" i n - 1 2n +3 -n odd of /**/ \61 \. é _ --
        : :root :not( :is( :has( :nth-child( ) ) [title :is(p, :hover""".split()
    rng = random.Random(seed)
    return "".join(rng.choices([*tokens, " ", " ", " "], k=rng.randrange(1, 7)))
