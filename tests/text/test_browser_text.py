"""Compares hiding and line breaks with Chromium, on random style sheets and cells."""

import itertools
import random
import re

import wasmhtml
from support.browser import needs_chromium, run_in_chromium

PAGE_COUNT = 600
TAGS = ["span", "b", "div", "section", "x-y"]
CLASSES = ["a", "b", "c", "d"]
DECLARATIONS = {
    "display": "none none block inline inline-block flex grid inline-flex contents revert bogus",
    "visibility": "hidden visible inherit",
    "font-size": "0 12px 2em 1rem inherit",
    "font": "0/0_a bold_12px_serif",
    "opacity": "0 1 .5",
    "color": "transparent red rgba(0,0,0,0) #1230 currentcolor",
    "float": "left none",
    "position": "absolute relative",
    "white-space": "pre pre-line normal nowrap",
}
CONDITIONS = ["@media print", "@media screen", "@media (max-width:600px)", "@layer p", "@layer q"]
CONDITIONS += ["@media (min-width:80em)", "@media not all and (width<900px)"]
SUFFIXES = [":first-child", ":last-child", ":nth-child(2)", ":not(.a)", ":is(.b,#e)", ":where(.c)"]
SUFFIXES += [":hover", "::before", "[id]", ":has(>b)", ":bogus"]

# Returns the lines of the cell's innerText, and the words in it that are painted.
READ_CELLS = """(pages) => {
  document.documentElement.hidden = false;
  const frame = document.body.appendChild(document.createElement("iframe"));
  frame.style = "width:1280px;height:720px;border:0";
  return pages.map((page) => {
    const inner = frame.contentDocument, getStyle = (e) => frame.contentWindow.getComputedStyle(e);
    inner.open(), inner.write(page), inner.close();
    const cell = inner.querySelector("td"), painted = [];
    const walker = inner.createTreeWalker(cell, NodeFilter.SHOW_TEXT);
    for (let node; (node = walker.nextNode()); ) {
      const style = getStyle(node.parentNode);
      let isPainted = style.visibility == "visible" && style.fontSize != "0px";
      isPainted &&= !/^rgba.*, 0\\)$/.test(style.color);
      for (let e = node.parentNode; e != cell; e = e.parentNode)
        isPainted &&= getStyle(e).opacity != "0" || getStyle(e).display == "contents";
      if (isPainted) painted.push(node.data);
    }
    // An invisible block still separates lines, but innerText omits it.
    for (const e of cell.querySelectorAll("*"))
      e.style.setProperty("visibility", "visible", "important");
    return [cell.innerText, painted.join(" ")];
  });
}"""


def create_declarations(generator):
    names = generator.choices([*DECLARATIONS, "display", "display"], k=generator.randint(1, 2))
    return ";".join(
        f"{name}:{generator.choice(DECLARATIONS[name].split()).replace('_', ' ')}"
        + "!important" * (generator.random() < 0.15)
        for name in names
    )


def create_selector(generator):
    def create_compound():
        base = generator.choice([*TAGS, *(f".{name}" for name in CLASSES * 2), "#e", "div.a"])
        return base + generator.choice(SUFFIXES) * (generator.random() < 0.25)

    selector = create_compound()
    while generator.random() < 0.35:
        selector = create_compound() + generator.choice([" ", " ", ">", " + ", "~"]) + selector
    return selector


def create_rule(generator):
    selectors = ",".join(create_selector(generator) for _ in range(generator.randint(1, 2)))
    rule = f"{selectors}{{{create_declarations(generator)}}}"
    return f"{generator.choice(CONDITIONS)}{{{rule}}}" if generator.random() < 0.25 else rule


def create_content(generator, numbers, depth=0):
    parts = []
    for _ in range(generator.randint(1, 3)):
        if depth == 3 or generator.random() < 0.35:
            parts.append(f"w{next(numbers)}" + f"\nw{next(numbers)}" * generator.randint(0, 1))
            continue
        tag = generator.choice(TAGS)
        attributes = f" class='{' '.join(generator.sample(CLASSES, generator.randint(0, 2)))}'"
        attributes += " id=e" * (generator.random() < 0.1) + " hidden" * (generator.random() < 0.04)
        attributes += f" style='{create_declarations(generator)}'" * (generator.random() < 0.2)
        parts.append(f"<{tag}{attributes}>{create_content(generator, numbers, depth + 1)}</{tag}>")
    return "".join(parts)


def create_page(seed):
    generator = random.Random(seed)
    css = "\n".join(create_rule(generator) for _ in range(generator.randint(1, 8)))
    content = create_content(generator, itertools.count())
    return f"<!DOCTYPE html><style>{css}</style><table><tr><td>{content}<td>visible</table>"


def split_lines(text, included_words=None):
    lines = [re.findall(r"w\d+", line) for line in text.split("\n")]
    if included_words is not None:
        lines = [[word for word in line if word in included_words] for line in lines]
    return [line for line in lines if line]


@needs_chromium
def test_hiding_and_line_breaks_match_chromium():
    pages = [create_page(seed) for seed in range(PAGE_COUNT)]
    differences, hidden_count = [], 0
    for page, (inner_text, painted) in zip(pages, run_in_chromium(READ_CELLS, pages), strict=True):
        expected = split_lines(inner_text, set(re.findall(r"w\d+", painted)))
        actual = split_lines(wasmhtml.parse(page).tables()[0][0][0])
        hidden_count += sum(map(len, expected)) < len(re.findall(r"w\d+", page))
        if actual != expected:
            differences.append((page, expected, actual))
    assert sorted(differences, key=lambda difference: len(difference[0]))[:6] == []
    assert hidden_count > PAGE_COUNT // 5
