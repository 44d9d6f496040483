"""Diagnostics on stderr: one line each, with control characters escaped."""

import re
import sys

from .._core.errors import WasmHTMLError
from .._export.escaping import escape_to_one_line

EXPECTED_ERRORS = (WasmHTMLError, OSError, ValueError, LookupError, ImportError, MemoryError)

# Rewrites library error messages to name command-line options.
_MESSAGE_REPLACEMENTS = {
    r"Sandbox\(Limits\((\w+)=\.\.\.\)\)": r"--limit \1=...",
    r"the member option": "--member",
    r"decimal, .* need typed=True.*": "--decimal, --thousands and --na need --typed or --clean",
    r"(?<=too many to stack: ).*": "use --long, --format jsonl, or a directory as --output",
    r"unwrap_comments=True( or --unwrap-comments)?": "--unwrap-comments",
    r'errors="null"': "--errors null",
    r"\n  .*\n *\^$": "",  # the caret under an invalid selector; the offset is also stated
}


class UsageError(ValueError):
    """The arguments are invalid, regardless of the input pages."""


def format_error(error: BaseException, source: str | None = None) -> str:
    text = str(error) or type(error).__name__
    if isinstance(error, OSError) and error.strerror:
        text, source = error.strerror, source or error.filename
    for pattern, replacement in _MESSAGE_REPLACEMENTS.items():
        text = re.sub(pattern, replacement, text)
    return f"{source}: {text}" if source else text


def print_diagnostic(message: str) -> None:
    print(f"wasmhtml: {escape_to_one_line(message)}", file=sys.stderr)
