"""Caches the compiled module on disk between processes.

An entry is native code, so it is loaded only if no other user can write it and its checksum
matches. Any failure is a cache miss, never an error.
"""

import os
import stat
import sys
from collections.abc import Callable
from contextlib import suppress
from importlib.util import source_hash
from typing import cast

# The checksum of Python's own bytecode cache, which typeshed mistypes. hashlib is slow to import.
_hash_bytes = cast(Callable[[bytes], bytes], source_hash)
_DIGEST_SIZE = len(_hash_bytes(b""))
_HEX_DIGITS = "0123456789abcdef"
_MAX_ENTRY_SIZE = 64 << 20
# There is one entry per release and `ulimit -v` value, and multiple entries may be in use.
_MAX_ENTRY_COUNT = 8
# Do not follow a symbolic link or block on a FIFO.
_SAFE_OPEN_FLAGS = getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_NONBLOCK", 0)


def _is_owned_by_user(status: os.stat_result) -> bool:
    return not hasattr(os, "geteuid") or status.st_uid == os.geteuid()


def _check_permissions(status: os.stat_result) -> None:
    if not _is_owned_by_user(status) or (os.name == "posix" and status.st_mode & 0o022):
        raise PermissionError("the cache must be writable only by the current user")


def _get_cache_directory() -> str:
    base = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA") or ""
    if not os.path.isabs(base):
        # Do not create a missing home directory, or write to the invoking user's under sudo.
        home = os.path.expanduser("~")
        if not os.path.isabs(home) or not _is_owned_by_user(os.stat(home)):
            raise FileNotFoundError("no home directory")
        base = os.path.join(home, ".cache")
    return os.path.join(base, "wasmhtml")


def _compute_digest(label: str, content: bytes) -> bytes:
    return _hash_bytes(label.encode() + _hash_bytes(content))


def compute_key(binary: bytes, settings: str) -> str:
    return _compute_digest(settings, binary).hex()


def _open_entry(path: str, flags: int) -> int:
    return os.open(path, flags | _SAFE_OPEN_FLAGS, 0o600)


def load_entry(key: str) -> bytes | None:
    try:
        directory = _get_cache_directory()
        _check_permissions(os.stat(directory))
        path = os.path.join(directory, key)
        with open(path, "rb", buffering=0, opener=_open_entry) as file:
            status = os.fstat(file.fileno())
            _check_permissions(status)
            if not stat.S_ISREG(status.st_mode) or status.st_size > _MAX_ENTRY_SIZE:
                return None
            checksum, content = file.read(_DIGEST_SIZE), file.readall()
    except OSError:
        return None
    with suppress(OSError):
        os.utime(path)  # records the access for eviction
    return content if checksum == _compute_digest(key, content) else None


def _exceeds_file_size_limit(size: int) -> bool:
    """A larger write raises SIGXFSZ, which terminates a host that does not ignore it."""
    if sys.platform == "win32":
        return False
    import resource

    limit = resource.getrlimit(resource.RLIMIT_FSIZE)[0]
    return limit != resource.RLIM_INFINITY and size > limit


def store_entry(key: str, content: bytes) -> None:
    if _exceeds_file_size_limit(_DIGEST_SIZE + len(content)):
        return
    with suppress(OSError):
        directory = _get_cache_directory()
        os.makedirs(directory, mode=0o700, exist_ok=True)
        _check_permissions(os.stat(directory))
        _evict_entries(directory, _MAX_ENTRY_COUNT - 1)
        temporary_path = os.path.join(directory, os.urandom(_DIGEST_SIZE).hex())
        try:
            with open(temporary_path, "xb", opener=_open_entry) as file:
                file.write(_compute_digest(key, content) + content)
            os.replace(temporary_path, os.path.join(directory, key))
        except BaseException:
            os.unlink(temporary_path)
            raise


def _evict_entries(directory: str, retained_count: int) -> None:
    """Remove the least recently used entries, including stale temporary files."""
    with suppress(OSError), os.scandir(directory) as iterator:  # may race with another process
        entries = [entry for entry in iterator if not entry.name.strip(_HEX_DIGITS)]
        entries.sort(key=lambda entry: -entry.stat(follow_symlinks=False).st_mtime_ns)
        for entry in entries[retained_count:]:
            os.unlink(entry.path)
