"""Escapes page text so that a terminal does not interpret it."""

import re
from collections.abc import Sequence
from datetime import datetime
from typing import cast

from .table_extractor import Value

# Controls other than tab and line feed, line separators, bidirectional controls and surrogates.
_UNPRINTABLE = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]",
)


def format_slots(slots: Sequence[Value]) -> list[str]:
    """Return `slots` as text: "" for a missing value, and ISO 8601 for a date or date-time."""
    return [
        "" if slot is None else slot.isoformat() if type(slot) is datetime else str(slot)
        for slot in slots
    ]


def escape_controls(text: str) -> str:
    """Replace each control character with an escape sequence such as `\\x1b`."""
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def escape_to_one_line(text: str) -> str:
    return escape_controls(text.replace("\n", " ").replace("\t", " "))


def escape_json_controls(text: str) -> str:
    """Return equivalent JSON in which every control character is escaped."""
    if text.isascii() and "\x7f" not in text:
        return text
    return _UNPRINTABLE.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def join_slots(slots: Sequence[Value]) -> str:
    """Join `slots` with NUL, which no cell contains. One string is faster to search or store."""
    try:
        return "\0".join(cast(Sequence[str], slots))
    except TypeError:
        return "\0".join(format_slots(slots))
