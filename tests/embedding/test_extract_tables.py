"""Compares the JSON of `wh_extract_tables` with the Python API."""

import datetime
import html
import json

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import wasmhtml
from support.json_values import to_json_value
from wasmhtml._runtime import abi_constants
from wasmhtml._runtime.instance_pool import InstancePool, default_pool


def reject_constant(name):
    raise AssertionError(f"{name} is not valid JSON")


def extract_tables(page, *options, label=b"", pool=default_pool):
    flags = sum(getattr(abi_constants, f"EXTRACT_{name.upper()}") for name in options)
    text = pool.submit(lambda reply: bytes(reply.text), "wh_extract_tables", page, label, flags)
    return json.loads(text.decode(), parse_constant=reject_constant)


def read_expected_tables(page, *option_names):
    options = {"typed": False} | dict.fromkeys(option_names, True)
    document = wasmhtml.parse(page, unwrap_comments=options.pop("unwrap_comments", False))
    tables = []
    for info in document.describe_tables():
        schema = info.element.get_schema(**options)
        table = {key: getattr(info, key) for key in ("id", "caption", "is_layout", "is_hidden")}
        table["columns"] = [
            {"name": c.name, "type": c.type, "unit": c.unit} for c in schema.columns
        ]
        table["rows"] = [list(record.values()) for record in info.element.records(**options)]
        tables.append(to_json_value(table | {"notes": schema.notes}))
    return tables


def extract_column(cells, *options):
    rows = "".join(f"<tr><td>x<td>{html.escape(cell)}" for cell in cells)
    page = f"<html lang=en><table><thead><tr><th>k<th>v<tbody>{rows}".encode()
    (table,) = extract_tables(page, *options, label=b"utf-8")
    return [row[1] for row in table["rows"]]


@pytest.mark.parametrize(
    "options",
    ["", "typed", "clean", "typed accounting", "raw", "clean link_columns unwrap_comments"],
)
def test_json_equals_the_python_results(options, pages, case_pages):
    for path in [*pages, *case_pages]:
        page, names = path.read_bytes(), options.split()
        tables, expected = extract_tables(page, *names), read_expected_tables(page, *names)
        assert repr(tables) == repr(expected), path.name  # repr distinguishes 1 from 1.0


DECIMALS = st.builds(
    "{}{}.{}e{:+}".format,
    st.sampled_from(["", "-"]),
    st.integers(1, 9),
    st.integers(0, 10**14 - 1),
    st.integers(-307, 307),
) | st.builds("{:.{}f}".format, st.floats(-1e6, 1e6), st.integers(4, 8))


@given(st.lists(DECIMALS, max_size=30))
@example(["1.0e+15", "1.0e+23", "9.99999999999999e+307", "3.0e-308", "-0.0", "1.0e-19"])
def test_numbers_round_trip(cells):
    cells = ["0.5", *cells]
    assert repr(extract_column(cells, "typed")) == repr(list(map(float, cells)))


@given(st.lists(st.integers(1 - 10**15, 10**15 - 1), min_size=1))
def test_integers_round_trip(values):
    assert repr(extract_column(map(str, values), "typed")) == repr(values)


FIRST_DATETIME = datetime.datetime(1000, 1, 2)
LEAP_CYCLE = [
    datetime.date(1900, 1, 1) + datetime.timedelta(days) for days in range(0, 146_097, 73)
]


@given(
    st.lists(st.dates(FIRST_DATETIME.date()), min_size=1)
    | st.lists(st.datetimes(FIRST_DATETIME), min_size=1)
    | st.lists(st.datetimes(FIRST_DATETIME, timezones=st.just(datetime.UTC)), min_size=1)
)
@example(LEAP_CYCLE)
@example([datetime.date(year, *day) for year in range(1890, 2310) for day in [(1, 1), (12, 31)]])
def test_dates_are_in_iso_form(values):
    cells = [value.isoformat() for value in values]
    assert extract_column(cells, "clean") == cells


@given(st.text(st.characters(blacklist_characters="\0\r", blacklist_categories=["Cs"])))
@example("".join(map(chr, range(1, 13))) + '\x1f"\\\x7f\u2028')
def test_any_text_is_escaped(text):
    assert extract_column([f"a{text}a"], "raw") == [f"a{text}a"]


@given(st.binary(), st.sampled_from([b"", b"utf-8", b"utf-16le", b"shift_jis"]))
def test_output_is_valid_json_for_any_bytes(data, label):
    page = b"<table id='%b'><caption>%b<tr><th>%b<tr><td>%b" % (data, data, data, data)
    assert isinstance(extract_tables(page, "clean", label=label), list)


def test_errors():
    with pytest.raises(LookupError, match="unknown encoding"):
        extract_tables(b"", label=b"klingon")
    with pytest.raises(wasmhtml.SandboxError):
        default_pool.submit(
            bool, "wh_extract_tables", b"", b"", abi_constants.EXTRACT_ALL_FLAGS + 1
        )
    pool = InstancePool(wasmhtml.Limits(output=100_000, output_per_byte=0), True)
    assert extract_tables(b"<table><td>" + b"a" * 5000, pool=pool)
    with pytest.raises(wasmhtml.LimitError, match="output"):  # each byte becomes six
        extract_tables(b"<table><td>" + b"\1" * 5000, "raw", label=b"utf-8", pool=pool)
