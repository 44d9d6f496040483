"""`wasmhtml text`: prints the visible text of pages."""

import argparse
import json
from collections.abc import Iterable, Iterator

from .._api.batch_reader import format_page_name
from .._export.atomic_file import open_atomic_file
from .._export.escaping import escape_json_controls, escape_to_one_line
from .._export.text_extractor import TextExtractor
from .inputs import Inputs
from .options import add_input_arguments, add_sandbox_arguments
from .output import open_standard_output, validate_output_path, write_text


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-s", "--select", metavar="CSS", help="read only the matching elements")
    parser.add_argument("--drop", metavar="CSS", help="omit matching elements, such as nav")
    parser.add_argument("-f", "--format", choices=["text", "jsonl"], help="default: text")
    parser.add_argument("-o", "--output", metavar="FILE", help="write to FILE")
    add_input_arguments(parser)
    add_sandbox_arguments(parser)


def _read_pages(inputs: Inputs, extract: TextExtractor) -> Iterator[tuple[str, str]]:
    """Yield the name and text of each page."""
    if inputs.has_multiple_pages:
        for _, result in inputs.read_all_pages(extract):
            yield result.name, result.tables or ""
        return
    with inputs.open_single_page(prefers_tables=False) as page:
        name = format_page_name(inputs.sources[0], page.member)
        text = extract.bind_page_url(page.url)(page.parse(inputs.unwrap_comments))
        if text is None:
            raise ValueError(f"no element matches {extract.selector!r}")
    yield name, text


def _format_pages(pages: Iterable[tuple[str, str]], format: str, has_names: bool) -> Iterator[str]:
    for index, (name, text) in enumerate(pages):
        if format == "jsonl":
            line = json.dumps({"source": name, "text": text}, ensure_ascii=False)
            yield escape_json_controls(line) + "\n"
            continue
        if has_names:
            yield "\n" * (index > 0) + f"==> {escape_to_one_line(name)} <==\n"
        if text:
            yield text.removesuffix("\n") + "\n"


def convert_pages(arguments: argparse.Namespace, extract: TextExtractor) -> int:
    """Write the result of `extract` for each input page, and return the exit status."""
    path = arguments.output
    inputs = Inputs(arguments, writes_to_stdout=path is None)
    validate_output_path(path, inputs.sources)
    format = arguments.format or ("jsonl" if path and path.endswith(".jsonl") else "text")
    pages = _read_pages(inputs, extract)
    with open_atomic_file(path) if path else open_standard_output() as file:
        write_text(_format_pages(pages, format, inputs.has_multiple_pages), file)
    return 1 if inputs.failure_count else 0


def run_command(arguments: argparse.Namespace) -> int:
    return convert_pages(arguments, TextExtractor(False, arguments.select, arguments.drop))
