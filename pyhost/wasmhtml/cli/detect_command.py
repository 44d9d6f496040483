"""`wasmhtml detect`: prints the encoding of each file."""

import argparse
import json
import sys

from .._api.batch_reader import find_sources
from .._api.detection import EncodingDetector, EncodingMatch
from .._api.sandbox import Sandbox
from .._core.errors import FileFormatError
from .._export.escaping import escape_to_one_line
from .._input.sources import Source, get_source_name, open_page
from .messages import EXPECTED_ERRORS, UsageError, format_error, print_diagnostic
from .options import add_sandbox_arguments, create_sandbox
from .output import write_text


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files",
        nargs="*",
        metavar="FILE",
        help="a file, which may be compressed, a directory of pages, or - for standard input",
    )
    parser.add_argument("-f", "--format", choices=["text", "jsonl"], default="text")
    for option, help_text in ("allow", "consider only this encoding"), (
        "exclude",
        "exclude this encoding",
    ):
        parser.add_argument(
            f"--{option}", action="append", metavar="LABEL", help=f"{help_text}; can be repeated"
        )
    parser.add_argument(
        "--ignore-declaration", action="store_true", help="ignore any <meta> declaration"
    )
    add_sandbox_arguments(parser)


def _detect_encoding(source: Source, detector: EncodingDetector, sandbox: Sandbox) -> EncodingMatch:
    detector.reset()
    with open_page(source, sandbox._pool, None) as page:
        if page.has_utf32_bom:
            raise FileFormatError("the file is in UTF-32, which is not a browser encoding")
        for chunk in page.chunks:
            detector.feed(chunk)
            if detector.done:
                break
    return detector.close()


def _format_match(name: str, match: EncodingMatch, format: str) -> str:
    if format == "jsonl":
        return json.dumps({"source": name, **match._asdict()}) + "\n"
    bom_note = " with a byte-order mark" if match.bom else ""
    return (
        f"{escape_to_one_line(name)}: {match.name}{bom_note} (confidence {match.confidence:.2f})\n"
    )


def run_command(arguments: argparse.Namespace) -> int:
    if not arguments.files and (sys.stdin is None or sys.stdin.isatty()):
        raise UsageError("expected a file, a directory or piped input")
    sandbox = create_sandbox(arguments)
    try:
        detector = EncodingDetector(
            allowed=arguments.allow,
            excluded=arguments.exclude,
            use_declaration=not arguments.ignore_declaration,
            sandbox=sandbox,
        )
    except (LookupError, ValueError) as error:
        raise UsageError(str(error)) from None
    requested = [sys.stdin.buffer if name == "-" else name for name in arguments.files or ["-"]]
    if not (sources := list(find_sources(requested))):
        raise ValueError(
            f"{get_source_name(requested[0])}: the directory contains no page or archive"
        )
    status = 0
    for source in sources:
        try:
            match = _detect_encoding(source, detector, sandbox)
        except EXPECTED_ERRORS as error:
            print_diagnostic(format_error(error, get_source_name(source)))
            status = 1
        else:
            write_text(
                [_format_match(get_source_name(source), match, arguments.format)], sys.stdout.buffer
            )
    return status
