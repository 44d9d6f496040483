"""Builds the errors for a file that cannot be read."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from .._core.errors import FileFormatError, WasmHTMLError

_MAX_LISTED_NAMES = 10
_MAX_NAME_LENGTH = 60


def create_truncation_error(format_name: str) -> FileFormatError:
    return FileFormatError(f"the {format_name} is truncated: unexpected end of input")


@contextmanager
def translate_errors(format_name: str) -> Iterator[None]:
    """Convert a library's errors for invalid data, which share no base, to `FileFormatError`."""
    try:
        yield
    except (WasmHTMLError, MemoryError, ImportError, TimeoutError, ConnectionError):
        raise
    except EOFError:
        raise create_truncation_error(format_name) from None
    except Exception as error:
        if isinstance(error, OSError) and error.errno:
            raise
        raise FileFormatError(f"the {format_name} is corrupt: {str(error)[:200]!r}") from error


def format_names(names: Sequence[str]) -> str:
    """Join the first `_MAX_LISTED_NAMES` of `names`, each truncated and escaped."""
    text = ", ".join(repr(name[-_MAX_NAME_LENGTH:]) for name in names[:_MAX_LISTED_NAMES])
    return text + (
        f" and {len(names) - _MAX_LISTED_NAMES:,} more" if names[_MAX_LISTED_NAMES:] else ""
    )
