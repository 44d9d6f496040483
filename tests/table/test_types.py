"""Column type inference."""

from decimal import Decimal
from html import escape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import wasmhtml


def read_typed_values(*texts, prefix="", adjacent_text="x", **options):
    """Return the typed values of a column of `texts`, and assert that records and Arrow agree."""
    rows = "".join(f"<tr><td>{escape(text)}<td>{adjacent_text}" for text in texts)
    table = wasmhtml.parse(f"{prefix}<table><tr><th>v<th>w{rows}").find("table")
    values = [record["v"] for record in table.records(typed=True, **options)]
    assert repr(table.to_arrow(**options)["v"].to_pylist()) == repr(values)
    return values


@pytest.mark.parametrize(
    "text, value",
    [("0", 0), ("-7", -7), ("−7", -7), ("1,250", 1250), ("-12,345,678", -12_345_678)]
    + [("999999999999999", 999_999_999_999_999), ("999,999,999,999,999", 999_999_999_999_999)]
    + [("0.5", 0.5), (".456", 0.456), ("-.5", -0.5), ("2.0", 2.0), ("1,234.50", 1234.5)]
    + [
        ("1.250", 1.25),
        ("0.00000000000001", 1e-14),
        ("6.681500E+08", 6.6815e8),
        ("1.5e-7", 1.5e-7),
    ]
    + [("1e+5", 1e5), ("2e-04", 2e-4), ("1.5E+99", 1.5e99), ("6.118e-41", 6.118e-41)]
    + [
        ("–3", -3),
        ("- 1", -1),
        ("−\u200956", -56),
        ("\u200e120", 120),
        ("\u202a-5\u202c", -5),
    ],
)
def test_number_is_converted(text, value):
    assert repr(read_typed_values(text, "")) == repr([value, None])


@pytest.mark.parametrize(
    "text",
    "0042 00 -01 01.5 0,123 1234567890123456 1,234,567,890,123,456 1.234567890123456 12E3"
    " 1.5E3 12.5E+3 1.5E+ 1.5E+309 1e-308 1.5E+3x +990 (0.35) 2,5 1,2345"
    " 1234,567 1,23,456 ,123 123, 1,,234"
    " 1.234,5 1.2.3 5. . --1 1- —3 ? TBA inf true 0x1F 1_000 $5 5% ５ ٣ 410^2".split()
    + ["1 234", "1 km"],
)
def test_non_number_leaves_column_as_text(text):
    assert read_typed_values("1", text, "") == ["1", text, None]


def test_one_fraction_makes_a_column_of_floats():
    assert repr(read_typed_values("1", "2.5", "")) == repr([1.0, 2.5, None])
    assert read_typed_values("", "") == [None, None]


@pytest.mark.parametrize(
    "prefix",
    [
        "<html lang=de>",
        "<html lang=' PT_br'>",
        "<html lang=en><div lang=fr-CA><p>",
        "<p xml:lang=ru>",
    ]
    + ["<meta http-equiv=Content-Language content=es>", "<html lang=en-ZA>"]
    + ["<meta http-equiv=Content-Language content='de, en'>"],
)
def test_decimal_comma_language_leaves_ambiguous_columns_as_text(prefix):
    assert read_typed_values("1.250", "3", prefix=prefix) == ["1.250", "3"]
    assert read_typed_values("1,250", prefix=prefix) == ["1,250"]
    assert read_typed_values("1250", prefix=prefix) == [1250]
    assert read_typed_values("1.250", "3.5", prefix=prefix) == [1.25, 3.5]
    assert read_typed_values("1,250", "1,250,000", prefix=prefix) == [1250, 1_250_000]
    assert read_typed_values("1.250", prefix=prefix, decimal=".") == [1.25]
    assert read_typed_values("1.250", prefix=prefix, decimal=",") == [1250]


META = "<meta http-equiv=Content-Language content='{}'>".format


@pytest.mark.parametrize(
    "prefix, language",
    [
        (META("de") + META("en"), "en"),
        (META("en") + META("de"), "de"),
        (META("en") + "<body>" + META("de"), "de"),
        (META("de") + META(" ") + "<meta http-equiv=Content-Language>", "de"),
        (META("en") + META("de, fr"), "en"),
        ("<html lang=en>" + META("de"), "en"),
        ("<html lang=en><svg lang=en xml:lang=de><foreignObject>", "de"),
    ],
)
def test_lang_selector_and_typing_use_the_same_language(prefix, language):
    assert wasmhtml.parse(f"{prefix}<table>").select(f"table:lang({language})")
    assert read_typed_values("1.250", prefix=prefix) == [{"de": "1.250", "en": 1.25}[language]]


def test_language_follows_edits_and_is_not_shared_between_documents():
    markup = "<table><tr><th>v<tr><td>1.250"
    german, english = (wasmhtml.parse(META(language) + markup) for language in ("de", "en"))
    assert german.find("table").records(typed=True) == [{"v": "1.250"}]
    assert english.find("table").records(typed=True) == [{"v": 1.25}]
    assert german.select("table:lang(de)")
    del german.find("meta").attrs["http-equiv"]
    assert german.find("table").records(typed=True) == [{"v": 1.25}]
    assert not german.select("table:lang(de)")


@pytest.mark.parametrize("language", ["en", "", "de-CH", "es-MX", "fil", "ja", "d"])
def test_decimal_point_language_converts_ambiguous_columns(language):
    assert read_typed_values("1.250", prefix=f"<html lang=de><body lang='{language}'>") == [1.25]


@pytest.mark.parametrize(
    "adjacent_text", ["2,5", "1.480,00", "0,125", "1.234.567", "€ 2,50", "1 234,5 km²"]
)
def test_decimal_comma_in_another_cell_leaves_ambiguous_column_as_text(adjacent_text):
    assert read_typed_values("1.250", adjacent_text=adjacent_text) == ["1.250"]


@pytest.mark.parametrize(
    "adjacent_text", ["1,234", "1,2,3", "May 5, 2020", "192.168.100.200", "Smith, J."]
)
def test_other_commas_do_not_affect_conversion(adjacent_text):
    assert read_typed_values("1.250", adjacent_text=adjacent_text) == [1.25]


@pytest.mark.parametrize(
    "options, texts, values",
    [
        ({"decimal": ","}, ["2,5", "1.480,00"], [2.5, 1480.0]),
        ({"thousands": "."}, ["2,5", "1.480"], [2.5, 1480.0]),
        ({"decimal": ","}, ["2.5"], ["2.5"]),
        ({"decimal": ",", "thousands": " "}, ["1\xa0480,5", "2\u202f000"], [1480.5, 2000.0]),
        ({"thousands": "\xa0"}, ["1\xa0480"], [1480]),
        ({"thousands": "’", "decimal": "·"}, ["1’480·5"], [1480.5]),
        ({"thousands": None}, ["1,480"], ["1,480"]),
        ({"na_values": "—"}, ["—", "1", ""], [None, 1, None]),
        ({"na_values": ["NA", -9]}, ["NA", "-9", "-9.0", "na"], [None, None, None, "na"]),
    ],
)
def test_separator_and_na_values_options(options, texts, values):
    assert repr(read_typed_values(*texts, **options)) == repr(values)


@pytest.mark.parametrize(
    "options",
    [{"decimal": ""}, {"decimal": None}, {"decimal": "1"}, {"thousands": ",,"}, {"thousands": "-"}]
    + [{"decimal": ",", "thousands": ","}, {"typed": False, "na_values": "x"}],
)
def test_invalid_options_are_rejected(options):
    with pytest.raises(ValueError, match="decimal|thousands"):
        wasmhtml.parse("<table><td>1").find("table").records(**{"typed": True, **options})


numbers = st.one_of(
    st.from_regex(r"[-−]?[0-9]{0,9}(,[0-9]{3}){0,3}(\.[0-9]{1,9})?", fullmatch=True),
    st.from_regex(r"-?[0-9]\.[0-9]{1,14}E[-+][0-2][0-9]", fullmatch=True),
    st.text("0123456789,.-+eE", max_size=8),
)


@settings(max_examples=250)
@given(st.lists(numbers, min_size=1, max_size=3))
def test_typed_value_round_trips(texts):
    for text, value in zip(texts, read_typed_values(*texts), strict=True):
        if isinstance(value, int | float):
            assert Decimal(repr(value)) == Decimal(text.replace(",", "").replace("−", "-"))
        else:
            assert value == (text or None)


@given(st.integers(1 - 10**15, 10**15 - 1), st.integers(0, 14), st.sampled_from(["", ","]))
def test_every_number_of_fifteen_digits_converts(digits, decimals, separator):
    number = Decimal(digits).scaleb(-decimals)
    assert read_typed_values(f"{number:{separator}f}") == [float(number)]


@pytest.mark.parametrize(
    "na_value, missing_texts, other_text",
    [
        (-9.0, ["-9", "-9.0"], "-9.00"),
        (0, ["0", "0.0"], "00"),
        (2.5, ["2.5"], "2"),
        (Decimal("7.00"), ["7", "7.0", "7.00"], "70"),
        (2**53 + 1, [str(2**53 + 1)], str(2**53)),
        (10**30, [str(10**30)], "0"),
        (float("nan"), ["nan"], "0"),
        ("9", ["9"], "9.0"),
        ("n\xa0a", ["n a", "n\u202fa"], "na"),
    ],
)
def test_na_value_matches_its_spellings(na_value, missing_texts, other_text):
    values = read_typed_values(*missing_texts, other_text, "x", na_values=na_value)
    assert values == [None] * len(missing_texts) + [other_text, "x"]


def test_na_values_are_not_normalized_for_raw_text():
    assert read_typed_values("n\xa0a", "n a", na_values="n\xa0a", raw=True) == [None, "n a"]


@pytest.mark.parametrize("na_values", [[-9], {"a": -9}])
def test_normalized_na_values_apply_to_converter_results(na_values):
    page = "<table><tr><th>a<tr><td>-9<tr><td>-9.0<tr><td>1"
    (frame,) = wasmhtml.read_html(page, na_values=na_values, converters={"a": str})
    assert frame["a"].isna().tolist() == [True, True, False]
