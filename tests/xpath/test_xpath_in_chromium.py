"""XPath expressions return the same values as Chromium's document.evaluate."""

import math
import random

import pytest

import wasmhtml
from support.browser import needs_chromium, run_in_chromium
from xpath.xpath_samples import (
    REAL_PAGE_EXPRESSIONS,
    SMALL_PAGE_EXPRESSIONS,
    ExpressionGenerator,
    generate_page,
)

pytestmark = needs_chromium

EVALUATE = """(cases) => cases.map(([page, queries]) => {
  const doc = new DOMParser().parseFromString(page, "text/html");
  const nodes = [doc];
  const walker = doc.createTreeWalker(doc);
  while (walker.nextNode()) nodes.push(walker.currentNode);
  const indexes = new Map(nodes.map((node, index) => [node, index]));
  // XPath leaves attribute order implementation-defined. wasmhtml uses source order.
  const getRank = (attribute) => [...attribute.ownerElement.attributes].indexOf(attribute);
  const getIndex = (node) => indexes.get(node.ownerElement ?? node);
  const compare = (a, b) =>
    getIndex(a) - getIndex(b) || (a.ownerElement ? getRank(a) : -1)
      - (b.ownerElement ? getRank(b) : -1);
  return queries.map(([contextIndex, source]) => {
    // Chromium treats an attribute as its own root.
    const expression = source.replaceAll("(/)", "(ancestor-or-self::node()[last()])");
    const result = doc.evaluate(expression, nodes[contextIndex]);
    if (result.resultType == result.NUMBER_TYPE) return { number: String(result.numberValue) };
    if (result.resultType == result.STRING_TYPE) return result.stringValue;
    if (result.resultType == result.BOOLEAN_TYPE) return result.booleanValue;
    const matches = new Set(); // Chromium returns duplicates for a descendant step from some unions
    for (let node; (node = result.iterateNext()); ) matches.add(node);
    const isString = (node) => node instanceof Attr || node instanceof Text;
    return [...matches]
      .sort(compare)
      .map((node) => (isString(node) ? node.nodeValue : getIndex(node)));
  });
})"""


def normalize_value(value, node_indexes):
    if isinstance(value, dict):
        value = float(value["number"])
    if isinstance(value, float):
        return "number", None if math.isnan(value) else value
    if isinstance(value, list):
        return [node_indexes.get(item, item) for item in value]
    return value


def find_differences(cases):
    """Yield the mismatches. A case is a page and a list of (context node index, expression)."""
    for (page, queries), expected_results in zip(
        cases, run_in_chromium(EVALUATE, cases), strict=True
    ):
        document = wasmhtml.parse(page)
        nodes = [document, *document.descendants]
        node_indexes = {node: index for index, node in enumerate(nodes)}
        for (context_index, expression), expected in zip(queries, expected_results, strict=True):
            actual = normalize_value(nodes[context_index].xpath(expression), node_indexes)
            if actual != normalize_value(expected, {}):
                yield expression, context_index, actual, expected, page[:2000]


def generate_cases(seed, page_count, padding=""):
    rng = random.Random(seed)
    expressions = ExpressionGenerator(rng)
    cases = []
    for _ in range(page_count):
        page = padding + generate_page(rng, rng.choice([8, 20, 50]))
        size = len(list(wasmhtml.parse(page).descendants))
        depths = rng.choices([1, 2, 3, 4], k=60)
        cases.append(
            (page, [(rng.randrange(size + 1), expressions.generate_expression(d)) for d in depths])
        )
    return cases


# The evaluator builds indexes once it has visited as many nodes as the document contains. Padding
# in a template raises that threshold, so both the indexed and the unindexed paths are tested.
@pytest.mark.parametrize("padding_node_count", [0, 3000])
def test_generated_expressions(padding_node_count):
    padding = f"<template>{'<br>' * padding_node_count}</template>"
    assert list(find_differences(generate_cases(padding_node_count, 100, padding)))[:3] == []


def test_real_pages(data):
    cases = []
    for path in sorted(data.glob("pages/*.html")):
        page = path.read_text("utf-8-sig", errors="replace")
        page = page.replace("<?", "<!?")  # a comment in every edition of the standard
        expressions = REAL_PAGE_EXPRESSIONS + (
            SMALL_PAGE_EXPRESSIONS if len(page) < 100_000 else []
        )
        cases.append((page, [(0, expression) for expression in expressions]))
    assert cases
    assert [difference[0] for difference in find_differences(cases)] == []
