"""The benchmark inputs: real pages and generated reports."""

import os
import random
from collections.abc import Iterator
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
DATA = Path(os.environ.get("WASMHTML_DATA", ROOT.parent / "shared/data"))
_PRODUCT_NAMES = "pen ink paper stapler folder envelope marker notebook ruler eraser".split()


@cache
def read_real_pages() -> dict[str, bytes]:
    pages = {path.stem: path.read_bytes() for path in sorted(DATA.glob("pages/*.html"))}
    if not pages:
        raise SystemExit(f"no pages in {DATA}/pages: see docs/development.md")
    return pages


def generate_report_lines(height: int) -> Iterator[str]:
    """Yield a page with one table of `height` rows and the columns id, name, quantity, price."""
    rng = random.Random(height)
    yield "<!DOCTYPE html><html><head><title>Report</title></head><body><table>\n"
    yield "<tr><th>id</th><th>name</th><th>quantity</th><th>price</th></tr>\n"
    for number in range(height):
        name = f"{rng.choice(_PRODUCT_NAMES)} {rng.randrange(1000)}"
        cells = number, name, rng.randrange(500), f"{rng.uniform(1, 900):.2f}"
        yield "<tr><td>{}</td><td>{}</td><td>{}</td><td>{}</td></tr>\n".format(*cells)
    yield "</table></body></html>\n"


def create_report(height: int) -> bytes:
    return "".join(generate_report_lines(height)).encode()
