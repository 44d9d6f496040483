"""Escapes the CSV cells that a spreadsheet would evaluate as formulas."""

import re

_SPACE = r"[ \xa0\u2009\u202f]"
_CURRENCY_SIGNS = r"$¢-¥֏؋৳฿៛\u20a0-\u20c0﷼＄￠￡￥￦"
# `A$1` and `USD5` are cell references, so letters need a space or a fraction after them.
_CURRENCY = (
    rf"(?:[{_CURRENCY_SIGNS}]{_SPACE}?|[A-Z]{{1,2}}\$(?:{_SPACE}|(?=[0-9,]++\.[0-9]))"
    rf"|(?:[A-Z]{{3}}|Rs\.?){_SPACE})"
)
_DIGITS = rf"[.,]?[0-9](?:[0-9.,'’]|(?:{_SPACE}|[°′]{_SPACE}?)(?=[0-9]))*+"
_EXPONENT = rf"[eE][-+]?[0-9]++|{_SPACE}?×{_SPACE}?10\^[-−]?[0-9]++"
_NUMBER = rf"(?:∞|{_DIGITS}(?:{_EXPONENT}|(?![eE]\b)))"
_UNIT_SIGNS = rf"%‰‱°′″℃℉⁻·.†‡▲▼△▽↑↓\u3371-\u33df{_CURRENCY_SIGNS}"
# A word that precedes a digit is a cell reference, and one that precedes `(` is a function.
_WORD = rf"(?:[^\W\d_]|[{_UNIT_SIGNS}])++(?![0-9(]|(?<=[RCrc])\[)"
_UNIT = rf"{_SPACE}?{_WORD}(?:(?:{_SPACE}|(?<=[^\W\d_])/){_WORD})*+"
_AMOUNT = rf"[-+−]?{_SPACE}?{_CURRENCY}?{_NUMBER}"
_QUANTITY = rf"{_AMOUNT}(?:{_UNIT})?+"
# A standard error, an interval, a converted value or a footnote mark.
_BRACKETS = rf"[(\[]{_QUANTITY}(?:,?{_SPACE}{_QUANTITY})?[)\]]|(?<!\*)\[[a-z]\]"
# Some spreadsheets accept a space between a function's name and its arguments.
_SPACED_CALL = rf"(?<=[^\W\d_])\s\((?!{_AMOUNT}{_UNIT}\))"
_SIGNED_QUANTITY = (
    rf"{_QUANTITY}(?:(?:{_SPACE}?[±–]|(?<![0-9]){_SPACE}){_QUANTITY})?+"
    rf"(?:(?!{_SPACED_CALL})(?:{_SPACE}|\n)?(?:\*++|{_BRACKETS}))*+"
)
_SIGNED_TEXT = rf"(?:{_SIGNED_QUANTITY}|-++|\+){_SPACE}*+\0"
# Matches the NUL before a formula. A sign starts one unless only a quantity or dashes follow.
_FORMULA = rf"\0(?=[\t\r]|\s*+(?:[=@＝＠＋－]|(?=[-+])(?!{_SIGNED_TEXT})))"
# The same without quantities. It is much faster, to compile and to run, and finds most negatives.
_CANDIDATE = re.compile(r"\0(?=[\t\r]|\s*+(?:[=@＝＠＋－]|[-+](?![0-9][0-9.,]*+\0)))")


def escape_formulas(cells: str) -> tuple[str, int]:
    """Prefix each formula in NUL-joined `cells` with `'`. Return the result and their count."""
    if not any(prefix in cells for prefix in "-=+@\t\r＝＠＋－"):
        return cells, 0
    if not _CANDIDATE.search(delimited_cells := f"\0{cells}\0"):
        return cells, 0
    delimited_cells, count = re.subn(_FORMULA, "\0'", delimited_cells)
    return delimited_cells[1:-1], count
