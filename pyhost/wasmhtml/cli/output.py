"""Writes formatted tables to standard output, a file or a directory."""

import io
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from dataclasses import dataclass, field
from itertools import chain
from typing import IO

from .._export import layouts, writers
from .._export.arrow_writer import write_parquet
from .._export.atomic_file import open_atomic_file
from .._export.escaping import escape_controls, escape_to_one_line
from .._export.table_extractor import Block, Table
from .._tables.options import TableOptions
from .display import format_markdown_tables, format_terminal_tables
from .messages import UsageError, print_diagnostic
from .schemas import append_units_to_names, create_schema_table

SUFFIXES = {
    "table": "txt",
    "csv": "csv",
    "tsv": "tsv",
    "json": "json",
    "jsonl": "jsonl",
    "markdown": "md",
    "parquet": "parquet",
    "xlsx": "xlsx",
}
DISPLAY_FORMATS = ("table", "markdown")
SHEET_FORMATS = ("csv", "tsv", "parquet")
_MAX_SPOOL_MEMORY = 8 << 20
_MAX_REPORTED_UNITS = 20


def is_directory(path: str | None) -> bool:
    return path is not None and (path.endswith(("/", os.sep)) or os.path.isdir(path))


def validate_output_path(path: str | None, sources: Iterable[object]) -> None:
    """Raise `UsageError` if `path` is one of the input files, including a redirected stdin."""
    for source in sources if path and os.path.isfile(path) else ():
        with suppress(OSError):
            file = source.fileno() if isinstance(source, io.IOBase) else source
            if isinstance(file, str | int) and os.path.samefile(file, str(path)):
                raise UsageError(f"{path} is an input, and would be overwritten")


def get_terminal_width() -> int | None:
    if not sys.stdout.isatty():
        return None
    import shutil

    return shutil.get_terminal_size().columns


def open_standard_output() -> AbstractContextManager[IO[bytes]]:
    """Return a buffered stdout. Under PYTHONUNBUFFERED, a raw write may be partial."""
    if isinstance(sys.stdout.buffer, io.FileIO):
        return open(sys.stdout.fileno(), "wb", closefd=False)  # noqa: SIM115
    return nullcontext(sys.stdout.buffer)


def write_text(texts: Iterable[str], file: IO[bytes]) -> None:
    """Write `texts` as UTF-8. On a terminal, escape control characters in every format."""
    is_terminal = file.isatty()
    for text in map(escape_controls, texts) if is_terminal else texts:
        file.write(text.encode("utf-8", "backslashreplace"))
        if is_terminal:
            file.flush()


@dataclass
class Output:
    format: str
    path: str | None
    has_multiple_pages: bool
    is_labelled: bool  # every row names its source and table index
    is_long: bool
    options: TableOptions
    should_escape_formulas: bool
    writes_schema: bool = False
    deletes_stale_files: bool = False
    escaped_formula_count: int = 0
    omitted_units: dict[str, str] = field(default_factory=dict)  # the format cannot store them

    @property
    def requires_single_table(self) -> bool:
        holds_multiple_tables = self.format in (*DISPLAY_FORMATS, "xlsx")
        return not (self.is_labelled or holds_multiple_tables or is_directory(self.path))

    @property
    def is_stacked(self) -> bool:
        return self.is_labelled and self.format in SHEET_FORMATS and not self.is_long

    def write(self, tables: Iterable[Table]) -> None:
        if self.writes_schema:
            tables = map(create_schema_table, tables)
        if is_directory(self.path):
            return self._write_directory(str(self.path), tables)
        with open_atomic_file(self.path) if self.path else open_standard_output() as file:
            self._write_file(iter(tables), file)

    def _write_directory(self, directory: str, tables: Iterable[Table]) -> None:
        from .._export.output_directory import (
            create_table_file_name,
            list_table_files,
            stage_directory,
        )

        suffix, lines = SUFFIXES[self.format], []
        with stage_directory(directory, suffix, self.deletes_stale_files) as staging_directory:
            for table in tables:
                name = create_table_file_name(table, self.has_multiple_pages, suffix)
                with open_atomic_file(os.path.join(staging_directory, name)) as file:
                    self._write_file(iter([table]), file)
                path = os.path.join(directory, name)
                lines.append(f"{escape_to_one_line(path)}\t{escape_to_one_line(table.source)}\n")
        with open_standard_output() as file:
            write_text(lines, file)
        if other_suffixes := sorted(set(list_table_files(directory).values()) - {suffix}):
            print_diagnostic(
                f"{directory} also contains .{other_suffixes[0]} tables from an earlier run"
            )

    def _write_file(self, tables: Iterator[Table], file: IO[bytes]) -> None:
        include_header = self.options.header is not None or self.writes_schema
        if self.format == "xlsx":
            from .._export.xlsx_writer import write_xlsx

            return write_xlsx(tables, file, self.has_multiple_pages, include_header)
        if self.format not in SHEET_FORMATS:
            return write_text(self._format_text(tables), file)
        with self._open_sheet(tables) as sheet:
            if self.format == "parquet":
                return write_parquet(sheet, file)
            writer = writers.DelimitedWriter(
                "," if self.format == "csv" else "\t", self.should_escape_formulas
            )
            write_text(writer.format_sheet(sheet, include_header or self.is_labelled), file)
            self.escaped_formula_count += writer.escaped_formula_count
            self._record_omitted_units(zip(sheet.names, (unit for _, unit in sheet.types)))

    @contextmanager
    def _open_sheet(self, tables: Iterator[Table]) -> Iterator[layouts.Sheet]:
        if self.is_long:
            yield layouts.create_long_sheet(tables, self.options, self.format == "parquet")
        elif self.is_stacked:
            from tempfile import SpooledTemporaryFile

            from .._export.stacking import create_stacked_sheet

            with SpooledTemporaryFile(_MAX_SPOOL_MEMORY) as spool:
                yield create_stacked_sheet(tables, self.options, spool)
        else:
            yield layouts.create_table_sheet(next(tables))

    def _record_omitted_units(self, units: Iterable[tuple[str, str | None]]) -> None:
        for name, unit in units:
            if unit and len(self.omitted_units) < _MAX_REPORTED_UNITS:
                self.omitted_units[name] = unit

    def _iterate_blocks(self, table: Table) -> Iterator[Block]:
        for block in table.blocks:
            self._record_omitted_units(block.units.items())
            yield block

    def _format_text(self, tables: Iterator[Table]) -> Iterable[str]:
        if self.format in DISPLAY_FORMATS:
            tables = map(append_units_to_names, tables)
        if self.format == "table":
            return format_terminal_tables(
                tables, self.has_multiple_pages, None if self.path else get_terminal_width()
            )
        if self.format == "markdown":
            return format_markdown_tables(tables, self.has_multiple_pages)
        if self.format == "jsonl":
            if self.is_labelled:
                return writers.format_labelled_json_lines(tables)
            return writers.format_json_lines(self._iterate_blocks(next(tables)))
        if self.is_labelled:
            return chain(writers.format_labelled_json(tables), "\n")
        return chain(writers.format_json_array(self._iterate_blocks(next(tables))), "\n")
