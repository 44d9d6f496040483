"""Writes the tables of one page, which is parsed or, if it is large, streamed."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import cast

from .._api.batch_reader import format_page_name
from .._api.table_stream import describe_commented_match, read_table_batches
from .._core.limits import MIB
from .._export.table_extractor import Block, Table, TableExtractor, Value, create_block
from .._input.rereadable import RereadablePage
from .._tables.selection import SelectedTable, TableKey, TableLabel, TableSelection
from .._tables.streaming import TableSelectionError, TextBatch
from .inputs import Inputs
from .output import Output

_MAX_PARSED_SIZE = 8 * MIB
_MAX_LISTED_TABLES = 10


def format_not_found(extractor: TableExtractor) -> str:
    has_filter = replace(extractor.selection, tables=()) != TableSelection()
    return "no table matches" if has_filter else "no tables were found"


def _create_ambiguity_error(
    tables: Sequence[SelectedTable | TableLabel], table_count: int
) -> ValueError:
    indexes = ", ".join(str(table.index) for table in tables[:_MAX_LISTED_TABLES])
    if table_count > _MAX_LISTED_TABLES:
        indexes += ", ..."
    return ValueError(
        f"there are {table_count:,} tables ({indexes}): select one with --table "
        "(see wasmhtml list), or use --all, or a directory/ as --output"
    )


def _stream_blocks(
    inputs: Inputs, page: RereadablePage, extractor: TableExtractor
) -> Iterator[Block]:
    key = next(map(TableKey.from_index_or_name, extractor.selection.tables), None)
    for batch in read_table_batches(page, key, extractor.options, inputs.unwrap_comments):
        if isinstance(batch, TextBatch):
            yield Block(batch.names, cast(list[Value], batch.slots))
        else:
            yield create_block(*batch)


def _stream_table(inputs: Inputs, page: RereadablePage, extractor: TableExtractor) -> Table:
    blocks = _stream_blocks(inputs, page, extractor)
    try:
        first_block = next(blocks)
    except TableSelectionError as error:
        if error.table_count:
            raise _create_ambiguity_error(error.labels, error.table_count) from None
        hint = describe_commented_match(page, None, error)
        raise LookupError(format_not_found(extractor) + hint) from None
    return Table(0, None, None, chain(iter([first_block]), blocks))


def _parse_tables(
    inputs: Inputs, page: RereadablePage, extractor: TableExtractor, requires_single_table: bool
) -> list[Table]:
    document = page.parse(inputs.unwrap_comments)
    selected = extractor.select_tables(document)
    if not selected:
        hint = extractor.describe_commented_matches(document)
        raise LookupError(format_not_found(extractor) + hint)
    if requires_single_table and len(selected) > 1:
        raise _create_ambiguity_error(selected, len(selected))
    source = format_page_name(inputs.sources[0], page.member)
    return [replace(table, source=source) for table in extractor.read_tables(document, selected)]


def write_single_page(inputs: Inputs, extractor: TableExtractor, output: Output) -> None:
    requires_single_table = output.requires_single_table
    with inputs.open_single_page(_MAX_PARSED_SIZE) as page:
        extractor = extractor.bind_page_url(page.url)
        if requires_single_table and extractor.selection.can_stream and not page.fits_lookahead():
            output.write([_stream_table(inputs, page, extractor)])
        else:
            output.write(_parse_tables(inputs, page, extractor, requires_single_table))
