"""Known values, formatted in many conventions, are read back as those values or as text."""

import math
import re
import sys
from datetime import date, datetime, timedelta, timezone
from decimal import Decimal

from hypothesis import given, settings
from hypothesis import strategies as st

import wasmhtml


def read_column(texts, language="", **options):
    rows = "".join(f"<tr><td>x<td>{text}" for text in texts)
    table = wasmhtml.parse(f"<html lang='{language}'><table><tr><th>k<th>v{rows}").find("table")
    values = [record["v"] for record in table.records(**options)]
    return values, table.get_schema(**options).columns[1]


# The language, the group separator and the decimal separator.
notations = st.sampled_from(
    [("en", ",", "."), ("", ",", "."), ("", "", "."), ("de-CH", "'", "."), ("de-CH", "’", ".")]
    + [("en", "&thinsp;", "."), ("en-IN", "indian", "."), ("de", ".", ","), ("de", "", ",")]
    + [
        ("fr", "&#x202f;", ","),
        ("ru", "&nbsp;", ","),
        ("", ".", ","),
        ("", " ", ","),
        ("", "", ","),
    ]
)
units = st.sampled_from(
    [("{sign}{}", None), ("{sign}{}%", "%"), ("{sign}{} %", "%"), ("{sign}${}", "$")]
    + [("£{sign}{}", "£"), ("{sign}{}&nbsp;€", "€"), ("{sign}{} km", "km"), ("{sign}{}°C", "°C")]
    + [("&lrm;{sign}{}*", None), ("{sign}{}<sup>[3]</sup>", None), ("USD {sign}{}", "USD")]
)


def format_numeral(number, group_separator, decimal_separator):
    integer, _, fraction = f"{abs(number):f}".partition(".")
    if group_separator == "indian":
        integer = re.sub(r"(?<=\d)(?=(\d\d)*\d{3}$)", ",", integer)
    else:
        integer = re.sub(r"(?<=\d)(?=(\d{3})+$)", group_separator, integer)
    return integer + (fraction and decimal_separator + fraction)


@settings(max_examples=400)
@given(
    st.lists(
        st.integers(-(10**4), 10**4) | st.integers(-(10**12), 10**12),
        min_size=1,
        max_size=6,
    ),
    st.integers(0, 4),
    notations,
    units,
    st.sampled_from(["-", "−", "–", "−&thinsp;"]),
    st.sampled_from(["typed", "clean"]),
)
def test_number_is_itself_or_text(integers, decimal_count, notation, unit, minus, option):
    (language, *separators), (pattern, unit_name) = notation, unit
    numbers = [Decimal(integer).scaleb(-decimal_count) for integer in integers]
    numerals = [format_numeral(number, *separators) for number in numbers]
    if not language and separators[1] == ",":  # without any evidence, "1,250" is read as English
        numbers += [Decimal("0.125"), Decimal("0.25")]
        numerals += ["0,125", "0,25"]
    texts = [pattern.format(text, sign=minus * (n < 0)) for n, text in zip(numbers, numerals)]
    values, schema = read_column(texts, language, **{option: True})
    if schema.type == "str":
        assert all(isinstance(value, str) for value in values)
        is_ambiguous = any(re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", text) for text in numerals)
        assert option == "typed" or is_ambiguous or not language
    else:
        assert (values, schema.unit) == ([float(number) for number in numbers], unit_name)


@settings(max_examples=300)
@given(st.lists(st.tuples(st.integers(1, 10**15 - 1), st.integers(-325, 325)), min_size=1))
def test_exponent_is_correctly_rounded(pairs):
    texts = [f"{Decimal(digits).scaleb(exponent):e}" for digits, exponent in pairs]
    expected = [n if sys.float_info.min <= n < math.inf else None for n in map(float, texts)]
    assert read_column(texts, column_types={"v": "float"}, errors="null")[0] == expected


DATE_FORMATS = ["{0:%Y-%m-%d}", "{0.day} {0:%B %Y}", "{0:%b}. {0.day}, {0.year}", "{0:%d-%b-%Y}"]
DATE_FORMATS += ["{0:%A, %B %d, %Y}", "{0.year}年{0.month}月{0.day}日", "{0:%Y/%m/%d}"]
NUMERIC_FORMATS = ["{0:%d/%m/%Y}", "{0:%m/%d/%Y}", "{0.day}.{0.month}.{0.year}", "{0:%m-%d-%Y}"]
ERA_CENTURIES = {13, 14, 24, 25, 26}  # of the Islamic, Persian and Buddhist calendars
TIME_FORMATS = [" {0:%H:%M:%S}", ", {0:%I:%M:%S %p}"]


@settings(max_examples=300)
@given(
    st.lists(st.datetimes(datetime(1000, 1, 1)), min_size=1, max_size=4),
    st.sampled_from(DATE_FORMATS + NUMERIC_FORMATS),
    st.sampled_from(["", *TIME_FORMATS]),
)
def test_date_is_itself_or_text(times, date_format, time_format):
    expected = [time.replace(microsecond=0) if time_format else time.date() for time in times]
    texts = [(date_format + time_format).format(value) for value in expected]
    is_ambiguous = (
        date_format in NUMERIC_FORMATS
        and all(time.day <= 12 for time in times)
        and any(time.day != time.month for time in times)
    )
    is_ambiguous |= "/" in date_format and any(time.year // 100 in ERA_CENTURIES for time in times)
    assert read_column(texts, clean=True)[0] == (texts if is_ambiguous else expected)


@given(st.datetimes(datetime(2, 1, 1), datetime(9998, 1, 1)), st.integers(-12 * 60, 14 * 60))
def test_iso_time_with_offset_is_the_same_instant(time, offset_minutes):
    time = time.replace(tzinfo=timezone(timedelta(minutes=offset_minutes)))
    assert read_column([time.isoformat()], clean=True)[0] == [time]


@given(st.integers(1, 9999), st.integers(0, 13), st.integers(0, 32))
def test_only_a_possible_date_converts(year, month, day):
    text = f"{year:04}-{month:02}-{day:02}"
    try:
        expected = date(year, month, day)
    except ValueError:
        expected = text
    assert read_column([text], clean=True)[0] == [expected]
