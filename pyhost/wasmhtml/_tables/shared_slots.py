"""Decodes large table replies, and enforces the output budget on what they allocate."""

import re
import sys
from collections.abc import Iterator
from itertools import chain, repeat
from operator import lt

from .._core.limits import create_budget_error
from .._runtime.abi_constants import COST_OF_BYTE
from .._runtime.reply import create_reply_error, split_strings

# A larger text is decoded in pieces, because one wide character widens the whole decoded string.
_MAX_WHOLE_TEXT_SIZE = 1 << 20
_PIECE_SIZE = 1 << 18
_COST_OF_REFERENCE = 8
_EXPORT = "wh_tables"
_find_terminator = re.compile(b"\0").search


def split_budgeted_text(
    text: memoryview, budget: int, export: str = _EXPORT, start: int = 0
) -> list[str]:
    """Decode `text` from offset `start` as NUL-terminated strings.

    Their total size and the cost of the bytes before `start` must be within `budget` bytes.
    """
    measures_strings = len(text) * COST_OF_BYTE > budget
    if not measures_strings and len(text) <= _MAX_WHOLE_TEXT_SIZE:
        return split_strings(text[start:] if start else text, export)
    strings: list[str] = []
    remaining_budget = budget - start * COST_OF_BYTE
    if remaining_budget < 0:
        raise create_budget_error("output", budget)
    while start < len(text):
        terminator = _find_terminator(text, start + _PIECE_SIZE)
        end = terminator.end() if terminator else len(text)
        if (end - start) * COST_OF_BYTE > remaining_budget:
            raise create_budget_error("output", budget)
        piece = split_strings(text[start:end], export)
        if measures_strings:
            remaining_budget -= sum(map(sys.getsizeof, filter(None, piece)))
        strings += piece
        start = end
    return strings


def expand_runs(
    words: list[int], strings: list[str], budget: int
) -> tuple[list[int], Iterator[str], int]:
    """Return the shapes in `words`, an iterator over the slots, and the number of slots."""
    runs_start = len(words) - 1 - 2 * words[-1]
    if not 0 < runs_start < len(words) - 1:
        detail = f"expected a run count from 1 to {len(words) // 2 - 1}; got {words[-1]}"
        raise create_reply_error(_EXPORT, detail)
    indexes, run_lengths = words[runs_start:-1:2], words[runs_start + 1 : -1 : 2]
    if not all(map(lt, indexes, [*indexes[1:], len(strings)])):
        detail = f"expected ascending string indexes below {len(strings)}; got {indexes[:10]}"
        raise create_reply_error(_EXPORT, detail)
    repeated_count = sum(run_lengths)
    if repeated_count * _COST_OF_REFERENCE > budget:
        raise create_budget_error("output", budget)

    def generate_pieces() -> Iterator[list[str] | Iterator[str]]:
        start = 0
        for index, run_length in zip(indexes, run_lengths):
            yield strings[start:index]
            yield repeat(strings[index], run_length)
            start = index + 1
        yield strings[start:]

    slot_count = len(strings) - len(indexes) + repeated_count
    return words[:runs_start], chain.from_iterable(generate_pieces()), slot_count
