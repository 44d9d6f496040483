"""`wasmhtml markdown`: converts pages to Markdown."""

import argparse

from .._export.text_extractor import TextExtractor
from . import text_command


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--base-url", metavar="URL", help="resolve relative links against URL")
    text_command.add_arguments(parser)


def run_command(arguments: argparse.Namespace) -> int:
    extract = TextExtractor(True, arguments.select, arguments.drop, arguments.base_url)
    return text_command.convert_pages(arguments, extract)
