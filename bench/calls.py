"""Every public operation on a page, to run on the expensive pages."""

import copy
import io
import pickle
import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import wasmhtml


def _create_table_call(method: str, **options: object) -> Callable[[Any], object]:
    return lambda document: (table := document.find("table")) and getattr(table, method)(**options)


def _get_table(document: wasmhtml.Document) -> None:
    with suppress(wasmhtml.TableNotFoundError):
        document.get_table(heading="z")


def walk_children(document: Any) -> None:
    pending = [document]
    while pending:
        pending += pending.pop().children


CALLS: dict[str, Callable[[Any], object]] = {
    "parse": lambda document: None,
    "tables": lambda document: document.tables(),
    "raw tables": lambda document: document.tables(raw=True),
    "records": _create_table_call("records"),
    "typed records": _create_table_call("records", typed=True),
    "clean records": _create_table_call("records", clean=True, link_columns=True),
    "cells": _create_table_call("cells"),
    "describe_tables": lambda document: document.describe_tables(),
    "get_table": _get_table,
    "select": lambda document: document.select("* * :not(:has(z)):nth-last-of-type(odd) ~ *"),
    "select by attribute": lambda document: document.select("[class~=z], :lang(z)"),
    "find_all by pattern": lambda document: document.find_all(class_=re.compile("z")),
    "text": lambda document: document.text,
    "find_all": lambda document: document.find_all(),
    "find_all by class": lambda document: document.find_all(class_="z"),
    "find_all by text": lambda document: document.find_all(text="z"),
    "attrs": lambda document: [element.attrs.items() for element in document.find_all()],
    "attr": lambda document: [element.attr("class") for element in document.find_all()],
    "tags": lambda document: [element.tag for element in document.find_all()],
    "children": walk_children,
    "descendants": lambda document: list(document.descendants),
    "select by text": lambda document: document.select(":contains(z) *"),
    "select_values": lambda document: document.select_values("::text, ::attr(class)"),
    "select_records": lambda document: document.select_records("p, tr", {"a": "a", "b": "::text"}),
    "find_all by string": lambda document: document.find_all(True, string="z"),
    "copy": lambda document: copy.copy(document.find()),
    "to_text": lambda document: document.to_text(),
    "to_markdown": lambda document: document.to_markdown(),
    "get_links": lambda document: document.get_links("https://example.org/"),
    "html": lambda document: document.html,
    "xpath": lambda document: document.xpath("//*[@class='z' or not(*)]/ancestor::*/following::z"),
    "edit": lambda document: (first := document.find()) and first.append("text"),
    "pickle": lambda document: pickle.loads(pickle.dumps(document)),
}


def _create_page_call(call: Callable[[Any], object]) -> Callable[[bytes], object]:
    return lambda page: call(wasmhtml.parse(page))


def _read_html(page: bytes) -> None:
    with suppress(ValueError):  # for a page without tables
        wasmhtml.read_html(page)


PAGE_CALLS = {name: _create_page_call(call) for name, call in CALLS.items()} | {
    "open_iterable": lambda page: list(wasmhtml.open_iterable(io.BytesIO(page))),
}
# These import the extras, which count towards a process's memory.
FRAME_CALLS = {
    name: _create_page_call(_create_table_call(name)) for name in ("to_arrow", "to_pandas")
} | {
    "read_html": _read_html,
}
