"""The options that commands share."""

import argparse
import re
import sys
from dataclasses import fields

from .._api.sandbox import Sandbox
from .._core.limits import Limits
from .._input.sources import Source
from .messages import UsageError

_DEFAULT_TIMEOUT_SECONDS = 30
_DEFAULT_DOWNLOAD_SIZE = "100M"


def _parse_size(text: str) -> int:
    """Parse an integer with an optional K, M or G suffix."""
    match = re.fullmatch(r"(\d+)(?:([KMG])(?:I?B)?)?", text.upper())
    if not match:
        raise argparse.ArgumentTypeError(f"expected a size such as 5000, 64M or 2G; got {text!r}")
    return int(match[1]) << 10 * " KMG".index(match[2] or " ")


def _parse_seconds(text: str) -> float:
    if not re.fullmatch(r"\d{0,6}\.?\d{1,6}", text) or not float(text):
        raise argparse.ArgumentTypeError(f"expected a positive number of seconds; got {text!r}")
    return float(text)


def _parse_job_count(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError(f"expected an integer of 1 or more; got {text!r}")
    return int(text)


def _parse_limit(text: str) -> tuple[str, int]:
    name, _, size_text = text.partition("=")
    if name not in (names := [field.name for field in fields(Limits)]):
        raise argparse.ArgumentTypeError(
            f"expected NAME=SIZE with NAME in {', '.join(names)}; got {text!r}"
        )
    return name, _parse_size(size_text)


def add_sandbox_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("sandbox")
    group.add_argument(
        "--limit",
        type=_parse_limit,
        action="append",
        default=[],
        metavar="NAME=SIZE",
        help="change a budget, as in input=1G; can be repeated",
    )
    group.add_argument(
        "--isolate",
        action=argparse.BooleanOptionalAction,
        default=True,
        help="restore all module state before each page",
    )


def create_sandbox(arguments: argparse.Namespace) -> Sandbox:
    return Sandbox(Limits(**dict(arguments.limit)), isolate=arguments.isolate)


def add_input_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "inputs",
        nargs="*",
        metavar="INPUT",
        help="a page or an archive, a directory of them, an http(s) URL, or - for standard input",
    )
    group = parser.add_argument_group("input")
    group.add_argument("--encoding", help="the encoding of the pages; overrides their declarations")
    group.add_argument(
        "--member", metavar="NAME", help="the page to read in an archive; * matches any text"
    )
    group.add_argument(
        "--unwrap-comments", action="store_true", help="parse the comments that contain a table"
    )
    group.add_argument(
        "-j", "--jobs", type=_parse_job_count, metavar="N", help="number of reader threads"
    )
    group.add_argument(
        "--timeout",
        type=_parse_seconds,
        default=_DEFAULT_TIMEOUT_SECONDS,
        metavar="SECONDS",
        help="timeout for each download (default: %(default)s)",
    )
    group.add_argument(
        "--max-download",
        type=_parse_size,
        default=_DEFAULT_DOWNLOAD_SIZE,
        metavar="SIZE",
        help="maximum size of each download (default: %(default)s)",
    )


def create_sources(arguments: argparse.Namespace) -> list[Source]:
    def create_source(name: str) -> Source:
        if re.match(r"(?i)https?://", name):
            from .download import Download

            return Download(name, arguments.timeout, arguments.max_download)
        return sys.stdin.buffer if name == "-" else name

    if not arguments.inputs and (sys.stdin is None or sys.stdin.isatty()):
        raise UsageError("expected a file, a directory, a URL or piped input")
    return [create_source(name) for name in arguments.inputs or ["-"]]
