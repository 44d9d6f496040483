import re

import pytest
from hypothesis import given

import wasmhtml
from support.data import get_data_file_params
from support.soup import soup
from wasmhtml import TableNotFoundError

LONG_LINE = f"<p>{'A long paragraph. ' * 12}</p>"


def create_table(table_id, row_count=2, start="", attributes=""):
    rows = "<tr><td>x<td>1" * row_count
    return f"<table id={table_id} {attributes}>{start}<tr><th>Name<th>Value{rows}</table>"


def find_id(markup, **filters):
    try:
        return wasmhtml.parse(markup).get_table(**filters).attr("id")
    except TableNotFoundError:
        return None


def parse_page(data, name, **options):
    return wasmhtml.parse((data / f"pages/{name}.html").read_bytes(), **options)


def test_first_of_largest_visible_data_tables_is_returned():
    menu = "<table>" + "<tr><td><a href=a>a</a><td><a href=b>b</a>" * 20 + "</table>"
    hidden = f"<div hidden><p>{create_table('h', 20)}</div>"
    tables = create_table("a", 2) + create_table("b", 3) + create_table("c", 3)
    markup = f"{menu}{hidden}<table><tr><td>{tables}</table>"
    assert find_id(markup) == "b"
    assert wasmhtml.parse(markup).select_one("#a").get_table().attr("id") == "a"


def test_spans_and_spacer_columns_do_not_count_as_size():
    wide = "<table id=w>" + "<tr><td colspan=50>a<td><td>&nbsp;<td>1" * 2 + "</table>"
    assert find_id(wide + create_table("a")) == "a"


def test_aria_grid_is_candidate():
    row = "<div role=row><span role={0}>a</span><span role={0}>b</span></div>".format
    grid = f"<div id=g role=grid aria-label=Fleet>{row('columnheader')}{row('gridcell') * 5}</div>"
    markup = create_table("a") + grid
    for filters in {}, {"heading": "fleet"}, {"column_names": ["b"]}, {"match": "^b$"}:
        assert find_id(markup, **filters) == "g"
    with pytest.raises(TableNotFoundError, match="ARIA table: 6 rows, id='g'"):
        wasmhtml.parse(markup).get_table(match="z")


@pytest.mark.parametrize("role", ["ROLE = ' Table'", "role=&#103;rid", 'role="treegrid"'])
def test_aria_role_is_found_in_any_syntax(role):
    assert find_id(f"<p>rol role</p><div id=g {role}><p role=row><b role=cell>a") == "g"


def test_aria_role_from_edit_is_found():
    document = wasmhtml.parse("<div><p role=row><b role=cell>a")
    document.find("div").attrs["role"] = "grid"
    assert document.get_table().rows() == [["a"]]


def test_all_filters_must_pass():
    markup = f"<h2>Tides</h2>{create_table('a', start='<caption>Spring</caption>')}"
    markup += f"<h2>Tides</h2>{create_table('b', 5)}"
    assert find_id(markup, heading="tides", column_names=["Value"]) == "b"
    assert find_id(markup, heading="tides", match="Spr.ng") == "a"
    assert find_id(markup, heading="tides", match="spring") is None


@pytest.mark.parametrize(
    "before, start",
    [
        ("", "<caption>Balance sheet</caption>"),
        ("", "<tr><td><tr><td colspan=2>Ferry Co.<tr><td colspan=2>Balance sheet"),
        ("", "<tr><th>Balance sheet (in millions)<th>2031"),
        ("<h2>Balance sheet</h2><h3>(in millions)</h3>", ""),
        ("<p><b>BAL</b>ANCE&nbsp;\n SHEETS</p><p>2031<br>(in millions)<p>(Unaudited)<p>&nbsp;", ""),
        ("<div>Balance<br>sheet</div>", ""),
        ("<p><a href='#top'>Balance sheet</a></p>", ""),
        ("<table><tr><td>Item 1.<td>Balance sheet</table>", ""),
        (f"<p><b>Balance sheet</b></p>{LONG_LINE}", ""),
        ("<h2>Balance sheet</h2>" + "<p>a note</p>" * 50, ""),
        (f"<h2>Balance sheet</h2>{create_table('first', 1)}{LONG_LINE}", ""),
    ],
)
def test_heading_is_found_in_context(before, start):
    markup = f"{create_table('other', 9)}{before}<div><div>{create_table('a', start=start)}"
    assert find_id(markup, heading="Balance Sheet") == "a"


@pytest.mark.parametrize(
    "before",
    [
        "<p>Balance sheet</p>" + "<p>a note</p>" * 6,
        f"<p>Balance sheet {LONG_LINE[3:]}",
        f"<h2>Balance sheet</h2>{LONG_LINE}<h2>Staff</h2>",
        f"<p><b>Balance sheet</b></p>{LONG_LINE}<p><b>Staff</b></p>",
        "<p hidden>Balance sheet</p><script>Balance sheet</script><!--Balance sheet-->",
        "<ul><li><a href='#a'>Balance sheet</a></ul>",
        "<table><tr><td><a href='#a'>Balance sheet</a><td><a href='#a'>3</a></table>",
        "<table><tr><td>Cash flows<td>2<tr><td>Balance sheet<td>3</table>",
    ],
)
def test_unrelated_text_is_not_heading(before):
    assert find_id(before + create_table("a"), heading="balance sheet") is None


def test_title_applies_only_to_next_table():
    for title in "<p><b>Tides</b></p>{}", "<h2>Tides</h2>{}<p>Winds</p>":
        markup = title.format(create_table("a")) + create_table("b", 8) + create_table("c", 9)
        assert find_id(markup, heading="tides") == "a"


def test_heading_string_is_literal_and_pattern_matches_lines():
    markup = f"<p>ÉTATS (Owners’ equity)<p>2031</p>{create_table('a')}"
    assert find_id(markup, heading="états (owners' equity)") == "a"
    assert find_id(markup, heading="Own.rs") is None
    assert find_id(markup, heading=re.compile(r"^\d+$")) == "a"
    assert find_id(markup, heading=re.compile("owners")) is None


@pytest.mark.parametrize(
    "column_names, is_found",
    [
        (["Route name", "Route\nname", "Crossings[1] / Summer"], True),
        (("Crossings", "Winter"), True),
        ("Summer", True),
        (["Route"], False),
        (["summer"], False),
        (["Summer", "Autumn"], False),
        (["North"], False),
    ],
)
def test_column_names_match_whole_names_or_levels(column_names, is_found):
    markup = (
        "<table id=a><tr><th rowspan=2>Route<br>name<th colspan=2>Crossings[1]"
        "<tr><th>Summer<th>Winter<tr><td>North<td>1<td>2</table>"
    )
    assert (find_id(markup, column_names=column_names) == "a") == is_found


@pytest.mark.parametrize(
    "filters, error",
    [
        ({"match": "("}, ValueError),
        ({"match": 1}, TypeError),
        ({"heading": re.compile(b"a")}, TypeError),
        ({"column_names": [1]}, TypeError),
        ({"column_names": [""]}, ValueError),
    ],
)
def test_invalid_filter_is_named(filters, error):
    with pytest.raises(error, match=f"{next(iter(filters))} must"):
        wasmhtml.parse("").get_table(**filters)


def test_error_lists_largest_candidates():
    markup = "".join(f"<h2>Part {n}</h2>{create_table(f't{n}', n)}" for n in range(1, 26))
    with pytest.raises(TableNotFoundError) as error:
        wasmhtml.parse(markup).get_table(heading="z")
    summary, *lines = str(error.value).splitlines()
    assert summary == "no visible data table has heading='z'. The 20 largest of 25 candidates:"
    expected = "  table 5: 7 rows, id='t6', heading='Part 6', column_names=['Name', 'Value']"
    assert (len(lines), lines[0]) == (20, expected)


def test_error_names_hidden_table():
    with pytest.raises(TableNotFoundError, match="hidden or layout tables .*: 1$"):
        wasmhtml.parse("<table></table>" + create_table("a", attributes="hidden")).get_table()


def test_error_mentions_comment_only_if_it_has_requested_table():
    markup = f"<h2>Tides</h2><!--{create_table('a')}-->"
    with pytest.raises(TableNotFoundError, match="in a comment: pass unwrap_comments=True"):
        wasmhtml.parse(markup).get_table(heading="tides")
    with pytest.raises(TableNotFoundError, match="^no visible data table has heading='winds'$"):
        wasmhtml.parse(markup).get_table(heading="winds")
    assert wasmhtml.parse(markup, unwrap_comments=True).get_table(heading="tides").attr("id") == "a"


def test_table_info_has_names_and_preview():
    markup = f"<table><tr><th>a<th>b<tr><td>{'é' * 81}<td>" + "<tr><td colspan=2>x" * 5
    (info,) = wasmhtml.parse(markup).describe_tables()
    assert info.column_names == ("a", "b")
    assert info.preview == (("é" * 80 + "…", ""), ("x", "x"), ("x", "x"))


@pytest.mark.parametrize(
    "start, is_hidden",
    [
        ("<div hidden><p>", True),
        ("<style>.tab {display: none}</style><div class=tab>", True),
        ("<div style='visibility: hidden'>", True),
        ("<script></script><table><th>a<th>b</table><div hidden>", True),
        ("<script></script>" + "<p>text" * 50 + "<div hidden>", True),
        ("<link href=a.css><style>#content {display: none}</style><div id=content>", False),
        ("<body style='display: none'>", False),
        ("<dialog>", True),
        ("<dialog open>", False),
        ("<div hidden></div><details>", False),
    ],
)
def test_hiding_is_inherited_from_ancestors(start, is_hidden):
    document = wasmhtml.parse(start + create_table("a") * 2)
    assert [info.is_hidden for info in document.describe_tables()[-2:]] == [is_hidden] * 2


def assert_names_equal_record_keys(document):
    for info in document.describe_tables():
        if info.column_names and (records := info.element.records()):
            assert info.column_names == tuple(records[0])
            assert len(info.preview) == min(len(records), 3)


@given(soup())
def test_result_agrees_with_descriptions(markup):
    document = wasmhtml.parse(markup)
    assert_names_equal_record_keys(document)
    candidates = [
        info
        for info in document.describe_tables()
        if not (info.is_layout or info.is_hidden or 0 in info.shape)
    ]
    if not candidates:
        with pytest.raises(TableNotFoundError):
            document.get_table()
        return
    assert document.get_table() in [info.element for info in candidates]
    names = candidates[0].column_names
    assert document.get_table(column_names=names) in [info.element for info in candidates]


@pytest.mark.parametrize("path", get_data_file_params("pages/*.html"))
def test_column_names_equal_record_keys_on_real_pages(path):
    document = wasmhtml.parse(path.read_bytes())
    assert_names_equal_record_keys(document)
    data_tables = [info for info in document.describe_tables() if not info.is_layout]
    assert all(info.column_names for info in data_tables)
    assert not (data_tables and data_tables[0].is_hidden)


# Model-labelled: a cell that only the requested table has among the tables that could be confused.
@pytest.mark.parametrize(
    "page, heading, expected_cell",
    [
        ("sec-apple-10q", "balance sheet", "Total assets"),
        ("sec-apple-10q", "statements of operations", "Provision for income taxes"),
        ("sec-apple-10q", "cash flows", "Cash generated by operating activities"),
        ("sec-apple-10q", "comprehensive income", "Total comprehensive income"),
        ("sec-apple-10q", "shareholders' equity", "Common stock repurchased"),
        ("sec-apple-10q", "gross margin", "Total gross margin"),
        ("sec-apple-xbrl-viewer-r4", "balance sheet", "Total assets"),
        ("sec-buckle-earnings-release", "balance sheet", "Total assets"),
        ("sec-buckle-earnings-release", "statements of income", "Gross profit"),
        ("sec-pacific-gas-prospectus", "capitalization", "Total Capitalization"),
        ("report-energyplus-office", re.compile("^End Uses$"), "Total End Uses"),
        ("wikipedia-us-states-by-area", "area by division", "East North Central"),
        ("stats-macau-airport-traffic", "passengers", "374,917"),
        ("sports-nba-2017-season", "team per game stats", "115.9"),
    ],
)
def test_heading_finds_table_on_real_page(data, page, heading, expected_cell):
    table = parse_page(data, page, unwrap_comments=True).get_table(heading=heading)
    assert any(expected_cell in row for row in table.rows())
