"""Finds one type for a column that several tables have, without losing a value."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from html import escape
from typing import Any

from .._dom.parsing import parse_document
from .._tables.columns import read_values
from .._tables.options import TableOptions
from .layouts import TEXT, ColumnType
from .table_extractor import Value

# An int has at most 15 digits, so a float holds it exactly.
_WIDER_TYPES = {frozenset(["int", "float"]): "float", frozenset(["date", "datetime"]): "datetime"}
# Beyond these, the texts of a column cannot all be markers of missing values, such as "N/A".
_MAX_MARKER_COUNT = 32
_MAX_MARKER_LENGTH = 32


def _is_optional_unit(unit: str) -> bool:
    """Return whether a cell may omit `unit`, as it may within one table."""
    return unit == "%" or any(unicodedata.category(character) == "Sc" for character in unit)


def _are_missing_markers(texts: set[Any], type_name: str, options: TableOptions) -> bool:
    """Return whether the module reads all of `texts` as missing in a column of `type_name`."""
    example = "2000-01-01" if type_name.startswith("date") else "1"
    rows = "".join(f"<tr><td>{escape(text)}" for text in (example, *texts))
    table = parse_document(f"<table>{rows}").find("table")
    assert table is not None
    probe_options = replace(options, header=None, drop=None, column_types=None, link_columns=None)
    state, node_id = table._get_location()
    _, [values], _ = read_values(state, node_id, probe_options)
    return values.count(None) == len(texts)


@dataclass(slots=True)
class ColumnEvidence:
    """What the tables that were read so far contain in one column. Its size is bounded."""

    declared_type: ColumnType = TEXT  # applies if the column has no value
    types: set[str] = field(default_factory=set)  # other than "str"
    units: set[str | None] = field(default_factory=set)
    texts: set[Any] | None = field(default_factory=set)  # `None`: not all are short markers

    def add_values(self, column_type: ColumnType, values: Sequence[Any]) -> None:
        if column_type.type == "str":
            return self._add_texts(values)
        self.declared_type = column_type
        if all(value is None for value in values):
            return
        self.types.add(column_type.type)
        if len(self.units) < 3 or column_type.unit == "mixed":
            self.units.add(column_type.unit)

    def _add_texts(self, values: Sequence[Value]) -> None:
        if self.texts is not None:
            self.texts.update(filter(None, values))
            if len(self.texts) > _MAX_MARKER_COUNT or any(
                len(text) > _MAX_MARKER_LENGTH for text in self.texts
            ):
                self.texts = None

    def resolve_type(self, options: TableOptions, is_forced: bool) -> ColumnType:
        """Return the type of the stacked column, which is `TEXT` if the tables conflict."""
        if not self.types:
            return self.declared_type if self.texts == set() else TEXT
        type_name = _WIDER_TYPES.get(frozenset(self.types))
        if len(self.types) == 1:
            [type_name] = self.types
        if (
            type_name is None
            or self.texts is None
            or (self.texts and not _are_missing_markers(self.texts, type_name, options))
        ):
            return TEXT
        units = [unit for unit in self.units if unit]
        if len(self.units) == 1 or (len(units) == 1 and _is_optional_unit(units[0])):
            return ColumnType(type_name, units[0] if units else None)
        return ColumnType(type_name, "mixed") if is_forced or "mixed" in units else TEXT
