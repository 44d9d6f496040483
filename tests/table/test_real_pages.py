import pytest

import wasmhtml
from support.data import get_data_file_params


@pytest.mark.parametrize("path", get_data_file_params("pages/*.html"))
def test_raw_tables_match_turbohtml(path):
    turbohtml = pytest.importorskip("turbohtml", reason="this optional peer is not installed")
    source = path.read_bytes()
    document = wasmhtml.parse(source)
    assert document.tables(raw=True) == turbohtml.parse(source, encoding=document.encoding).tables()


@pytest.mark.parametrize("path", get_data_file_params("pages/*.html"))
def test_rows_matches_tables_for_each_table(path):
    document = wasmhtml.parse(path.read_bytes())
    tables = document.tables()
    assert tables == [table.rows() for table in document.find_all("table")]
    assert all(len(set(map(len, rows))) <= 1 for rows in tables)


def parse_page(data, name):
    return wasmhtml.parse((data / f"pages/{name}.html").read_bytes())


def find_table_by_heading(document, heading):
    return next(t for t in document.describe_tables() if heading in (t.heading or "")).element


def test_filing_totals_are_consistent(data):
    table = find_table_by_heading(parse_page(data, "sec-apple-10q"), "STATEMENTS OF OPERATIONS")
    frame = table.to_pandas(header=[1, 2], accounting=True).set_index("column_0")
    assert frame.shape[1] == 4
    sales, cost = frame.loc["Total net sales"], frame.loc["Total cost of sales"]
    assert (sales - cost).tolist() == frame.loc["Gross margin"].tolist()


def test_simulation_report_totals_are_consistent(data):
    table = find_table_by_heading(parse_page(data, "report-energyplus-office"), "End Uses")
    *uses, total = table.to_pandas()["Electricity [GJ]"]
    assert sum(uses) == pytest.approx(total, abs=0.05)


def test_sports_statistics_without_their_repeated_headers(data):
    table = parse_page(data, "sports-college-basketball-school-stats").find("table")
    frame = table.to_pandas(drop="tbody .thead")
    assert frame["Rk"].tolist() == list(range(1, 352))
    assert (frame["Overall / W"] + frame["Overall / L"]).equals(frame["Overall / G"])


def test_wikipedia_without_its_sort_keys_and_footnotes(data):
    table = find_table_by_heading(parse_page(data, "wikipedia-us-states-by-area"), "Area by state")
    alaska = table.records(typed=True, drop=".sortkey, .reference", na_values="—")[0]
    assert (alaska["Total area / Rank"], alaska["Water / km²"]) == ("1", 245_384)


def test_census_with_point_as_thousands_separator(data):
    table = parse_page(data, "gov-ibge-census-pt").find("table")
    assert table.records(typed=True)[0]["pessoas"] == "169.511"
    assert table.records(typed=True, thousands=".")[0]["pessoas"] == 169_511
