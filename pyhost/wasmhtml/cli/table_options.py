"""The options of `wasmhtml tables`, and the rules for combining them."""

import argparse
import os
import re

from .._export.table_extractor import TableExtractor
from .._input.file_types import split_suffix
from .._tables.options import COLUMN_TYPES_BY_NAME, Header, TableOptions
from .._tables.selection import TableSelection
from .messages import UsageError
from .options import add_input_arguments, add_sandbox_arguments
from .output import SUFFIXES, is_directory

_FORMATS_BY_SUFFIX = {suffix: name for name, suffix in SUFFIXES.items()} | {"ndjson": "jsonl"}


def _parse_table_key(text: str) -> int | str:
    return int(text) if re.fullmatch(r"[0-9]{1,9}", text) else text


def _parse_header(text: str) -> Header:
    if re.fullmatch(r"[0-9]+(,[0-9]+)*", text):
        return [int(row) for row in text.split(",")] if "," in text else int(text)
    header_modes: dict[str, Header] = {"auto": "auto", "th": "th", "none": None}
    if text.lower() not in header_modes:
        raise argparse.ArgumentTypeError(
            f"expected auto, th, none or row indexes such as 0,1; got {text!r}"
        )
    return header_modes[text.lower()]


def _parse_column_type(text: str) -> tuple[str, str]:
    name, separator, type_name = text.rpartition("=")
    if not separator or type_name not in COLUMN_TYPES_BY_NAME:
        raise argparse.ArgumentTypeError(
            f"expected NAME=TYPE with TYPE in {', '.join(COLUMN_TYPES_BY_NAME)}; got {text!r}"
        )
    return name, type_name


def add_selection_arguments(parser: argparse.ArgumentParser) -> None:
    add_argument = parser.add_argument_group("table selection").add_argument
    add_argument(
        "-t",
        "--table",
        dest="tables",
        type=_parse_table_key,
        action="append",
        metavar="TABLE",
        help="an index from 0, an id or a caption; can be repeated",
    )
    add_argument(
        "--id",
        "--caption",
        dest="tables",
        action="append",
        metavar="NAME",
        help="an id or a caption, even if it is numeric",
    )
    add_argument("-m", "--match", metavar="REGEX", help="tables with a matching cell or caption")
    add_argument("-s", "--select", metavar="CSS", help="tables that are, or are inside, a match")
    add_argument("--heading", metavar="TEXT", help="tables with this text in a caption or heading")
    add_argument(
        "--column",
        dest="column_names",
        action="append",
        metavar="NAME",
        help="tables that have this column; can be repeated",
    )


def create_selection(arguments: argparse.Namespace) -> TableSelection:
    return TableSelection(
        tuple(arguments.tables or ()),
        arguments.match,
        arguments.select,
        heading=arguments.heading,
        column_names=tuple(arguments.column_names or ()),
    )


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_selection_arguments(parser)
    add_argument = parser.add_argument_group("values").add_argument
    add_argument(
        "--header",
        type=_parse_header,
        default="auto",
        help="auto (default), th, none, or row indexes such as 0,1",
    )
    add_argument(
        "--drop", metavar="CSS", help="omit matching elements, such as footnote references"
    )
    add_argument("--raw", action="store_true", help="keep hidden text and whitespace")
    add_argument("--typed", action="store_true", help="convert numeric columns to numbers")
    add_argument(
        "--clean",
        action="store_true",
        help="--typed, with dates and units, and without footnote marks or empty columns",
    )
    add_argument(
        "--column-type",
        dest="column_types",
        type=_parse_column_type,
        action="append",
        metavar="NAME=TYPE",
        help=f"force a column's type: {', '.join(COLUMN_TYPES_BY_NAME)}; can be repeated",
    )
    add_argument(
        "--errors",
        choices=["raise", "null"],
        default="raise",
        help="the treatment of a cell that --column-type cannot convert (default: %(default)s)",
    )
    add_argument(
        "--link-column",
        dest="link_columns",
        action="append",
        metavar="NAME",
        help="add a column with this column's links; '*' selects all; can be repeated",
    )
    add_argument(
        "--base-url", metavar="URL", help="the base for relative links (default: the page's URL)"
    )
    add_argument(
        "--accounting", action="store_true", help="join the split cells of a financial statement"
    )
    add_argument(
        "--decimal", default="auto", metavar="SEPARATOR", help="with --typed, the decimal separator"
    )
    add_argument(
        "--thousands",
        default="auto",
        metavar="SEPARATOR",
        help="with --typed, the thousands separator",
    )
    add_argument(
        "--na",
        dest="na_values",
        action="append",
        metavar="TEXT",
        help="with --typed, a missing value such as NA",
    )

    add_argument = parser.add_argument_group("output").add_argument
    add_argument("-f", "--format", choices=SUFFIXES, metavar="FORMAT", help=", ".join(SUFFIXES))
    add_argument("-o", "--output", metavar="PATH", help="a file such as out.csv, or a directory/")
    add_argument("-a", "--all", action="store_true", help="write all selected tables to one file")
    add_argument(
        "--schema", action="store_true", help="write each column's type and unit instead of rows"
    )
    add_argument(
        "--overwrite",
        action="store_true",
        help="delete an earlier run's tables from the --output directory",
    )
    add_argument(
        "--long", action="store_true", help="a row per cell: source, table, row, column, value"
    )
    add_argument(
        "--keep-formulas", action="store_true", help="do not prefix cells such as =A1 with ' in CSV"
    )
    add_argument(
        "--scheduler", metavar="ADDRESS", help="run on a Dask cluster; --output is a directory"
    )
    add_input_arguments(parser)
    add_sandbox_arguments(parser)


def create_extractor(arguments: argparse.Namespace) -> TableExtractor:
    """Return a validated extractor. Raise `UsageError` for options that fail on every page."""
    try:
        link_columns = arguments.link_columns
        options = TableOptions(
            header=arguments.header,
            typed=arguments.typed or arguments.schema,
            raw=arguments.raw,
            drop=arguments.drop,
            decimal=arguments.decimal,
            thousands=arguments.thousands or None,
            na_values=arguments.na_values,
            accounting=arguments.accounting,
            clean=arguments.clean,
            column_types=dict(arguments.column_types or ()) or None,
            errors=arguments.errors,
            link_columns="*" in (link_columns or ()) or link_columns,
            base_url=arguments.base_url,
        )
        extractor = TableExtractor(create_selection(arguments), options)
        extractor.validate()
    except ValueError as error:
        raise UsageError(str(error)) from None
    return extractor


def resolve_format(arguments: argparse.Namespace, path: str | None) -> str:
    if arguments.format:
        return str(arguments.format)
    if name := _FORMATS_BY_SUFFIX.get(split_suffix(os.path.basename(path or ""))[1]):
        return name
    if arguments.scheduler:
        return "parquet"
    if path is None:
        return "table"
    if is_directory(path):
        return "csv"
    suffixes = ", ".join(f".{suffix}" for suffix in SUFFIXES.values())
    raise UsageError(
        f"expected --format, or an --output that ends in {suffixes} or /; got {path!r}"
    )
