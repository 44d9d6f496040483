"""`wasmhtml list`: prints the properties that identify each table of a page."""

import argparse
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain
from typing import Any

from .._api.batch_reader import format_page_name
from .._api.table_stream import list_page_tables
from .._core.limits import MIB
from .._dom.nodes import Document
from .._export import writers
from .._export.escaping import escape_to_one_line
from .._export.table_extractor import Block, TableExtractor, Value
from .._tables.selection import TableSelection
from .display import format_aligned_block
from .inputs import Inputs
from .messages import UsageError, format_error, print_diagnostic
from .options import add_input_arguments, add_sandbox_arguments
from .output import get_terminal_width, open_standard_output, write_text
from .table_options import add_selection_arguments, create_selection

_FIELD_NAMES = [
    *["index", "rows", "columns", "id", "classes", "caption", "heading"],
    *["is_layout", "is_hidden", "column_names", "preview"],
]
_TERMINAL_NAMES = [*_FIELD_NAMES[:-4], "kind", "names", "preview"]
_MAX_SUMMARY_LENGTH = 32
# A larger page is streamed, which reports only ids and captions, unless an option needs the tree.
_MAX_PARSED_SIZE = 64 * MIB

_Description = list[Any]  # one value for each of _FIELD_NAMES


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-f", "--format", choices=["table", "json", "jsonl"], default="table")
    add_selection_arguments(parser)
    add_input_arguments(parser)
    add_sandbox_arguments(parser)


def _describe_tables(extractor: TableExtractor | None, document: Document) -> list[_Description]:
    infos = document.describe_tables()
    if extractor is not None:
        infos_by_index = {info.index: info for info in infos}
        infos = [infos_by_index[table.index] for table in extractor.select_tables(document)]
    return [
        [
            *(info.index, *info.shape, info.id, " ".join(info.classes) or None),
            *(info.caption, info.heading, info.is_layout, info.is_hidden),
            *(info.column_names, info.preview),
        ]
        for info in infos
    ]


def _describe_single_page(
    inputs: Inputs, extractor: TableExtractor | None
) -> tuple[str, list[_Description]]:
    with inputs.open_single_page() as page:
        name = format_page_name(inputs.sources[0], page.member)
        if extractor or not page.exceeds_size(_MAX_PARSED_SIZE):
            document = page.parse(inputs.unwrap_comments)
            if not (descriptions := _describe_tables(extractor, document)):
                cause = "no table matches" if extractor else "the page has no tables"
                hint = (extractor or TableExtractor()).describe_commented_matches(document)
                print_diagnostic(format_error(LookupError(cause + hint), name))
            return name, descriptions
        if not (labels := list_page_tables(page, inputs.unwrap_comments)):
            print_diagnostic(f"{name}: the page has no tables")
        return name, [
            [index, None, None, id_, None, caption, *[None] * 5] for index, id_, caption in labels
        ]


def _summarize_texts(texts: Sequence[str] | None) -> str | None:
    summary = " | ".join(" ".join(text[:_MAX_SUMMARY_LENGTH].split()) for text in texts or ())
    if len(summary) >= _MAX_SUMMARY_LENGTH:
        return summary[: _MAX_SUMMARY_LENGTH - 3] + "..."
    return summary or None


def _to_terminal_row(description: _Description) -> list[Value]:
    *fields, is_layout, is_hidden, column_names, preview = description
    kind = " ".join(["hidden"] * bool(is_hidden) + ["layout"] * bool(is_layout)) or None
    return [*fields, kind, _summarize_texts(column_names), _summarize_texts(preview and preview[0])]


def _format_for_terminal(
    pages: Iterator[tuple[str, list[_Description]]], has_multiple_pages: bool
) -> Iterator[str]:
    for index, (name, descriptions) in enumerate(pages):
        rows = list(map(_to_terminal_row, descriptions))
        if has_multiple_pages:
            yield ("\n" if index else "") + escape_to_one_line(name) + (
                "\n" if rows else ": no tables\n"
            )
        used_columns = [
            column
            for column in range(len(_TERMINAL_NAMES))
            if any(row[column] is not None for row in rows)
        ]
        block = Block(
            [_TERMINAL_NAMES[column] for column in used_columns],
            [row[column] for row in rows for column in used_columns],
        )
        yield from format_aligned_block(block, get_terminal_width())


def _create_filter(arguments: argparse.Namespace) -> TableExtractor | None:
    """Return an extractor for the selection options, or `None` if there are none."""
    try:
        if (selection := create_selection(arguments)) == TableSelection():
            return None
        extractor = TableExtractor(selection)
        extractor.validate()
    except ValueError as error:
        raise UsageError(str(error)) from None
    return extractor


def run_command(arguments: argparse.Namespace) -> int:
    inputs = Inputs(arguments, writes_to_stdout=True)
    extractor = _create_filter(arguments)
    pages: Iterator[tuple[str, list[_Description]]]
    if inputs.has_multiple_pages:
        results = inputs.read_all_pages(partial(_describe_tables, extractor))
        pages = ((result.name, result.tables) for _, result in results)
    else:
        pages = iter([_describe_single_page(inputs, extractor)])
    if arguments.format == "table":
        texts = _format_for_terminal(pages, inputs.has_multiple_pages)
    else:
        names = ["source", *_FIELD_NAMES]
        blocks = (
            Block(names, [value for row in rows for value in (name, *row)]) for name, rows in pages
        )
        is_json_lines = arguments.format == "jsonl"
        texts = (
            writers.format_json_lines(blocks)
            if is_json_lines
            else chain(writers.format_json_array(blocks), "\n")
        )
    with open_standard_output() as file:
        write_text(texts, file)
    return 1 if inputs.failure_count else 0
