"""Writes a file atomically, through a temporary file and a rename."""

import errno
import os
import re
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO

# Hidden, so that readers of a Parquet directory skip temporary files.
TEMPORARY_PREFIX = ".wasmhtml-"
_DESCRIPTOR_PATH = re.compile(r"/(?:dev|proc/(\d+)(?:/task/\d+)?)/fd/(\d+)")
_MAX_SYMLINK_COUNT = 40


def _open_descriptor(path: str) -> IO[bytes] | None:
    """Open `path` without truncation if it names a file descriptor, as `/dev/stdout` does."""
    for _ in range(_MAX_SYMLINK_COUNT):
        directory = os.path.realpath(os.path.dirname(path))
        path = os.path.join(directory, os.path.basename(path))
        if match := _DESCRIPTOR_PATH.fullmatch(path):
            if match[1] is None or match[1] == os.readlink("/proc/self"):
                os.stat(path)  # unlike `open`, it names `path` if the descriptor is closed
                return open(int(match[2]), "wb", closefd=False)  # noqa: SIM115
            return open(path, "ab")  # noqa: SIM115
        if not os.path.islink(path):
            break
        path = os.path.join(directory, os.readlink(path))
    return None


@contextmanager
def open_atomic_file(path: str) -> Iterator[IO[bytes]]:
    if descriptor_file := _open_descriptor(path):
        with descriptor_file:
            yield descriptor_file
        return
    try:
        mode = os.stat(path).st_mode
    except FileNotFoundError:
        mode = None
    if mode is not None and not stat.S_ISREG(mode):
        with open(path, "wb") as file:  # a pipe or a device cannot be replaced
            yield file
        return
    if mode is not None and not os.access(path, os.W_OK):  # a rename ignores the file's mode
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), path)
    target_path = os.path.realpath(path)
    temporary_path = os.path.join(
        os.path.dirname(target_path), TEMPORARY_PREFIX + os.urandom(8).hex()
    )
    try:
        with open(temporary_path, "xb") as file:
            if mode is not None:
                os.chmod(temporary_path, stat.S_IMODE(mode))
            yield file
            file.flush()
            os.fsync(file.fileno())
        os.replace(temporary_path, target_path)
    except BaseException as error:
        with suppress(OSError):
            os.unlink(temporary_path)
        if isinstance(error, OSError) and error.filename == temporary_path:
            error.filename = path
        raise
