"""Reads the text of one cell."""

import wasmhtml


def get_cell_text(content, head="", **options):
    """Return the text of `content` in a first and a later cell, which use different code paths."""
    page = f"{head}<table><tr><td>{content}</td></tr><tr><td>x</td><td>{content}</td></tr></table>"
    (first, _), (_, later) = wasmhtml.parse(page).find("table").rows(**options)
    assert first == later
    return first
