"""The output of `wasmhtml tables` is the same whether a page is parsed or streamed."""

import io
import sys
from pathlib import Path

import pyarrow.parquet
import pytest

from support.streams import Pipe
from wasmhtml.cli import single_page

ROWS = "".join(
    f"<tr><td><a href=p{n}>é{n}</a><sup>[1]</sup><td>{n}<td>{n % 90}%<td>2020-01-{n % 28 + 1:02}"
    for n in range(9000)
)
PAGE = (
    "<!-- <table><tr><th>c<tr><td>1</table> --><table></table>"
    f"<table>{ROWS}<tr><td>last<td>0.5<td><td><td>wide<caption>Late</caption>"
    "<thead><tr><th>name<th>n<th>share<th>day</table><meta charset=windows-1252>"
).encode("cp1252")


@pytest.mark.parametrize(
    "arguments",
    [
        "-f csv",
        "-f csv -t Late --drop sup",
        "-f jsonl --typed",
        "-f json --clean --link-column name",
        "-f csv --clean --schema",
        "-f csv --accounting --header none",
        "-f csv --column-type n=int",
        "-f csv --column-type missing=int",
        "-f csv --drop tr:last-child",
        "-f csv --match wide",
        "-f csv --select table",
        "-f csv -t 5",
        "-f csv -t 0",
        "-f csv --unwrap-comments",
        "-f csv --unwrap-comments -t 0",
    ],
)
def test_output_does_not_depend_on_the_page_size(run_cli, monkeypatch, arguments):
    parsed = run_cli("tables", *arguments.split(), page=PAGE)
    monkeypatch.setattr(single_page, "_MAX_PARSED_SIZE", 0)
    streamed = run_cli("tables", *arguments.split(), page=PAGE)
    assert (streamed.status, streamed.err) == (parsed.status, parsed.err)
    assert parsed.status != 2
    assert parsed.status or streamed.out.splitlines() == parsed.out.splitlines()


def test_typed_parquet_from_a_pipe(run_cli, monkeypatch):
    assert run_cli("tables", "--clean", "-o", "parsed.parquet", page=PAGE).status == 0
    Path("page.html").unlink()
    monkeypatch.setattr(single_page, "_MAX_PARSED_SIZE", 0)
    monkeypatch.delattr(single_page.RereadablePage, "parse")
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(Pipe(PAGE)))
    assert run_cli("tables", "--clean", "-o", "streamed.parquet", "-").status == 0
    table = pyarrow.parquet.read_table("streamed.parquet")
    assert table.equals(pyarrow.parquet.read_table("parsed.parquet"), check_metadata=True)
    types = list(map(str, table.schema.types))
    assert types == ["string", "double", "int64", "date32[day]", "string"]
