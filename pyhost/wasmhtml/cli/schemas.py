"""Presents the column types and units of tables."""

from dataclasses import replace

from .._export.table_extractor import Block, Table, Value, create_block
from .._tables.schema import ColumnSchema, TableSchema

_SCHEMA_COLUMNS = [
    ColumnSchema("name", "str", None, 0, None),
    ColumnSchema("type", "str", None, 0, None),
    ColumnSchema("unit", "str", None, 0, None),
    ColumnSchema("null_count", "int", None, 0, None),
    ColumnSchema("first_unconverted_value", "str", None, 0, None),
]


def create_schema_table(table: Table) -> Table:
    """Return a table with one row for each column of `table`, which must be typed."""
    null_counts: dict[str, int] = {}
    unconverted_values: dict[str, Value] = {}
    for block in table.blocks:
        assert block.schema is not None
        schema = block.schema
        for index, column in enumerate(schema.columns):
            null_count = block.slots[index :: len(block.names)].count(None)
            null_counts[column.name] = null_counts.get(column.name, 0) + null_count
            if unconverted_values.get(column.name) is None:
                unconverted_values[column.name] = column.first_unconverted_value
    columns: list[list[Value]] = [
        [*null_counts],
        [column.type for column in schema.columns],
        [column.unit for column in schema.columns],
        [*null_counts.values()],
        [*unconverted_values.values()],
    ]
    names = [column.name for column in _SCHEMA_COLUMNS]
    output_schema = TableSchema(columns=_SCHEMA_COLUMNS, notes=schema.notes)
    return replace(table, blocks=[create_block(names, columns, output_schema)])


def append_units_to_names(table: Table) -> Table:
    """Return `table` with names such as `Share (%)`, for the formats that are only displayed."""

    def rename_columns(block: Block) -> Block:
        units = block.units
        names = [
            f"{name} ({units[name]})" if name in units and f"({units[name]})" not in name else name
            for name in block.names
        ]
        return block._replace(names=names)

    return replace(table, blocks=map(rename_columns, table.blocks))
