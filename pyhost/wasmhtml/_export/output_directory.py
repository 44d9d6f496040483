"""Writes one file per table into a directory, without mixing them with an earlier run's."""

import os
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from .atomic_file import TEMPORARY_PREFIX
from .table_extractor import Table

_TABLE_FILE_NAME = re.compile(r"(?:page-[0-9]{5,}-)?table-[0-9]+\.([a-z]+)")


def create_table_file_name(table: Table, has_multiple_pages: bool, suffix: str) -> str:
    """Return a name that contains no text from a page or an archive."""
    return f"page-{table.page:05}-" * has_multiple_pages + f"table-{table.index}.{suffix}"


def list_table_files(directory: str) -> dict[str, str]:
    """Return the suffix of each file in `directory` that is named like a table's file."""
    matches = map(_TABLE_FILE_NAME.fullmatch, sorted(os.listdir(directory)))
    return {match[0]: match[1] for match in matches if match}


@contextmanager
def stage_directory(directory: str, suffix: str, deletes_stale_files: bool) -> Iterator[str]:
    """Yield a temporary directory, whose files are moved to `directory` if no error occurs.

    A stale file is a table's file with `suffix` that none of the new files replaces. Unless
    `deletes_stale_files` is set, it raises `FileExistsError`, and `directory` is unchanged.
    """
    os.makedirs(directory, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=TEMPORARY_PREFIX, dir=directory) as staging_directory:
        yield staging_directory
        new_names = list_table_files(staging_directory)
        stale_names = [
            name
            for name, file_suffix in list_table_files(directory).items()
            if file_suffix == suffix and name not in new_names
        ]
        if stale_names and not deletes_stale_files:
            raise FileExistsError(
                f"{directory} contains {len(stale_names):,} table files from an earlier run, such "
                f"as {stale_names[0]}, so nothing was written: use another directory, or "
                "--overwrite to delete them"
            )
        for name in new_names:
            staged_path, path = os.path.join(staging_directory, name), os.path.join(directory, name)
            with suppress(FileNotFoundError):
                shutil.copymode(path, staged_path)
            os.replace(staged_path, path)
        for name in stale_names:
            os.unlink(os.path.join(directory, name))
