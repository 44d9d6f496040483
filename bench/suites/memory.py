"""Process memory after many pages, with many live documents, and for one 100 MB page."""

import tempfile
from collections.abc import Iterator

from ..process import run_python, write_report
from ..report import format_ratio, print_table
from ..timing import import_peer

_LARGE_PAGE_SIZE = 100_000_000
_START = """
from functools import partial
import {0}
parse = partial({0}.parse, **{1})
def print_memory():
    print(int(open("/proc/self/status").read().split("VmRSS:")[1].split()[0]) << 10)
def create_small_page(number):
    return f"<table><tr><th>n<th>half<tr><td>{{number}}<td>{{number / 2}}</table>".encode()
"""
_MANY_PARSES = """
for number in range(1, 1_000_001):
    parse(create_small_page(number)).tables()
    if number in (10_000, 1_000_000):
        print_memory()
"""
_MANY_ALIVE = """
documents = [parse(create_small_page(number)) for number in range(100_000)]
assert all(document.tables() for document in documents)
print_memory()
"""
_LARGE_PAGE = """
with open(sys.argv[1], "rb") as file:
    page = file.read()
document = parse(page)
result = {}
del page, document, result
parse(create_small_page(0))
print_memory()
"""
_LARGE_PAGE_CALLS = {
    "the parse": "None",
    "`tables()`": "document.tables()",
    "`records()`": "document.find('table').records()",
}


def _measure_memory(start: str, path: str) -> Iterator[tuple[str, int]]:
    early, late = map(int, run_python(start + _MANY_PARSES).output.split())
    yield "after 10,000 small pages", early
    yield "after 1,000,000 small pages", late
    yield "100,000 small documents alive", int(run_python(start + _MANY_ALIVE).output)
    for name, work in _LARGE_PAGE_CALLS.items():
        run = run_python(start + _LARGE_PAGE.format(work), path)
        yield f"100 MB page: peak for {name}", run.peak
    yield "100 MB page: once it is dropped", int(run.output)


def run() -> None:
    libraries = {"wasmhtml": "{}"}
    if import_peer("turbohtml"):
        libraries["turbohtml"] = "{'positions': False}"
    with tempfile.NamedTemporaryFile() as file:
        write_report(file.write, _LARGE_PAGE_SIZE)
        file.flush()
        columns = [
            dict(_measure_memory(_START.format(*item), file.name)) for item in libraries.items()
        ]
    wasmhtml_memory, *baselines = columns
    print_table(
        "Resident memory of the whole process",
        ["When", *libraries, *["Ratio"] * len(baselines)],
        (
            [name, *(f"{column[name] / 1e6:,.1f} MB" for column in columns)]
            + [format_ratio(wasmhtml_memory[name] / column[name]) for column in baselines]
            for name in wasmhtml_memory
        ),
    )
