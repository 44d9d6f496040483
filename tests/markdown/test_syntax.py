"""The Markdown that `to_markdown` writes for each construct."""

import pytest

import wasmhtml

TABLE = "<table><tr><th>Bay<th>Boats<tr><td>East<td>4<tr><td>West<td>5</table>"
PIPE_TABLE = "| Bay | Boats |\n| --- | --- |\n| East | 4 |\n| West | 5 |"


def convert(markup, **options):
    return wasmhtml.parse(markup).to_markdown(**options)


@pytest.mark.parametrize(
    "markup, expected",
    [
        ("", ""),
        ("<title>t</title><script>a</script><p hidden>b<p>c", "c"),
        ("<style>.x{display:none}</style><p class=x>a<p>b", "b"),
        ("<h1>A</h1>b<h3> C <br> <i>d</i></h3>", "# A\n\nb\n\n### C *d*"),
        ("<p>a<br>b</p><div>c<div>d</div></div>", "a  \nb\n\nc\n\nd"),
        ("a<hr>b", "a\n\n---\n\nb"),
        ("<blockquote><p>a<p>b<blockquote>c", "> a\n>\n> b\n>\n> > c"),
        ("<ul><li>a<ul><li>b</ul><li><p>c<p>d</ul>e", "- a\n  - b\n- c\n\n  d\n\ne"),
        ("<ol start=9><li>a<li>b<br>c</ol>", "9. a\n10. b  \n    c"),
        ("<ol><li>a</ol><ol><li>b</ol>", "1. a\n\n1) b"),
        ("<ul><li>a</li><ul><li>b</ul><li>c</ul>", "- a\n  - b\n- c"),
        ("<ol><li>a</li><ol><li>b</li><ul><li>c</ul></ol><li>d", "1. a\n   1. b\n      - c\n2. d"),
        ("<ol><li>a<li><li>c<li>d<li value=9>e", "1. a\n\n3) c\n4) d\n\n9. e"),
        ("<ol reversed><li>a<li>b</ol>", "2. a\n\n1) b"),
        ("<code style='display:block;white-space:pre'>a\n  b</code>", "```\na\n  b\n```"),
        ("<ul><li><input type=checkbox checked> a</ul>", "- \\[x\\] a"),
        ("<pre>  a *b*\n\n```\n</pre>", "````\n  a *b*\n\n```\n````"),
        ("<li><pre><code class=language-c>a<b>b</b></code></pre>", "- ```c\n  ab\n  ```"),
    ],
)
def test_blocks(markup, expected):
    assert convert(markup) == expected + "\n" * bool(expected)


@pytest.mark.parametrize(
    "markup, expected",
    [
        ("a<b> b </b>c <em>d</em> <del>e</del>", "a **b** c *d* ~~e~~"),
        ("<b>a <i>b</i> c</b> <b><i>d</i></b>", "**a *b* c** ***d***"),
        ("<b>a</b><strong>b</strong><i></i>", "**ab**"),
        ("<b style='font-weight:normal'>a <b style='color:red'>b</b></b>", "a **b**"),
        ("un<b>believ</b>able", "un**believ**able"),
        ("a<b>(b)</b>c", "a(b)c"),
        ("<b>a<p>b</p></b>", "**a**\n\n**b**"),
        ("<code>a*b</code> <code>`c`</code>", "`a*b` `` `c` ``"),
        ("<code>a<br><br>b</code>", "`a`  \n`b`"),
        ("<code>f(<a href=u>x</a>)</code>", "`f(`[`x`](u)`)`"),
        ("<b><a href='/a b(1)'>c</a></b>", "**[c](/a%20b\\(1\\))**"),
        ("<a href=u><img src=i.png alt='a [b]'></a>", "[![a \\[b\\]](i.png)](u)"),
        ("<img src=data:image/png;base64,AA alt=Chart><img src=data:,>", "![Chart]()"),
        ("Hi!<a href=u>a</a>", "Hi\\![a](u)"),
        ("<a href='?a&amp;b&amp;copy;'>c</a>", "[c](?a&b\\&copy;)"),
        ("10<sup>3</sup> <b>a</b>", "10^3 **a**"),
        ("www.a.org http://b c@d.org", "www\\.a.org http\\://b c\\@d.org"),
    ],
)
def test_inlines(markup, expected):
    assert convert(markup) == expected + "\n"


@pytest.mark.parametrize(
    "url",
    ["javascript:f()", " JaVa\nScript:f()", "&#1;javascript:f()", "data:text/html,a", "vbscript:a"],
)
def test_unsafe_link_is_plain_text(url):
    assert convert(f"<a href='{url}'>a <b>b</b></a>") == "a **b**\n"


def test_urls_are_resolved_against_base_and_base_url():
    markup = "<base href=docs/><a href=a>b</a> <img src=../c>"
    expected = "[b](https://example.org/docs/a) ![](https://example.org/c)\n"
    assert convert(markup, base_url="https://example.org/") == expected


@pytest.mark.parametrize(
    "markup, expected",
    [
        (f"a{TABLE}b", f"a\n\n{PIPE_TABLE}\n\nb"),
        (TABLE.replace("<tr>", "<caption>Fleet</caption><tr>", 1), f"Fleet\n\n{PIPE_TABLE}"),
        (TABLE.replace("<tr>", "<tr><td colspan=2>Fleet<tr>", 1), f"Fleet\n\n{PIPE_TABLE}"),
        (TABLE.replace("<tr>", "<caption><a href=u>A</a><tr>", 1), f"[A](u)\n\n{PIPE_TABLE}"),
        (TABLE.replace("<tr>", "<caption hidden>Fleet<tr>", 1), PIPE_TABLE),
        (
            TABLE.replace("<tr>", "<tr><td colspan=2><h2><a href=u>A</a></h2><tr>", 1),
            f"## [A](u)\n\n{PIPE_TABLE}",
        ),
        (f"<blockquote>{TABLE}", "> " + PIPE_TABLE.replace("\n", "\n> ")),
        (
            "<table><tr><th rowspan=2>Bay<th colspan=2>Boats<tr><th>May<th>June"
            "<tr><td rowspan=2>East<td colspan=2>4<tr><td>a|b<td>c<br>d</table>",
            "| Bay | Boats / May | Boats / June |\n| --- | --- | --- |\n"
            "| East | 4 | 4 |\n| East | a\\|b | c<br>d |",
        ),
        (
            TABLE.replace("East", "<a href=e>East</a>").replace("5", "<code>5|6</code>"),
            PIPE_TABLE.replace("East", "[East](e)").replace("5", "`5\\|6`"),
        ),
        (
            "<table><tr><th>Hull<td>oak<tr><th>Keel<td>iron</table>",
            "|  |  |\n| --- | --- |\n| Hull | oak |\n| Keel | iron |",
        ),
        (
            f"<table><tr><td><ul><li>Home</ul><td><h1>Fleet</h1>{TABLE}</table>",
            f"- Home\n\n# Fleet\n\n{PIPE_TABLE}",
        ),
    ],
)
def test_tables(markup, expected):
    assert convert(markup) == expected + "\n"


def test_every_kind_of_node_converts():
    page = wasmhtml.parse(f"<!doctype html><!--c--><h2>a*</h2>{TABLE}")
    doctype, comment, _ = page.children
    heading = page.find("h2")
    nodes = [doctype, comment, heading, heading.children[0], page.find("table")]
    expected = ["", "", "## a\\*\n", "a\\*\n", PIPE_TABLE + "\n"]
    assert [node.to_markdown() for node in nodes] == expected


def test_output_is_linear_in_the_nesting_depth():
    assert len(convert("<blockquote><ul><li>a" * 5000)) < 5000 * 50
