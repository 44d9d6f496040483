"""Missing values, versions, and the quantities and dates of `clean=True`."""

from datetime import UTC, date, datetime
from html import escape

import pytest

import wasmhtml


def create_table(texts, other_texts=None, language=""):
    other_texts = other_texts or ["x"] * len(texts)
    rows = "".join(f"<tr><td>{escape(a)}<td>{escape(b)}" for a, b in zip(texts, other_texts))
    return wasmhtml.parse(f"<html lang='{language}'><table><tr><th>v<th>w{rows}").find("table")


def read_column(texts, other_texts=None, language="", **options):
    """Return the values and the schema of a column, and assert that records and Arrow agree."""
    table = create_table(texts, other_texts, language)
    values = [record["v"] for record in table.records(**options)]
    assert table.to_arrow(**options)["v"].to_pylist() == values
    return values, table.get_schema(**options).columns[0]


@pytest.mark.parametrize("marker", "NaN nan NA N/A n/a <NA> #N/A null NULL None - – — − --".split())
def test_marker_is_missing_among_numbers_only(marker):
    assert read_column([marker, "1"], typed=True)[0] == [None, 1]
    assert read_column([marker, "a"], typed=True)[0] == [marker, "a"]
    assert read_column([marker, ""], typed=True)[0] == [marker, None]


@pytest.mark.parametrize("marker", ["?", "..", "…", "TBA", "tbd", "n.a.", "Unknown", "$ —", "N/A*"])
def test_lenient_marker_requires_clean(marker):
    assert read_column(["1", marker], typed=True)[0] == ["1", marker]
    assert read_column(["1", marker], clean=True)[0] == [1, None]
    assert read_column([marker, "2031-03-04"], clean=True)[0] == [None, date(2031, 3, 4)]


@pytest.mark.parametrize(
    "texts, values",
    [
        (["+4", "-1"], [4, -1]),
        (["+4", "0"], [4, 0]),
        (["+44", "+49"], None),
        (["+7", "1"], None),
        (["3.10", "2.7", "3.1"], None),
        (["3.8", "3.9", "3.11"], None),
        (["2023.12", "2023.9", "2022.4"], None),
        (["3.1", "3.25", "3.9"], [3.1, 3.25, 3.9]),
        (["3.9", "3.11", "2.5"], [3.9, 3.11, 2.5]),
        (["3.1", "3.10", "3.05"], [3.1, 3.1, 3.05]),
        (["3.8", "3.9", "3.11", "-0.5"], [3.8, 3.9, 3.11, -0.5]),
    ],
)
@pytest.mark.parametrize("option", ["typed", "clean"])
def test_plus_signs_and_versions(texts, values, option):
    assert read_column(texts, **{option: True})[0] == (values or texts)


@pytest.mark.parametrize(
    "other_texts, is_evidence",
    [
        ([",089", "x"], True),
        (["3,2150", "1,5330"], True),
        (["1,1024", "x"], False),
        (["1,1024", "2,048"], False),
    ],
)
def test_decimal_comma_evidence_in_another_column(other_texts, is_evidence):
    values, _ = read_column(["3,215", "1,533"], other_texts, typed=True)
    assert values == (["3,215", "1,533"] if is_evidence else [3215, 1533])


@pytest.mark.parametrize(
    "texts, values, unit",
    [
        (["5%", "7", "−0.5 %"], [5.0, 7.0, -0.5], "%"),
        (["US$1,200", "-US$3"], [1200, -3], "US$"),
        (["₹1,23,456", "₹ 90"], [123456, 90], "₹"),
        (["1.480,50 €", "2,5 €"], [1480.5, 2.5], "€"),
        (["CHF 1'250.50", "CHF 3’000"], [1250.5, 3000.0], "CHF"),
        (["1 480,5 kr", "12 kr"], [1480.5, 12.0], "kr"),
        (["$1.2 million", "$3 million"], [1.2, 3.0], "$ million"),
        (["$5/kg", "$7/kg"], [5, 7], "$/kg"),
        (["-4 °C", "12°C"], [-4, 12], "°C"),
        (["410 km²", "95km²"], [410, 95], "km²"),
        (["3 sq mi", "4\u2009sq mi"], [3, 4], "sq mi"),
        (["30 km/h"], [30], "km/h"),
        (["12 seats", "3 seats"], [12, 3], "seats"),
        (["12人", "3人"], [12, 3], "人"),
        (["+1.5%", "+2%"], [1.5, 2.0], "%"),
        (["+3", "±0"], [3, 0], None),
        (["95*", "4†", "7 ‡", "1,200[12]", "8[note 1]"], [95, 4, 7, 1200, 8], None),
    ],
)
def test_quantity_converts(texts, values, unit):
    actual_values, schema = read_column(texts, clean=True)
    assert (repr(actual_values), schema.unit) == (repr(values), unit)


@pytest.mark.parametrize(
    "texts",
    [
        ["$5", "5%"],
        ["5 km", "3 mi"],
        ["5 km", "3"],
        ["3", "5 km"],
        ["5 km", "6 km", "7 km", "8"],
        ["$1.2M", "$3.4B"],
        ["1st", "21st"],
        ["1980s", "1990s"],
        ["12A", "14A"],
        ["720p", "1080p"],
        ["3 May", "4 May"],
        ["9 am", "10 am"],
        ["2030年", "2031年"],
        ["44 BC", "27 BC"],
        ["2000 Census", "2010 Census"],
        ["221 Baker"],
        ["100+", "200+"],
        ["<5", "<10"],
        ["~5", "~10"],
        ["5½", "6½"],
        ["5²", "6²"],
        ["1:30", "2:45"],
        ["2h 30m", "1h 10m"],
        ["ISO 9001", "ISO 14001"],
        ["192.168.100.200", "192.168.100.201"],
        ["2,5", "3.5"],
        ["1 250", "3,215"],
        ["1.250 €", "2.400 €"],
        ["12,345", "1,1024", "13,456"],
        ["1", "2", "3,4", "5"],
        ["+1 555 123", "+44 207"],
        ["2031-02-29"],
        ["31/04/2031"],
        ["March 2031"],
        ["4 March"],
        ["4 March 31"],
        ["3–4 March 2031"],
        ["25/12/2030", "12/25/2030"],
        ["2023.1.10", "2023.2.1"],
        ["2031-03-04", "2031"],
        ["2031-03-04 25:00"],
        ["2031-03-04 09:00-11:00"],
        ["2031-03-04 09:30 EST"],
        ["2031-03-04 09:30:00.123456789"],
        ["2031-03-04T09:30Z", "2031-03-04T09:30"],
        ["4. März 2031"],
    ],
    ids=str,
)
def test_column_stays_text(texts):
    values, schema = read_column(texts, clean=True)
    assert (values, schema.type, schema.unit) == (texts, "str", None)
    assert schema.first_unconverted_value in texts


@pytest.mark.parametrize(
    "text, other_text, language, value",
    [
        ("3,215", ",089", "", 3.215),
        ("1.250", "1.480,00", "", 1250),
        ("1.250", "2,5", "de", 1250),
        ("1.250", "2,5", "", "1.250"),
        ("1.250", "x", "de", "1.250"),
        ("3,215", "2.5", "", 3215),
    ],
)
def test_other_column_determines_separators(text, other_text, language, value):
    assert repr(read_column([text], [other_text], language, clean=True)[0]) == repr([value])


@pytest.mark.parametrize(
    "language, text",
    [("", text) for text in ["March 4th, 2031", "4-Mar-2031", "Tue, 4 Mar. 2031", "2031/3/4"]]
    + [("", text) for text in ["4th of MARCH 2031†", "2031年3月4日", "2031년 3월 4일"]]
    + [("", "2031.03.04")]
    + [("fr", "4 mars 2031"), ("es", "4 de marzo de 2031"), ("pt-BR", "4 de março de 2031")]
    + [("ru", "4 Марта 2031 г."), ("pl", "4 marca 2031"), ("hu", "2031. március 4.")]
    + [("fi", "4. maaliskuuta 2031"), ("cs", "4. BŘEZNA 2031"), ("de", "4 March 2031")],
)
def test_date_converts(language, text):
    assert read_column([text], language=language, clean=True)[0] == [date(2031, 3, 4)]


def test_month_name_depends_on_language():
    assert read_column(["4 listopada 2031"], None, "pl", clean=True)[0] == [date(2031, 11, 4)]
    assert read_column(["4 listopada 2031"], None, "hr", clean=True)[0] == [date(2031, 10, 4)]
    assert read_column(["4 jui 2031"], None, "fr", clean=True)[0] == ["4 jui 2031"]


@pytest.mark.parametrize(
    "texts, values",
    [
        (["3/4/2031", "12/25/2030"], [date(2031, 3, 4), date(2030, 12, 25)]),
        (["3.4.2031", "25.12.2030"], [date(2031, 4, 3), date(2030, 12, 25)]),
        (["1/1/2031"], [date(2031, 1, 1)]),
        (["May 5, 2031 at 12:05 a.m."], [datetime(2031, 5, 5, 0, 5)]),
        (["25/12/2030 1:05:09 PM"], [datetime(2030, 12, 25, 13, 5, 9)]),
        (["2031-03-04 09:30:00.25"], [datetime(2031, 3, 4, 9, 30, 0, 250_000)]),
        (["2031-03-04", "2031-03-04 09:30"], [datetime(2031, 3, 4), datetime(2031, 3, 4, 9, 30)]),
        (
            ["2031-03-04T09:30-05:00", "Tue, 04 Mar 2031 14:30:00 GMT", "2031-03-04 16:30+0200"],
            [datetime(2031, 3, 4, 14, 30, tzinfo=UTC)] * 3,
        ),
    ],
)
def test_date_order_and_time(texts, values):
    assert repr(read_column(texts, clean=True)[0]) == repr(values)


def test_marks_after_values_are_removed_from_text_columns():
    texts = ["95*", "4 March 2031†", "C*", "*"]
    assert read_column(texts, clean=True)[0] == ["95", "4 March 2031", "C*", "*"]


@pytest.mark.parametrize(
    "last_text, last_value, unit",
    [("(4.5)%", -4.5, "mixed"), ("€7", 7, "mixed"), ("2.5x", 2.5, "mixed"), ("—", None, "$")],
)
def test_statement_may_mix_units(last_text, last_value, unit):
    values, schema = read_column(["$10", "(3)", last_text], clean=True)
    assert (values, schema.unit) == ([10, -3, last_value], unit)


def test_statement_does_not_mix_scales():
    texts = ["$800,000", "(3)", "$1.2 million"]
    assert read_column(texts, clean=True)[0] == texts


def test_full_width_text_stays_in_a_column_when_only_the_first_has_it():
    page = (
        "<table><tr><th>Year<th>Town<tr><td>1901<td>Aln<tr><td colspan=2>Note<tr><td>1911<td>Bure"
    )
    records = wasmhtml.parse(page).find("table").records(typed=True, accounting=True)
    assert "Note" in records[1].values()


def test_plus_sign_converts_where_it_cannot_start_a_dialling_code():
    assert read_column(["+7", "+8", "+44"], clean=True)[0] == [7, 8, 44]
    assert read_column(["+7", "+1", "+353"], clean=True)[0] == ["+7", "+1", "+353"]
    assert read_column(["+4", "1"], typed=True)[0] == ["+4", "1"]


@pytest.mark.parametrize("text", ["13/02/2566", "1402/05/12"])
def test_date_in_another_calendar_stays_text(text):
    assert read_column([text], clean=True)[0] == [text]


def test_sas_date_time_and_spreadsheet_error():
    values, _ = read_column(["04MAR2031:09:30:00", "#VALUE!"], clean=True)
    assert values == [datetime(2031, 3, 4, 9, 30), None]


def read_markup(content, **options):
    table = wasmhtml.parse(f"<table><tr><th>v<tr><td>{content}").find("table")
    return table.records(**options)[0]["v"]


@pytest.mark.parametrize(
    "content",
    [
        "<del>120</del><ins>950</ins>",
        "<del>120</del> <ins>950</ins>",
        "120 <small>950</small>",
        "<span style='margin-right:8px'>120</span>950",
        "120<img src=x>950",
        "<input value=120><input value=950>",
        "<table><tr><td>120<td>950</table>",
    ],
)
def test_numbers_in_separate_elements_are_not_digit_groups(content):
    assert read_markup(content, clean=True) == "120 950"
    assert read_markup(content, column_types={"v": "int"}, errors="null") is None


@pytest.mark.parametrize(
    "content, text, value",
    [
        ("<b>120 950</b><sup>[1]</sup>", "120 950[1]", 120950),
        ("410<a href=#note>1</a>", "410 1", 410),
        ("410<a href=/page>1</a>", "4101", 4101),
        ("<span class=sortkey>02</span>710", "02710", 710),
        ("<span class=sortkey>z</span>", "z", None),
        (".512<sup>a,b</sup>", ".512a,b", 0.512),
        ("2<sup>e</sup>", "2e", "2e"),
        ("<span aria-hidden=true>5</span><span>5</span>", "5 5", "5 5"),
        ("<img alt=Decrease> 1.8", "▼1.8", "▼1.8"),
        ("<img alt=Increase> 1.8", "1.8", 1.8),
        ("12<span style='vertical-align:top;font-size:60%'>99</span>", "12^99", "12^99"),
        ("12<span style='vertical-align:top;font-size:10pt'>99</span>", "1299", 1299),
    ],
)
def test_markup_beside_a_number(content, text, value):
    assert (read_markup(content), read_markup(content, clean=True)) == (text, value)
