"""The pages of a zip archive."""

import io
import zipfile
from collections.abc import Iterator
from typing import IO

from .._core.errors import FileFormatError
from .chunks import Chunks, read_chunks
from .compression import ExpansionBudget
from .errors import translate_errors
from .file_types import is_page_name
from .page import is_pattern, select_members

_FORMAT_NAME = "zip archive"
_ENCRYPTED_FLAG = 1


def _find_page_entries(archive: zipfile.ZipFile, member: str | None) -> list[zipfile.ZipInfo]:
    names = set(archive.namelist())
    if "[Content_Types].xml" in names or {"mimetype", "content.xml"} <= names:
        raise FileFormatError(
            "the file is an Excel workbook (.xlsx) or another office document, not HTML: "
            "use a spreadsheet library"
        )
    if member in names and not is_pattern(member):
        return [archive.getinfo(member)]
    files = [
        entry
        for entry in archive.infolist()
        # macOS adds a hidden AppleDouble entry for each file.
        if not entry.filename.endswith("/")
        and not entry.filename.rpartition("/")[2].startswith(".")
    ]
    return files if len(files) == 1 else [entry for entry in files if is_page_name(entry.filename)]


def _read_entry(
    archive: zipfile.ZipFile, entry: zipfile.ZipInfo, expansion: ExpansionBudget
) -> Chunks:
    if entry.flag_bits & _ENCRYPTED_FLAG:
        raise FileFormatError("the zip archive requires a password: extract it first")
    # zipfile does not limit the output of one read for the other compression methods.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise FileFormatError("the zip archive uses a method other than deflate: extract it first")
    expansion.check_size(entry.file_size)
    with translate_errors(_FORMAT_NAME), archive.open(entry) as file:
        yield from expansion.charge_chunks(read_chunks(file))


def read_zip_members(
    file: IO[bytes], expansion: ExpansionBudget, member: str | None, allow_multiple: bool
) -> Iterator[tuple[str, Chunks]]:
    size = file.seek(0, io.SEEK_END)
    expansion.set_compressed_size_source(lambda: size)
    with translate_errors(_FORMAT_NAME):
        if not zipfile.is_zipfile(file):
            raise EOFError  # the central directory is at the end of the file
        archive = zipfile.ZipFile(file)
    with archive:
        entries = _find_page_entries(archive, member)
        for index in select_members(
            _FORMAT_NAME, [entry.filename for entry in entries], member, allow_multiple
        ):
            yield entries[index].filename, _read_entry(archive, entries[index], expansion)
