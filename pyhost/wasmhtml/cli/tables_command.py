"""`wasmhtml tables`: selects tables and writes them."""

import argparse
import sys
from collections.abc import Generator
from contextlib import closing
from dataclasses import replace

from .._core.optional_imports import import_optional
from .._export.table_extractor import Table, TableExtractor
from .._tables.options import TableOptions
from .inputs import InputError, Inputs
from .messages import UsageError, print_diagnostic
from .output import SHEET_FORMATS, Output, is_directory, validate_output_path
from .progress import Progress
from .single_page import format_not_found, write_single_page
from .table_options import add_arguments, create_extractor, resolve_format

__all__ = ["add_arguments", "run_command"]

_LIBRARIES_BY_FORMAT = {"parquet": ("pyarrow", "arrow"), "xlsx": ("xlsxwriter", "xlsx")}


def _create_output(
    arguments: argparse.Namespace, path: str | None, inputs: Inputs, options: TableOptions
) -> Output:
    format = resolve_format(arguments, path)
    has_multiple_tables = (
        inputs.has_multiple_pages or arguments.all or len(arguments.tables or ()) > 1
    )
    is_labelled = (
        (has_multiple_tables and not is_directory(path)) or arguments.long or arguments.scheduler
    )
    if arguments.long and format not in SHEET_FORMATS:
        raise UsageError(f"--long requires the format csv, tsv or parquet; got {format}")
    if arguments.schema and (arguments.long or arguments.scheduler):
        raise UsageError("--schema cannot be combined with --long or --scheduler")
    if format in _LIBRARIES_BY_FORMAT:
        if path is None and sys.stdout.isatty():
            raise UsageError(f"the format {format} is binary: specify --output")
        if not arguments.scheduler:
            import_optional(*_LIBRARIES_BY_FORMAT[format])
    validate_output_path(path, inputs.sources)
    return Output(
        format,
        path,
        has_multiple_pages=inputs.has_multiple_pages,
        is_labelled=bool(is_labelled),
        is_long=arguments.long,
        options=options,
        writes_schema=arguments.schema,
        deletes_stale_files=arguments.overwrite,
        should_escape_formulas=not arguments.keep_formulas,
    )


def _read_page_tables(inputs: Inputs, extractor: TableExtractor) -> Generator[Table, None, None]:
    is_empty = True
    for index, result in inputs.read_all_pages(extractor):
        for table in result.tables:
            table.source, table.page, is_empty = result.name, index, False
            yield table
    if is_empty:
        raise InputError(format_not_found(extractor))


def _write_on_cluster(
    inputs: Inputs, extractor: TableExtractor, output: Output, address: str
) -> None:
    from .._api.cluster import write_parts

    if output.path is None or output.format not in ("parquet", "jsonl"):
        raise UsageError(
            "--scheduler requires an --output directory and the format parquet or jsonl"
        )
    with Progress(len(inputs.sources), "inputs") as progress:
        summary = write_parts(
            inputs.create_reader(extractor),
            inputs.sources,
            output.path,
            output.format,
            address,
            progress.advance,
        )
    for failure in summary.failures:
        inputs.report_failure(failure)
    print_diagnostic(f"wrote {summary.tables:,} tables from {summary.pages:,} pages")


def run_command(arguments: argparse.Namespace) -> int:
    path = None if arguments.output == "-" else arguments.output
    inputs = Inputs(arguments, writes_to_stdout=path is None or is_directory(path))
    extractor = create_extractor(arguments)
    output = _create_output(arguments, path, inputs, extractor.options)
    extractor = replace(extractor, keeps_source_text=output.is_stacked and not output.writes_schema)
    if arguments.scheduler:
        _write_on_cluster(inputs, extractor, output, arguments.scheduler)
    elif inputs.has_multiple_pages:
        with closing(_read_page_tables(inputs, extractor)) as tables:
            output.write(extractor.iterate_validated(tables))
    else:
        write_single_page(inputs, extractor, output)
    if output.escaped_formula_count:
        print_diagnostic(
            f"escaped {output.escaped_formula_count:,} cells with ' to prevent formula evaluation"
        )
    if output.omitted_units and sys.stderr.isatty():
        units = ", ".join(f"{name} ({unit})" for name, unit in output.omitted_units.items())
        print_diagnostic(f"the format {output.format} does not store these units: {units}")
    return 1 if inputs.failure_count else 0
