"""Number parsing, formatting and `mod` return exactly the same results as Python."""

import math
import random
import struct
from decimal import Context, Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

import wasmhtml

EXACT_CONTEXT = Context(prec=2000)


@pytest.fixture(scope="module")
def xpath():
    return wasmhtml.parse("").xpath


def generate_edge_case_doubles():
    rng = random.Random(0)
    for exponent in range(-1074, 1024):
        yield from (2.0**exponent, math.nextafter(2.0**exponent, 0))
    for exponent in range(-323, 309):
        power = float(f"1e{exponent}")
        yield from (math.nextafter(power, 0), power, math.nextafter(power, math.inf))
    for _ in range(2000):
        yield struct.unpack("<d", struct.pack("<Q", rng.randrange(0x7FF << 52)))[0]
        yield round(rng.uniform(0, 1000), rng.randrange(5))
    yield math.nextafter(math.inf, 0)


def test_shortest_decimal_round_trips(xpath):
    for number in generate_edge_case_doubles():
        text = f"{Decimal(repr(number)).normalize():f}"
        assert xpath("string($n)", n=number) == text
        assert xpath("number($text)", text=text) == number


def test_halfway_cases_are_rounded_correctly(xpath):
    for number in list(generate_edge_case_doubles())[::-7]:
        halfway = EXACT_CONTEXT.fma(Decimal(math.ulp(number)), Decimal("0.5"), Decimal(number))
        for value in (EXACT_CONTEXT.next_minus(halfway), halfway, EXACT_CONTEXT.next_plus(halfway)):
            assert xpath("number($text)", text=f"{value:f}") == float(value)


@given(st.from_regex(r"-?([0-9]{1,25}\.?|[0-9]{0,25}\.[0-9]{1,25})", fullmatch=True))
def test_decimal_parsing_matches_python(xpath, text):
    assert repr(xpath(text)) == repr(xpath("number($t)", t=f" {text}\n")) == repr(float(text))


@pytest.mark.parametrize(
    "text, number",
    [
        ("9" * 400, math.inf),
        ("2" + "0" * 308, math.inf),
        ("0." + "0" * 400 + "1", 0),
        ("0." + "0" * 323 + "2", 0),
        ("0." + "0" * 323 + "3", 5e-324),
        ("0" * 5000, 0),
        ("0" * 5000 + "1." + "0" * 5000, 1),
    ],
    ids=lambda value: str(value)[-8:],
)
def test_overflow_underflow_and_long_inputs(xpath, text, number):
    assert xpath("number($text)", text=text) == number


@pytest.mark.parametrize("text", ["", " ", "-", ".", "+1", "1e3", "1,0", "1 0", "1.2.", "\f1", "٣"])
def test_invalid_number_is_nan(xpath, text):
    assert math.isnan(xpath("number($text)", text=text))


@given(st.floats(), st.floats())
def test_mod(xpath, a, b):
    expected = math.fmod(a, b) if b and not math.isinf(a) else math.nan
    assert repr(xpath("$a mod $b", a=a, b=b)) == repr(expected)


def test_signed_zeros_are_equal_in_node_set_comparison():
    assert len(wasmhtml.parse("<p>-0<p>0<p>x").xpath("//p[number() = //p[1]]")) == 2
