"""Writes tables as CSV, TSV, JSON or JSON Lines."""

import io
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date, datetime
from typing import Any

from .escaping import escape_json_controls, join_slots
from .formulas import escape_formulas
from .layouts import Sheet, split_block
from .table_extractor import Block, Table, Value

_MAX_TEMPLATE_SIZE = 1 << 19
_JSON_ENCODERS: dict[type, Callable[[Any], str]] = {
    int: repr,
    float: repr,
    bool: lambda value: "true" if value else "false",
    type(None): lambda _: "null",
    date: lambda value: f'"{value.isoformat()}"',
    datetime: lambda value: f'"{value.isoformat()}"',
    tuple: lambda value: encode_json(value),
}


class DelimitedWriter:
    """Formats CSV or TSV, and counts the formulas that it escapes."""

    def __init__(self, delimiter: str, should_escape_formulas: bool) -> None:
        self._delimiter = delimiter
        self._should_escape_formulas = should_escape_formulas
        self.escaped_formula_count = 0

    def format_sheet(self, sheet: Sheet, include_header: bool) -> Iterator[str]:
        if include_header and sheet.names:
            yield self._format_rows(sheet.names, len(sheet.names))
        for chunk in sheet.chunks:
            yield self._format_rows(chunk, len(sheet.names))

    def _format_rows(self, slots: Sequence[Value], column_count: int) -> str:
        cells = join_slots(slots)
        if self._should_escape_formulas:
            cells, count = escape_formulas(cells)
            self.escaped_formula_count += count
        rows = zip(*[iter(cells.split("\0"))] * column_count)
        if column_count > 1 and not any(special in cells for special in self._delimiter + '"\n\r'):
            return "\n".join(map(self._delimiter.join, rows)) + "\n"  # four times as fast as csv
        import csv

        # csv does not quote a lone carriage return, which readers treat as a row terminator.
        quoting = csv.QUOTE_ALL if "\r" in cells else csv.QUOTE_MINIMAL
        text = io.StringIO()
        writer = csv.writer(text, delimiter=self._delimiter, lineterminator="\n", quoting=quoting)
        writer.writerows(rows)
        return text.getvalue()


def encode_json(value: object) -> str:
    import json

    return escape_json_controls(json.dumps(value, ensure_ascii=False))


def _format_records(block: Block, prefix: str, suffix: str) -> Iterator[str]:
    """Yield each row as `prefix` + JSON object + `suffix`. A template avoids a dict per row."""
    from json.encoder import encode_basestring  # type: ignore[attr-defined]

    encoders = {str: encode_basestring, **_JSON_ENCODERS}
    pairs = ", ".join(encode_basestring(name) + ": \0" for name in block.names)
    template = f"{prefix}{{{pairs}}}{suffix}".replace("%", "%%").replace("\0", "%s")
    for chunk in split_block(block, _MAX_TEMPLATE_SIZE * len(block.names) // len(template)):
        try:
            values = tuple(map(encode_basestring, chunk))
        except TypeError:
            values = tuple([encoders[type(value)](value) for value in chunk])
        yield escape_json_controls(template * (len(chunk) // len(block.names)) % values)


def format_json_lines(blocks: Iterable[Block]) -> Iterator[str]:
    for block in blocks:
        yield from _format_records(block, "", "\n")


def format_labelled_json_lines(tables: Iterable[Table]) -> Iterator[str]:
    for table in tables:
        for block in table.blocks:
            label: dict[str, object] = {"source": table.source, "table": table.index}
            if units := block.units:
                label["units"] = units
            yield from _format_records(block, encode_json(label)[:-1] + ', "record": ', "}\n")


def _join_array_items(fragments: Iterable[str]) -> Iterator[str]:
    """Yield a JSON array. In `fragments`, a comma precedes every element."""
    fragments = iter(fragments)
    first_fragment = next(fragments, None)
    yield "[]" if first_fragment is None else "[" + first_fragment[1:]
    yield from fragments
    yield "" if first_fragment is None else "\n]"


def format_json_array(blocks: Iterable[Block]) -> Iterator[str]:
    yield from _join_array_items(
        text for block in blocks for text in _format_records(block, ",\n  ", "")
    )


def format_labelled_json(tables: Iterable[Table]) -> Iterator[str]:
    def generate_fragments() -> Iterator[str]:
        for table in tables:
            [block] = table.blocks
            label: dict[str, object] = {"source": table.source, "table": table.index}
            label |= {"id": table.id, "caption": table.caption, "columns": block.names}
            if block.units:
                label["units"] = block.units
            if block.notes:
                label["notes"] = block.notes
            yield ",\n" + encode_json(label)[:-1]
            yield ', "records": '
            yield from format_json_array([block])
            yield "}"

    return _join_array_items(generate_fragments())
