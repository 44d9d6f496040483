"""Seeded pages and XPath expressions, and expressions for real pages."""

AXES = """child descendant descendant-or-self following following-sibling attribute namespace self
    parent ancestor ancestor-or-self preceding preceding-sibling""".split()
TAGS = "div div p b i span ul li table tr td".split()
ATTRIBUTES = ["id", "class", "n"]
WORDS = ["1", "2", "3", "2.5", "-1", " 2 ", "a", "b", "a b", "é", "a&amp;b", ""]
ROOT = "(/)"
RELATIONS = ["=", "=", "!=", "<", "<=", ">", ">="]

REAL_PAGE_EXPRESSIONS = """
//a/@href
//table//tr[td]/td[1]
//*[contains(@class, "a")]
//*[contains(concat(" ", normalize-space(@class), " "), " wikitable ")]//th
//tr/td[2]
//tr[last()]/*[last() - 1]
//tr[position() > 1 and position() < 4]/td/text()
//tr[position() mod 7 = 0]/td[1]/following-sibling::td[2]
(//table)[3]//tr[1]
(//td | //th)[position() <= 20]
(//a)[last()]/preceding::a[position() < 5]
//table[not(.//table)][count(.//tr) > 3]
//td[. > 1000][1]
//td[number() = number()][string-length() > 4]/ancestor::table[1]
//td[@colspan]/..
//td[@rowspan > 1]/ancestor-or-self::*
//th[1]/following-sibling::*
//li/preceding-sibling::li[1]
//div//a[starts-with(@href, "http")]
//a[substring-before(@href, ":") = "https"]/@*
//a[translate(substring(., 1, 1), "ABCDE", "abcde") = "a"]
//a[starts-with(@href, "#")][id(substring-after(@href, "#"))]
//img/@src | //link/@href | //script/@src
//meta/@content
//DIV/@ID
//comment()
/node()
/html/body/*[1]/node()
//p/text()[normalize-space()][1]
//*[local-name() = "svg"]//@*[name() != local-name()]
//*[namespace-uri() != namespace-uri(/*)]
//*[contains(name(), ":")][1]
//*[not(node())][not(@*)]
//*[count(ancestor::*) = 5][count(*) > 2]
count(//node())
count(//@*)
sum(//td/@colspan[. > 0])
string(//title)
normalize-space(//table[1]//tr[2])
name(//body/*[last()])
""".strip().splitlines()

# These are too slow in Chromium on a large page.
SMALL_PAGE_EXPRESSIONS = """
//table/preceding::*[self::h1 or self::h2 or self::h3][1]
//*[@id = //label/@for or @name = //a/@name]
//th = //td
//h2/following::table[1]
//*[contains(., "2017")]
""".strip().splitlines()


def generate_page(rng, size):
    """Return a page whose misnested tags and foster parenting put node IDs out of tree order."""
    parts = []
    for _ in range(size):
        kind = rng.random()
        if kind < 0.5:
            names = rng.sample(ATTRIBUTES, rng.randrange(3))
            attributes = "".join(f' {name}="{rng.choice(WORDS)}"' for name in sorted(names))
            parts.append(f"<{rng.choice(TAGS)}{attributes}>")
        elif kind < 0.7:
            parts.append(f"</{rng.choice(TAGS)}>")
        else:
            parts.append(rng.choice(WORDS) if kind < 0.95 else f"<!--{rng.choice(WORDS)}-->")
    return "".join(parts)


class ExpressionGenerator:
    """Each method returns an expression of one type, with a nesting depth of at most `depth`."""

    def __init__(self, rng):
        self.rng = rng

    def _expand_template(self, templates, depth):
        generators = {
            "N": self.generate_node_set,
            "B": self.generate_boolean,
            "F": self.generate_number,
            "S": self.generate_string,
        }
        generators |= {
            "A": self.generate_expression,
            "P": self.generate_predicate,
            "T": self.generate_step,
        }
        generators["R"] = lambda depth: self.rng.choice(RELATIONS)
        template = self.rng.choice(templates)
        return "".join(generators[c](depth - 1) if c in generators else c for c in template)

    def generate_expression(self, depth):
        return self._expand_template(["N", "N", "N", "B", "F", "S"], depth + 1)

    def generate_predicate(self, depth):
        if self.rng.random() < 0.4:
            simple = ["1", "1", "2", "last()", "last() - 1", "position() R 2", "3 R position()"]
            return self._expand_template(
                [*simple, "position() < 3 and last() > 2", "position() mod 2"], depth
            )
        return self._expand_template(
            ["N", "N", "B", "B", "B", "F", "S", "position() R F and B"], depth + 1
        )

    def generate_step(self, depth):
        rng = self.rng
        if rng.random() < 0.1:
            return rng.choice([".", ".."])
        axis = rng.choice([*(f"{axis}::" for axis in AXES), "", "", "", "@"])
        names = ATTRIBUTES if axis in ("@", "attribute::") else [*TAGS, "text()", "comment()"]
        test = rng.choice([rng.choice(names), rng.choice(names), "*", "node()"])
        count = rng.choice([0, 0, 1, 1, 2]) if depth > 0 else 0
        return (
            axis + test + "".join(f"[{self.generate_predicate(depth - 1)}]" for _ in range(count))
        )

    def generate_node_set(self, depth):
        templates = ["T", "T", "T/T", ".//T"]
        templates += [f"{ROOT}//{path}" for path in ["T", "*/T", "node()/T", "@*/T", "T/T"]]
        if depth > 0:
            templates += ["(N)[P]", "(N)/T", "(N)//T", "(N | N)", "(N | N)/T", "id(A)"]
        return self._expand_template(templates, depth)

    def generate_boolean(self, depth):
        if depth <= 0:
            return self._expand_template(
                ["true()", "false()", "N R F", "N R S", ". R N", "@n R N"], depth
            )
        logic = ["(B and A)", "(A or B)", "(B or B and B)", "not(A)", "boolean(A)"]
        comparisons = ["(A R A)", "(A R A)", "(N R N)", "(F R F R F)"]
        return self._expand_template(
            [*logic, *comparisons, "contains(S, S)", "starts-with(N, S)"], depth
        )

    def generate_number(self, depth):
        if depth <= 0:
            return self.rng.choice(["0", "1", "2", "3", "1.5", ".5", "number(@n)", "count(*)"])
        arithmetic = ["(F + A)", "(A - F - F)", "(F + F * F)", "(F div F)", "(F mod F)", "(-A)"]
        calls = ["count(N)", "sum(N)", "floor(F)", "ceiling(F)", "round(F)", "string-length(S)"]
        return self._expand_template([*arithmetic, *calls, "number(S)", "number()"], depth)

    def generate_string(self, depth):
        """Avoid two Chromium bugs: it rounds numbers other than small integers when formatting,
        and name() of an unnamed node is unequal to other empty strings until it is copied.
        """
        if depth <= 0:
            return self.rng.choice(["'a'", "'2'", "''", "'a b'", "' '", "string()", "string(@n)"])
        parts = ["substring(S, F)", "substring(N, F, F)", "substring-before(S, S)"]
        transformations = ["substring-after(S, S)", "translate(S, S, S)", "normalize-space(S)"]
        others = ["concat(S, N, B)", "string(N)", "string(count(N))"]
        names = ["concat(name(), '')", "concat(name(N), local-name(N))"]
        return self._expand_template([*parts, *transformations, *others, *names], depth)
