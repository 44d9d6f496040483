"""Writes tables as an Excel workbook, with XlsxWriter. Page text is never a formula or a link."""

import os
import re
import shutil
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from datetime import date
from typing import IO, Any

from .._core.optional_imports import import_optional
from .layouts import ColumnType, create_table_sheet
from .table_extractor import Table, Value

# Excel's limits. XlsxWriter silently truncates or omits what exceeds them.
_MAX_ROW_COUNT = 1_048_576
_MAX_COLUMN_COUNT = 16_384
_MAX_TEXT_LENGTH = 32_767
_MAX_SHEET_NAME_LENGTH = 31
_MIN_DATE_ORDINAL = date(1900, 3, 1).toordinal()  # Excel's calendar has a 29 February 1900
_MAX_FORMAT_COUNT = 200

_NUMBER_FORMATS = {
    "int": "0",
    "float": "General",
    "date": "yyyy-mm-dd",
    "datetime": "yyyy-mm-dd hh:mm:ss",
}
_MIN_COLUMN_WIDTH = 20  # a date-time in a narrower column is displayed as ####


def _create_sheet_name(table: Table, has_multiple_pages: bool) -> str:
    """Return a name that the indexes make unique, with as much of a description as fits."""
    prefix = f"page {table.page} " * has_multiple_pages + f"table {table.index}"
    file_name = re.split(r"[/\\!]", table.source.rstrip("/"))[-1]
    description = file_name if has_multiple_pages else table.caption or table.id or ""
    description = re.sub(r"(?:[^\w.,()-]|[^\0-\uffff])+", " ", description[:200]).strip()
    return f"{prefix} {description}"[:_MAX_SHEET_NAME_LENGTH].rstrip()


def _write_cell(worksheet: Any, row: int, column: int, value: Value, cell_format: Any) -> None:
    if isinstance(value, str):
        if len(value) > _MAX_TEXT_LENGTH:
            raise ValueError(
                f"an .xlsx cell holds at most {_MAX_TEXT_LENGTH:,} characters; got {len(value):,} "
                f"in row {row + 1}, column {column + 1} of the sheet {worksheet.name!r}"
            )
        if value.startswith("<r>") and value.endswith("</r>"):  # write_string would emit it as XML
            worksheet.write_rich_string(row, column, value[0], value[1], value[2:])
        elif value:
            worksheet.write_string(row, column, value, cell_format)
    elif isinstance(value, date):
        if value.toordinal() < _MIN_DATE_ORDINAL:
            worksheet.write_string(row, column, value.isoformat())
        else:
            worksheet.write_datetime(row, column, value, cell_format)
    elif value is not None:
        worksheet.write_number(row, column, value, cell_format)


class _WorkbookWriter:
    def __init__(self, workbook: Any, include_header: bool) -> None:
        self._workbook, self._include_header = workbook, include_header
        # With the text format, a cell does not become a formula when it is edited either.
        self._header_format = workbook.add_format({"bold": True, "num_format": "@"})
        self._formats: dict[str, Any] = {}

    def _get_format(self, column_type: ColumnType) -> Any:
        """Return the cell format for `column_type`, which displays its unit."""
        code = _NUMBER_FORMATS.get(column_type.type, "@")
        unit = re.sub(r'["\\\0-\x1f]', "", column_type.unit or "")
        unit_code = f'{code}" {unit[:40]}"' if unit not in ("", "mixed") else code
        if unit_code in self._formats or len(self._formats) < _MAX_FORMAT_COUNT:
            code = unit_code
        if code not in self._formats:
            self._formats[code] = self._workbook.add_format({"num_format": code})
        return self._formats[code]

    def write_table(self, table: Table, name: str) -> None:
        names, types, chunks = create_table_sheet(table)
        worksheet = self._workbook.add_worksheet(name)
        formats = list(map(self._get_format, types))
        if len(names) > _MAX_COLUMN_COUNT:
            raise ValueError(
                f"an .xlsx sheet holds at most {_MAX_COLUMN_COUNT:,} columns; got {len(names):,}"
            )
        worksheet.set_column(0, max(len(names) - 1, 0), _MIN_COLUMN_WIDTH)
        row = int(self._include_header)
        if self._include_header:
            worksheet.freeze_panes(1, 0)
            for column, column_name in enumerate(names):
                _write_cell(worksheet, 0, column, column_name, self._header_format)
        for chunk in chunks:
            if row + len(chunk) // len(names) > _MAX_ROW_COUNT:
                raise ValueError(
                    f"an .xlsx sheet holds at most {_MAX_ROW_COUNT:,} rows, and table "
                    f"{table.index} has more: write CSV or Parquet"
                )
            for values in zip(*[iter(chunk)] * len(names)):
                for column, value in enumerate(values):
                    _write_cell(worksheet, row, column, value, formats[column])
                row += 1
        worksheet._opt_close()  # otherwise each sheet retains an open temporary file


def write_xlsx(
    tables: Iterable[Table], file: IO[bytes], has_multiple_pages: bool, include_header: bool
) -> None:
    """Write one sheet for each of `tables`. Rows are spooled to disk, not held in memory."""
    xlsxwriter = import_optional("xlsxwriter", "xlsx")
    with tempfile.TemporaryDirectory(prefix="wasmhtml-") as directory:
        # The zip writer seeks, which has no effect in a file that was opened for appending.
        path = os.path.join(directory, "workbook.xlsx")
        options = {"constant_memory": True, "tmpdir": directory, "use_zip64": True}
        # The number format displays the time zone, which is UTC.
        workbook = xlsxwriter.Workbook(path, {**options, "remove_timezone": True})
        try:
            writer = _WorkbookWriter(workbook, include_header)
            for table in tables:
                writer.write_table(table, _create_sheet_name(table, has_multiple_pages))
            workbook.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from None  # the OSError
        finally:
            for worksheet in workbook.worksheets():
                with suppress(OSError):
                    worksheet._opt_close()
        with open(path, "rb") as workbook_file:
            shutil.copyfileobj(workbook_file, file)  # type: ignore[misc]
