"""Selects tables in a document, and reads them in the form that the writers accept."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self, cast

from .._core.limits import create_budget_error
from .._dom.nodes import Document
from .._dom.parsing import parse_document
from .._tables.columns import Value, read_values
from .._tables.options import TableOptions
from .._tables.request import list_link_columns
from .._tables.rows import read_slots
from .._tables.schema import TableSchema, validate_column_names
from .._tables.selection import (
    SelectedTable,
    TableSelection,
    describe_commented_matches,
    select_tables,
)

__all__ = ["Block", "Table", "TableExtractor", "Value", "create_block"]


class Block(NamedTuple):
    """Consecutive rows of a table. `slots` is a flat list in row-major order."""

    names: list[str]
    slots: list[Value]
    schema: TableSchema | None = None  # `None` if every value is the text of its cell
    # By column index, the text of the columns whose type was inferred. See `keeps_source_text`.
    source_texts: Mapping[int, Sequence[Value]] | None = None

    @property
    def units(self) -> dict[str, str]:
        """The unit of each column that has one, by column name."""
        columns = self.schema.columns if self.schema else ()
        return {column.name: column.unit for column in columns if column.unit}

    @property
    def notes(self) -> list[str]:
        return list(self.schema.notes) if self.schema else []


def create_block(
    names: list[str], columns: Sequence[Sequence[Value]], schema: TableSchema
) -> Block:
    slots: list[Value] = [None] * sum(map(len, columns))
    for index, values in enumerate(columns):
        slots[index :: len(columns)] = values
    return Block(names, slots, schema)


@dataclass(slots=True)
class Table:
    index: int
    id: str | None
    caption: str | None
    blocks: Iterable[Block]  # at least one; all have the same names, types and units
    source: str = ""
    page: int = 0  # the index of its page among the pages that were read


@dataclass(frozen=True)
class TableExtractor:
    """A picklable function from a `Document` to its selected tables."""

    selection: TableSelection = TableSelection()
    options: TableOptions = field(default_factory=TableOptions)
    keeps_source_text: bool = False  # stacking restores the text of a column whose types conflict

    def validate(self) -> None:
        """Raise `ValueError` for an invalid `select` or `drop` selector before any input is read.

        Only the module compiles selectors, and it requires a document, so an empty one is used.
        """
        state = parse_document("")._get_location()[0]
        select_tables(state, replace(self.selection, tables=()), self.options)

    def bind_page_url(self, url: str | None) -> Self:
        """Return an extractor that resolves links against `url`, unless `base_url` is set."""
        if url is None or not self.options.link_columns or self.options.base_url is not None:
            return self
        return replace(self, options=replace(self.options, base_url=url))

    @property
    def named_columns(self) -> list[str]:
        """The names in `column_types` and `link_columns`. At least one table must have each."""
        return [*(self.options.column_types or ()), *list_link_columns(self.options)]

    def validate_named_columns(self, column_names: Collection[str]) -> None:
        """Raise `ValueError` if `column_names`, those of all tables, lacks a named column."""
        if column_names:
            validate_column_names(self.options, column_names)

    def iterate_validated(self, tables: Iterable[Table]) -> Iterator[Table]:
        """Yield `tables`, which this extractor read, then apply `validate_named_columns`."""
        column_names: dict[str, None] = {}
        for table in tables:
            for block in table.blocks if self.named_columns else ():
                column_names.update(dict.fromkeys(block.names))
            yield table
        self.validate_named_columns(column_names)

    def __call__(self, document: Document) -> list[Table]:
        """Read one of many pages. Its tables may lack the named columns."""
        return self._read_tables(document, self.select_tables(document))

    def select_tables(self, document: Document) -> list[SelectedTable]:
        return select_tables(document._get_location()[0], self.selection, self.options)

    def describe_commented_matches(self, document: Document) -> str:
        """Return a suffix for an error message if a selected table is in a comment, or else ""."""
        state = document._get_location()[0]
        return describe_commented_matches(state, self.selection, self.options)

    def read_tables(self, document: Document, selected: Sequence[SelectedTable]) -> list[Table]:
        """Read the `selected` tables of the only page."""
        return list(self.iterate_validated(self._read_tables(document, selected)))

    def _read_tables(self, document: Document, selected: Sequence[SelectedTable]) -> list[Table]:
        output_budget = remaining_budget = document._get_location()[0].budgets[1] << 10
        tables = []
        for table in selected:
            block = self._read_block(document, table.node_id)
            # JSON repeats the column names in every row.
            remaining_budget -= sum(map(len, block.names)) * table.row_count
            if remaining_budget < 0:
                raise create_budget_error("output", output_budget)
            tables.append(Table(table.index, table.id, table.caption, [block]))
        return tables

    def _read_block(self, document: Document, node_id: int) -> Block:
        state, options = document._get_location()[0], self.options
        if options.needs_columns:
            return self._read_typed_block(document, node_id)
        names, slots = read_slots(state, node_id, options.header, options.table_flags, options.drop)
        return Block(names, cast(list[Value], slots))

    def _read_typed_block(self, document: Document, node_id: int) -> Block:
        state, options = document._get_location()[0], self.options
        if self.named_columns:
            options = replace(options, requires_named_columns=False)
        names, columns, schema = read_values(state, node_id, options)
        block, forced_types = create_block(names, columns, schema), options.column_types or {}
        inferred_indexes = {
            column.name: index
            for index, column in enumerate(schema.columns)
            if column.type != "str" and column.name not in forced_types
        }
        if not (self.keeps_source_text and inferred_indexes):
            return block
        text_types: Any = {**forced_types, **dict.fromkeys(inferred_indexes, "str")}
        _, texts, _ = read_values(state, node_id, replace(options, column_types=text_types))
        return block._replace(source_texts={i: texts[i] for i in inferred_indexes.values()})
