import base64
import json

import pytest

from support.data import DATA, ROOT

SYNTHETIC_PAGES = {
    "empty.html": b"",
    "cyrillic.html": "<meta charset=koi8-r><table><th>Город<tr><td>Тверь".encode("koi8-r"),
    "utf-16.html": "<table><th>駅<tr><td>😀".encode("utf-16"),
    "names.html": b"<table><th>__proto__<th>2<th>1<th>1<th>900"
    b"<tr><td>a<td>b<td>c<td>d</table><table>",
    "long.html": b"<table>" + b"<tr><td>a few words of text<!--%s-->" % (b"." * 900) * 2000,
    "commented.html": b"<!--<table><tr><th>a<th>b<tr><td><a href=x>1</a><td>-0</table>-->",
    "dates.html": b"<table><tr><th>a<th>b<th>c<tr><td>1969-12-31T23:59:59.25<td>9999-12-31"
    b"<td>2024-02-29T01:00+02:00<tr><td>2001-01-01 10:00<td><td>1900-01-01T00:00:00Z",
    "nodes.html": b"<!doctype html public 'a' 'b'><?php x?><!--c-->"
    b"<p><b class='x y' constructor=1>a<p>b"
    b"<svg viewBox=0><clipPath/></svg><math><mi>x</mi></math><x-y __proto__=2></x-y>"
    b"<template><i>t</i></template><div role=grid><div role=row><div role=gridcell>1",
}


def write_pages(directory, pages):
    for name, page in pages.items():
        (directory / name).write_bytes(page)
    return sorted(directory.iterdir())


@pytest.fixture(scope="session")
def pages(tmp_path_factory):
    """Return the paths of the synthetic pages, and of the real pages if they are available."""
    synthetic_paths = write_pages(tmp_path_factory.mktemp("pages"), SYNTHETIC_PAGES)
    return [ROOT / "docs/example.html", *synthetic_paths, *sorted(DATA.glob("pages/*.html"))]


@pytest.fixture(scope="session")
def case_pages(tmp_path_factory):
    """Return the path of a page for each of the model-labelled table cases."""
    pages = {
        f"{path.stem}-{index}.html": case["html"].encode("utf-8-sig")
        if "html" in case
        else base64.b64decode(case["html_base64"])
        for path in ROOT.glob("tests/table/cases*.json")
        for index, case in enumerate(json.loads(path.read_text("utf-8")))
    }
    return write_pages(tmp_path_factory.mktemp("cases"), pages)
