"""The public-constructor fallback for the private pandas APIs."""

import pandas.core.internals.blocks
import pytest
from pandas.testing import assert_frame_equal

import wasmhtml
from wasmhtml._frames import pandas_internals

PAGE = """<table><tr><th>code<th>count<th>gaps<th>share<th>note
<tr><td>007<td>1,200<td>5<td>.5<td>2023-01-05<tr><td>8<td>3<td><td><td></table>
<table><tr><th rowspan=2>town<th colspan=2>rain<tr><th>May<th>June<tr><td>Elm<td>3<td></table>
<table><tr><td>a<td>1</table><table><tr><th>a<th>b</table>"""


def read_all_frames():
    tables = wasmhtml.parse(PAGE + "<table></table>").find_all("table")
    frames = [table.to_pandas() for table in tables]
    for backend in None, "numpy_nullable", "pyarrow":
        frames += wasmhtml.read_html(PAGE, dtype_backend=backend)
    return frames + wasmhtml.read_html(PAGE, extract_links="all")


def test_installed_pandas_uses_private_constructors():
    assert pandas_internals.constructors is not pandas_internals.PUBLIC_CONSTRUCTORS


@pytest.mark.parametrize("change", ["removed", "signature"])
def test_incompatible_private_api_selects_public_constructors(monkeypatch, change):
    if change == "removed":
        monkeypatch.delattr(pandas.core.internals.blocks, "new_block_2d")
    else:
        monkeypatch.setattr(pandas.core.internals.blocks, "new_block_2d", lambda: None)
    assert pandas_internals.select_constructors() is pandas_internals.PUBLIC_CONSTRUCTORS


def test_public_constructors_build_equal_frames(monkeypatch):
    expected_frames = read_all_frames()
    monkeypatch.setattr(pandas_internals, "constructors", pandas_internals.PUBLIC_CONSTRUCTORS)
    for frame, expected in zip(read_all_frames(), expected_frames, strict=True):
        assert_frame_equal(frame, expected, check_index_type=True, check_column_type=True)
