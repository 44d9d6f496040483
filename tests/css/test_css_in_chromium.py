"""Selectors match the same elements as in Chromium."""

import itertools

import pytest

import wasmhtml
from css.css_samples import (
    generate_form_page,
    generate_input_element,
    generate_page,
    generate_selector,
    generate_selector_tokens,
)
from support.browser import needs_chromium, run_in_chromium

pytestmark = needs_chromium

# For each page and selector, the indexes of the matches, or null if the selector is invalid.
SELECT = """([pages, selectors, isScoped]) => pages.map((page) => {
  const parsed = new DOMParser().parseFromString(page, "text/html");
  const all = [...parsed.querySelectorAll("*")], index = new Map(all.map((node, i) => [node, i]));
  const middle = all[all.length >> 1], quarter = all[all.length >> 2];
  return selectors.map((selector) => {
    try {
      const matches = isScoped
        ? [...quarter.querySelectorAll(selector), middle.closest(selector),
           middle.matches(selector) ? middle : null]
        : [...parsed.querySelectorAll(selector)];
      return matches.map((node) => index.get(node) ?? "").join();
    } catch {
      return null;
    }
  });
})"""

REAL_SELECTORS = r"""* | a | a[href] | A[HREF^="http"] | a[href$=".html"] | a[href*=wiki i] | [id]
| [class~=reference] | [lang|=en] | [align=CENTER] | [type=HIDDEN] | [class=""] | table.wikitable th
| #content p | .Header | div > div > a | h2 + p | h2 ~ table | td + td ~ td | table table td
| tr:nth-child(even) > td:first-child | td:nth-last-child(-n+2) | li:nth-of-type(3n+1) | :root
| p:last-of-type | :only-child | span:only-of-type | tr:nth-child(2 of :has(td)) | td:empty
| a:not([href^="#"], [class]) | :is(h1, h2, h3) :where(span, a) | tr:has(> th) | div:has(table a)
| li:has(+ li > a) | :has(~ table) | table:not(:has(table)) | :scope > body > * | a:link | :checked
| :disabled | :enabled | :required | :optional | :read-write | input:read-only | :default
| :placeholder-shown | :indeterminate | :lang(en) | a:lang(ja) | a:dir(rtl) | p:dir(ltr) | svg *
| :not(:defined) | o\:p | ix\:nonfraction[name] | [viewBox] | [data-stat=player] > a | a:hover
""".replace(
    "\n", " "
).split(
    " | "
)

FORM_SELECTORS = """:checked :default :disabled :enabled :indeterminate :required :optional
    :read-only :read-write :placeholder-shown :open :valid :invalid :out-of-range""".split()
# In Chromium, and not in the standard, an empty input is in range even if it has no range.
FORM_SELECTORS.append(':in-range:is([type=range], [max="10"], [min="22:00"], [min="2020-W53"])')


def select_with_wasmhtml(page, selectors, is_scoped):
    document = wasmhtml.parse(page)
    elements = document.select("*")
    index = {element: str(number) for number, element in enumerate(elements)}
    middle, quarter = elements[len(elements) >> 1], elements[len(elements) >> 2]
    for selector in selectors:
        try:
            if is_scoped:
                matches = [*quarter.select(selector), middle.closest(selector)]
                matches.append(middle if middle.matches(selector) else None)
            else:
                matches = document.select(selector)
            yield ",".join(index.get(element, "") for element in matches)
        except ValueError:
            yield None


def assert_matches_chromium(pages, selectors, is_scoped=False):
    """Assert that wasmhtml and Chromium return the same results, and return them."""
    results = run_in_chromium(SELECT, [pages, selectors, is_scoped])
    differences = [
        (selector, page[:3000], actual and actual[:200], expected and expected[:200])
        for page, page_results in zip(pages, results)
        for selector, actual, expected in zip(
            selectors, select_with_wasmhtml(page, selectors, is_scoped), page_results
        )
        if actual != expected
    ]
    assert not differences, (
        len(differences),
        min(differences, key=lambda difference: len(str(difference))),
    )
    return [*itertools.chain(*results)]


def test_real_pages(data):
    raw_pages = [path.read_bytes() for path in sorted(data.glob("pages/*.html"))]
    pages = [raw.decode(errors="replace").removeprefix("\ufeff") for raw in raw_pages]
    assert None not in assert_matches_chromium(pages, REAL_SELECTORS)


@pytest.mark.parametrize("is_scoped", [False, True])
def test_generated_pages_and_selectors(is_scoped):
    pages = [generate_page(seed) for seed in range(60)]
    results = assert_matches_chromium(
        pages, [generate_selector(seed) for seed in range(400)], is_scoped
    )
    assert None not in results
    assert sum(bool(result.strip(",")) for result in results) > len(results) / 8


def test_directions():
    assert_matches_chromium(
        [generate_page(seed) for seed in range(300)], [":dir(rtl)", ":dir(ltr)", ":dir(up)"]
    )


def test_form_states():
    pages = [generate_form_page(seed) for seed in range(300)]
    pages += [
        "".join(map(generate_input_element, range(seed, seed + 10))) for seed in range(0, 3000, 10)
    ]
    assert_matches_chromium(pages, FORM_SELECTORS)


def test_selector_validity_matches_chromium():
    # Chromium closes unbalanced brackets at the end; wasmhtml rejects them as likely errors.
    selectors = [generate_selector_tokens(seed) for seed in range(30_000)]
    formulas = itertools.product(
        "n -n + - 2 2n -1 +1 n- n-1 odd /**/".split() + [" ", ""], repeat=4
    )
    selectors += [f"p:nth-child({''.join(parts)})" for parts in formulas]
    balanced = [
        s for s in set(selectors) if s.count("(") + s.count("[") == 0 or has_balanced_brackets(s)
    ]
    page = "<!DOCTYPE html>" + "<p class=a title=x><a id=a></a><i></i>" * 5
    results = assert_matches_chromium([page], sorted(balanced))
    assert 1000 < results.count(None) < len(results) - 1000


def has_balanced_brackets(selector):
    closing_brackets = []
    for character in selector:
        if character in "([":
            closing_brackets.append(")" if character == "(" else "]")
        elif closing_brackets and character == closing_brackets[-1]:
            closing_brackets.pop()
    return not closing_brackets
