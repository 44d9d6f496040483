"""Generators of worst-case pages of any size, for the benchmarks and the tests."""

from collections.abc import Callable, Iterable
from itertools import count, product

Shape = Callable[[int], str]


def _repeat_to_size(size: int, unit: str) -> str:
    return unit * (size // len(unit))


def _join_to_size(size: int, parts: Iterable[str]) -> str:
    included = []
    for part in parts:
        size -= len(part)
        if size < 0:
            break
        included.append(part)
    return "".join(included)


def _number_to_size(size: int, unit: str) -> str:
    return _join_to_size(size, map(unit.format, count()))


def _create_repeated_shape(start: str, unit: str, end: str = "") -> Shape:
    return lambda size: start + _repeat_to_size(size, unit) + end


def _create_split_shape(start: str, first: str, between: str, second: str) -> Shape:
    """Fill half of the page with `first` and half with `second`. `{}` becomes a counter."""
    return (
        lambda size: start
        + _number_to_size(size // 2, first)
        + between
        + _number_to_size(size // 2, second)
    )


def _generate_colliding_names(size: int, unit: str) -> str:
    """Generate names that collide in polynomial hashes with the multiplier 31 or 33."""
    names = (
        "".join(blocks)
        for pair in (("b!", "a@"), ("b!", "aB"))
        for blocks in product(pair, repeat=16)
    )
    return _join_to_size(size, map(unit.format, names))


def _generate_shared_prefixes(size: int) -> str:
    """Generate the deepest possible path in the crit-bit tree, and then lookups along it."""
    names = _join_to_size(size // 2, (f"<{'q' * length}r/>" for length in count(1)))
    return "<svg>" + names + _repeat_to_size(size // 2, "<q/>")


_CELL = "<table><tr><td>"

# The tree and every table of these pages are linear in the page size.
LINEAR: dict[str, Shape] = {
    "nested divs": _create_repeated_shape(_CELL, "<div>", "x"),
    "nested divs with text": _create_repeated_shape(_CELL, "<div>x"),
    "nested formatting": _create_repeated_shape(_CELL, "<b>", "x"),
    "nested distinct formatting": lambda size: _CELL + _number_to_size(size, "<b a={}>"),
    "nested lists": _create_repeated_shape(_CELL, "<ul><li>"),
    "nested templates": _create_repeated_shape("", "<template>"),
    "patches": _create_split_shape(
        "<p>", '<?marker name="{}">', "</p>", "<template for={}>x</template>"
    ),
    "patches of one name": _create_split_shape(
        "<p>", '<?marker name="a">', "</p>", "<template for=a>x</template>"
    ),
    "hidden tabs": _create_repeated_shape("", "<div hidden><table><th>a<th>b</table></div>"),
    "missing markers": _create_repeated_shape(_CELL + "1", "<tr><td>no data"),
    "large exponents": _create_repeated_shape("<table>", "<tr><td>1.2345678e-300"),
    "marks after a number": _create_repeated_shape(_CELL + "1", "* [a]†"),
    "nested svg": _create_repeated_shape("<svg>", "<g>"),
    "nested tables": _create_repeated_shape("", "<table><td>", "x"),
    "nested captions": _create_repeated_shape("", "<table><caption>", "x"),
    "nested tables in pre": _create_repeated_shape("", "<table><td><pre>", "x"),
    "nested tables around an image": _create_repeated_shape("", "<table><td>", "<img alt=x>"),
    "nested selects": _create_repeated_shape(_CELL, "<select><option><object>"),
    "nested headings before tables": _create_split_shape("", "<h1><span>", "", "<table></table>"),
    "stray end tags": _create_split_shape("", "<span>", "", "</x>"),
    "end tags out of scope": _create_split_shape(
        "<div><x><object>", "<span>", "", "</div></x></p>"
    ),
    "end tags out of scope in svg": _create_split_shape("<x><svg><desc>", "<span>", "", "</x>"),
    "stray end tags in svg": _create_split_shape("<svg>", "<g>", "", "</x>"),
    "list items in deep nesting": _create_split_shape("", "<span>", "", "<li></li>"),
    "tables in deep nesting": _create_split_shape("", "<div>", "", "<table></table>"),
    "misnested formatting": _create_split_shape("<b>", "<div>", "", "</b>"),
    "misnested links": _create_repeated_shape("", "<a><div>"),
    "misnested distinct formatting": _create_split_shape("", "<b a={}>", "<div>", "</b>"),
    "misnesting over many children": _create_split_shape("", "<b a={}>", "<div>", "<br></b>"),
    "misnesting over inline elements": _create_split_shape(
        "<b>", "<i a={}><span>", "<div>", "</b>"
    ),
    "many attributes": lambda size: "<table><tr><td" + _number_to_size(size, " a{}") + ">x",
    "many attributes on formatting": lambda size: ("<b" + _number_to_size(size // 5, " a{}") + ">")
    * 5,
    "repeated attributes": _create_repeated_shape("<table><tr><td", " a", ">x"),
    "attributes added to body": lambda size: _number_to_size(size, "<body a{}>"),
    "colliding attribute names": lambda size: "<p" + _generate_colliding_names(size, " {}") + ">",
    "colliding tag names": lambda size: _generate_colliding_names(size, "<{0}></{0}>"),
    "colliding column names": lambda size: "<table>"
    + _generate_colliding_names(size, "<th>{}")
    + "<tr><td>",
    "distinct tag names": lambda size: _number_to_size(size, "<x{}>"),
    "names with shared prefixes": _generate_shared_prefixes,
    "repeated column names": _create_repeated_shape("<table>", "<th>a", "<tr><td>1"),
    "column names like repeats": _create_split_shape("<table>", "<th>a.{}", "", "<th>a"),
    "many header rows": lambda size: "<table><thead>"
    + _number_to_size(size, "<tr><th>{}<th>")
    + "<tbody><td>1",
    "many titles": _create_repeated_shape("<table>", "<tr><td>a", "<tr><td>b<td>c<tr><td>1<td>2"),
    "header-only tables": _create_repeated_shape("", "<table><th>a</table><table><td>1</table>"),
    "repeated headers": _create_repeated_shape("<table>", "<tr><th>a<th>b<tr><td>1<td>2"),
    "many sections": _create_repeated_shape(
        "<table><th>a<th>b", "<tr><td colspan=2>x", "<tr><td>1<td>2"
    ),
    "nested grids": _create_repeated_shape("", "<b role=grid><b role=row><b role=cell>", "x"),
    "foster-parented text": _create_repeated_shape("<table>", "x<tr>"),
    "foster-parented elements": _create_repeated_shape("<table>", "<br>x"),
    "text in pieces": _create_repeated_shape(_CELL, "x</x>"),
    "two texts in pieces": _create_repeated_shape("<table>", "x<!> </x>"),
    "references": _create_repeated_shape(_CELL, "&CounterClockwiseContourIntegra"),
    "ampersands": _create_repeated_shape(_CELL, "&"),
    "nuls and returns": _create_repeated_shape(_CELL, "\0\r"),
    "unclosed comment": _create_repeated_shape("<!--", "--!"),
    "script escapes": _create_repeated_shape("<script>", "<!--<script></scrip"),
    "many metas": _create_repeated_shape("", "<meta charset=x>"),
    "dense paragraphs": _create_repeated_shape("", "<p>x"),
    "dense links": _create_repeated_shape(_CELL, "<a>"),
    "dense cells": _create_repeated_shape("<table>", "<td>x"),
    "dense rows": _create_repeated_shape("<table>", "<tr><td>1<td>2"),
    "dense row groups": _create_repeated_shape("<table>", "<col><td>x"),
    "dense tables": _create_repeated_shape("", "<table><td>x</table>"),
    "empty tables": _create_repeated_shape("", "<table>"),
    "empty rows under rowspans": _create_split_shape("<table>", "<td rowspan=0>", "", "<tr>"),
    "many options": _create_repeated_shape(
        _CELL + "<select><selectedcontent></selectedcontent>", "<option>x"
    ),
    "raised digits": _create_split_shape(_CELL, "1<sup>", "", "1"),
    "raised runs": _create_repeated_shape(_CELL, "<sup><a href=#>1</a></sup>,"),
    "nested fractions": _create_repeated_shape(_CELL + "<math>", "<mfrac><mn>1</mn>"),
    "class rules": _create_split_shape(
        "<style>", ".c{} td{{float:left}}", "</style><table>", "<tr class=c{}><td>1"
    ),
    "long selector list": _create_split_shape(
        "<style>", "#c{},", "b{float:left}</style><table><tr>", "<td><i id=c{}>1</i>"
    ),
    "nested media rules": _create_repeated_shape(_CELL + "1<style>", "@media all{"),
    "nested style elements": _create_repeated_shape(_CELL, "<div><style>b{top:0}</style>"),
    "long style": _create_repeated_shape('<table><tr><td><p style="', "display:x;", '">x'),
    "long attribute on a row group": _create_split_shape(
        "<table><tbody style=x", " a", ">", "<tr><td>"
    ),
    "long attribute on an option group": _create_split_shape(
        _CELL + "<select><optgroup", " a", " disabled>", "<option>"
    ),
    "long attribute on the root": _create_split_shape(
        "<html", " a", ">", "<table><td>1.250</table>"
    ),
    "cloned long attribute": _create_split_shape(_CELL + '<p><b class="', "a ", '">', "<p>x"),
    "cloned long style": _create_split_shape(_CELL + '<p><b style="', "a:b;", '">', "<p>1"),
    "cloned many attributes": _create_split_shape(_CELL + "<p><b", " a{}", ">", "<p>x"),
    "cloned short attributes": lambda size: f"<p><b{_number_to_size(1000, ' a{}')}>"
    + _repeat_to_size(size, "<p>xx"),
}

# Here the tree, or a table, is far larger than the page. The expected result is LimitError.
EXPLOSIVE: dict[str, Shape] = {
    "rules that match every element": _create_split_shape(
        "<style>", "td :not(.c{}){{float:left}}", "</style>" + _CELL, "<i>1</i>"
    ),
    "reopened formatting": lambda size: f"<p>{_number_to_size(4000, '<b a={}>')}"
    + _repeat_to_size(size, "<p>x"),
    "a few reopened tags": _create_repeated_shape(_CELL + "<p><b><i><u><s>", "<p>x"),
    "huge spans": _create_split_shape(
        "<table>", "<td colspan=1000 rowspan=65534>x", "", "<tr><td>"
    ),
    "huge empty spans": _create_repeated_shape("<table>", "<td colspan=1000>"),
    "huge spans in rows": _create_repeated_shape("<table>", "<tr><td colspan=1000>xy"),
    "huge spans in tables": _create_repeated_shape("", "<table><td colspan=1000>xy</table>"),
    "long text in a span": _create_repeated_shape(
        "<table><td rowspan=0>\U0001f600", "x", "<tr><td>" * 1000
    ),
    "wide padding": _create_split_shape("<table>", "<th>a", "", "<tr><td>1"),
    "long column name": _create_split_shape("<table><th colspan=1000>", "x", "<th>y", "<tr><td>"),
    "nested tables with text": _create_repeated_shape("", "<table><td>x"),
}

SHAPES = LINEAR | EXPLOSIVE


def create_expensive_page(name: str, size: int) -> bytes:
    return SHAPES[name](size).encode()
