import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wasmhtml._export.formulas import escape_formulas

QUANTITIES = """-5 °C|-6.0°|-3.2 pp|-$1.2M|-₹500|-0.5*|-1.2 (0.3)|+0.25***|-0.5** (0.1)|-1,234.5 €
-5\xa0km/h|-9.8 m/s²|-1.2 ± 0.3|-1.2 [-2.0, -0.4]|-5 °C (23 °F)|-28 m (−92 ft)|-12[a]|-4.1%†|- 5
-US$1.5 billion|-USD 500|-R$ 5,00|+2.5 (+1.1%)|-3 to -1|-1 000 kr.|-5万円|-1e-3|-2 eV|-$.50
-40 ℃|-3 ㎞|-4.5 ▼|-33°52′S|-1.2×10^3|-∞|-5 m s⁻¹"""
FORMULAS = """-A1|-$A$1|-A$1|-US$5|-USD5|-1:1|-$1:$2|-5*A1|-5 A1|-5 A$1|-1*name|-5/name|-5%+A1
-1+SUM(1)|-1 SUM(1)|-1 SUM (1)|-SUM (1)|-1 (A1)|-1*(A1)|-1*(x)|-1*(NOW())|-1&B2|-1 'a'!A1|-1,A1
+1;=A1|-1\t=A1|-5 °C\n=A1|-name|-1 R1C1|-1 RC[1]|-1*[a]|-1%*x|-5%/x"""


@pytest.mark.parametrize("text", re.split(r"[|\n]", QUANTITIES))
def test_signed_quantity_is_unchanged(text):
    assert escape_formulas(text) == (text, 0)


@pytest.mark.parametrize("text", re.split(r"\||\n(?!=)", FORMULAS))
def test_possible_call_or_reference_is_escaped(text):
    assert escape_formulas(f"a\0{text}\0-1") == (f"a\0'{text}\0-1", 1)


def test_standard_error_on_a_second_line_is_unchanged():
    assert escape_formulas("-1.2**\n(0.3)\0-1 SUM\n(1)") == ("-1.2**\n(0.3)\0'-1 SUM\n(1)", 1)


TOKENS = [*"15 .,$%°*/()[]+-:&!", "km", "A1", "$B$2", "SUM(", "|"]


@settings(max_examples=1000)
@given(tokens=st.lists(st.sampled_from(TOKENS), max_size=6))
def test_unescaped_cell_has_no_call_reference_or_named_operand(tokens):
    text = "-1" + "".join(tokens)
    if not escape_formulas(text)[1]:
        assert not re.search(r"[A-Za-z]\$?[0-9]|[A-Za-z]\(|[:&!|]|[-+*] *[(\[]?[A-Za-z]", text)
